"""The lists in words.toml."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def _table(name: str) -> dict[str, list[str]]:
    return {meant: words.split() for meant, words in _LISTS[name].items()}


SMALL, TALK, CLASSES, OTHER_BOTS, NOT_SLIPS = (
    frozenset[str](_LISTS[name].split()) for name in ("small", "talk", "classes", "other_bots", "not_slips")
)
PLACES, POLICIES, SLOTS, TOPICS = map(_table, ("places", "policies", "slots", "topics"))
# Each everyday word's command, and the words that it puts after that.
EVERYDAY = {word: tuple(meant.split()) for meant, words in _table("commands").items() for word in words}


def is_talk(word: str) -> bool:
    """Such as "pls", "let's", "goooo" or ":)"."""
    letters = "".join(filter(str.isalnum, word))
    return not letters or letters in TALK or letters.rstrip(letters[-1]) + letters[-1] in TALK
