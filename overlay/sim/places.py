"""Where units appear, and where they stand when they have nothing to do."""

import math

import numpy as np

from app.rules.field import HEIGHT, WIDTH, ZONES, Point
from overlay.sim.arrays import NONE, Floats, Slots, as_points, scatter, sunflower, which
from overlay.sim.terrain import on_field
from overlay.sim.world import World

_RANGED_FROM = 5


def place_defender(world: World, slot: int) -> None:
    """At the door of its barracks or else the keep, on joining and after each death."""
    units, origin = world.units, world.units.origin[slot]
    spot = scatter(units.id[slot])
    if origin == NONE:
        put(world, slot, ZONES["keep"] + (spot - (0.2, 0.5)) * (5, 12))
    else:
        put(world, slot, units.position[origin] + (units.extent[origin, 0] + 0.5, 0) + spot)


def place_monster(world: World, slot: int) -> None:
    units = world.units
    lane = 3 + scatter(units.squad[slot])[1] * (HEIGHT - 6)
    offset = sunflower(np.array(np.count_nonzero(units.squad == units.squad[slot]) - 1), world.spacing)
    put(world, slot, np.array([WIDTH - 2, lane]) + offset)
    units.facing[slot] = -1


def put(world: World, slot: int, point: Floats) -> None:
    point = on_field(point)
    if terrain := world.terrain_of(slot):
        point = terrain.nearest_open(point)
    world.units.position[slot] = world.units.previous[slot] = point


def step_out_of_walls(world: World, slots: Slots) -> None:
    for terrain, rows in world.by_terrain(slots):
        world.units.position[slots[rows]] = terrain.nearest_open(world.units.position[slots[rows]])


def default_posts(world: World, slots: Slots) -> Floats:
    """Before the gate, the melee ahead of the ranged, and deeper for a crowd."""
    spot = scatter(slots)
    melee = (world.kinds.reach[:, 0] < _RANGED_FROM)[world.units.kind[slots]]
    depth = min(32, 18 + math.sqrt(len(world.players)) / 2)
    x = ZONES["gate"][0] - 2 + np.where(melee, 0.5 + 0.5 * spot[:, 0], 0.6 * spot[:, 0]) * depth
    return as_points(x, 3 + spot[:, 1] * (HEIGHT - 6))


def formation_spot(world: World, slot: int, anchor: Point) -> Floats:
    """The innermost free place around a point, so that those sent there do not stand on each other."""
    units = world.units
    units.formation_place[slot] = NONE
    there = which((units.anchor[:, 0] == anchor[0]) & (units.anchor[:, 1] == anchor[1]) & units.posted)
    # Counted from NONE, and with room for one more than are there.
    takers = np.bincount(units.formation_place[there] - NONE, minlength=len(there) + 2)
    place = int(takers[1:].argmin())
    units.anchor[slot], units.formation_place[slot] = anchor, place
    x, y = (anchor + sunflower(np.array(place), world.spacing)).tolist()
    return reachable_spot(world, slot, (x, y))


def reachable_spot(world: World, slot: int, point: Point) -> Floats:
    """The point or, if the unit cannot walk there, the nearest open tile that it can."""
    spot = on_field(np.array([point]))
    if terrain := world.terrain_of(slot):
        spot = terrain.within_reach(world.units.position[slot, None], spot)
    return np.asarray(spot[0])
