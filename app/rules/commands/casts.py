"""Skills and items, which wait their turn in a hero's queue."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from app.rules.commands.arguments import is_number, whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed
from app.rules.commands.samples import spoken
from app.rules.content import SLOTS, Content

Slot = Annotated[int, Field(ge=1, le=SLOTS, strict=True)]


class AboutASkill(BaseCommand):
    """In chat a skill may be `named`. Only the master can tell whether the hero has it, and in which slot."""

    named: SkipJsonSchema[Name | None] = Field(default=None, exclude=True)
    slot_varies: SkipJsonSchema[bool] = Field(default=False, exclude=True)  # from class to class

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AboutASkill) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    def spelling(self) -> str:
        word, slot, *rest = super().spelling().split()
        return " ".join([word, self.named if self.named and self.slot_varies else slot, *rest])


class _SkillFields(TypedDict, total=False):
    slot: int
    named: str
    slot_varies: bool


def read_skill(typed: Typed) -> tuple[_SkillFields, int]:
    """By its slot or by its name."""
    if is_number(typed.args[0]):
        return {"slot": whole(typed.args[0])}, 1
    skill, taken = typed.find("skill")
    classes = typed.context.content.heroes.values()
    slots = {spec.skills.index(skill) + 1 for spec in classes if skill in spec.skills}
    return {"slot": min(slots), "named": skill, "slot_varies": len(slots) > 1}, taken


class Cast(BaseCommand):
    slot: Slot

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """People mix the two words up, so a name decides: `use fireball`, `skill potion`, `use skill 2`."""
        context, word = typed.context, typed.word
        if typed.args[0] == "skill" and context.is_on("skill"):
            command, taken = cls.read(Typed("skill", typed.args[1:], context))
            return command, taken + 1
        if word == "use" and not typed.names("item") and typed.names("skill") and context.is_on("skill"):
            word = "skill"
        elif word == "skill" and not typed.names("skill") and typed.names("item") and context.is_on("use"):
            word = "use"
        if word == "skill":
            fields, taken = read_skill(typed)
            return CastSkill(**fields), taken
        if is_number(typed.args[0]):
            return UseItem(slot=whole(typed.args[0])), 1
        item, taken = typed.find("item")
        return UseItem(slot=context.content.items[item].slot), taken


class CastSkill(Cast, AboutASkill):
    type: Literal["skill"] = "skill"

    keywords = (
        Keyword(
            "skill",
            usage="skill 1 to {slots}, or a skill's name. !help skills lists yours",
            about=(
                "!skill {skill} casts it next",
                "!help skills lists yours",
                "Your hero also casts them by itself",
            ),
            help=Help(40, "1"),
            works_bare=True,
        ),
    )
    safe_to_guess = True


class UseItem(Cast):
    type: Literal["use"] = "use"

    keywords = (
        Keyword(
            "use",
            usage="use {items}",
            about=("!use {item} uses one from your belt", "!inv shows what you have", "!shop sells more"),
            help=Help(50, "1"),
            works_bare=True,
        ),
    )

    def suggestion(self, content: Content) -> str:
        names = (spoken(name) for name, item in content.items.items() if item.slot == self.slot)
        return f"use {next(names, self.slot)}"


CastCommand = CastSkill | UseItem
