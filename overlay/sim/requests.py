"""The answer to a request. The overlay never waits: it assumed a yes, and undoes that on a no."""

from app.protocol import Fate
from app.rules.outcomes import Accepted, Reason, Refused
from overlay.sim import queue
from overlay.sim.world import Pending, World

# A tactic whose belt slot is empty would otherwise ask on every tick.
_TACTIC_RESTS_MS = 5000
# After these, the same wish may well succeed a moment later.
_WORTH_ANOTHER_TRY = frozenset({Reason.DEAD, Reason.TARGET_DEAD, Reason.NOT_READY, Reason.UNKNOWN})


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
