"""Questions, which change nothing."""

from typing import Literal

from app.rules.commands.base import BaseCommand, Help, Keyword


class Ask(BaseCommand):
    type: Literal["stats", "help", "why", "inv", "shop", "top", "me"]

    keywords = (
        Keyword("me", help=Help(100)),
        Keyword("stats", help=Help(110)),
        Keyword("inv", help=Help(120)),
        Keyword("shop", help=Help(130)),
        Keyword("top", help=Help(140)),
        Keyword("help"),
        Keyword("why"),
    )
    refusal = "answer"


QuestionCommand = Ask
