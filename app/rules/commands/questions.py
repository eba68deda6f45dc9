"""Questions, which change nothing."""

from typing import Literal, Self

from pydantic import Field, model_validator

from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed

_MOST_WORDS_SEARCHED = 6


class Ask(BaseCommand):
    """`help` takes any `topic`, and `top` takes "me", for the asker's own place."""

    type: Literal["stats", "help", "why", "inv", "shop", "top", "me"]
    topic: Name | None = Field(default=None, exclude_if=lambda topic: not topic)

    keywords = (
        Keyword("me", about=("!me puts a spotlight on your hero",), help=Help(100)),
        Keyword("stats", about=("!stats shows your level and gold",), help=Help(110)),
        Keyword("inv", about=("!inv shows your items and gear",), help=Help(120)),
        Keyword("shop", about=("!shop lists what your gold buys", "Then !buy {item}"), help=Help(130)),
        Keyword("top", about=("!top lists the best heroes here", "!top me shows your place"), help=Help(140)),
        Keyword("help", about=("!help gives you a next step", "!help commands lists them all")),
        Keyword("why", about=("!why explains your hero's target",)),
    )
    refusal = "answer"
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if typed.word == "top" and typed.args[:1] == ["me"]:
            return cls(type="top", topic="me"), 1
        # The topic may come late: help how do i attack.
        for skip in range(min(len(typed.args), _MOST_WORDS_SEARCHED) if typed.word == "help" else 0):
            found, taken = typed.context.named("topic", typed.args[skip:])
            if found and typed.args[skip] != "me":  # "help me" asks nothing about !me
                return cls(type="help", topic=found[0]), skip + taken
        return cls.model_validate({"type": typed.word}), 0

    @model_validator(mode="after")
    def _topic_fits(self) -> Self:
        if self.topic and self.type != "help" and (self.type, self.topic) != ("top", "me"):
            raise ValueError('help takes a topic, top takes "me", and the rest take nothing')
        return self

    def spelling(self) -> str:
        return "help !me" if (self.type, self.topic) == ("help", "me") else super().spelling()


QuestionCommand = Ask
