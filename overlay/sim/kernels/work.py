"""Which workers have reached their sites, and whose next stroke is due."""

from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.sim.arrays import NONE, Slots
from overlay.sim.kernels.bodies import gap_between
from overlay.sim.kernels.unit import GATHER, RETURN, Unit

REACH = 1.5


@kernel
def without_a_site(units: Rows[Unit], slots: Slots) -> tuple[int, bool]:
    """Lists those workers, and says whether anyone is working at all."""
    count, working = 0, False
    for slot in range(len(units)):
        unit = units[slot]
        if unit.alive and unit.task >= GATHER:
            working = True
            if unit.site == NONE or not units[unit.site].alive:
                slots[count], count = slot, count + 1
    return count, working


@kernel
def due(units: Rows[Unit], now_ms: int, dig_ms: int, slots: Slots) -> int:
    """Lists those who ask for a stroke now."""
    count = 0
    for slot in range(len(units)):
        unit = units[slot]
        if not unit.alive or unit.task < GATHER or unit.site == NONE:
            continue
        # Once there, a worker stays at work however the crowd jostles it.
        if unit.at_site_ms == NONE and gap_between(unit, units[unit.site]) <= REACH:
            unit.at_site_ms = now_ms
        if unit.at_site_ms != NONE and not unit.work_pending and _is_due(unit, now_ms, dig_ms):
            slots[count], count = slot, count + 1
    return count


@inner
def _is_due(unit: Unit, now_ms: int, dig_ms: int) -> bool:
    """A load is banked at once. Any other stroke waits for its timer, and gathering for the dig too."""
    if unit.task == RETURN or (unit.task == GATHER and unit.carrying != NONE):
        return True
    return unit.work_ready_ms <= now_ms and not (unit.task == GATHER and unit.at_site_ms > now_ms - dig_ms)
