"""Emotes that reach us as plain words, as those of BTTV, FFZ and 7TV do. Only their look tells them."""

import re

from chat_bot.parsing.text import LONGEST_MESSAGE, plain

_FACE = re.compile(r"[:;][-']?[()/|3dop]+|d:|<3|\^_*\^|\)+|xd+|o7|cheer[0-9]+")
# The commonest of those that look like any other word, at least in a line of capitals.
_COMMON = frozenset(
    {"kappa", "keepo", "kreygasm", "jebaited", "pog", "poggers", "pogchamp", "sadge", "madge", "bedge"}
    | {"prayge", "okayge", "pepega", "clap", "copium", "lul", "lulw", "kekw", "omegalul"}
)


def without_emotes(text: str) -> str:
    line = text[:LONGEST_MESSAGE]
    in_capitals = line.isupper()
    return " ".join(word for word in line.split() if not _is_emote(word, in_capitals=in_capitals))


def _is_emote(word: str, *, in_capitals: bool) -> bool:
    if (lower := plain(word)) in _COMMON or _FACE.fullmatch(lower):
        return True
    # A capital after the start, as in catJAM, KEKW and 4Head.
    letters = sum(map(str.isalpha, word)) if word.isascii() and word.isalnum() else 0
    return letters > 1 and not in_capitals and any(map(str.isupper, word[1:]))
