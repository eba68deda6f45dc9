"""What may follow each command word. A reader returns the command and how many words it took."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from app.rules import commands
from app.rules.belongings import wares
from app.rules.commands import Command, Policy
from app.rules.content import Content
from app.rules.field import ZONES

Words = Sequence[str]
Reading = tuple[Command, int]
_POLICIES = {policy.replace("-", ""): policy for policy in get_args(Policy)}
_POLICIES |= {"mostdamage": "most-dmg", "lowesthp": "least-hp", "closest": "nearest"}


@dataclass(frozen=True)
class Verb:
    """`read` raises ValueError or LookupError when the words do not fit; the viewer is then shown `usage`."""

    read: Callable[[Words], Reading]
    usage: str = ""  # empty when it needs no argument
    works_bare: bool = False  # without the prefix, when it is the whole message


def verbs(content: Content) -> dict[str, Verb]:
    classes = " | ".join(content.classes)
    table = {
        "join": Verb(partial(_join, content.classes)),
        "leave": Verb(lambda _: (commands.Leave(), 0)),
        "attack": Verb(
            _attack, f"attack {' | '.join(get_args(Policy))} | a monster's number", works_bare=True
        ),
        "goto": Verb(_goto, f"goto {' | '.join(ZONES)} | a cell, a1 to l4 | x y, 0 to 100", works_bare=True),
        "skill": Verb(
            lambda words: (commands.CastSkill(slot=_whole(words[0])), 1), "skill 1 to 4", works_bare=True
        ),
        "use": Verb(
            lambda words: (commands.UseItem(slot=_whole(words[0])), 1), "use 1 to 4", works_bare=True
        ),
        "class": Verb(partial(_change_class, content.classes), f"class {classes}"),
        "stance": Verb(_stance, "stance normal | siege"),
        "auto": Verb(_auto, "auto 1 off, to save a skill for yourself, or auto 1 on"),
        "equip": Verb(_equip, "equip and a gear number from your inventory, or equip auto on | off"),
        "buy": Verb(partial(_buy, content), f"buy {' | '.join(wares(content))}"),
    }
    for question in get_args(commands.Ask.model_fields["type"].annotation):
        table[question] = Verb(partial(_ask, question))
    return table


def _whole(word: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,6}", word):
        raise ValueError(word)
    return int(word.lstrip("#"))


def _percent(word: str) -> float:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,4})?%?", word):
        raise ValueError(word)
    return float(word.rstrip("%"))


def _switch(word: str) -> bool:
    return {"on": True, "off": False}[word]


def _ask(question: Any, _: Words) -> Reading:
    return commands.Ask(type=question), 0


def _join(classes: Collection[str], words: Words) -> Reading:
    # People follow !join with emotes and cheers, so an unknown word is no mistake.
    wanted = words[0] if words and words[0] in classes else None
    return commands.Join.model_validate({"class": wanted}), bool(wanted)


def _change_class(classes: Collection[str], words: Words) -> Reading:
    if words[0] not in classes:
        raise ValueError(words[0])
    return commands.ChangeClass.model_validate({"class": words[0]}), 1


def _attack(words: Words) -> Reading:
    if not words:
        return commands.Attack(), 0
    for taken in (1, 2):
        if policy := _POLICIES.get(re.sub("[-_]", "", "".join(words[:taken]))):
            return commands.Attack(policy=policy), taken
    return commands.Attack(target=_whole(words[0])), 1


def place_in(words: Words) -> tuple[dict[str, Any], int]:
    if re.fullmatch("[a-z]", words[0]):
        return {"place": words[0] + words[1]}, 2
    if words[0][0].isalpha():
        return {"place": words[0]}, 1
    return {"x": _percent(words[0]), "y": _percent(words[1])}, 2


def _goto(words: Words) -> Reading:
    place, taken = place_in(words)
    return commands.Goto(**place), taken


def _stance(words: Words) -> Reading:
    return commands.Stance.model_validate({"name": words[0] if words else None}), len(words[:1])


def _auto(words: Words) -> Reading:
    return commands.AutoCast(slot=_whole(words[0]), on=_switch(words[1])), 2


def _equip(words: Words) -> Reading:
    if words[0] == "auto":
        return commands.AutoEquip(on=_switch(words[1])), 2
    return commands.Equip(number=_whole(words[0])), 1


def _buy(content: Content, words: Words) -> Reading:
    """A ware by its id or its name, with a count before or after it."""
    count = None
    if words[0].isdigit():
        count, words = _whole(words[0]), words[1:]
    names = {ware.replace("_", ""): ware for ware in wares(content)}
    for ware in wares(content):
        names[(content.items.get(ware) or content.gear[ware]).name.lower().replace(" ", "")] = ware
    for taken in (3, 2, 1):
        typed = re.sub("[-_]", "", "".join(words[:taken]))
        if found := names.get(typed) or names.get(typed.removesuffix("s")):
            if count is None and words[taken:] and re.match(r"x?-?\d", words[taken]):
                count = _whole(words[taken].removeprefix("x"))
            return commands.Buy(ware=found, count=count), len(words)
    raise LookupError(words[0])
