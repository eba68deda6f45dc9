"""Draws walkers a little way from where they stand, so that a melee is figures and not a heap.

The field is squashed on screen, above all in the strip, so walkers who stand well apart still overlap.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from app.rules import field
from app.rules.field import Point
from overlay.frame import Burst, Frame, Pose, Shot
from overlay.view.drawing.looks import look_table, rows_of
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import Floats, Rows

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
        walking = ((frame.extent[:, 0] == 0) & (frame.pose != Pose.DEAD.value)).nonzero()[0]
        crowded = len(walking) > _MOST_WALKERS
        if crowded and (not len(self._ids) or np.abs(self._nudges).max() < 0.05):
            self._ids, self._stands, self._nudges = self._ids[:0], self._stands[:0], self._nudges[:0]
            return frame, None
        shown = self._nudges
        if not np.array_equal(frame.ids, self._ids):
            shown = np.vstack([shown, (0, 0)])[rows_of(frame.ids, self._ids)]
        nudges = shown.copy()
        step, stands = min(elapsed_s * _SETTLES_PER_S, 0.6), frame.position.take(walking, 0)
        if crowded:
            nudges *= 1 - step / 2
        else:
            now = nudges.take(walking, 0)
            wanted = now + step * (_pushes(frame, walking, stands + now, whole, size) - _PULL_BACK * now)
            wanted = np.minimum(np.maximum(wanted, -MOST_NUDGE), MOST_NUDGE)
            nudges[walking] = np.where(_blocked(frame, stands + wanted)[:, None], now * (1 - step), wanted)
        self._ids, self._stands, self._nudges = frame.ids, frame.position, nudges
        # They drift to their new places by the next picture.
        moved = replace(frame, position=frame.position + shown, previous=frame.previous + shown)
        return moved, (nudges - shown) / elapsed_s if elapsed_s > 0 else None

    def aimed(self, cues: Sequence[Effect]) -> Sequence[Effect]:
        """What flies from or at a walker follows its picture."""
        if not self._nudges.any():
            return cues
        return [structs.replace(cue, source=self._moved(cue.source), at=self._moved(cue.at)) for cue in cues]

    def _moved(self, point: Point) -> Point:
        gaps = np.abs(self._stands.view(complex).ravel() - complex(*point))
        nearest = gaps.argmin()
        x, y = self._nudges[nearest].tolist() if gaps[nearest] < 1 else (0, 0)
        return point[0] + x, point[1] + y


def _pushes(frame: Frame, rows: Rows, drawn: Floats, whole: Projection, size: float) -> Floats:
    looks, look = look_table(frame.looks), frame.look[rows]
    bulk = looks.varied[look, 0, 0, 2:4] * looks.zoom[look, None] * size * _OWN_SPACE
    # The ids part two who stand on one spot.
    x, y = (whole.to_screen(drawn) + frame.ids[rows, None] % (7, 3) * 0.1).T.astype(np.float32, order="C")
    wide, tall = (bulk.T / 2).astype(np.float32, order="C")
    # Gaps as shares of the space that each pair needs.
    widths = wide[:, None] + wide
    across, down = (x[:, None] - x) / widths, (y[:, None] - y) / (tall[:, None] + tall)
    apart = np.sqrt(across * across + down * down) + 1e-6
    # The smaller of two gives way.
    force = np.maximum(1 - apart, 0) / (apart * widths)
    return whole.to_world_gaps(np.array([(across * force) @ wide, (down * force) @ wide]).T * bulk)


def _blocked(frame: Frame, spots: Floats) -> NDArray[np.bool_]:
    """Off the field, or in a building."""
    walls = frame.extent[:, 0] > 0
    (x, y), (wide, tall) = frame.position[walls].T, (frame.extent[walls] + 0.5).T
    inside = (np.abs(spots[:, :1] - x) < wide) & (np.abs(spots[:, 1:] - y) < tall)
    return np.asarray(inside.any(axis=1) | (spots[:, 1] < 0) | (spots[:, 1] > field.HEIGHT))
