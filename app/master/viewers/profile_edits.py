"""The commands that change only a player's stored profile."""

from app.rules import inventory
from app.rules.commands import AutoCast, AutoEquip, Buy, Equip, Stance, Tactics, When
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.rules.tactics import MOST_TACTICS


def apply_to_profile(
    content: Content, profile: Profile, command: Stance | AutoCast | AutoEquip | Equip | Buy | When | Tactics
) -> str:
    """Runs inside the store's transaction. Returns what was done, in words."""
    chosen = profile.preferences
    match command:
        case Buy():
            return f"bought {inventory.buy(content, profile, command.ware, command.count or 1)}"
        case Equip():
            piece = inventory.equip(content, profile, command.number)
            return f"wearing {inventory.piece_name(content, piece)}"
        case AutoEquip():
            chosen.auto_equip = command.on
        case AutoCast():
            others = set(chosen.manual_skills) - {command.slot}
            chosen.manual_skills = tuple(sorted(others if command.on else others | {command.slot}))
        case Tactics():
            chosen.tactics = ()
        case When():
            # The same trigger and action again is a change of mind, not a second rule.
            saved = [When.model_validate(tactic) for tactic in chosen.tactics]
            kept = [old for old in saved if (old.trigger, old.do) != (command.trigger, command.do)]
            if len(kept) >= MOST_TACTICS:
                raise NotPossibleError(f"a hero keeps {MOST_TACTICS} tactics; clear them first")
            chosen.tactics = tuple(tactic.model_dump(exclude_none=True) for tactic in (*kept, command))
        case Stance():
            stance = command.name or ("siege" if chosen.stance == "normal" else "normal")
            able = [name for name, spec in content.classes.items() if spec.siege]
            if stance == "siege" and profile.hero_class not in able:
                raise NotPossibleError(f"siege is for {', '.join(able) or 'no class here'}")
            chosen.stance = stance
            return f"{stance} stance"
    return command.spelling()
