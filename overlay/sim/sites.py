"""Which building a worker should be at."""

import numpy as np

from overlay.sim.arrays import NONE, Mask
from overlay.sim.units import Task
from overlay.sim.world import World


def site_for(world: World, slot: int) -> int:
    """NONE when its task has nothing left to do. A building that the order named comes first."""
    units, kinds, task = world.units, world.kinds, world.units.task[slot]
    fitting: Mask
    if task == Task.BUILD:
        fitting = (units.id == world.town.site) & (world.town.progress < 1)
    elif task == Task.REPAIR:
        fitting = (units.hp < units.max_hp) & world.factions.friendly[units.faction[slot], units.faction]
    elif task == Task.RETURN or units.carrying[slot] != NONE:
        fitting = kinds.drop_off[units.kind] & ~units.unfinished
    else:
        fitting = (kinds.yields[units.kind] == units.material[slot]) & (units.material[slot] != NONE)
    sites = np.flatnonzero(fitting & units.building & units.alive)
    if not len(sites):
        return NONE
    for preferred in (
        units.slot_of.get(world.plans[int(units.id[slot])][0].target, NONE),
        int(units.site[slot]),
    ):
        if preferred in sites:
            return preferred
    return int(sites[world.gaps(np.array([slot]), sites).argmin()])
