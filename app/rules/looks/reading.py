"""What a viewer means by the words after `look`: "crown", "hair red", "long red hair", "no hat"."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from app.rules.looks.choices import DEFAULT, PARTS, Looks, Part
from app.rules.looks.style import NONE

_PART_WORDS: dict[Part, str] = {
    "hat": "hat hats helmet headgear",
    "haircut": "haircut haircuts hairstyle hairstyles hairdo style cut",
    "title": "title titles",
    "colour": "colour colours color colors clothes clothing outfit shirt robe dye",
    "hair": "hair hairs haircolour haircolor",
    "skin": "skin skins face tone",
}
_PART_OF = {word: part for part, words in _PART_WORDS.items() for word in words.split()}
_ANY_PART = dict.fromkeys(("none", "no", "off", "remove"), NONE) | dict.fromkeys(
    ("default", "normal", "reset", "own", "class"), DEFAULT
)
_FILLERS = frozenset(["a", "an", "and", "the", "my", "to", "with", "wear", "set", "change", "please", "pls"])
_LONGEST_NAME_WORDS, _MOST_WORDS = 3, 16
_SHORTEST_MISSPELT = 4

Meanings = dict[Part, str]  # the choice that one word is, for each part that has it


class Wish(NamedTuple):
    chosen: dict[Part, str]
    unanswered: Part | None  # a part that was named with no choice for it


def read_wish(looks: Looks, words: Sequence[str]) -> Wish:
    """Words that mean nothing here are passed over."""
    terms = _terms(_names(looks), [word for word in words[:_MOST_WORDS] if word not in _FILLERS])
    named = [term for term in terms if isinstance(term, str)]
    chosen: dict[Part, str] = {}
    for place, term in enumerate(terms):
        if isinstance(term, str):
            continue
        before = [part for part in terms[:place] if isinstance(part, str)][-1:]
        after = [part for part in terms[place:] if isinstance(part, str)][:1]
        # "hair red skin green", or "red hair green skin".
        near = before + after if isinstance(terms[0], str) else after + before
        fits = [fit for part in near for fit in _with_kin(part) if fit in term]
        if len(term) < len(PARTS):  # "none" alone says too little.
            fits += term
        if fits:
            part = next((fit for fit in fits if fit not in chosen), fits[0])
            chosen[part] = term[part]
    if chosen.get("hair") == NONE and "bald" in looks.haircuts:
        del chosen["hair"]
        chosen["haircut"] = "bald"
    return Wish(chosen, next((part for part in named if not chosen.keys() & _with_kin(part)), None))


def _with_kin(part: Part) -> tuple[Part, ...]:
    return ("hair", "haircut") if part == "hair" else (part,)


def _squashed(name: str) -> str:
    return "".join(word for word in re.split(r"[\s_-]+", name.lower()) if word not in _FILLERS)


def _names(looks: Looks) -> dict[str, Meanings]:
    names: dict[str, Meanings] = {}
    for part in PARTS:
        called = {choice: choice for choice in looks.of(part)}
        others = {word: meant for word, meant in looks.words.items() if meant in called}
        for choice, prize in looks.prizes(part).items():
            others |= dict.fromkeys((prize.name, *prize.words), choice)
        for word, choice in (others | called).items():
            names.setdefault(_squashed(word), {})[part] = choice
    return names


def _terms(names: dict[str, Meanings], words: list[str]) -> list[Part | Meanings]:
    terms: list[Part | Meanings] = []
    while words:
        spans = range(min(_LONGEST_NAME_WORDS, len(words)), 1, -1)
        taken = next((span for span in spans if _squashed(" ".join(words[:span])) in names), 1)
        word, words = _squashed(" ".join(words[:taken])), words[taken:]
        if word in _PART_OF and word not in names:
            # "hair colour" and "skin tone" each name one part.
            if terms and terms[-1] in ("hair", "skin") and _PART_OF[word] in ("colour", "skin", "haircut"):
                terms[-1] = "haircut" if _PART_OF[word] == "haircut" else terms[-1]
            else:
                terms.append(_PART_OF[word])
        elif word in _ANY_PART and word not in names:
            terms.append(dict.fromkeys(PARTS, _ANY_PART[word]))
        elif word in names:
            terms.append(names[word])
        elif len(word) >= _SHORTEST_MISSPELT and (close := difflib.get_close_matches(word, names, 1, 0.8)):
            terms.append(names[close[0]])
    return terms
