"""A unit's own choice of target, for many units at once."""

import numpy as np

from app.compat.retired.sim.arrays import pick
from app.compat.retired.sim.bodies import tree_of
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots, lengths, which
from overlay.sim.kernels import considerations, scanning
from overlay.sim.units import Task
from overlay.sim.world import World

NEAREST, WHYS = scanning.NEAREST, considerations.WHYS


def nearest_foes(world: World, slots: Slots, count: int, among: Mask) -> Slots:
    """A column for each slot, padded with NONE."""
    units, found = world.units, np.full((len(slots), count), NONE)
    factions = units.faction[slots]
    for faction in which(np.bincount(factions) > 0).tolist():
        if len(foes := which(among & world.factions.hostile[faction][units.faction])):
            rows, tree = which(factions == faction), tree_of(pick(units.position, foes))
            _, nearest = tree.query(pick(units.position, slots[rows]), k=count)
            found[rows] = np.concatenate([foes, [NONE]])[np.reshape(nearest, (-1, count))]
    return found.T


def may_engage(world: World, slots: Slots, targets: Slots, gap: Floats, reach: Floats) -> Mask:
    """Whether each unit's orders let it strike or chase each target in its column."""
    units = world.units
    task, mobile = units.task[slots], ~units.building[slots]
    idle, posted = mobile & (task == Task.IDLE), units.posted[slots]
    allowed = (gap <= reach) | (idle & ~posted)
    if (leashed := idle & posted).any():
        from_home = lengths(pick(units.position, targets) - pick(units.home, slots)) - units.size[targets]
        allowed |= leashed & (from_home - reach <= world.catalog.content.combat.leash)
    if (on_its_way := mobile & ((task == Task.ATTACK_MOVE) | (task == Task.PATROL))).any():
        allowed |= on_its_way & (gap <= world.kinds.scan_range[units.kind[slots]])
    return allowed & (targets != NONE) & units.alive[targets] & (reach > 0)


def scan(world: World, slots: Slots) -> tuple[Slots, Ints]:
    """Each unit's best target, or NONE, and the index in WHYS of what decided it."""
    world.has_enemies()
    choices = [scanning.scan(world.surveyed(), slot) for slot in slots.tolist()]
    chosen, why = np.array(choices, np.int64).reshape(-1, 2).T
    return chosen, why
