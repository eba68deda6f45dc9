"""An answer's short form: a card of a few lines, large enough to be read on a small video."""

import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

LINE_CHARS = 36
MOST_LINES = 3
_MORE = "..."
_TIE = "\u00a0"  # textwrap does not break at it
_SENTENCE_END = re.compile(r"(?<=[^\d\s])\. |(?<=\d)\. (?=[A-Z!])")
_BETWEEN_ITEMS = re.compile(r"(?<=[,:;]) |(?<= or) ")
_LONGEST_UNBROKEN = 20
# A command and its first argument, and a figure and what it counts, read badly on two lines.
_TIED = re.compile(r"(?<!\S)([^\w\s]\w+%?|\d+) (?!or |and )")


class Answer(NamedTuple):
    text: str  # for chat, the web page and an overlay that has no cards
    card: tuple[str, ...]

    @classmethod
    def of(cls, *sentences: str, on_card: int = 2) -> "Answer":
        """The first few sentences are the card. An empty one is left out."""
        said = list(filter(None, sentences))
        return cls(". ".join(said), card_of(said[:on_card]))

    @classmethod
    def of_text(cls, text: str) -> "Answer":
        return cls(text, card_of(_SENTENCE_END.split(text)))


def card_of(sentences: Iterable[str]) -> tuple[str, ...]:
    """Each sentence starts a line. One that does not fit is left out, or cut if it is the first."""
    card: list[str] = []
    for sentence in filter(None, sentences):
        lines = _wrapped(sentence)
        if len(card) + len(lines) > MOST_LINES:
            return tuple(card or _wrapped(sentence, max_lines=MOST_LINES))
        card += lines
    return tuple(card)


@lru_cache(maxsize=1024)
def _wrapped(sentence: str, max_lines: int | None = None) -> tuple[str, ...]:
    parts = _BETWEEN_ITEMS.split(sentence)
    tied = " ".join(
        part.replace(" ", _TIE) if len(part) <= _LONGEST_UNBROKEN else _TIED.sub(rf"\1{_TIE}", part)
        for part in parts
    )
    lines = textwrap.wrap(tied, LINE_CHARS, max_lines=max_lines, placeholder=_MORE, break_on_hyphens=False)
    return tuple(line.replace(_TIE, " ") for line in lines)
