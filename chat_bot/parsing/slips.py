"""Near misses: the slips that fingers make. The shorter a word, the fewer slips count."""

from collections import defaultdict
from collections.abc import Iterable

from chat_bot.parsing.english import NOT_SLIPS, OTHER_BOTS, TALK

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (place + row / 2, row) for row, keys in enumerate(_ROWS) for place, key in enumerate(keys)}
_VOWELS = "aeiouy"
_SHORT, _LONG = 3, 6
_MEANT_AS_TYPED = NOT_SLIPS | OTHER_BOTS | TALK


class NearWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_start: defaultdict[str, list[str]] = defaultdict(list)
        for word in words:
            if len(word) >= _SHORT:
                self._by_start[word[0]].append(word)

    def like(self, typed: str) -> list[str]:
        """The words that `typed` is one slip from. A slip may move the first letter, and not lose it."""
        if len(typed) < _SHORT or typed in _MEANT_AS_TYPED:
            return []
        starts = dict.fromkeys(typed[:2])
        return [word for start in starts for word in self._by_start.get(start, ()) if _is_slip(typed, word)]


def _is_slip(typed: str, word: str) -> bool:
    if abs(len(typed) - len(word)) <= 1 and _is_one_slip(typed, word):
        return True
    # Doubled letters count as one slip, however many: joiiiin, warrioor, wariorr.
    return typed != word and _undoubled(typed) == _undoubled(word)


def _undoubled(word: str) -> str:
    return "".join(letter for place, letter in enumerate(word) if word[place - 1 : place] != letter)


def _is_one_slip(typed: str, word: str) -> bool:
    at = next((n for n, (one, other) in enumerate(zip(typed, word, strict=False)) if one != other), None)
    at = min(len(typed), len(word)) if at is None else at
    got, wanted, is_long = typed[at:], word[at:], len(word) >= _LONG
    if len(got) == len(wanted) > 1 and got == wanted[1] + wanted[0] + wanted[2:]:
        return True
    if at == 0 or len(word) <= _SHORT or got == wanted:
        return False
    if got == wanted[1:]:
        return True
    if got[1:] == wanted:
        return is_long or got == "s" or any(_are_neighbours(got[0], key) for key in word[at - 1 : at + 1])
    if got[1:] == wanted[1:] and len(got) == len(wanted):
        return _are_neighbours(got[0], wanted[0]) or (is_long and _sound_alike(got[0], wanted[0]))
    return False


def _are_neighbours(one: str, other: str) -> bool:
    if one not in _KEYS or other not in _KEYS:
        return False
    (x, row), (other_x, other_row) = _KEYS[one], _KEYS[other]
    return abs(x - other_x) <= 1 and abs(row - other_row) <= 1


def _sound_alike(one: str, other: str) -> bool:
    return any(one in letters and other in letters for letters in (_VOWELS, "ck", "cs", "sz"))
