"""A built-in entry gives way to a streamer's own, so that a release changes no older folder.

A streamer may have used an id before the game did. Such an entry is written in full, as it had to be then,
while a change to a built-in one gives only some keys. The built-in one plays on under another id.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel

from app.content.first_ids import FIRST_IDS
from app.key_mistakes import Mistake
from app.rules.content import Building, Gear, Item, Monster, Project, Skill, Targeting, Unit, Weapon
from app.rules.looks.choices import Hat, Title
from app.rules.regions.content import KEPT_AWAY
from app.rules.sieges.content import Crisis, Relic, Rule

Values = Mapping[str, Any]


class _Family(NamedTuple):
    """Tables whose ids must differ, and the keys under which a built-in file can name one."""

    tables: Mapping[str, type[BaseModel]]
    named_by: tuple[str, ...] = ()


_UNITS = _Family(
    {"classes": Unit, "militia": Unit, "monsters": Monster, "buildings": Building},
    ("against", "boss", "bosses", "building", "kinds", "only", "only_here", "priority", "summons", "tag",
     "target", "values"),
)  # fmt: skip
_FAMILIES = (
    _UNITS,
    _Family({"weapons": Weapon}),
    _Family({"skills": Skill}, ("swaps", "replaces")),
    _Family({"targeting": Targeting}),
    _Family({"items": Item, "gear": Gear}),
    _Family({"projects": Project}),
    _Family({"crises": Crisis}),
    _Family({"perils": Rule}),
    _Family({"relics": Relic}),
    _Family({"looks.hats": Hat}),
    _Family({"looks.titles": Title}),
)
# Their picture defaults to their id.
_DRAWN = (*_UNITS.tables, "looks.hats")


def give_way(built_in: Values, own: Values) -> tuple[Values, list[Mistake]]:
    """The built-in content with room made for `own`, and a note on each entry that took an id."""
    notes = []
    for table, name, keys, old in list(_taken(built_in, own)):
        new = f"new_{old}"
        while _mentions(own, new):
            new = f"new_{new}"
        built_in = _renamed(built_in, {*keys, *(key.rpartition(".")[2] for key in keys)}, old, new)
        for drawn in _DRAWN:
            if entry := _table(built_in, drawn).get(new):
                entry.setdefault("sprite", old)
        cause = f"this is your own, so the built-in {old} goes by {new}"
        if table in keys and table != "targeting":
            cause += ". To change the built-in one instead, leave out name"
        notes.append(Mistake((*table.split("."), name), cause))
    return _without_those_kept_away(built_in, own), notes


def _taken(built_in: Values, own: Values) -> Iterator[tuple[str, str, tuple[str, ...], str]]:
    """An own entry's table and id, and then the keys that name what must give way to it, and that id."""
    specs = {f"{it['of']}_{name}": name for name, it in built_in["specs"].items() if not it.get("default")}
    for family in _FAMILIES:
        later = {it for table in family.tables for it in _table(built_in, table).keys() - FIRST_IDS[table]}
        for table, model in family.tables.items():
            for name in _written_in_full(own, table, model):
                if name in later:
                    yield table, name, (*family.tables, *family.named_by), name
                elif family is _UNITS and name in specs:
                    yield table, name, ("specs", "of"), specs[name]


def _written_in_full(own: Values, table: str, model: type[BaseModel]) -> list[str]:
    needed = {key for key, field in model.model_fields.items() if field.is_required()}
    names = [name for name, it in _table(own, table).items() if isinstance(it, dict) and needed <= it.keys()]
    if table != "targeting":
        return names
    # It needs no key, so what shows it to be the streamer's is a unit that they gave it to.
    units = [it for kind in _UNITS.tables for it in _table(own, kind).values() if isinstance(it, dict)]
    return [name for name in names if any(unit.get("targeting") == name for unit in units)]


def _without_those_kept_away(built_in: Values, own: Values) -> Values:
    """Only the files show who was kept away: a region's own monster gets the same `first_wave` later."""
    waves = {
        name: it.get("first_wave") for name, it in _table(own, "monsters").items() if isinstance(it, dict)
    }
    away = {name for name, wave in waves.items() if isinstance(wave, int | float) and wave >= KEPT_AWAY}
    regions = {
        name: it
        | {"monsters": {kind: wave for kind, wave in it.get("monsters", {}).items() if kind not in away}}
        for name, it in built_in["regions"].items()
    }
    return {**built_in, "regions": regions}


def _table(values: Values, path: str) -> Values:
    """Empty if it is no table, which the check of the content reports."""
    for key in path.split("."):
        values = inner if isinstance(inner := values.get(key), dict) else {}
    return values


def _mentions(node: Any, name: str) -> bool:
    return isinstance(node, dict) and (name in node or any(_mentions(it, name) for it in node.values()))


def _renamed(node: Any, keys: Collection[str], old: str, new: str, *, is_named: bool = False) -> Any:
    """A copy. Under one of `keys`, a name is the value, or is in the list or the table."""
    if isinstance(node, list):
        return [_renamed(it, keys, old, new, is_named=is_named) for it in node]
    if isinstance(node, dict):
        return {
            new if is_named and key == old else key: _renamed(
                it, keys, old, new, is_named=key in keys or (is_named and isinstance(it, str))
            )
            for key, it in node.items()
        }
    return new if is_named and node == old else node
