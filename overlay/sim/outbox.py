"""Turn what a kernel left in the outbox into requests, reports and cues."""

from collections.abc import Callable

from app.protocol import Fate
from app.rules.outcomes import Request
from overlay.frame import Burst, Danger, Shot
from overlay.sim.arrays import NONE
from overlay.sim.kernels.outbox import EXPIRY, SHOT, WARNING, Outbox
from overlay.sim.kernels.state import State
from overlay.sim.world import MOST_EFFECT_CUES, Pending, QueueEntry, Telegraph, World

# Up to this many, reading every note is quicker than sifting them.
_FEW = 20


def run(world: World, system: Callable[[State, int], int]) -> None:
    """`system` stops when the outbox is full, and returns where to go on from."""
    state, start = world.surveyed(), 0
    while start != NONE:
        start = system(state, start)
        collect(world, state.outbox)


def collect(world: World, outbox: Outbox) -> None:
    used = outbox.used
    asks, targets, notes = used.item()
    if asks:
        _send(world, outbox, asks, targets)
    if notes:
        _read_notes(world, outbox, notes)
    if asks or notes:
        used.asks = used.targets = used.notes = 0


def _send(world: World, outbox: Outbox, count: int, targets: int) -> None:
    pending, requests, actions, now_ms = world.pending, world.requests, world.catalog.actions, world.now_ms
    ids, start = tuple(outbox.targets[:targets].tolist()), 0
    for unit, action, column, ready_ms, gcd_ms, rank, turn, command_id, end in outbox.asks[:count].tolist():
        entry = None if rank == NONE else QueueEntry(rank, turn, command_id)
        pending[unit, action] = Pending(column, now_ms, ready_ms, gcd_ms, entry)
        cites = command_id if entry and actions[action].is_item else 0
        requests.append(Request(unit, action, ids[start:end], cites))
        start = end


def _read_notes(world: World, outbox: Outbox, count: int) -> None:
    units, cues, table, now_ms = world.units, world.cues, world.actions, world.now_ms
    notes, most_shown = outbox.notes[:count], 0 if cues is None else MOST_EFFECT_CUES
    if count > max(most_shown, _FEW):
        wanted = (notes["what"] == EXPIRY) | (notes["what"] == WARNING)
        wanted[:most_shown] = True
        notes = notes[wanted]
    for what, slot, column, action, x, y, at_x, at_y in notes.tolist():
        if what == EXPIRY:
            world.report(slot, units.queued_command.item(slot, column), Fate.EXPIRED)
        elif what == WARNING:
            spec, lands_ms = world.catalog.actions[action].spec, now_ms + table.warning_ms.item(action)
            danger = Danger(spec.name, (at_x, at_y), spec.radius, now_ms, lands_ms)
            world.telegraphs.append(Telegraph(units.id.item(slot), column, danger))
        elif cues is not None:
            visual, flight_ms, radius = table.shown[action]
            if what == SHOT:
                cues.append(Shot(now_ms, visual, (x, y), (at_x, at_y), flight_ms))
            else:
                cues.append(Burst(now_ms, visual, (x, y), (at_x, at_y), radius))
