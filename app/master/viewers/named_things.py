"""A skill or a piece of gear that was named in words, as the slot or number that it has for one hero."""

from typing import TypeVar

from app.rules.commands.base import BaseCommand
from app.rules.commands.casts import AboutASkill
from app.rules.commands.profile import Equip
from app.rules.commands.samples import listed, spoken
from app.rules.commands.tactics import TacticChoice, Tactics, When
from app.rules.content import Content
from app.rules.inventory import NotPossibleError, worth
from app.rules.profile import Profile

C = TypeVar("C", bound=BaseCommand | TacticChoice)


def with_own_slot(command: C, content: Content, hero_class: str, prefix: str) -> C:
    """Raises NotPossibleError if the class lacks the skill."""
    inner = "drop" if isinstance(command, Tactics) else "do"
    if isinstance(command, When | Tactics | TacticChoice) and (deed := getattr(command, inner)):
        return command.model_copy(update={inner: with_own_slot(deed, content, hero_class, prefix)})  # type: ignore[return-value]
    if not isinstance(command, AboutASkill) or not command.named:
        return command
    skills = content.heroes[hero_class].skills if hero_class in content.heroes else ()
    if command.named not in skills:
        owners = owners_of(content, command.named)
        step = f". Try {prefix}skill {spoken(skills[0])}" if skills else ""
        raise NotPossibleError(f"{content.skills[command.named].name} is for {listed(owners)}{step}")
    return command.model_copy(update={"slot": skills.index(command.named) + 1, "named": None})


def owners_of(content: Content, skill: str) -> list[str]:
    """The classes that have it, or else the specs."""
    classes = [spec.name for spec in content.classes.values() if skill in spec.skills]
    return classes or [spec.name for spec in content.heroes.values() if skill in spec.skills]


def with_own_number(command: Equip, content: Content, profile: Profile) -> Equip:
    """The best piece of that kind. Raises NotPossibleError."""
    if not command.gear or (command.gear in content.pieces and command.gear not in content.gear):
        return command
    owned = [number for number, piece in enumerate(profile.bag, 1) if piece.kind == command.gear]
    if not owned:
        spec = content.gear.get(command.gear)
        raise NotPossibleError(f"you have no {spec.name if spec else 'such gear'}")
    return Equip(number=max(owned, key=lambda number: worth(content, profile.bag[number - 1])))
