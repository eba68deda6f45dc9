"""Coming onto the field, and leaving it."""

from typing import Literal

from pydantic import Field

from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed


class Join(BaseCommand):
    type: Literal["join"] = "join"
    hero_class: Name | None = Field(default=None, alias="class")

    keywords = (Keyword("join", help=Help(10, lambda content: f"[{'|'.join(content.classes)}]")),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        # People follow !join with emotes and cheers, so an unknown word is no mistake.
        if typed.args and typed.args[0] in typed.context.content.classes:
            return cls.model_validate({"class": typed.args[0]}), 1
        return cls(), 0


class Leave(BaseCommand):
    type: Literal["leave"] = "leave"

    keywords = (Keyword("leave", help=Help(150)),)


PresenceCommand = Join | Leave
