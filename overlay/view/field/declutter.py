"""Draws walkers a little way from where they stand, so that a melee is figures and not a heap.

The field is squashed on screen, above all in the strip, so walkers who stand well apart still overlap.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from app.rules.field import HEIGHT, Point
from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.frame import Burst, Frame, Pose, Shot
from overlay.hud.style import LANE_MOST_NUDGE, LANE_OWN_SPACE
from overlay.view.drawing.looks import Art, look_table, rows_of
from overlay.view.drawing.projection import Plane, Projection, on_screen
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.stage import count_walkers
from overlay.view.drawing.writing import FloatRows

# World units, and less than half a cell.
MOST_NUDGE = 3.5
# Past this many, no one figure can be followed anyway.
_MOST_WALKERS = 130
# The share of a sprite's width and height that it keeps to itself.
_OWN_SPACE = (1.0, 0.72)
_PULL_BACK = 0.12
_SETTLES_PER_S = 9

Effect = TypeVar("Effect", Shot, Burst)


class Declutter:
    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self._stands: Floats = np.zeros((0, 2))
        self._nudges: Floats = np.zeros((0, 2))

    def spread(
        self, frame: Frame, whole: Projection, size: float, elapsed_s: float
    ) -> tuple[Frame, Floats | None]:
        """A copy of the frame with the walkers moved, and how fast each is still being nudged."""
        crowded = count_walkers(frame)[1] > _MOST_WALKERS
        if crowded and (not len(self._ids) or np.abs(self._nudges).max() < 0.05):
            self._ids, self._stands, self._nudges = self._ids[:0], self._stands[:0], self._nudges[:0]
            return frame, None
        shown = self._nudges
        if frame.ids.tobytes() != self._ids.tobytes():
            shown = np.vstack([shown, (0, 0)])[rows_of(frame.ids, self._ids)]
        step, position = min(float(elapsed_s) * _SETTLES_PER_S, 0.6), np.ascontiguousarray(frame.position)
        if crowded:
            nudges = shown * (1 - step / 2)
        else:
            walking = ((frame.extent[:, 0] == 0) & (frame.pose != Pose.DEAD.value)).nonzero()[0]
            nudges, spots = shown.copy(), np.empty((len(walking), 4))
            looks, ids = np.ascontiguousarray(frame.look), np.ascontiguousarray(frame.ids)
            art, extent = look_table(frame.looks).art, np.ascontiguousarray(frame.extent)
            is_lane = whole.layout == "lane"
            limits = (*LANE_MOST_NUDGE, *LANE_OWN_SPACE) if is_lane else (MOST_NUDGE, MOST_NUDGE, *_OWN_SPACE)
            crowd = _Crowd(
                walking, ids, looks, position, extent, art, whole.plane, *map(float, (size, *limits))
            )
            _nudge(crowd, step, spots, nudges)
        self._ids, self._stands, self._nudges = frame.ids, position, nudges
        # They drift to their new places by the next picture.
        moved = replace(frame, position=frame.position + shown, previous=frame.previous + shown)
        return moved, (nudges - shown) / elapsed_s if elapsed_s > 0 else None

    def aimed(self, cues: Sequence[Effect]) -> Sequence[Effect]:
        """What flies from or at a walker follows its picture."""
        if not (cues and len(self._nudges)):
            return cues
        return [structs.replace(cue, source=self._moved(cue.source), at=self._moved(cue.at)) for cue in cues]

    def _moved(self, point: Point) -> Point:
        return _moved(self._stands, self._nudges, float(point[0]), float(point[1]))


@kernel
def _moved(stands: FloatRows, nudges: FloatRows, x: float, y: float) -> Point:
    """By the nudge of whoever stands nearest, if that is within one world unit."""
    moved, least = (x, y), 1.0
    for row in range(len(stands)):
        gap = (stands[row, 0] - x) ** 2 + (stands[row, 1] - y) ** 2
        if gap < least:
            moved, least = (x + nudges[row, 0], y + nudges[row, 1]), gap
    return moved


class _Crowd(NamedTuple):
    walking: Rows
    ids: Rows
    look: Rows
    position: FloatRows
    extent: FloatRows
    art: records.Rows[Art]
    plane: Plane
    size: float
    most_across: float
    most_down: float
    own_width: float
    own_height: float


@kernel
def _nudge(crowd: _Crowd, step: float, spots: FloatRows, nudges: FloatRows) -> None:
    """`spots` gets where each walker is drawn, and half the width and height that it keeps to itself."""
    for at, row in enumerate(crowd.walking):
        art = crowd.art[crowd.look[row]]
        x, y = crowd.position[row, 0] + nudges[row, 0], crowd.position[row, 1] + nudges[row, 1]
        x, y = on_screen(crowd.plane, x, y)
        # The ids part two who stand on one spot.
        spots[at, 0], spots[at, 1] = x + crowd.ids[row] % 7 * 0.1, y + crowd.ids[row] % 3 * 0.1
        spots[at, 2] = art.width * art.zoom * crowd.size * crowd.own_width / 2
        spots[at, 3] = art.height * art.zoom * crowd.size * crowd.own_height / 2
    for at, row in enumerate(crowd.walking):
        across, down = _push(spots, at)
        down /= crowd.plane.down
        across = (across - down * crowd.plane.lean) / crowd.plane.across
        x, y = nudges[row, 0], nudges[row, 1]
        wanted_x = min(max(x + step * (across - _PULL_BACK * x), -crowd.most_across), crowd.most_across)
        wanted_y = min(max(y + step * (down - _PULL_BACK * y), -crowd.most_down), crowd.most_down)
        wanted_y = min(max(wanted_y, -crowd.position[row, 1]), HEIGHT - crowd.position[row, 1])
        if _is_blocked(crowd, crowd.position[row, 0] + wanted_x, crowd.position[row, 1] + wanted_y):
            wanted_x, wanted_y = x * (1 - step), y * (1 - step)
        nudges[row, 0], nudges[row, 1] = wanted_x, wanted_y


@inner
def _push(spots: FloatRows, at: int) -> Point:
    """In points."""
    x, y, wide, tall = spots[at, 0], spots[at, 1], spots[at, 2], spots[at, 3]
    push_x = push_y = 0.0
    for other in range(len(spots)):
        width = wide + spots[other, 2]
        if abs(x - spots[other, 0]) < width:
            # Gaps as shares of the space that the pair needs.
            across, down = (x - spots[other, 0]) / width, (y - spots[other, 1]) / (tall + spots[other, 3])
            apart = math.sqrt(across * across + down * down) + 1e-6
            # The smaller of two gives way.
            force = max(1 - apart, 0) / apart * spots[other, 2] / width
            push_x, push_y = push_x + across * force, push_y + down * force
    return 2 * wide * push_x, 2 * tall * push_y


@inner
def _is_blocked(crowd: _Crowd, x: float, y: float) -> bool:
    """In a building."""
    for row in range(len(crowd.extent)):
        wide, tall = crowd.extent[row, 0], crowd.extent[row, 1]
        across, down = abs(x - crowd.position[row, 0]), abs(y - crowd.position[row, 1])
        if wide > 0 and across < wide + 0.5 and down < tall + 0.5:
            return True
    return False
