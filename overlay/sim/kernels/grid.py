"""Who is near a point. The living are filed by faction, group and tile, once a tick."""

from typing import NamedTuple

import numpy as np

from app.rules.field import TILE, TILES_ACROSS, TILES_DOWN
from overlay.compiled.kernel import inner, large_inner
from overlay.compiled.records import Record, Rows
from overlay.sim.arrays import NONE, Floats, Ints
from overlay.sim.kernels.paths import TILES, apart, cell_of, tile_at
from overlay.sim.kernels.unit import GATHER, Unit

# Each unit is in one of a faction's first three groups. A hurt one is in one of the last two as well.
GROUPS = 5
FIGHTERS, WORKERS, BUILDINGS, WOUNDED, SCRATCHED = range(GROUPS)
# The AI saves a heal until this much health is gone; a viewer may heal a scratch.
WOUNDED_BELOW = 0.9
# In a column with no more than these, looking at each is quicker than finding the near tiles.
_FEW = 16


class Spot(Record):
    """A copy of what a search reads, so that neighbours lie side by side in memory."""

    x: float = 0.0
    y: float = 0.0
    half_width: float = 0.0
    half_height: float = 0.0
    size: float = 0.0
    health: float = 0.0
    slot: int = 0
    flying: bool = False


class Found(Record):
    distance: float = 0.0
    slot: int = 0


class Search(Record):
    """For the `most` nearest whose bodies are within `radius`, and who are within `reach` of the asker."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0
    most: int = 0
    ground: bool = True
    air: bool = True
    asker_x: float = 0.0
    asker_y: float = 0.0
    reach: float = 0.0
    count: int = 0  # found so far


class Grid(NamedTuple):
    spots: Rows[Spot]
    starts: Ints  # by faction, group and tile: where its spots begin
    keys: Ints  # two for each slot: its places in `starts`
    widest: Floats  # by faction and group: no body reaches farther from its middle
    search: Search
    found: Rows[Found]


def new_grid(slots: int, factions: int) -> Grid:
    starts, keys = np.zeros(factions * GROUPS * TILES + 1, np.int64), np.zeros(2 * slots, np.int64)
    widest = np.zeros(factions * GROUPS)
    return Grid(Spot.rows(2 * slots), starts, keys, widest, Search.one(), Found.rows(slots + 1))


@inner
def group_of(unit: Unit) -> int:
    return BUILDINGS if unit.building else WORKERS if unit.task >= GATHER else FIGHTERS


@large_inner
def count_up(keys: Ints, starts: Ints, buckets: int) -> None:
    """Half a counting sort: where each bucket ends. Filling it from there leaves where it begins."""
    for bucket in range(buckets + 1):
        starts[bucket] = 0
    for key in keys:
        if key != NONE:
            starts[key] += 1
    total = 0
    for bucket in range(buckets + 1):
        total += starts[bucket]
        starts[bucket] = total


@inner
def file_units(grid: Grid, units: Rows[Unit]) -> None:
    keys, starts = grid.keys, grid.starts
    for group in range(len(grid.widest)):
        grid.widest[group] = 0
    for slot in range(len(units)):
        unit = units[slot]
        keys[2 * slot] = keys[2 * slot + 1] = NONE
        if unit.alive:
            first, tile = unit.faction * GROUPS, tile_at(unit.x, unit.y)
            keys[2 * slot] = (first + group_of(unit)) * TILES + tile
            if unit.hp < unit.max_hp and not unit.building:
                hurt = WOUNDED if unit.hp / unit.max_hp < WOUNDED_BELOW else SCRATCHED
                keys[2 * slot + 1] = (first + hurt) * TILES + tile
    count_up(keys, starts, len(starts) - 1)
    for entry in range(len(keys)):
        key = keys[entry]
        if key != NONE:
            starts[key] -= 1
            unit, spot = units[entry // 2], grid.spots[starts[key]]
            spot.x, spot.y, spot.size, spot.health = unit.x, unit.y, unit.size, unit.hp / unit.max_hp
            spot.half_width, spot.half_height = unit.half_width, unit.half_height
            spot.slot, spot.flying = entry // 2, unit.flying
            wide = unit.size + unit.half_width + unit.half_height
            grid.widest[key // TILES] = max(grid.widest[key // TILES], wide)


@inner
def members(grid: Grid, group: int) -> int:
    return grid.starts[(group + 1) * TILES] - grid.starts[group * TILES]


@inner
def columns_near(x: float, reach: float) -> range:
    return range(cell_of(x - reach, TILES_ACROSS), cell_of(x + reach, TILES_ACROSS) + 1)


@inner
def spots_near(grid: Grid, group: int, column: int, y: float, reach: float) -> range:
    top = group * TILES + column * TILES_DOWN
    first, last = top + cell_of(y - reach, TILES_DOWN), top + cell_of(y + reach, TILES_DOWN)
    return range(grid.starts[first], grid.starts[last + 1])


@inner
def begin(search: Search, x: float, y: float, radius: float, most: int) -> None:
    """Then `look_in` each group, and `finish`."""
    search.x, search.y, search.radius, search.most, search.count = x, y, radius, most, 0
    search.ground, search.air, search.reach = True, True, np.inf


@large_inner
def look_in(grid: Grid, group: int) -> None:
    """Tile by tile, outwards, until none can hold anyone nearer than those already found."""
    search, starts, wide = grid.search, grid.starts, grid.widest[group]
    if not members(grid, group):
        return
    own_column, own_row = cell_of(search.x, TILES_ACROSS), cell_of(search.y, TILES_DOWN)
    for step in range(2 * TILES_ACROSS):
        column = own_column + _outwards(step)
        if (abs(column - own_column) - 1) * TILE > _bound(search, grid.found, wide, group):
            break
        top = group * TILES + column * TILES_DOWN
        if not 0 <= column < TILES_ACROSS or starts[top] == starts[top + TILES_DOWN]:
            continue
        if starts[top + TILES_DOWN] - starts[top] <= _FEW:
            for place in range(starts[top], starts[top + TILES_DOWN]):
                _consider(search, grid.found, grid.spots[place])
            continue
        across = _to_cell(search.x, column)
        for row_step in range(2 * TILES_DOWN):
            row, bound = own_row + _outwards(row_step), _bound(search, grid.found, wide, group)
            if apart(across, max(0.0, (abs(row - own_row) - 1) * TILE)) > bound:
                break
            if 0 <= row < TILES_DOWN and apart(across, _to_cell(search.y, row)) <= bound:
                for place in range(starts[top + row], starts[top + row + 1]):
                    _consider(search, grid.found, grid.spots[place])


@large_inner
def finish(search: Search, found: Rows[Found]) -> int:
    """Sorts `found`, the nearest first and the lower slot on a tie, and returns how many there are."""
    for last in range(search.count - 1, 0, -1):
        distance, slot = found[last].distance, found[last].slot
        found[last].distance, found[last].slot = found[0].distance, found[0].slot
        _replace_farthest(found, last, distance, slot)
    return search.count


@inner
def _outwards(step: int) -> int:
    """0, -1, 1, -2, 2..."""
    return (step >> 1) ^ -(step & 1)


@inner
def _to_cell(at: float, cell: int) -> float:
    return max(0.0, cell * TILE - at, at - (cell + 1) * TILE)


@inner
def _bound(search: Search, found: Rows[Found], wide: float, group: int) -> float:
    """How far off a middle can be, and its body still matter."""
    if search.count < search.most:
        return search.radius + wide
    return min(search.radius + wide, found[0].distance + (wide if group % GROUPS == BUILDINGS else 0.0))


@inner
def _consider(search: Search, found: Rows[Found], spot: Spot) -> None:
    """`found` is a heap, with the farthest on top."""
    across = max(abs(spot.x - search.x) - spot.half_width, 0.0)
    down = max(abs(spot.y - search.y) - spot.half_height, 0.0)
    full = search.count == search.most
    # Most are plainly too far, which needs no square root to tell.
    if full and across * across + down * down > found[0].distance ** 2 * 1.000001:
        return
    distance = apart(across, down)
    if (full and not _is_farther(found[0], distance, spot.slot)) or distance - spot.size > search.radius:
        return
    if not (search.air if spot.flying else search.ground):
        return
    if search.reach < np.inf and apart(spot.x - search.asker_x, spot.y - search.asker_y) > search.reach:
        return
    if full:
        _replace_farthest(found, search.count, distance, spot.slot)
        return
    place = search.count
    search.count += 1
    while place and not _is_farther(found[(place - 1) >> 1], distance, spot.slot):
        parent = (place - 1) >> 1
        found[place].distance, found[place].slot, place = found[parent].distance, found[parent].slot, parent
    found[place].distance, found[place].slot = distance, spot.slot


@inner
def _is_farther(one: Found, distance: float, slot: int) -> bool:
    return one.distance > distance or (one.distance == distance and one.slot > slot)


@inner
def _replace_farthest(found: Rows[Found], count: int, distance: float, slot: int) -> None:
    place = 0
    while 2 * place + 1 < count:
        child = 2 * place + 1
        if child + 1 < count and _is_farther(found[child + 1], found[child].distance, found[child].slot):
            child += 1
        if not _is_farther(found[child], distance, slot):
            break
        found[place].distance, found[place].slot, place = found[child].distance, found[child].slot, child
    found[place].distance, found[place].slot = distance, slot
