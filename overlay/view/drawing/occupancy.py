"""Where there is space for a tag: never on other text, and off the fighters if possible."""

import struct
from itertools import starmap
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import Floats

_SLACK = 1.0
_BODY_STEP = 6
_BOX = struct.Struct("4d")

_Grid = Annotated[NDArray[np.bool_], 2]
_NO_BODIES: _Grid = np.zeros((0, 0), np.bool_)


class Space(NamedTuple):
    """An `Occupancy`, for a kernel."""

    width: float
    top: float
    bottom: float
    boxes: Floats  # left, top, width and height, one box after another
    bodies: _Grid  # over the screen, in squares of _BODY_STEP


class Occupancy:
    def __init__(self, projection: Projection) -> None:
        self.width, self._height = projection.width, projection.height
        self.taken: list[tuple[float, float, float, float]] = []
        self.top, self._bottom = projection.top, projection.floor
        self._bodies = _NO_BODIES

    def space(self, spare_boxes: int = 0) -> Space:
        boxes = bytearray().join([*starmap(_BOX.pack, self.taken), bytes(spare_boxes * _BOX.size)])
        return Space(self.width, float(self.top), self._bottom, np.frombuffer(boxes), self._bodies)

    def is_free(self, left: float, top: float, width: float, height: float) -> bool:
        return bool(is_free(self.space(), left, top, width, height))

    def take(self, left: float, top: float, width: float, height: float) -> None:
        self.taken.append((left, top, width, height))

    def note_figures(self, figures: Rows[Figure]) -> None:
        _cover_figures(self._cleared(), figures)

    def note_bodies(self, left: Floats, top: Floats, right: Floats, bottom: Floats) -> None:
        bodies = self._cleared()
        for edges in zip(left, top, right, bottom, strict=True):
            _cover(bodies, *edges)

    def hides(self, left: float, top: float, width: float, height: float) -> float:
        return hidden_share(self.space(), left, top, width, height)

    def _cleared(self) -> _Grid:
        self._bodies = np.zeros((int(self._height / _BODY_STEP) + 1, int(self.width / _BODY_STEP) + 1), bool)
        return self._bodies


@inner
def is_free(space: Space, left: float, top: float, width: float, height: float) -> bool:
    if not space.top <= top <= space.bottom - height:
        return False
    left, top, right, bottom = left + _SLACK, top + _SLACK, left + width - _SLACK, top + height - _SLACK
    boxes = space.boxes
    for at in range(0, len(boxes), 4):
        x, y = boxes[at], boxes[at + 1]
        if y < bottom and top < y + boxes[at + 3] and x < right and left < x + boxes[at + 2]:
            return False
    return True


@inner
def hidden_share(space: Space, left: float, top: float, width: float, height: float) -> float:
    """The share of a box that lies on a fighter."""
    first, last = int(left / _BODY_STEP), int((left + width) / _BODY_STEP)
    above, below = int(top / _BODY_STEP), int((top + height) / _BODY_STEP)
    hidden = 0
    for row in range(max(above, 0), min(below, space.bodies.shape[0])):
        for column in range(max(first, 0), min(last, space.bodies.shape[1])):
            hidden += int(space.bodies[row, column])
    return hidden / ((last - first) * (below - above)) if hidden else 0.0


@kernel
def _cover_figures(bodies: _Grid, figures: Rows[Figure]) -> None:
    for unit in figures:
        if unit.alive and unit.walker:
            _cover(bodies, unit.x - unit.half_width, unit.head, unit.x + unit.half_width, unit.y - unit.lift)


@inner
def _cover(bodies: _Grid, left: float, top: float, right: float, bottom: float) -> None:
    first, last = max(round(left / _BODY_STEP), 0), min(round(right / _BODY_STEP), bodies.shape[1])
    for row in range(max(round(top / _BODY_STEP), 0), min(round(bottom / _BODY_STEP), bodies.shape[0])):
        for column in range(first, last):
            bodies[row, column] = True
