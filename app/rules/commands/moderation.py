"""What the streamer and the moderators can do from chat."""

import unicodedata
from typing import Literal, Self

from pydantic import Field, model_validator

from app.rules.commands.base import BaseCommand, Keyword, Reading, Typed

_ABOUT_A_VIEWER = ("kick", "block", "unblock")


class Keep(BaseCommand):
    """A moderator's command. `subject` is a viewer's login or name, or a layout; bare, the other layout."""

    type: Literal["keep"] = "keep"
    action: Literal["pause", "resume", "hide", "show", "kick", "block", "unblock", "wave", "layout"]
    subject: str | None = Field(default=None, min_length=1, max_length=50)

    keywords = (
        Keyword(
            "keep",
            usage="keep pause | resume | hide | show | wave | layout strip or arena"
            " | kick, block or unblock NAME",
        ),
    )
    for_moderators = True
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        action, subject = typed.args[0], None
        if action in _ABOUT_A_VIEWER:
            subject = typed.args[1].removeprefix("@")
            # Not \w, which misses the vowel marks of Thai and Hindi.
            if not all(sign == "_" or unicodedata.category(sign)[0] in "LMN" for sign in subject):
                raise ValueError(subject)
        elif action == "layout" and typed.args[1:]:
            subject = typed.args[1]
        return cls.model_validate({"action": action, "subject": subject}), 2 if subject else 1

    @model_validator(mode="after")
    def _subject_fits(self) -> Self:
        if self.action == "layout" and self.subject not in (None, "strip", "arena"):
            raise ValueError("the layouts are strip and arena")
        if self.action != "layout" and (self.action in _ABOUT_A_VIEWER) != bool(self.subject):
            raise ValueError("kick, block and unblock take a viewer's name, and the rest take nothing")
        return self


ModeratorCommand = Keep
