"""Mistakes that no single content entry shows: broken references and clashes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from app.key_mistakes import shown
from app.rules.catalog import HORDE, KEEP, TOWN
from app.rules.chronicle import crosscheck as chronicle
from app.rules.chronicle.doubts import doubts as chronicle_doubts
from app.rules.content import Content, Unit
from app.rules.field import TILES_ACROSS, TILES_DOWN
from app.rules.sieges.crosscheck import references

_UNIT_TABLES = ("classes", "militia", "monsters", "buildings")
# Specs and relics name these, whether or not a streamer's monsters keep them.
_COUNTERED_TAGS = ("swarm", "armoured", "caster", "undead")
# The overlay keeps tables of every kind of unit against every other.
MOST_KINDS = 1025
# In one wave, for a single hero, by a wave that towns do reach.
_MOST_MONSTERS_EARLY, _EARLY_WAVE = 10_000, 20

Key = tuple[str, ...]
# The key, the cause, and the names that would have been right.
Mistake = tuple[Key, str, Collection[str]]


def mistakes(content: Content) -> Iterator[Mistake]:
    yield from _size_mistakes(content)
    yield from _unit_mistakes(content)
    yield from _town_mistakes(content)
    for name, faction in content.factions.items():
        yield from _unknown(("factions", name, "allies"), faction.allies, content.factions)
        yield from _unknown(("factions", name, "neutral"), faction.neutral, content.factions)
        if {name, *faction.allies, *faction.neutral} >= {TOWN, HORDE} and name in (TOWN, HORDE):
            yield ("factions", name), "the town and the horde must stay hostile", ()
    for name, gear in content.gear.items():
        yield from _unknown(("gear", name, "materials"), gear.materials, content.materials)
    for name, project in content.projects.items():
        yield from _unknown(("projects", name, "cost"), project.cost, content.materials)
        yield from _unknown(
            ("projects", name, "building"), filter(None, [project.building]), content.buildings
        )
    for name, building in content.buildings.items():
        yield from _unknown(("buildings", name, "yields"), filter(None, [building.yields]), content.materials)
    for name, effect in content.effects.items():
        yield from _unknown(("effects", name, "boss"), filter(None, [effect.boss]), content.monsters)
    yield from _unknown(("events", "raider"), [content.events.raider], content.militia)
    yield from _unknown(("waves", "militia"), [content.waves.militia], content.militia)
    yield from _clashes(content, ("items", "gear", "materials"))
    belt: dict[int, str] = {}
    for name, item in content.items.items():
        if belt.setdefault(item.slot, name) != name:
            yield ("items", name, "slot"), f"belt slot {item.slot} already holds {belt[item.slot]}", ()
    if not chronicle.has_a_first_wave(content):
        yield ("monsters",), "at least one monster must have first_wave = 1", ()
    if not any(rarity.chance for rarity in content.rarities.values()):
        yield ("rarities",), "at least one rarity must have a chance above 0", ()


def doubts(content: Content, written: Mapping[str, Any] | None = None) -> Iterator[tuple[Key, str]]:
    """What can be played, and is never won or does nothing. Ask only of content that has no mistakes.

    `written` is the streamer's part. A built-in spec or piece that it leaves idle is no slip of theirs.
    """
    yield from (it for it in chronicle_doubts(content) if written is None or _has_key(written, it[0]))
    waves = content.waves
    if (last_ms := max(waves.first_deploy_ms, waves.deploy_ms)) >= waves.limit_ms:
        yield ("waves",), f"a wave is lost at limit_ms, and its last monsters set out only at {last_ms} ms"
    town = content.factions[TOWN]
    for name, monster in content.monsters.items():
        its = content.factions[monster.faction]
        if monster.faction in (TOWN, *town.allies, *town.neutral) or TOWN in (*its.allies, *its.neutral):
            yield ("monsters", name, "faction"), "heroes never attack this faction, so its waves are lost"


def _has_key(table: Mapping[str, Any], key: Key) -> bool:
    return not key or (key[0] in table and _has_key(table[key[0]], key[1:]))


def _size_mistakes(content: Content) -> Iterator[Mistake]:
    sizes = {table: len(getattr(content, table)) for table in _UNIT_TABLES}
    if (kinds := sum(sizes.values())) > MOST_KINDS:
        largest = max(sizes, key=lambda table: sizes[table])
        yield (largest,), f"there are {kinds} kinds of unit in all, and {MOST_KINDS} is the most", ()
    waves = content.waves
    each = waves.points_per_defender * (1 + waves.points_growth * (_EARLY_WAVE - 1))
    points = max(1, waves.least_defenders) * each
    costs = [m.cost for m in content.monsters.values() if m.first_wave <= _EARLY_WAVE and not m.boss]
    if costs and min(waves.most_monsters, points / min(costs)) > _MOST_MONSTERS_EARLY:
        cause = f"wave {_EARLY_WAVE} could bring over {_MOST_MONSTERS_EARLY} monsters. Write that or fewer"
        yield ("waves", "most_monsters"), cause, ()


def _unknown(key: Key, names: Iterable[str], known: Collection[str]) -> Iterator[Mistake]:
    return ((key, f'there is no "{shown(name)}"', known) for name in names if name not in known)


def _clashes(content: Content, tables: Iterable[str]) -> Iterator[Mistake]:
    seen: dict[str, str] = {}
    for table in tables:
        for name in getattr(content, table):
            if seen.setdefault(name, table) != table:
                # Either of the two may be the streamer's own, so both are named.
                yield (seen[name], name), f"this name is taken in {table}", ()
                yield (table, name), f"this name is taken in {seen[name]}", ()


def _unit_mistakes(content: Content) -> Iterator[Mistake]:
    yield from _clashes(content, _UNIT_TABLES)
    units: list[tuple[str, str, Unit]] = [
        (table, name, unit) for table in _UNIT_TABLES for name, unit in getattr(content, table).items()
    ]
    for table, name, unit in units:
        yield from _unknown((table, name, "weapons"), unit.weapons, content.weapons)
        yield from _unknown((table, name, "skills"), unit.skills, content.skills)
        yield from _unknown((table, name, "targeting"), [unit.targeting], content.targeting)
        yield from _unknown((table, name, "faction"), [unit.faction], content.factions)
        if len(set(unit.skills)) < len(unit.skills):
            yield (table, name, "skills"), "a skill is listed twice", ()
        if table == "classes" and any(
            content.skills[skill].warning_ms for skill in unit.skills if skill in content.skills
        ):
            yield (table, name, "skills"), "a class cannot have a skill with warning_ms", ()
    for name, monster in content.monsters.items():
        yield from _unknown(("monsters", name, "priority"), monster.priority, content.buildings)
    kinds = dict.fromkeys(
        [
            *(name for _, name, _ in units),
            *(tag for _, _, unit in units for tag in unit.tags),
            *("boss", "flying", "elite"),
            *_COUNTERED_TAGS,
        ]
    )
    for key, names, known in (*references(content, kinds), *chronicle.references(content, kinds)):
        yield from _unknown(key, names, known)
    yield from ((key, cause, ()) for key, cause in chronicle.clashes(content))
    for name, targeting in content.targeting.items():
        yield from _unknown(("targeting", name, "values"), targeting.values, kinds)
        for band in targeting.bands:
            yield from _unknown(("targeting", name, "bands"), band.kinds, kinds)


def _town_mistakes(content: Content) -> Iterator[Mistake]:
    taken: dict[tuple[int, int], str] = {}
    for name, plot in content.town.items():
        if plot.building not in content.buildings:
            yield from _unknown(("town", name, "building"), [plot.building], content.buildings)
            continue
        (left, top), (wide, tall) = plot.tile, content.buildings[plot.building].tiles
        if left + wide > TILES_ACROSS or top + tall > TILES_DOWN:
            yield ("town", name, "tile"), "the building would reach past the edge of the field", ()
            continue
        tiles = [(left + x, top + y) for x in range(wide) for y in range(tall)]
        for other in sorted({taken[tile] for tile in tiles if tile in taken}):
            yield ("town", name, "tile"), f"the building would overlap {other}", ()
        taken.update(dict.fromkeys(tiles, name))
    if [plot.building for plot in content.town.values()].count(KEEP) != 1:
        yield ("town",), "the town needs exactly one keep", ()
