"""Skills and items: first what viewers queued, then what the AI can fit around that."""

from app.rules import readiness
from overlay.compiled.kernel import inner, kernel
from overlay.sim.arrays import NONE
from overlay.sim.kernels.aiming import aim, begin_area
from overlay.sim.kernels.bodies import FOES, look_among
from overlay.sim.kernels.grid import BUILDINGS, FIGHTERS
from overlay.sim.kernels.outbox import BURST, EXPIRY, WARNING, is_full, note
from overlay.sim.kernels.requests import ask
from overlay.sim.kernels.state import ALLY, AROUND, State
from overlay.sim.kernels.unit import COLUMNS, FIRST_ITEM, Unit

EXPIRES_MS = 10_000
_EVERY_COLUMN = 2**COLUMNS - 1
_ready_at = inner(readiness.ready_at)


@kernel
def cast(state: State, start: int) -> int:
    """Every queue has its turn, and then every unit's AI. Returns the turn to go on from, or NONE."""
    units = state.units
    for turn in range(start, 2 * len(units)):
        if is_full(state.outbox.used):
            return turn
        if turn < len(units):
            if _next_queued(units[turn], _EVERY_COLUMN) != NONE:
                _cast_queued(state, turn)
        elif units[turn - len(units)].alive and not units[turn - len(units)].retreating:
            _autocast(state, turn - len(units))
    return NONE


@kernel
def land_telegraph(state: State, slot: int, column: int, x: float, y: float) -> bool:
    """False while it is not yet due. Only those still in the circle are hit."""
    unit = state.units[slot]
    if not _is_ready(state, unit, column, unit.gcd_ends_ms):
        return False
    index = unit.action[column]
    begin_area(state.grid, state.actions[index], x, y)
    targets = look_among(state, unit.faction, FOES, FIGHTERS, BUILDINGS)
    if targets:
        ask(state, unit, column, index, targets, False)
    else:
        unit.ready_at_ms[column] = state.now.ms + state.actions[index].cooldown_ms
    note(state.outbox, BURST, slot, column, index, unit, x, y)
    return True


@inner
def place_in_queue(rank: int, column: int, turn: int) -> tuple[int, int, int]:
    """The highest rank goes first, then items, then the oldest."""
    return -rank, 1 if column < FIRST_ITEM else 0, turn


@inner
def _next_queued(unit: Unit, columns: int) -> int:
    """The queued column that comes first, of those whose bits are set in `columns`."""
    first, best = NONE, (0, 0, 0)
    for column in range(COLUMNS):
        if unit.queued_rank[column] != NONE and columns >> column & 1:
            place = place_in_queue(unit.queued_rank[column], column, unit.queued_turn[column])
            if first == NONE or place < best:
                first, best = column, place
    return first


@inner
def is_overdue(unit: Unit, column: int, now_ms: int) -> bool:
    """The wait for a target starts when an entry's own cooldown ends, however long that takes."""
    return max(unit.queued_since_ms[column], unit.ready_at_ms[column]) <= now_ms - EXPIRES_MS


@inner
def _is_ready(state: State, unit: Unit, column: int, gcd_ends_ms: int) -> bool:
    if unit.pending[column] or unit.action[column] == NONE:
        return False
    on_gcd = state.actions[unit.action[column]].gcd
    return _ready_at(unit.ready_at_ms[column], gcd_ends_ms, on_gcd) <= state.now.ms


@inner
def _cast_queued(state: State, slot: int) -> None:
    unit, left = state.units[slot], _EVERY_COLUMN
    gcd_was_ms = unit.gcd_ends_ms
    while _next_queued(unit, left) != NONE:
        column = _next_queued(unit, left)
        left ^= 1 << column
        overdue = is_overdue(unit, column, state.now.ms)
        if not overdue and not _is_ready(state, unit, column, gcd_was_ms):
            continue
        index = unit.action[column]
        targets = 0 if index == NONE else aim(state, slot, state.actions[index], True)
        # An entry ahead of this one may have just taken the GCD.
        if targets and _is_ready(state, unit, column, unit.gcd_ends_ms):
            _fire(state, slot, column, targets, True)
        elif targets:
            unit.queued_since_ms[column] = state.now.ms
        elif overdue:
            unit.queued_rank[column] = NONE
            note(state.outbox, EXPIRY, slot, column, index, unit, unit.x, unit.y)


@inner
def _autocast(state: State, slot: int) -> None:
    unit = state.units[slot]
    for column in range(COLUMNS):
        if not (unit.autocast[column] and _is_ready(state, unit, column, unit.gcd_ends_ms)):
            continue
        action = state.actions[unit.action[column]]
        if unit.queued_rank[column] != NONE or (action.gcd and _would_delay_queue(state, slot)):
            continue
        targets = aim(state, slot, action, False)
        if targets and action.warning_ms:
            unit.ready_at_ms[column], unit.cast_ms = state.now.ms + action.warning_ms, state.now.ms
            _show(state, WARNING, slot, column)
        elif targets:
            _fire(state, slot, column, targets, False)


@inner
def _would_delay_queue(state: State, slot: int) -> bool:
    """True if a GCD started now would hold up a queued entry that has a target."""
    unit = state.units[slot]
    for column in range(COLUMNS):
        if unit.queued_rank[column] != NONE and unit.action[column] != NONE:
            action = state.actions[unit.action[column]]
            due_soon = unit.ready_at_ms[column] < state.now.ms + state.rules.gcd_ms
            if action.gcd and due_soon and aim(state, slot, action, True):
                return True
    return False


@inner
def _fire(state: State, slot: int, column: int, targets: int, queued: bool) -> None:
    unit = state.units[slot]
    ask(state, unit, column, unit.action[column], targets, queued)
    unit.cast_ms = state.now.ms
    # Two healers in one tick would otherwise both spend their heal on the same ally.
    if state.actions[unit.action[column]].aim == ALLY:
        state.units[state.grid.found[0].slot].tended = True
    _show(state, BURST, slot, column)


@inner
def _show(state: State, what: int, slot: int, column: int) -> None:
    unit = state.units[slot]
    index = unit.action[column]
    at = unit if state.actions[index].aim == AROUND else state.units[state.grid.found[0].slot]
    note(state.outbox, what, slot, column, index, unit, at.x, at.y)
