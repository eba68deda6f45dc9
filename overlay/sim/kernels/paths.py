"""Where a walker can go: open tiles, straight lines, and a flow field for each goal."""

import math

import numpy as np

from app.rules.field import HEIGHT, TILE, TILES_ACROSS, TILES_DOWN, WIDTH
from overlay.compiled.kernel import inner, kernel, large_inner
from overlay.compiled.records import Record, several
from overlay.sim.arrays import NONE, Floats, Ints, Mask

TILES = TILES_ACROSS * TILES_DOWN
EDGE = 0.3
# A step to the side, and one across a corner. Whole numbers, so that equal ways are exactly equal.
_STRAIGHT, _DIAGONAL = 408, 577
_NO_WAY = 2**62


class Layer(Record):
    """The field as one kind of mover finds it. A new town gets new layers, and so fresh flow fields."""

    region: Ints = several(0, TILES)  # two tiles of one region are joined by some way; zero is blocked
    walls: int = 0
    corners: Floats = several(0.0, TILES, 4)  # of each wall: left, top, right, bottom
    rightmost: float = 0.0
    has_flow: Mask = several(False, TILES)
    next_tile: Ints = several(np.int16(0), TILES, TILES)  # by goal, then by tile
    # For working a flow field out
    cost: Ints = several(0, TILES)
    queue: Ints = several(0, TILES)
    queued: Mask = several(False, TILES)


@inner
def apart(across: float, down: float) -> float:
    return math.sqrt(across * across + down * down)


@inner
def on_field(x: float, y: float) -> tuple[float, float]:
    return min(max(x, EDGE), WIDTH - EDGE), min(max(y, EDGE), HEIGHT - EDGE)


@inner
def cell_of(at: float, cells: int) -> int:
    return min(max(int(at / TILE), 0), cells - 1)


@inner
def tile_at(x: float, y: float) -> int:
    return cell_of(x, TILES_ACROSS) * TILES_DOWN + cell_of(y, TILES_DOWN)


@inner
def centre(tile: int) -> tuple[float, float]:
    return (tile // TILES_DOWN + 0.5) * TILE, (tile % TILES_DOWN + 0.5) * TILE


@inner
def region_at(layer: Layer, x: float, y: float) -> int:
    return layer.region[tile_at(x, y)]


@large_inner
def nearest_in(layer: Layer, region: int, x: float, y: float) -> tuple[float, float]:
    """The point if it is in `region`, else the nearest tile that is. Zero stands for any open tile."""
    own = tile_at(x, y)
    if layer.region[own] and region in (0, layer.region[own]):
        return x, y
    own_column, own_row, best, least = own // TILES_DOWN, own % TILES_DOWN, own, _NO_WAY
    for column in range(TILES_ACROSS):
        for row in range(TILES_DOWN if (column - own_column) ** 2 < least else 0):
            tile, distance = column * TILES_DOWN + row, (column - own_column) ** 2 + (row - own_row) ** 2
            if distance < least and layer.region[tile] and region in (0, layer.region[tile]):
                best, least = tile, distance
    return centre(best)


@kernel
def nearest_spot(layer: Layer, region: int, x: float, y: float) -> tuple[float, float]:
    x, y = on_field(x, y)
    return nearest_in(layer, region, x, y)


@inner
def waypoint(layer: Layer, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
    """Straight at the goal when the line is clear, else the next tile down its flow field."""
    if min(x, to_x) > layer.rightmost:
        return to_x, to_y
    to_x, to_y = nearest_in(layer, region_at(layer, x, y), to_x, to_y)
    if not _is_barred(layer, x, y, to_x, to_y):
        return to_x, to_y
    goal = tile_at(to_x, to_y)
    if not layer.has_flow[goal]:
        _work_out_flow(layer, goal)
    following = layer.next_tile[goal, tile_at(x, y)]
    return (to_x, to_y) if following == NONE else centre(int(following))


@inner
def slide(layer: Layer, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
    """A step that ends in a wall, or cuts its corner, keeps whichever half of it is free."""
    if region_at(layer, to_x, y):
        return to_x, y
    return (x, to_y) if region_at(layer, x, to_y) else (x, y)


@inner
def _is_barred(layer: Layer, x: float, y: float, to_x: float, to_y: float) -> bool:
    per_x, per_y = 1 / (to_x - x or 1e-12), 1 / (to_y - y or 1e-12)
    corners = layer.corners
    for wall in range(layer.walls):
        # The shares of the way at which the line meets each of the wall's sides.
        left, right = (corners[wall, 0] - x) * per_x, (corners[wall, 2] - x) * per_x
        top, bottom = (corners[wall, 1] - y) * per_y, (corners[wall, 3] - y) * per_y
        if max(min(left, right), min(top, bottom), 0.0) <= min(max(left, right), max(top, bottom), 1.0):
            return True
    return False


@large_inner
def _work_out_flow(layer: Layer, goal: int) -> None:
    """Spread from the goal, and look at a tile again whenever a shorter way to it turns up."""
    cost, queue, queued, region = layer.cost, layer.queue, layer.queued, layer.region
    for tile in range(TILES):
        cost[tile], layer.next_tile[goal, tile] = _NO_WAY, NONE
    cost[goal], queue[0], taken, added = 0, goal, 0, 1
    while taken < added:
        tile = queue[taken % TILES]
        queued[tile], taken = False, taken + 1
        column, row = tile // TILES_DOWN, tile % TILES_DOWN
        for across in range(max(column - 1, 0), min(column + 2, TILES_ACROSS)):
            for down in range(max(row - 1, 0), min(row + 2, TILES_DOWN)):
                beside = across * TILES_DOWN + down
                through = cost[tile] + (_STRAIGHT if across == column or down == row else _DIAGONAL)
                if through >= cost[beside] or not region[beside]:
                    continue
                # A diagonal needs all four tiles of its square, or it would cut a corner.
                if region[across * TILES_DOWN + row] and region[column * TILES_DOWN + down]:
                    cost[beside], layer.next_tile[goal, beside] = through, tile
                    if not queued[beside]:
                        queued[beside], queue[added % TILES], added = True, beside, added + 1
    layer.has_flow[goal] = True
