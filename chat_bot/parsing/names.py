"""What chat calls each class, skill, ware, monster and project of one channel's content."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from app.rules.chronicle.content import Room
from app.rules.commands.base import Subject, Words
from app.rules.commands.orders import BOSS
from app.rules.commands.samples import gathered
from app.rules.content import Content
from app.rules.content_types import Called
from app.rules.inventory import wares
from app.rules.regions.line_up import materials
from app.rules.sieges.content import Relic
from chat_bot.parsing import english
from chat_bot.parsing.slips import NearWords
from chat_bot.parsing.text import plain, without_accents

_MOST_WORDS = 5
_SHORTEST_PART = 3
Found = tuple[Sequence[str], int]  # the ids that the first words may name, and how many words that took
_NOTHING: Found = (), 0
_Tier = dict[str, list[str]]  # ids, by a name's key


def key_of(name: str) -> str:
    """A name as it is compared: Fan Of Knives, fan-of-knives and !fanofknives are one."""
    letters = name if name.isascii() else without_accents(plain(name))
    return "".join(sign for sign in letters.lower() if sign.isalnum() or not sign.isascii())


def _tier(names: Mapping[str, Iterable[str]]) -> _Tier:
    tier: _Tier = {}
    for entry, its_names in names.items():
        for key in dict.fromkeys(filter(None, map(key_of, its_names))):
            tier.setdefault(key, []).append(entry)
    return tier


class Names:
    """An earlier tier wins, so an id beats another entry's name, and a name beats another's `words`."""

    def __init__(self, *tiers: _Tier, parts: Iterable[_Tier] = ()) -> None:
        self._tiers, self._parts = tiers, tuple(parts)
        self.whole = {key: ids for tier in reversed(tiers) for key, ids in tier.items()}
        self.proper = {key for tier in tiers[:2] for key in tier}  # the ids and the names

    @classmethod
    def of(cls, entries: Mapping[str, Called], **more: Iterable[str]) -> "Names":
        titles = {entry: getattr(spec, "name", "") for entry, spec in entries.items()}  # A material has none.
        parts = {
            entry: [word for word in title.split() if word.lower() not in english.TALK]
            for entry, title in titles.items()
        }
        return cls(
            _tier({entry: [entry] for entry in entries}),
            _tier({entry: [title, title.removeprefix("The ")] for entry, title in titles.items()}),
            _tier({entry: spec.words for entry, spec in entries.items()}),
            _tier(more),
            parts=[_tier(parts)],
        )

    @classmethod
    def of_words(cls, words: Mapping[str, Iterable[str]]) -> "Names":
        return cls(_tier({entry: [entry] for entry in words}), _tier(words))

    def then(self, *others: "Names") -> "Names":
        every = (self, *others)
        tiers = [tier for names in every for tier in names._tiers]
        return Names(*tiers, parts=[tier for names in every for tier in names._parts])

    def exact(self, words: Words) -> Found:
        """The longest name, or its plural."""
        for taken, key in _keys(words):
            for form in (key, key.removesuffix("s"), key.removesuffix("es")):
                if form in self.whole:
                    return self.whole[form], taken
        return _NOTHING

    def guess(self, words: Words) -> Found:
        """Also a near miss, one word of a name, or a name's start."""
        if (found := self.exact(words))[0]:
            return found
        for taken, key in _keys(words):
            ids = [entry for near in self._near.like(key) for entry in self.whole[near]]
            if not ids and taken == 1 and len(key) >= _SHORTEST_PART:
                ids = self._in_part(key)
            if ids:
                return list(dict.fromkeys(ids)), taken
        return _NOTHING

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(self.whole)

    def _in_part(self, key: str) -> list[str]:
        forms = dict.fromkeys((key, key.removesuffix("s")))
        ids = [entry for tier in self._parts for form in forms for entry in tier.get(form, ())]
        if ids:  # "fire" is a word of Fire Arrow, and could as well be Fireball.
            ids += [
                entry for name, entries in self.whole.items() if name.startswith(key) for entry in entries
            ]
        return ids


def _keys(words: Words) -> list[tuple[int, str]]:
    keys = [key_of(word) for word in words[:_MOST_WORDS]]
    return [(taken, "".join(keys[:taken])) for taken in range(len(keys), 0, -1) if keys[taken - 1]]


def names_in(
    content: Content, commands: Mapping[str, str], everyday: Mapping[str, str]
) -> dict[Subject, Names]:
    """`commands` and `everyday` give the topic of help that each command's word stands for."""
    heroes = {skill: content.skills[skill] for spec in content.heroes.values() for skill in spec.skills}
    goods = {**content.items, **content.gear}
    prizes = {**content.looks.prizes("title"), **content.looks.prizes("hat")}
    nodes: dict[str, list[str]] = {}
    for building, spec in content.buildings.items():
        if spec.yields:
            nodes.setdefault(spec.yields, []).extend([building, spec.name])
    names: dict[Subject, Names] = {
        "class": Names.of(content.classes),
        "skill": Names.of(heroes),
        "item": Names.of(content.items),
        "ware": Names.of({ware: goods[ware] for ware in wares(content)}),
        "gear": Names.of(content.gear).then(Names.of(content.pieces)),
        "prize": Names.of_words({name: [prize.name, *prize.words] for name, prize in prizes.items()}),
        "monster": Names.of(content.monsters).then(Names.of_words({BOSS: ()})),
        "project": Names.of(content.projects),
        "material": Names.of({name: content.materials[name] for name in gathered(content)}, **nodes),
        "goods": Names.of({name: content.materials.get(name, Called()) for name in materials(content)}),
        "spec": Names.of(content.specs),
        "offer": Names.of(content.regions).then(_by_name(content.relics)),
        "slot": Names.of_words(english.SLOTS),
        "place": Names.of_words(english.PLACES),
        "policy": Names.of_words(english.POLICIES),
    }
    names["topic"] = _by_word(commands).then(
        Names.of_words(english.TOPICS),
        Names.of_words({name: () for name, spec in content.specs.items() if not spec.default}),
        *(names[subject] for subject in ("item", "class", "skill", "gear", "project", "material")),
        Names.of(content.monsters),
        *(Names.of(entries) for entries in (content.specs, content.regions, content.affixes)),
        _by_word(everyday),
        names["goods"],
        _by_name(content.rooms),
        Names.of_words({tag: () for monster in content.monsters.values() for tag in monster.all_tags}),
    )
    return names


def _by_name(entries: Mapping[str, Relic] | Mapping[str, Room]) -> Names:
    return Names.of_words({entry: [spec.name] for entry, spec in entries.items()})


def _by_word(topics: Mapping[str, str]) -> Names:
    return Names({key_of(word): [topic] for word, topic in topics.items()})
