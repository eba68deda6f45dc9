"""Ask the master for an action, from outside a kernel."""

from app.rules.catalog import Action
from app.rules.outcomes import Request
from overlay.sim import outbox
from overlay.sim.kernels import requests
from overlay.sim.world import QueueEntry, World


def ask(
    world: World, slot: int, column: int, action: Action, targets: list[int], entry: QueueEntry | None = None
) -> None:
    state, unit = world.state(), world.units.id.item(slot)
    requests.ask(state, state.units[slot], column, action.index, 0, False)
    outbox.collect(world, state.outbox)
    world.pending[unit, action.index].entry = entry
    cites = entry.command_id if entry and action.is_item else 0
    world.requests[-1] = Request(unit, action.index, tuple(map(world.units.id.item, targets)), cites)
