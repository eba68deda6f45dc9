"""Skills and items, which wait their turn in a hero's queue."""

from typing import Annotated, Literal

from pydantic import Field

from app.rules.commands.arguments import whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Reading, Typed
from app.rules.content import SLOTS

Slot = Annotated[int, Field(ge=1, le=SLOTS, strict=True)]


class Cast(BaseCommand):
    slot: Slot

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls(type=typed.word, slot=whole(typed.args[0])), 1


class CastSkill(Cast):
    type: Literal["skill"] = "skill"

    keywords = (Keyword("skill", usage=f"skill 1 to {SLOTS}", help=Help(40, "1"), works_bare=True),)


class UseItem(Cast):
    type: Literal["use"] = "use"

    keywords = (Keyword("use", usage=f"use 1 to {SLOTS}", help=Help(50, "1"), works_bare=True),)


CastCommand = CastSkill | UseItem
