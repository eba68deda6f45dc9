"""Which building a worker should be at, and where it stands there."""

import math

from app.rules.field import TILE, TILES_ACROSS, TILES_DOWN
from overlay.compiled.kernel import inner, kernel
from overlay.sim.arrays import NONE
from overlay.sim.kernels.bodies import gap_between, layer_of, relation
from overlay.sim.kernels.paths import Layer, apart, cell_of, centre, region_at
from overlay.sim.kernels.state import State
from overlay.sim.kernels.unit import BUILD, REPAIR, RETURN, Unit


@kernel
def take_site(state: State, slot: int, named: int, project: int) -> bool:
    """The one that its order named, then its present one, then the nearest. False if it can reach none.

    `project` is the id of the building where the town's project is worked on.
    """
    worker, layer = state.units[slot], layer_of(state, state.units[slot])
    best, least, tile = NONE, math.inf, NONE
    for other in range(len(state.units)):
        site = state.units[other]
        if not (site.building and site.alive and _fits(state, worker, site, project)):
            continue
        rank = -1e6 if other == named else -1e3 if other == worker.site else gap_between(worker, site)
        if rank < least:
            beside = NONE if other == worker.site else _tile_beside(layer, worker, site)
            if other == worker.site or beside != NONE:
                best, least, tile = other, rank, beside
    if tile != NONE:
        worker.site, worker.at_site_ms = best, NONE
        worker.home_x, worker.home_y = centre(tile)
    return best != NONE


@inner
def _fits(state: State, worker: Unit, site: Unit, project: int) -> bool:
    if worker.task == BUILD:
        return site.id == project
    if worker.task == REPAIR:
        return site.hp < site.max_hp and relation(state, worker.faction, site.faction).friendly
    if worker.task == RETURN or worker.carrying != NONE:
        return state.kinds[site.kind].drop_off and not site.unfinished
    return worker.material != NONE and state.kinds[site.kind].yields == worker.material


@inner
def _tile_beside(layer: Layer, worker: Unit, site: Unit) -> int:
    """The nearest along the site's sides that is not built on or walled off."""
    wide, tall = site.half_width + TILE / 2, site.half_height + TILE / 2
    best, least, region = NONE, math.inf, region_at(layer, worker.x, worker.y)
    for column in range(cell_of(site.x - wide, TILES_ACROSS), cell_of(site.x + wide, TILES_ACROSS) + 1):
        for row in range(cell_of(site.y - tall, TILES_DOWN), cell_of(site.y + tall, TILES_DOWN) + 1):
            tile = column * TILES_DOWN + row
            x, y = centre(tile)
            is_beside = (abs(x - site.x) < site.half_width) != (abs(y - site.y) < site.half_height)
            if is_beside and layer.region[tile] == region and apart(x - worker.x, y - worker.y) < least:
                best, least = tile, apart(x - worker.x, y - worker.y)
    return best
