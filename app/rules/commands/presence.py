"""Coming onto the field, and leaving it."""

from typing import Literal

from pydantic import Field

from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed


class Join(BaseCommand):
    """A hero whose level allows it takes `spec` too, if that is one of the class's."""

    type: Literal["join"] = "join"
    hero_class: Name | None = Field(default=None, alias="class")
    spec: Name | None = Field(default=None, exclude_if=lambda spec: not spec)

    keywords = (
        Keyword(
            "join",
            about=(
                "!join puts your hero on the field",
                "!join {class} picks a class too",
                "!help classes says what each one does",
            ),
            help=Help(10, lambda content: f"[{'|'.join(content.classes)}]"),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        # People follow !join with emotes and cheers, so the parser judges a word that names no class.
        for skip in range(2 if len(typed.args) == 2 else 1):  # dark knight
            found, taken = typed.context.named("class", typed.args[skip:])
            if len(found) == 1:
                return cls.model_validate(
                    {"class": found[0], "spec": typed.spec_of(found[0], skip)}
                ), skip + taken
        found, taken = typed.context.named("spec", typed.args)
        if len(found) == 1:
            hero_class = typed.context.content.specs[found[0]].of
            return cls.model_validate({"class": hero_class, "spec": typed.spec_of(hero_class)}), taken
        return cls(), 0

    def spelling(self) -> str:
        return f"join {self.hero_class or ''}".rstrip()


class Leave(BaseCommand):
    type: Literal["leave"] = "leave"

    keywords = (
        Keyword(
            "leave",
            about=("!leave takes your hero off the field", "You keep your level, gold and gear"),
            help=Help(150),
        ),
    )


PresenceCommand = Join | Leave
