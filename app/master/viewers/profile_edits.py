"""The commands that change only a player's stored profile."""

from typing import assert_never

from app.rules import inventory
from app.rules.advancement import pieces, specs
from app.rules.commands.profile import AutoCast, AutoEquip, Buy, ChangeClass, Equip, ProfileCommand, Stance
from app.rules.commands.tactics import TacticChoice, TacticCommand, Tactics, When
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.rules.tactics import MOST_TACTICS


def apply_to_profile(content: Content, profile: Profile, command: ProfileCommand | TacticCommand) -> str:
    """Runs inside the store's transaction. Returns what was done, in words."""
    chosen = profile.preferences
    match command:
        case Buy():
            return f"bought {inventory.buy(content, profile, command.ware, command.count or 1)}"
        case ChangeClass(spec=str(spec)) if specs.would_change(content, profile, command.hero_class, spec):
            return specs.choose(content, profile, spec)
        case ChangeClass():
            profile.hero_class = command.hero_class
            return content.classes[command.hero_class].name
        case Equip(gear=str(named)) if named in content.pieces:
            return f"wearing {pieces.wear(content, profile, named)}"
        case Equip():
            piece = inventory.equip(content, profile, command.number)
            return f"wearing {inventory.piece_name(content, piece)}"
        case AutoEquip():
            chosen.auto_equip = command.on
        case AutoCast():
            others = set(chosen.manual_skills) - {command.slot}
            chosen.manual_skills = tuple(sorted(others if command.on else others | {command.slot}))
        case Tactics(drop=TacticChoice() as choice):
            left = tuple(tactic for tactic in chosen.tactics if not choice.fits(When.model_validate(tactic)))
            if left == chosen.tactics:
                return "you have no such tactic"
            chosen.tactics = left
        case Tactics():
            chosen.tactics = ()
        case When():
            # The same trigger and action again is a change of mind, not a second rule.
            saved = [When.model_validate(tactic) for tactic in chosen.tactics]
            kept = [old for old in saved if (old.trigger, old.do) != (command.trigger, command.do)]
            if len(kept) >= MOST_TACTICS:
                raise NotPossibleError(f"a hero keeps {MOST_TACTICS} tactics; drop one first")
            chosen.tactics = tuple(tactic.model_dump(exclude_none=True) for tactic in (*kept, command))
        case Stance():
            stance = command.name or ("siege" if chosen.stance == "normal" else "normal")
            able = [name for name, spec in content.classes.items() if spec.siege]
            if stance == "siege" and profile.hero_class not in able:
                raise NotPossibleError(f"siege is for {', '.join(able) or 'no class here'}")
            chosen.stance = stance
            return f"{stance} stance"
        case _:
            assert_never(command)
    return command.spelling()
