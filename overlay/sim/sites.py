"""Which building a worker should be at."""

from functools import lru_cache

import numpy as np

from app.rules.field import TILE, Point
from overlay.sim.arrays import NONE, Floats, Mask, lengths
from overlay.sim.terrain import CENTRES, tile_of
from overlay.sim.units import Task
from overlay.sim.world import World


def take_site(world: World, slot: int) -> bool:
    """Send the worker to the best site that it can walk up to. False if its task has none."""
    units = world.units
    for site in _sites_for(world, slot):
        if site == units.site[slot]:
            return True
        if (stand := _stand_at(world, slot, site)) is not None:
            units.site[slot], units.home[slot], units.at_site_ms[slot] = site, stand, NONE
            return True
    return False


def _stand_at(world: World, slot: int, site: int) -> Floats | None:
    """The nearest spot along the site's sides that is not built on or walled off."""
    here, (width, height) = world.units.position[slot], world.units.extent[site].tolist()
    spots = _around(world.point(site), (width, height))
    if terrain := world.terrain_of(slot):
        spots = spots.compress(terrain.region[tile_of(spots)] == terrain.region[tile_of(here)], axis=0)
    return spots[lengths(spots - here).argmin()] if len(spots) else None


@lru_cache(maxsize=256)
def _around(middle: Point, half: Point) -> Floats:
    off = np.sort(np.abs(CENTRES - middle) - half, axis=1)
    return CENTRES[(off[:, 0] < 0) & (off[:, 1] > 0) & (off[:, 1] < TILE)]


def _sites_for(world: World, slot: int) -> list[int]:
    """The one that the order named, then the present one, then the nearest."""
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
    nearest = sites[world.gaps(np.array([slot]), sites).argsort(kind="stable")].tolist()
    named = units.slot_of.get(world.plans[int(units.id[slot])][0].target, NONE)
    return sorted(nearest, key=lambda site: (site != named, site != units.site[slot]))
