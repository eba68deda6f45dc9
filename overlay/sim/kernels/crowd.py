"""Push apart those who stand too close, on a grid whose cells are as wide as the spacing."""

import math
from typing import NamedTuple

import numpy as np

from app.rules.field import HEIGHT, WIDTH
from overlay.compiled.kernel import inner
from overlay.compiled.records import Record, Rows
from overlay.sim.arrays import NONE, Ints
from overlay.sim.kernels.grid import count_up
from overlay.sim.kernels.paths import apart
from overlay.sim.kernels.unit import Unit

# Less than any step, so that a walker always gets through a crowd.
_MOST_PUSH = 0.2
# Without it a crowd at rest would creep for ever.
_LEAST_PUSH = 0.02


class Body(Record):
    x: float = 0.0
    y: float = 0.0
    push_x: float = 0.0
    push_y: float = 0.0


class Crowd(NamedTuple):
    bodies: Rows[Body]  # cell by cell
    places: Ints  # by slot: its cell at first, and then its place in `bodies`
    starts: Ints  # by whether they fly, column and row: where the cell's bodies begin


def new_crowd(slots: int, least_spacing: float) -> Crowd:
    columns, rows = _cells(least_spacing)
    return Crowd(Body.rows(slots), np.zeros(slots, np.int64), np.zeros(2 * columns * rows + 1, np.int64))


@inner
def scatter(key: int) -> tuple[float, float]:
    """Points in the unit square that look random, never clump, and need no dice."""
    x, y = 0.5 + key * 0.7548776662, 0.5 + key * 0.5698402910
    return x - math.floor(x), y - math.floor(y)


@inner
def jostle(crowd: Crowd, units: Rows[Unit], spacing: float) -> None:
    """Flyers jostle only each other."""
    bodies, starts = crowd.bodies, crowd.starts
    columns, rows = _cells(spacing)
    _file(crowd, units, spacing)
    for column in range(2 * columns):
        if starts[column * rows] == starts[(column + 1) * rows]:
            continue
        for cell in range(column * rows, (column + 1) * rows):
            # Each pair once: with those after it in this cell and the one below, and the three to the right.
            for place in range(starts[cell], starts[cell + 1]):
                _part(bodies, place, place + 1, starts[cell + 2], spacing)
                _part(bodies, place, starts[cell + rows - 1], starts[cell + rows + 2], spacing)


@inner
def push_on(body: Body) -> tuple[float, float]:
    force = apart(body.push_x, body.push_y)
    share = min(1.0, _MOST_PUSH / force) if force >= _LEAST_PUSH else 0.0
    return body.push_x * share, body.push_y * share


@inner
def _cells(spacing: float) -> tuple[int, int]:
    """With an empty rim, so that every cell in use has all its neighbours."""
    return int(WIDTH / spacing) + 3, int(HEIGHT / spacing) + 3


@inner
def _nudged(unit: Unit) -> tuple[float, float]:
    """This parts two units that stand on the very same spot."""
    x, y = scatter(unit.id)
    return unit.x + (x - 0.5) * 1e-3, unit.y + (y - 0.5) * 1e-3


@inner
def _file(crowd: Crowd, units: Rows[Unit], spacing: float) -> None:
    columns, rows = _cells(spacing)
    for slot in range(len(units)):
        unit, crowd.places[slot] = units[slot], NONE
        if unit.alive and not unit.building:
            x, y = _nudged(unit)
            column = 1 + min(max(int(x / spacing), 0), columns - 3) + columns * unit.flying
            crowd.places[slot] = column * rows + 1 + min(max(int(y / spacing), 0), rows - 3)
    count_up(crowd.places, crowd.starts, 2 * columns * rows)
    for slot in range(len(units)):
        cell = crowd.places[slot]
        if cell != NONE:
            crowd.starts[cell] -= 1
            crowd.places[slot] = crowd.starts[cell]
            body = crowd.bodies[crowd.starts[cell]]
            body.x, body.y = _nudged(units[slot])
            body.push_x = body.push_y = 0.0


@inner
def _part(bodies: Rows[Body], place: int, first: int, end: int, spacing: float) -> None:
    one, push_x, push_y = bodies[place], 0.0, 0.0
    for index in range(first, end):
        other = bodies[index]
        across, down = one.x - other.x, one.y - other.y
        distance = max(apart(across, down), 1e-9)
        # No test of whether they touch: the processor would guess it wrong, which costs more than the sum.
        overlap = max(spacing - distance, 0.0) / distance * 0.25
        push_x, push_y = push_x + across * overlap, push_y + down * overlap
        other.push_x -= across * overlap
        other.push_y -= down * overlap
    one.push_x += push_x
    one.push_y += push_y
