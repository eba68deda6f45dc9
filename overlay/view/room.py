"""Where there is space for a tag: never on other text, and off the fighters if possible."""

import numpy as np

from overlay.view.projection import FOOTER_HEIGHT, Projection
from overlay.view.quads import Floats

_TEXT_STEP = 2
_BODY_STEP = 6


class Room:
    def __init__(self, projection: Projection) -> None:
        self.width = projection.width
        self._top, self._bottom = projection.top, projection.height - FOOTER_HEIGHT
        self._text = np.zeros(self._shape(_TEXT_STEP), np.bool_)
        self._bodies = np.zeros(self._shape(_BODY_STEP), np.bool_)

    def _shape(self, step: int) -> tuple[int, int]:
        return int((self._bottom - self._top) / step) + 2, int(self.width / step) + 2

    def _patch(self, step: int, left: float, top: float, width: float, height: float) -> tuple[slice, slice]:
        top -= self._top
        return (
            slice(max(0, int(top / step)), max(0, int((top + height) / step))),
            slice(max(0, int(left / step)), max(0, int((left + width) / step))),
        )

    def is_free(self, left: float, top: float, width: float, height: float) -> bool:
        inside = self._top <= top <= self._bottom - height
        return inside and not np.count_nonzero(self._text[self._patch(_TEXT_STEP, left, top, width, height)])

    def take(self, left: float, top: float, width: float, height: float) -> None:
        self._text[self._patch(_TEXT_STEP, left, top, width, height)] = True

    def note_bodies(self, left: Floats, top: Floats, right: Floats, bottom: Floats) -> None:
        rows, columns = self._bodies.shape
        x = np.clip(np.round(np.array([left, right]) / _BODY_STEP), 0, columns - 1).astype(int)
        y = np.clip(np.round((np.array([top, bottom]) - self._top) / _BODY_STEP), 0, rows - 1).astype(int)
        # Signed corners, summed along both axes, fill every rectangle at once.
        places = (y[:, None] * columns + x).reshape(4, -1)
        gained, lost = (
            np.bincount(places[pair].ravel(), minlength=rows * columns) for pair in ([0, 3], [1, 2])
        )
        corners = (gained - lost).reshape(rows, columns)
        self._bodies = corners.cumsum(axis=0).cumsum(axis=1) > 0

    def hides(self, left: float, top: float, width: float, height: float) -> float:
        """The share of a box that lies on a fighter."""
        patch = self._bodies[self._patch(_BODY_STEP, left, top, width, height)]
        return int(np.count_nonzero(patch)) / max(patch.size, 1)
