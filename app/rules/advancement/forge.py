"""Raising a gear slot. It never fails, and it holds for whatever is worn there."""

from collections.abc import Collection

from app.rules.advancement.content import ForgeStep, GearSlot
from app.rules.content import Content
from app.rules.inventory import NotPossibleError, spend
from app.rules.profile import Profile


def next_step(content: Content, profile: Profile, slot: GearSlot) -> ForgeStep | None:
    steps, level = content.forge.steps, profile.progress.forged.get(slot, 0)
    return steps[level] if level < len(steps) and slot in content.forge.gains else None


def obstacle(content: Content, profile: Profile, slot: GearSlot, rooms: Collection[str]) -> str:
    """Why it cannot be raised now, else nothing. `rooms` are those that the town has."""
    step, level = next_step(content, profile, slot), profile.progress.forged.get(slot, 0)
    if step is None:
        return f"your {slot} is at +{level}, the highest"
    if step.room and step.room not in rooms:
        return f"+{level + 1} needs the town's {content.rooms[step.room].name}"
    held = profile.holdings.get(step.material, 0)
    if held < step.count:
        regions = (region.name for region in content.regions.values() if region.material == step.material)
        where = next((f". Sieges in {name} give it" for name in regions), "")
        return f"+{level + 1} takes {step.count} {step.material} and you have {held}{where}"
    if profile.gold < step.gold:
        return f"+{level + 1} costs {step.gold} gold and you have {profile.gold}"
    return ""


def raise_slot(content: Content, profile: Profile, slot: GearSlot, rooms: Collection[str]) -> str:
    """Returns what was done. Raises NotPossibleError."""
    step = next_step(content, profile, slot)
    if (reason := obstacle(content, profile, slot, rooms)) or step is None:
        raise NotPossibleError(reason)
    spend(profile, step.gold, {step.material: step.count})
    level = profile.progress.forged[slot] = profile.progress.forged.get(slot, 0) + 1
    return f"forged {slot} +{level}"


def gain_in_words(content: Content, slot: GearSlot, levels: int = 1) -> str:
    gains = (
        (share * levels, "health" if stat == "hp" else stat) for stat, share in content.forge.gains[slot]
    )
    return ", ".join(f"+{round(share * 100, 1):g}% {stat}" for share, stat in gains if share)
