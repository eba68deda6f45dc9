"""Choices that the channel makes together."""

from typing import Literal

from pydantic import Field

from app.rules.commands.arguments import is_number, whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed


class Vote(BaseCommand):
    """With no project, a question: what is on the ballot? Only the streamer can `overrule`."""

    type: Literal["vote", "overrule"] = "vote"
    project: Name | None = None

    keywords = (
        Keyword(
            "vote",
            usage="vote {projects}",
            about=("!vote {project} picks what to build", "!vote alone lists the choices"),
            help=Help(80),
        ),
        Keyword(
            "overrule",
            usage="overrule {projects}",
            about=("The streamer can choose the project", "!overrule {project} does that"),
        ),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        is_for_an_offer = typed.word == "vote" and typed.names("offer") and not typed.names("project")
        if is_for_an_offer and typed.context.is_on("pick"):
            return Pick.read(typed._replace(word="pick"))
        project, taken = typed.find("project") if typed.args else (None, 0)
        return cls.model_validate({"type": typed.word, "project": project}), taken

    def may_be_guessed(self) -> bool:
        return self.type == "vote"


class Pick(BaseCommand):
    """A vote for a relic or a region, by its place in the offer or by `name`. With neither, it asks."""

    type: Literal["pick"] = "pick"
    number: int | None = Field(default=None, ge=1, le=3, strict=True)
    name: Name | None = Field(default=None, exclude_if=lambda name: not name)

    keywords = (
        Keyword(
            "pick",
            usage="pick 1, 2 or 3",
            about=("!pick 2 votes for a relic or region", "!pick alone lists them"),
            help=Help(85),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if typed.args and not is_number(typed.args[0]):
            name, taken = typed.find("offer")
            return cls(name=name), taken
        return (cls(number=whole(typed.args[0])), 1) if typed.args else (cls(), 0)


TownCommand = Vote | Pick
