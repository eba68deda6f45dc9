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
from overlay.hud.style import (
    LANE_GAP,
    LANE_GAP_IN_A_WAVE,
    LANE_MOST_FILLED,
    LANE_MOST_NUDGE,
    LANE_SIDES_APART,
    LANE_STAYS_PUT,
)
from overlay.view.drawing.looks import Art, look_table, rows_of
from overlay.view.drawing.projection import Plane, Projection, on_screen
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.stage import count_walkers
from overlay.view.drawing.writing import FloatRows
from overlay.view.field.lining_up import COLUMNS, RANK, WIDTH, X, line_up

# World units, and less than half a cell.
MOST_NUDGE = 3.5
# Past this many, no one figure can be followed anyway.
_MOST_WALKERS = 130
# The share of a sprite's width and height that it keeps to itself.
_OWN_SPACE = (1.0, 0.72)
_PULL_BACK = 0.12
_SETTLES_PER_S = 9
_MOST_ACROSS, _MOST_DOWN = LANE_MOST_NUDGE
_FASTEST = 0.6  # times _SETTLES_PER_S, about a walk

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
            crowd = _Crowd(walking, ids, looks, position, extent, art, whole.plane, float(size))
            if whole.layout == "lane":
                gap = LANE_GAP_IN_A_WAVE if frame.status.phase == "wave" else LANE_GAP
                line, order = np.empty((len(walking), COLUMNS)), np.empty(len(walking), np.int64)
                dangers = np.array([(*it.at, it.radius) for it in frame.dangers], float).reshape(-1, 3)
                _nudge_along(crowd, step, float(whole.width), gap, dangers, spots, line, order, nudges)
            else:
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


@kernel
def _nudge(crowd: _Crowd, step: float, spots: FloatRows, nudges: FloatRows) -> None:
    _find_spots(crowd, nudges, spots)
    for at, row in enumerate(crowd.walking):
        across, down = _push(spots, at)
        down /= crowd.plane.down
        across = (across - down * crowd.plane.lean) / crowd.plane.across
        x, y = nudges[row, 0], nudges[row, 1]
        x = min(max(x + step * (across - _PULL_BACK * x), -MOST_NUDGE), MOST_NUDGE)
        y = min(max(y + step * (down - _PULL_BACK * y), -MOST_NUDGE), MOST_NUDGE)
        _move(crowd, row, x, y, step, True, nudges)


@kernel
def _nudge_along(
    crowd: _Crowd,
    step: float,
    room: float,
    gap: float,
    dangers: FloatRows,
    spots: FloatRows,
    line: FloatRows,
    order: Rows,
    nudges: FloatRows,
) -> None:
    """The lane's: across the screen by lining up, and down it by pushing."""
    _find_spots(crowd, nudges, spots)
    plane, in_view, total = crowd.plane, 0, 0.0
    for at, row in enumerate(crowd.walking):
        x = on_screen(plane, crowd.position[row, 0], crowd.position[row, 1] + nudges[row, 1])[0]
        # So that a melee sorts itself into two sides.
        line[at, X] = x + LANE_SIDES_APART * plane.across * crowd.art[crowd.look[row]].hostile
        # Partly by where it is drawn now, or two who stand level would keep changing places.
        line[at, RANK] = line[at, X] + LANE_STAYS_PUT * nudges[row, 0] * plane.across
        line[at, WIDTH] = 2 * spots[at, 2]
        if 0 <= x <= room:
            _insert(order, in_view, at, line)
            in_view, total = in_view + 1, total + line[at, WIDTH]
    for at in range(len(line)):
        line[at, WIDTH] *= min(gap, LANE_MOST_FILLED * room / max(total, 1))
    line_up(line, order[:in_view], room, _MOST_ACROSS * abs(plane.across))
    for at, row in enumerate(crowd.walking):
        x, y = nudges[row, 0], nudges[row, 1]
        stands = on_screen(plane, crowd.position[row, 0], crowd.position[row, 1] + y)[0]
        wanted = _within_dangers(crowd, row, (line[at, X] - stands) / plane.across, dangers)
        # Slowly enough that no monster is carried through a wall. It does not matter for the rest.
        is_hostile = crowd.art[crowd.look[row]].hostile
        x += step * min(max((wanted - x) / 3, -_FASTEST), _FASTEST)
        y += step * (_push(spots, at)[1] / plane.down - _PULL_BACK * y)
        _move(crowd, row, x, min(max(y, -_MOST_DOWN), _MOST_DOWN), step, is_hostile, nudges)


@inner
def _within_dangers(crowd: _Crowd, row: int, nudge: float, dangers: FloatRows) -> float:
    """Nobody who is about to be hit may look safe."""
    x, y = crowd.position[row, 0], crowd.position[row, 1]
    for at in range(len(dangers)):
        across, radius = x - dangers[at, 0], dangers[at, 2]
        if math.hypot(across, y - dangers[at, 1]) < radius:
            nudge = min(max(nudge, -radius - across), radius - across)
    return nudge


@inner
def _insert(order: Rows, count: int, new: int, line: FloatRows) -> None:
    while count and line[order[count - 1], RANK] > line[new, RANK]:
        order[count] = order[count - 1]
        count -= 1
    order[count] = new


@inner
def _find_spots(crowd: _Crowd, nudges: FloatRows, spots: FloatRows) -> None:
    """Where each walker is drawn, and half the width and height that it keeps to itself."""
    for at, row in enumerate(crowd.walking):
        art = crowd.art[crowd.look[row]]
        x, y = crowd.position[row, 0] + nudges[row, 0], crowd.position[row, 1] + nudges[row, 1]
        x, y = on_screen(crowd.plane, x, y)
        # The ids part two who stand on one spot.
        spots[at, 0], spots[at, 1] = x + crowd.ids[row] % 7 * 0.1, y + crowd.ids[row] % 3 * 0.1
        spots[at, 2] = art.width * art.zoom * crowd.size * _OWN_SPACE[0] / 2
        spots[at, 3] = art.height * art.zoom * crowd.size * _OWN_SPACE[1] / 2


@inner
def _move(
    crowd: _Crowd, row: int, x: float, y: float, step: float, is_solid: bool, nudges: FloatRows
) -> None:
    """To this nudge, but never off the field, nor into a building if it `is_solid`."""
    y = min(max(y, -crowd.position[row, 1]), HEIGHT - crowd.position[row, 1])
    if is_solid and _is_blocked(crowd, crowd.position[row, 0] + x, crowd.position[row, 1] + y):
        x, y = nudges[row, 0] * (1 - step), nudges[row, 1] * (1 - step)
    nudges[row, 0], nudges[row, 1] = x, y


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
    for row in range(len(crowd.extent)):
        wide, tall = crowd.extent[row, 0], crowd.extent[row, 1]
        across, down = abs(x - crowd.position[row, 0]), abs(y - crowd.position[row, 1])
        if wide > 0 and across < wide + 0.5 and down < tall + 0.5:
            return True
    return False
