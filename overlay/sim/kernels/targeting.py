"""Who each unit fights. An order comes first, then a policy, a taunt, its own scan, and its squad's goal."""

import math
from typing import get_args

from app.protocol import Why
from app.rules.commands import Policy
from app.rules.effects import Condition
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.sim.arrays import NONE, Slots
from overlay.sim.kernels.bodies import FOES, gap_between, look_among, reach_of, suffers
from overlay.sim.kernels.considerations import WHYS
from overlay.sim.kernels.grid import FIGHTERS, WORKERS, begin
from overlay.sim.kernels.scanning import may_engage, scan
from overlay.sim.kernels.state import Kind, State
from overlay.sim.kernels.unit import HOLD, Unit

POLICIES: tuple[Policy, ...] = get_args(Policy)
SCAN_EVERY_TICKS = 5
_SCAN_GROUP = 32
_MOST_HP, _LEAST_HP, _MOST_DMG, _NEAREST = map(POLICIES.index, ("most-hp", "least-hp", "most-dmg", "nearest"))
_NO_TARGET, _ORDER, _POLICY, _TAUNT, _SQUAD = map(
    WHYS.index, (Why.NO_TARGET, Why.ORDER, Why.POLICY, Why.TAUNT, Why.SQUAD)
)
_TAUNTED = Condition.TAUNT.value


@kernel
def choose(state: State, slots: Slots, chosen: Slots) -> int:
    """Lists those who want another target, and which. All choose before anyone switches."""
    count = 0
    for slot in range(len(state.units)):
        unit = state.units[slot]
        # A crowd's scans are spread over the ticks, and a small party's all come in the first.
        has_turn = slot // _SCAN_GROUP % SCAN_EVERY_TICKS == state.now.tick % SCAN_EVERY_TICKS
        due, unit.rescan = unit.rescan or has_turn, False
        if not (due and unit.alive and state.kinds[unit.kind].armed) or unit.retreating or unit.unfinished:
            continue
        target, unit.why = _choice(state, slot)
        if target != unit.target:
            slots[count], chosen[count], count = slot, target, count + 1
        _set_own_siege(state, unit, target)
    return count


@kernel
def switch(units: Rows[Unit], kinds: Rows[Kind], slots: Slots, chosen: Slots) -> None:
    for place in range(len(slots)):
        unit = units[slots[place]]
        if chosen[place] not in (NONE, unit.target):
            weapon = kinds[unit.kind].weapon[1 if units[chosen[place]].flying else 0]
            unit.weapon = unit.weapon if weapon == NONE else weapon
        unit.target = chosen[place]


@kernel
def release(units: Rows[Unit], under_orders: Slots, gone: int) -> int:
    """Everyone who was after one of the fallen, or `gone`, looks again. Lists those who had that order."""
    count = 0
    for slot in range(len(units)):
        unit = units[slot]
        if unit.target != NONE and (unit.target == gone or not units[unit.target].alive):
            unit.target, unit.rescan = NONE, True
        ordered = unit.ordered_target
        if ordered != NONE and (ordered == gone or not units[ordered].alive):
            under_orders[count], count = slot, count + 1
    return count


@inner
def _choice(state: State, slot: int) -> tuple[int, int]:
    units, unit = state.units, state.units[slot]
    if unit.ordered_target != NONE:
        return unit.ordered_target, _ORDER
    wanted = _by_policy(state, unit)
    if wanted != NONE and may_engage(state, unit, units[wanted]):
        return wanted, _POLICY
    if state.kinds[unit.kind].passive:
        return NONE, _NO_TARGET
    taunted = unit.taunter != NONE and suffers(state.now, unit, _TAUNTED)
    if taunted and may_engage(state, unit, units[unit.taunter]):
        return unit.taunter, _TAUNT
    storms = state.kinds[unit.kind].buildings_only or (state.now.enraged and unit.squad != 0)
    if not (storms or (unit.aloof and unit.task != HOLD)):
        target, why = scan(state, slot)
        if target != NONE:
            return target, why
    target = _by_squad(state, unit)
    return target, _NO_TARGET if target == NONE else _SQUAD


@inner
def _by_policy(state: State, unit: Unit) -> int:
    if unit.policy == _MOST_HP:
        return state.survey.most_hp
    if unit.policy == _LEAST_HP:
        return state.survey.least_hp
    if unit.policy == _MOST_DMG:
        return state.survey.most_dmg
    if unit.policy == _NEAREST:
        begin(state.grid.search, unit.x, unit.y, math.inf, 1)
        if look_among(state, unit.faction, FOES, FIGHTERS, WORKERS):
            return state.grid.found[0].slot
    return NONE


@inner
def _by_squad(state: State, unit: Unit) -> int:
    """The first obstacle, unless the unit can already shoot over it."""
    if unit.obstacle == NONE or unit.objective == NONE:
        return unit.objective if unit.obstacle == NONE else unit.obstacle
    longest = state.kinds[unit.kind].reach_by_stance[1, 0]
    return unit.objective if gap_between(unit, state.units[unit.objective]) <= longest else unit.obstacle


@inner
def _set_own_siege(state: State, unit: Unit, target: int) -> None:
    """A siege monster digs in as soon as that brings its target within range."""
    kind = state.kinds[unit.kind]
    if kind.sets_own_siege:
        unit.siege = target != NONE
        if unit.siege:
            unit.siege = gap_between(unit, state.units[target]) <= reach_of(kind, unit, state.units[target])
