"""Readers of single words. Each raises ValueError or LookupError for a word that does not fit."""

import re
from collections.abc import Collection, Sequence


class OtherUsageError(ValueError):
    """The mistake is one that the usage of the verb it names explains better."""


class AmountError(ValueError):
    """The words leave it open how much to spend, so no looser reading of them may be tried."""


class UnclearError(LookupError):
    """The words after `command` could name any of `choices`."""

    def __init__(self, command: str, choices: Sequence[str]) -> None:
        super().__init__(command)
        self.command, self.choices = command, choices


def is_number(word: str) -> bool:
    return word.lstrip("#")[:1].isdigit()


def whole(word: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,6}", word):
        raise ValueError(word)
    return int(word.lstrip("#"))


def percent(word: str) -> float:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,4})?%?", word):
        raise ValueError(word)
    return float(word.rstrip("%"))


def switch(word: str) -> bool:
    return {"on": True, "yes": True, "off": False, "no": False}[word]


def one_of(choices: Collection[str], word: str) -> str:
    if word not in choices:
        raise ValueError(word)
    return word


def one_or_none(choices: Collection[str], words: Sequence[str]) -> str | None:
    """The first word, if there is one."""
    return one_of(choices, words[0]) if words else None
