"""Look the field over once, for all the systems of a tick."""

import math

from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.sim.arrays import NONE
from overlay.sim.kernels.bodies import gap_between, reach_of, relation, side_of
from overlay.sim.kernels.grid import BUILDINGS, GROUPS, Grid, file_units, members
from overlay.sim.kernels.paths import apart
from overlay.sim.kernels.state import MOST_SAMPLES, Kind, State
from overlay.sim.kernels.unit import IDLE, Unit

_NEEDS_A_HEALER_BELOW = 0.6


@kernel
def survey(state: State) -> bool:
    """Whether any two enemies are alive."""
    file_units(state.grid, state.units)
    _pick_out_foes(state)
    _sample_kinds(state)
    _pair_healers(state)
    for faction in range(state.rules.factions):
        for other in range(faction if _lives(state.grid, faction) else 0):
            if relation(state, faction, other).hostile and _lives(state.grid, other):
                return True
    return False


@kernel
def measure_targets(units: Rows[Unit], kinds: Rows[Kind]) -> None:
    for unit in units:
        unit.target_gap, unit.target_reach = math.inf, 0.0
        if unit.target != NONE:
            unit.target_gap = max(gap_between(unit, units[unit.target]), 0.0)
            unit.target_reach = reach_of(kinds[unit.kind], unit, units[unit.target])


@inner
def _lives(grid: Grid, faction: int) -> bool:
    for group in range(BUILDINGS + 1):  # noqa: SIM110 (a generator would allocate)
        if members(grid, faction * GROUPS + group):
            return True
    return False


@inner
def _pick_out_foes(state: State) -> None:
    units, seen = state.units, state.survey
    seen.most_base_damage, seen.most_hp, seen.least_hp, seen.most_dmg = 0, NONE, NONE, NONE
    for slot in range(len(units)):
        unit = units[slot]
        unit.tended, seen.most_base_damage = False, max(seen.most_base_damage, unit.base_damage)
        if not unit.alive or unit.building or not relation(state, state.rules.town, unit.faction).hostile:
            continue
        if seen.most_hp == NONE or unit.hp > units[seen.most_hp].hp:
            seen.most_hp = slot
        if seen.least_hp == NONE or unit.hp < units[seen.least_hp].hp:
            seen.least_hp = slot
        if unit.base_damage > (0 if seen.most_dmg == NONE else units[seen.most_dmg].base_damage):
            seen.most_dmg = slot


@inner
def _sample_kinds(state: State) -> None:
    for kind in state.kinds:
        kind.sampled = 0
    for slot in range(len(state.units)):
        unit = state.units[slot]
        kind = state.kinds[unit.kind]
        if unit.alive and not unit.building and kind.sampled < MOST_SAMPLES:
            kind.samples[kind.sampled] = slot
            kind.sampled += 1


@inner
def _pair_healers(state: State) -> None:
    """Only one goes, or every healer of a crowd would run to the same ally."""
    units, seen = state.units, state.survey
    seen.patient[0] = seen.patient[1] = seen.healer[0] = seen.healer[1] = NONE
    for slot in range(len(units)):
        unit = units[slot]
        if unit.alive and unit.hp < _NEEDS_A_HEALER_BELOW * unit.max_hp and not unit.building:
            other = seen.patient[side_of(state, unit)]
            if other == NONE or unit.hp / unit.max_hp < units[other].hp / units[other].max_hp:
                seen.patient[side_of(state, unit)] = slot
    for slot in range(len(units) if max(seen.patient[0], seen.patient[1]) != NONE else 0):
        unit = units[slot]
        is_free = unit.alive and unit.task == IDLE and not unit.posted and unit.ordered_target == NONE
        if is_free and state.kinds[unit.kind].heal_range and seen.patient[side_of(state, unit)] != NONE:
            side = side_of(state, unit)
            patient, other = units[seen.patient[side]], seen.healer[side]
            is_nearer = other == NONE or _between(unit, patient) < _between(units[other], patient)
            if is_nearer and relation(state, unit.faction, patient.faction).friendly:
                seen.healer[side] = slot


@inner
def _between(one: Unit, other: Unit) -> float:
    return apart(one.x - other.x, one.y - other.y)
