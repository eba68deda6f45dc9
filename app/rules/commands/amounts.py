"""How much a line of chat means to spend. What is spent is gone, so nothing here is guessed."""

import re

from app.rules.commands.arguments import AmountError

ALL = frozenset({"all", "everything"})
GOLD = frozenset({"gold", "g", "coin", "coins"})
# They change nothing of what is meant. Most talk might: "!donate no wood", "!forge weapon how".
IDLE = frozenset(
    {"my", "of", "to", "for", "the", "our", "town", "keep", "castle", "room", "rooms", "monument", "up"}
    | {"please", "pls", "plz", "plox", "thanks", "thx", "ty", "now", "again", "too", "lol", "gg"}
)
_IN_WORDS = frozenset(
    {"a", "an", "some", "half", "most", "max", "few", "k", "twice", "dozen", "hundred", "thousand"}
    | {"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty", "fifty"}
)
_FIGURE = re.compile(r"[x#]?([0-9]{1,6})[xg]?")


def is_an_amount(word: str) -> bool:
    """Whether or not it can be read. An emote may hold a digit too, as 4Head does."""
    return word in ALL or word in _IN_WORDS or bool(re.fullmatch(r"\W*x?[0-9][\W0-9]*[a-z]?|[%$]", word))


def figure(word: str) -> int:
    """Of 5, x5 or 5g. Raises AmountError."""
    if not (found := _FIGURE.fullmatch(word)) or not int(found[1]):
        raise AmountError(word)
    return int(found[1])
