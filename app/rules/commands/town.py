"""Choices that the channel makes together."""

from typing import Literal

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
        project, taken = typed.find("project") if typed.args else (None, 0)
        return cls.model_validate({"type": typed.word, "project": project}), taken

    def may_be_guessed(self) -> bool:
        return self.type == "vote"


TownCommand = Vote
