"""Ask the master for an action, and start its timers as if the answer were yes."""

from overlay.compiled.kernel import inner
from overlay.sim.arrays import NONE
from overlay.sim.kernels.state import State
from overlay.sim.kernels.unit import Unit


@inner
def ask(state: State, unit: Unit, column: int, index: int, targets: int, queued: bool) -> None:
    """The targets are the first of `grid.found`. With `queued`, the entry leaves the queue."""
    outbox, action = state.outbox, state.actions[index]
    used = outbox.used
    for place in range(targets):
        outbox.targets[used.targets] = state.units[state.grid.found[place].slot].id
        used.targets += 1
    asked = outbox.asks[used.asks]
    used.asks += 1
    asked.unit, asked.action, asked.column, asked.targets_end = unit.id, index, column, used.targets
    asked.ready_was_ms, asked.gcd_was_ms, asked.rank = unit.ready_at_ms[column], unit.gcd_ends_ms, NONE
    if queued:
        asked.rank, asked.turn = unit.queued_rank[column], unit.queued_turn[column]
        asked.command_id, unit.queued_rank[column] = unit.queued_command[column], NONE
    unit.pending[column], unit.ready_at_ms[column] = True, state.now.ms + action.cooldown_ms
    if action.gcd:
        unit.gcd_ends_ms = state.now.ms + state.rules.gcd_ms
