"""Undo what chat clients and keyboards do to a line of text."""

import re
import unicodedata

# Clients add these to slip past Twitch's repeat filter. They span several Unicode categories
# (unassigned, combining, symbol, letter), so they are listed by code point.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]"
)
_BLANK = re.compile("[\u2800\u3164\uffa0\x00-\x1f\x7f]")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_MENTIONS = re.compile(r"^(@\S+ )+")
_LONGEST_MESSAGE = 500


def plain(text: str) -> str:
    """Lower case, half width and single spaced, with no invisible characters."""
    text = _INVISIBLE.sub("", _BLANK.sub(" ", text[:_LONGEST_MESSAGE]))
    return " ".join(_DASH.sub("-", unicodedata.normalize("NFKC", text)).lower().split())


def without_emoji(text: str) -> str:
    """Phones put no space before one."""
    return "".join(" " if unicodedata.category(sign) in ("So", "Sk") else sign for sign in text).strip()


def without_mentions(text: str) -> str:
    """A reply starts with the @name that it answers."""
    return _MENTIONS.sub("", text)
