"""Whom an action would land on right now. Each answer is a count of the slots left in `grid.found`."""

import math

from overlay.compiled.kernel import inner, large_inner
from overlay.sim.arrays import NONE
from overlay.sim.kernels.bodies import FOES, FRIENDS, look_among, relation
from overlay.sim.kernels.grid import (
    FIGHTERS,
    GROUPS,
    SCRATCHED,
    WORKERS,
    WOUNDED,
    WOUNDED_BELOW,
    Grid,
    begin,
    columns_near,
    members,
    spots_near,
)
from overlay.sim.kernels.paths import apart
from overlay.sim.kernels.state import ALLIES, ALLY, AROUND, ENEMY, Action, State
from overlay.sim.kernels.unit import Unit

# The AI saves a buff or a shield until its target is about this near its weapon's range.
_NEARLY_IN_REACH = 2


@large_inner
def aim(state: State, slot: int, action: Action, manual: bool) -> int:
    """`manual` is for a viewer's command, which is less choosy than the AI."""
    unit = state.units[slot]
    if not unit.alive:
        return 0
    stance = state.kinds[unit.kind].range_factor[1 if unit.siege else 0]
    if action.aim == ENEMY:
        return _enemy(state, unit, action, action.range * stance)
    if action.aim == ALLY:
        return _ally(state, slot, action, action.range * stance, manual)
    if action.aim == AROUND:
        worth_it = manual or unit.target_gap <= action.radius * stance
        return foes_caught(state, unit, action, unit.x, unit.y, NONE) if worth_it else 0
    return _self_or_allies(state, slot, action, manual)


@inner
def foes_caught(state: State, unit: Unit, area: Action, x: float, y: float, first: int) -> int:
    """The nearest first, and `first` before them."""
    begin_area(state.grid, area, x, y)
    count = look_among(state, unit.faction, FOES, FIGHTERS, WORKERS)
    return _put_first(state.grid, count, first, area.max_targets)


@inner
def only(grid: Grid, slot: int) -> int:
    grid.found[0].slot = slot
    return 1


@inner
def begin_area(grid: Grid, area: Action, x: float, y: float) -> None:
    begin(grid.search, x, y, area.radius, area.max_targets)
    grid.search.ground, grid.search.air = area.hits[0], area.hits[1]


@inner
def _can_hit(action: Action, target: Unit) -> bool:
    return bool(action.hits[1 if target.flying else 0])


@inner
def _enemy(state: State, unit: Unit, action: Action, reach: float) -> int:
    if unit.target_gap > reach or not _can_hit(action, state.units[unit.target]):
        return 0
    if not action.radius:
        return only(state.grid, unit.target)
    target = state.units[unit.target]
    return foes_caught(state, unit, action, target.x, target.y, unit.target)


@inner
def _ally(state: State, slot: int, action: Action, reach: float, manual: bool) -> int:
    unit, grid = state.units[slot], state.grid
    patient = _neediest(state, unit, action, reach, manual)
    if patient == NONE:
        shields_self = manual and not action.only_heals and _in_a_fight(state, unit, manual)
        return only(grid, slot) if shields_self else 0
    if not action.radius:
        return only(grid, patient)
    begin_area(grid, action, state.units[patient].x, state.units[patient].y)
    grid.search.asker_x, grid.search.asker_y, grid.search.reach = unit.x, unit.y, reach
    count = look_among(state, unit.faction, FRIENDS, WOUNDED, SCRATCHED if manual else WOUNDED)
    return _put_first(grid, count, patient, action.max_targets)


@inner
def _self_or_allies(state: State, slot: int, action: Action, manual: bool) -> int:
    unit, grid = state.units[slot], state.grid
    if not (action.only_heals or _in_a_fight(state, unit, manual)):
        return 0
    count = only(grid, slot)
    if action.aim == ALLIES:
        begin_area(grid, action, unit.x, unit.y)
        count = look_among(state, unit.faction, FRIENDS, FIGHTERS, WORKERS)
        count = _put_first(grid, count, slot, action.max_targets)
    for place in range(count):
        ally = state.units[grid.found[place].slot]
        if not action.only_heals or ally.hp < ally.max_hp * (1 if manual else WOUNDED_BELOW):
            return count
    return 0


@inner
def _neediest(state: State, healer: Unit, heal: Action, reach: float, manual: bool) -> int:
    """The ally in range with the lowest share of its health. The AI leaves one that is being tended."""
    neediest, lowest = NONE, math.inf
    for faction in range(state.rules.factions):
        for hurt in range(WOUNDED, (SCRATCHED if manual else WOUNDED) + 1):
            group = faction * GROUPS + hurt
            if not (relation(state, healer.faction, faction).friendly and members(state.grid, group)):
                continue
            for column in columns_near(healer.x, reach):
                for place in spots_near(state.grid, group, column, healer.y, reach):
                    spot = state.grid.spots[place]
                    if (spot.health, spot.slot) > (lowest, neediest):
                        continue
                    in_range = apart(spot.x - healer.x, spot.y - healer.y) <= reach
                    ally = state.units[spot.slot]
                    if in_range and _can_hit(heal, ally) and (manual or not ally.tended):
                        neediest, lowest = spot.slot, spot.health
    return neediest


@inner
def _in_a_fight(state: State, unit: Unit, manual: bool) -> bool:
    if not manual:
        return unit.target_gap <= unit.target_reach + _NEARLY_IN_REACH
    for other in range(state.rules.factions):
        about = members(state.grid, other * GROUPS + FIGHTERS) + members(state.grid, other * GROUPS + WORKERS)
        if about and relation(state, unit.faction, other).hostile:
            return True
    return False


@inner
def _put_first(grid: Grid, count: int, first: int, most: int) -> int:
    if first == NONE:
        return count
    found, place = grid.found, 0
    while place < count and found[place].slot != first:
        place += 1
    for later in range(place, 0, -1):
        found[later].slot = found[later - 1].slot
    found[0].slot = first
    return min(max(count, place + 1), most)
