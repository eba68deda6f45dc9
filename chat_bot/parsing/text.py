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
# The last is what the minus key gives in Japanese, where it is also a letter.
_DASH = re.compile("[\u2010-\u2015\u2212]|(?<=[a-z])\u30fc(?=[a-z])")
# The stops, commas and brackets of Chinese, Japanese, Arabic and Hindi, and the dotless i of Turkish.
_AS_IN_ENGLISH = str.maketrans(
    dict.fromkeys("\u3002\u06d4\u0964\u301c", ".")
    | dict.fromkeys("\u3001\u060c", ", ")
    | dict.fromkeys("\u300c\u3010", "(")
    | dict.fromkeys("\u300d\u3011", ")")
    | {"\u061f": "?", "\u0131": "i"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_MENTIONS = re.compile(r"^((@\S+|cheer[0-9]+) )+")
LONGEST_MESSAGE = 500


def plain(text: str) -> str:
    """Lower case, half width and single spaced, with English punctuation and no invisible characters."""
    text = _INVISIBLE.sub("", _BLANK.sub(" ", text[:LONGEST_MESSAGE]))
    text = unicodedata.normalize("NFKC", text)[:LONGEST_MESSAGE]  # One character can become eighteen.
    text = text.lower().replace("i\u0307", "i")  # The capital dotted I of Turkish leaves its dot behind.
    return " ".join(_DASH.sub("-", text).translate(_AS_IN_ENGLISH).split())


def without_accents(word: str) -> str:
    """As it is typed in a hurry, or in capitals: Greek drops its accents there, and German writes SS."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word))).replace(
        "\u00df", "ss"
    )


def without_emoji(text: str) -> str:
    """Phones put no space before one."""
    return "".join(" " if unicodedata.category(sign) in ("So", "Sk") else sign for sign in text).strip()


def without_mentions(text: str) -> str:
    """A reply starts with the @name that it answers, and a cheer often with its amount."""
    return _MENTIONS.sub("", text)
