"""The words of orders, of chains of them (`goto c3 then hold`), and of the tactics that give them."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from itertools import groupby
from typing import Any, get_args

from app.rules import commands
from app.rules.commands import Policy
from app.rules.content import Content
from app.rules.field import ZONES
from chat_bot.parsing.verb import OtherUsageError, Reading, Verb, Words, whole
from chat_bot.parsing.vocabulary import Vocabulary

_POLICIES = {policy.replace("-", ""): policy for policy in get_args(Policy)}
_POLICIES |= {"mostdamage": "most-dmg", "lowesthp": "least-hp", "closest": "nearest"}
_PLACES = f"{' | '.join(ZONES)} | a cell, a1 to l4 | x y, 0 to 100"
_CONDITION = re.compile(r"(?:boss|(hp|gate|keep) ?(?:<|below|under)? ?([0-9]{1,3}) ?%?):? (?:then )?(.+)")


def order_verbs(content: Content, casts: Mapping[str, Verb], vocabulary: Vocabulary) -> dict[str, Verb]:
    """`casts` are the other verbs that a tactic may use."""
    materials = [building.yields for building in content.buildings.values() if building.yields]
    single = {
        "attack": Verb(
            _attack, f"attack {' | '.join(get_args(Policy))} | a monster's number", works_bare=True
        ),
        "goto": Verb(partial(_walk, commands.Goto), f"goto {_PLACES}", works_bare=True),
        "march": Verb(partial(_walk, commands.March), f"march {_PLACES}"),
        "patrol": Verb(partial(_walk, commands.Patrol), f"patrol {_PLACES}"),
        "gather": Verb(partial(_gather, materials), f"gather {' | '.join(dict.fromkeys(materials))}"),
    }
    for word in get_args(commands.PlainOrder.model_fields["type"].annotation):
        single[word] = Verb(partial(_plain, word))
    steps = vocabulary.inner_words(single)
    table = {
        word: Verb(partial(_chain, steps, vocabulary.word_for(word) or word), verb.usage, verb.works_bare)
        for word, verb in single.items()
    }
    table["then"] = Verb(partial(_then, steps), _then_usage(vocabulary))
    table["when"] = Verb(partial(_when, vocabulary.inner_words({**single, **casts})), _when_usage(vocabulary))
    return table


def _then_usage(vocabulary: Vocabulary) -> str:
    orders = vocabulary.reworded("goto c3", "hold", "march c3", "attack", "gather", "patrol c3", "stop")[:2]
    if len(orders) < 2:
        return ""
    return f"{' then '.join(orders)}, with up to {commands.MOST_ORDERS} orders"


def _when_usage(vocabulary: Vocabulary) -> str:
    examples = {"hp<30": "use 1", "boss": "skill 4", "gate<50": "goto gate"}
    tactics = [f"{trigger} {do}" for trigger, order in examples.items() for do in vocabulary.reworded(order)]
    return f"when {' | '.join([*tactics, 'clear'])}"


def _percent(word: str) -> float:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,4})?%?", word):
        raise ValueError(word)
    return float(word.rstrip("%"))


def _attack(words: Words) -> Reading:
    if not words:
        return commands.Attack(), 0
    for taken in (1, 2):
        if policy := _POLICIES.get(re.sub("[-_]", "", "".join(words[:taken]))):
            return commands.Attack(policy=policy), taken
    return commands.Attack(target=whole(words[0])), 1


def _walk(kind: type[commands.Goto | commands.March | commands.Patrol], words: Words) -> Reading:
    if re.fullmatch("[a-z]", words[0]):
        return kind(place=words[0] + words[1]), 2
    if words[0][0].isalpha():
        return kind(place=words[0]), 1
    return kind(x=_percent(words[0]), y=_percent(words[1])), 2


def _gather(materials: Collection[str], words: Words) -> Reading:
    if words and words[0] not in materials:
        raise ValueError(words[0])
    return commands.Gather(material=words[0] if words else None), len(words[:1])


def _plain(word: Any, _: Words) -> Reading:
    return commands.PlainOrder(type=word), 0


def _steps(verbs: Mapping[str, Verb], words: Words) -> list[Any]:
    parts = [list(part) for is_then, part in groupby(words, "then".__eq__) if not is_then]
    try:
        return [verbs[part[0].lstrip("!")].read(part[1:])[0] for part in parts]
    except KeyError:
        raise OtherUsageError("then") from None


def _joined(orders: list[Any]) -> Any:
    if len(orders) > commands.MOST_ORDERS:
        raise OtherUsageError("then")
    return commands.Chain(orders=tuple(orders)) if len(orders) > 1 else orders[0]


def _chain(verbs: Mapping[str, Verb], first: str, words: Words) -> Reading:
    if "then" not in words:
        return verbs[first].read(words)
    # No words count as taken, since a chain needs the prefix.
    return _joined(_steps(verbs, [first, *words])), 0


def _then(verbs: Mapping[str, Verb], words: Words) -> Reading:
    first, *rest = _steps(verbs, words)
    return _joined([first.model_copy(update={"queued": True}), *rest]), len(words)


def _when(verbs: Mapping[str, Verb], words: Words) -> Reading:
    if not words or words[0] in ("clear", "list"):
        return commands.Tactics(clear=bool(words) and words[0] == "clear"), len(words[:1])
    found = _CONDITION.fullmatch(" ".join(words))
    if not found:
        raise ValueError(words[0])
    verb, *rest = re.sub(r"^!?([a-z]+)", r"\1 ", found[3]).split()
    tactic = {
        "trigger": found[1] or "boss",
        "below": found[2] and int(found[2]),
        "do": verbs[verb].read(rest)[0],
    }
    return commands.When.model_validate(tactic), len(words)
