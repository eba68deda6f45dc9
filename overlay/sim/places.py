"""Where units appear, and where each stands in a formation."""

import math

import numpy as np

from app.rules.field import HEIGHT, WIDTH, ZONES, Point
from overlay.sim.arrays import NONE, Floats, Slots
from overlay.sim.kernels.crowd import scatter
from overlay.sim.kernels.paths import nearest_spot, region_at
from overlay.sim.kernels.unit import Unit
from overlay.sim.terrain import tile_of
from overlay.sim.world import World


def place_defender(world: World, slot: int) -> None:
    """At the door of its barracks or else the keep, on joining and after each death."""
    units, origin = world.units, world.units.origin.item(slot)
    across, down = scatter(units.id.item(slot))
    if origin == NONE:
        x, y = ZONES["keep"]
        put(world, slot, (x + (across - 0.2) * 5, y + (down - 0.5) * 12))
    else:
        x, y = world.point(origin)
        put(world, slot, (x + units.extent.item(origin, 0) + 0.5 + across, y + down))


def place_monster(world: World, slot: int, beside: int = NONE) -> None:
    """At the far edge, or else beside the one that summoned it."""
    units, squad = world.units, world.units.squad.item(slot)
    lane = 3 + scatter(squad)[1] * (HEIGHT - 6)
    place = max(len(world.members.get(squad, ())) - 1, 0)
    middle = (WIDTH - 2, lane) if beside == NONE else world.point(beside)
    put(world, slot, _around(middle, place + (beside != NONE), world.spacing))
    units.facing[slot] = -1


def put(world: World, slot: int, point: Point | Floats) -> None:
    unit: Unit = world.units.rows[slot]
    unit.x, unit.y = nearest_spot(world.layer_of(slot), 0, float(point[0]), float(point[1]))
    unit.previous_x, unit.previous_y = unit.x, unit.y


def step_out_of_walls(world: World, slots: Slots) -> None:
    units = world.units
    tiles = tile_of(units.position[slots])
    for slot in slots[world.terrain(passes_gates=False).blocked[tiles]].tolist():
        units.position[slot] = nearest_spot(world.layer_of(slot), 0, *world.point(slot))


def formation_spot(world: World, slot: int, anchor: Point) -> Floats:
    """The innermost free place around a point, so that those sent there do not stand on each other."""
    place = world.formations.join(slot, (anchor[0], anchor[1]))
    world.units.anchor[slot], world.units.formation_place[slot] = anchor, place
    return reachable_spot(world, slot, _around(anchor, place, world.spacing))


def reachable_spot(world: World, slot: int, point: Point) -> Floats:
    """The point or, if the unit cannot walk there, the nearest open tile that it can."""
    layer = world.layer_of(slot)
    return np.array(nearest_spot(layer, int(region_at(layer, *world.point(slot))), *map(float, point)))


def _around(middle: Point, place: int, spacing: float) -> Point:
    """Evenly packed, as in a sunflower. Place 0 is the middle itself."""
    angle, radius = place * 2.399963, spacing * 0.6 * math.sqrt(place)
    return middle[0] + radius * math.cos(angle), middle[1] + radius * math.sin(angle)
