"""A command word, and the reader of the words after it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.rules.commands import Command

Words = Sequence[str]
Reading = tuple[Command, int]  # and how many words it took


@dataclass(frozen=True)
class Verb:
    """`read` raises ValueError or LookupError when the words do not fit; the viewer is then shown `usage`."""

    read: Callable[[Words], Reading]
    usage: str = ""  # empty when it needs no argument
    works_bare: bool = False  # without the prefix, when it is the whole message


class OtherUsageError(ValueError):
    """The mistake is one that the usage of the verb it names explains better."""


def whole(word: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,6}", word):
        raise ValueError(word)
    return int(word.lstrip("#"))
