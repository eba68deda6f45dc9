"""A worker's choice of site, against a reference that tries every building and every tile."""

from random import Random

import numpy as np

from app.rules.field import TILE
from overlay.sim.arrays import NONE
from overlay.sim.kernels.sites import take_site
from overlay.sim.terrain import CENTRES, tile_of
from overlay.sim.units import Task
from tests.kernels import plain


def stand_at(world, slot, site):
    units, terrain = world.units, world.terrain_of(slot)
    off = np.sort(np.abs(CENTRES - units.position[site]) - units.extent[site], axis=1)
    spots = CENTRES[(off[:, 0] < 0) & (off[:, 1] > 0) & (off[:, 1] < TILE)]
    if terrain:
        spots = spots[terrain.region[tile_of(spots)] == terrain.region[tile_of(units.position[slot])]]
    return min(spots.tolist(), key=lambda spot: np.hypot(*(spot - units.position[slot])), default=None)


def test_a_mender_goes_to_the_named_then_its_present_then_the_nearest_damaged_building(world, seed):
    dice, units, town = Random(seed), world.units, world.factions.town
    damaged = np.flatnonzero(units.building & (units.hp < units.max_hp)).tolist()
    for slot, unit in plain.walkers(plain.living(world)):
        named, present = dice.choices([NONE] * len(damaged) + damaged, k=2)
        unit.task, unit.site, home = Task.REPAIR, present, units.home[slot].tolist()
        stands = {site: home if site == present else stand_at(world, slot, site) for site in damaged}
        best = min(
            (site for site in damaged if stands[site] and unit.faction == town),
            key=lambda site: (site != named, site != present, world.gaps(np.array(slot), np.array(site))),
            default=None,
        )
        assert take_site(world.state(), slot, named, 0) == (best is not None)
        assert (unit.site, units.home[slot].tolist()) == (
            (present, home) if best is None else (best, stands[best])
        )
