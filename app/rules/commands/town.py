"""Choices that the channel makes together."""

from typing import Literal

from app.rules.commands.arguments import one_or_none
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed


class Vote(BaseCommand):
    """With no project, a question: what is on the ballot? Only the streamer can `overrule`."""

    type: Literal["vote", "overrule"] = "vote"
    project: Name | None = None

    keywords = (
        Keyword("vote", usage=lambda context: f"vote {' | '.join(context.content.projects)}", help=Help(80)),
        Keyword("overrule", usage=lambda context: f"overrule {' | '.join(context.content.projects)}"),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        project = one_or_none(typed.context.content.projects, typed.args)
        return cls.model_validate({"type": typed.word, "project": project}), len(typed.args[:1])


TownCommand = Vote
