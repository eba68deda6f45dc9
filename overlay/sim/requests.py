"""Requests to the master. The overlay never waits: it assumes a yes, and undoes that on a no."""

from app.protocol import Fate
from app.rules.catalog import Action
from app.rules.outcomes import Accepted, Reason, Refused, Request
from overlay.sim import queue
from overlay.sim.world import Pending, QueueEntry, World

# A tactic whose belt slot is empty would otherwise ask on every tick.
_TACTIC_RESTS_MS = 5000
# After these, the same wish may well succeed a moment later.
_WORTH_ANOTHER_TRY = frozenset({Reason.DEAD, Reason.TARGET_DEAD, Reason.NOT_READY, Reason.UNKNOWN})


def ask(
    world: World, slot: int, column: int, action: Action, targets: list[int], entry: QueueEntry | None = None
) -> None:
    units, now_ms = world.units, world.now_ms
    unit, cell = units.id.item(slot), (slot, column)
    world.pending[unit, action.index] = Pending(
        column, now_ms, units.ready_at_ms.item(cell), units.gcd_ends_ms.item(slot), entry
    )
    units.pending[cell], units.ready_at_ms[cell] = True, now_ms + action.spec.cooldown_ms
    if action.gcd:
        units.gcd_ends_ms[slot] = now_ms + world.gcd_ms
    cites = entry.command_id if entry and action.is_item else 0
    world.requests.append(Request(unit, action.index, tuple(map(units.id.item, targets)), cites))


def answered(world: World, answer: Accepted | Refused) -> Pending | None:
    pending = world.pending.pop((answer.actor, answer.action), None)
    slot = world.units.slot_of.get(answer.actor)
    if pending is None or slot is None:
        return None
    world.units.pending[slot, pending.column] = False
    if isinstance(answer, Refused):
        _undo(world, slot, pending, answer)
    elif pending.entry:
        world.report(slot, pending.entry.command_id, Fate.DONE)
    return pending


def _undo(world: World, slot: int, pending: Pending, refused: Refused) -> None:
    units = world.units
    units.ready_at_ms[slot, pending.column] = max(pending.ready_was_ms, refused.retry_at_ms)
    # A later request may have started another GCD by now, and that one stands.
    if (
        world.catalog.actions[refused.action].gcd
        and units.gcd_ends_ms[slot] == pending.sent_ms + world.gcd_ms
    ):
        units.gcd_ends_ms[slot] = pending.gcd_was_ms
    if pending.entry and refused.reason in _WORTH_ANOTHER_TRY:
        queue.put(world, slot, pending.column, pending.entry)
    elif pending.entry:
        world.report(slot, pending.entry.command_id, Fate.REFUSED)
        units.tactic_rests_ms[slot, pending.column] = world.now_ms + _TACTIC_RESTS_MS
