"""What the streamer and the moderators can do from chat."""

import itertools
import re
import unicodedata
from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from app.rules.commands.base import BaseCommand, Keyword, Reading, Typed

_ABOUT_A_VIEWER = ("kick", "block", "unblock")
_LONGEST_NAME, _MOST_WORDS_IN_A_NAME = 50, 8
_LONGEST_ID = 100


def _is_part_of_a_name(word: str) -> bool:
    # Not \w, which misses the vowel marks of Thai and Hindi.
    return all(sign == "_" or unicodedata.category(sign)[0] in "LMN" for sign in word)


class Keep(BaseCommand):
    """A moderator's command. `subject` is a viewer's login or name, a layout, or a peril's number.

    A bare `layout` switches to or from the arena, and a bare `peril` leaves it to the game.
    """

    type: Literal["keep"] = "keep"
    action: Literal[
        "pause", "resume", "hide", "show", "kick", "block", "unblock", "wave", "layout", "peril", "end"
    ]
    subject: str | None = Field(default=None, min_length=1, max_length=_LONGEST_ID)
    # In chat, the words after the subject: the rest of a name, a reason, or both. Only the master can tell.
    words_after: SkipJsonSchema[tuple[str, ...]] = Field(
        default=(), max_length=_MOST_WORDS_IN_A_NAME, exclude=True
    )

    keywords = (
        Keyword(
            "keep",
            usage="keep pause, resume, hide, show, wave or end, !keep layout lane, strip or arena,"
            " !keep peril 3, or !keep kick, block or unblock and a name",
        ),
    )
    for_moderators = True
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        action, subject, after = typed.args[0], None, []
        if action in _ABOUT_A_VIEWER:
            subject = typed.args[1].removeprefix("@")
            if not _is_part_of_a_name(subject) or len(subject) > _LONGEST_NAME:
                raise ValueError(subject)
            after = list(typed.args[2 : 1 + _MOST_WORDS_IN_A_NAME])
        elif action in ("layout", "peril") and typed.args[1:]:
            subject = typed.args[1]
        command = cls.model_validate({"action": action, "subject": subject, "words_after": after})
        return command, 2 if subject else 1

    @property
    def user_id(self) -> str | None:
        """The dashboard names a viewer as id:ID, since two may share a name. Chat cannot."""
        return self.subject[3:] if self.subject and self.subject.startswith("id:") else None

    def names(self) -> list[str]:
        """What the subject may be called, the longest reading first."""
        words = [self.subject or "", *self.words_after]
        return list(itertools.accumulate(words, "{} {}".format))[::-1]

    @model_validator(mode="after")
    def _subject_fits(self) -> Self:
        if self.action == "layout" and self.subject not in (None, "lane", "strip", "arena"):
            raise ValueError("the layouts are lane, strip and arena")
        if self.action == "peril" and not re.fullmatch("[0-9]{1,3}|auto", self.subject or "auto"):
            raise ValueError("a peril is a number, or auto")
        if self.action not in ("layout", "peril") and (self.action in _ABOUT_A_VIEWER) != bool(self.subject):
            raise ValueError("kick, block and unblock take a viewer's name, and the rest take nothing")
        return self


ModeratorCommand = Keep
