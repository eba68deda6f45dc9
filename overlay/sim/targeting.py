"""Who each unit fights, and the events that tell a listener of it. `kernels/targeting.py` has the rules."""

from collections.abc import Iterator

import numpy as np

from overlay.sim.arrays import NONE, Slots, which
from overlay.sim.events import (
    AttackEvent,
    TargetChanged,
    TargetGained,
    TargetKilled,
    TargetLost,
    WeaponChanged,
)
from overlay.sim.kernels import targeting
from overlay.sim.kernels.targeting import POLICIES, SCAN_EVERY_TICKS
from overlay.sim.world import World

__all__ = ["POLICIES", "SCAN_EVERY_TICKS", "choose_targets", "release_target", "set_targets"]


def choose_targets(world: World) -> None:
    units = world.units
    if count := targeting.choose(world.surveyed(), units.listed, units.beside):
        set_targets(world, units.listed[:count], units.beside[:count])


def set_targets(world: World, slots: Slots, chosen: Slots) -> None:
    units = world.units
    slots, chosen = np.ascontiguousarray(slots, np.int64), np.ascontiguousarray(chosen, np.int64)
    if not world.notes_events:
        targeting.switch(units.rows, world.kinds.rows, slots, chosen)
        return
    world.events += _changes(world, slots, chosen)
    weapons = units.weapon[slots]
    targeting.switch(units.rows, world.kinds.rows, slots, chosen)
    for slot in slots[units.weapon[slots] != weapons].tolist():
        world.events.append(WeaponChanged(units.id.item(slot), world.catalog.actions[units.weapon[slot]].id))


def release_target(world: World, gone: int, *, killed: bool) -> list[int]:
    """Everyone who was after this unit looks again at once. Returns those who were ordered to attack it."""
    units, gone_id = world.units, world.units.id.item(gone)
    for hunter in which(units.target == gone).tolist() if world.notes_events else ():
        unit, ordered = units.id.item(hunter), units.ordered_target.item(hunter) == gone
        world.events.append(TargetKilled(unit, gone_id, ordered) if killed else TargetLost(unit, gone_id))
    return units.listed[: targeting.release(units.rows, units.listed, int(gone))].tolist()


def _changes(world: World, slots: Slots, chosen: Slots) -> Iterator[AttackEvent]:
    ids, before = world.units.id, world.units.target[slots]
    old_ids, new_ids = ids[before] * (before != NONE), ids[chosen] * (chosen != NONE)
    for unit, old, new in zip(ids[slots].tolist(), old_ids.tolist(), new_ids.tolist(), strict=True):
        if old and new and old != new:
            yield TargetChanged(unit, old, new)
        elif old != new:
            yield TargetGained(unit, new) if new else TargetLost(unit, old)
