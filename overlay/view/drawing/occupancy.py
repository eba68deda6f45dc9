"""Where there is space for a tag: never on other text, and off the fighters if possible."""

import numpy as np

from overlay.view.drawing.projection import FOOTER_HEIGHT, Projection
from overlay.view.drawing.quads import Floats

_SLACK = 1.0
_BODY_STEP = 6


class Occupancy:
    def __init__(self, projection: Projection) -> None:
        self.width = projection.width
        self.taken: list[tuple[float, float, float, float]] = []
        self.top, self._bottom = projection.top, projection.height - FOOTER_HEIGHT
        self._bodies = np.zeros((0, 0), np.bool_)
        self._bodies_from = 0, 0

    def is_free(self, left: float, top: float, width: float, height: float) -> bool:
        if not self.top <= top <= self._bottom - height:
            return False
        left, top, right, bottom = left + _SLACK, top + _SLACK, left + width - _SLACK, top + height - _SLACK
        # The newest are the tags, and so the likeliest to be near.
        for x, y, wide, tall in reversed(self.taken):
            if y < bottom and top < y + tall and x < right and left < x + wide:
                return False
        return True

    def take(self, left: float, top: float, width: float, height: float) -> None:
        self.taken.append((left, top, width, height))

    def note_bodies(self, left: Floats, top: Floats, right: Floats, bottom: Floats) -> None:
        if not len(left):
            return
        x, y = (np.rint(np.array([left, right, top, bottom]) / _BODY_STEP).astype(int)).reshape(2, 2, -1)
        self._bodies_from = first_column, first_row = int(x[0].min()), int(y[0].min())
        rows, columns = int(y[1].max()) - first_row + 1, int(x[1].max()) - first_column + 1
        # Signed corners, summed along both axes, fill every rectangle at once.
        places = ((y - first_row) * columns)[:, None] + (x - first_column)
        corners = np.bincount(places.reshape(4, -1)[::3].ravel(), minlength=rows * columns)
        corners -= np.bincount(places.reshape(4, -1)[1:3].ravel(), minlength=rows * columns)
        self._bodies = corners.reshape(rows, columns).cumsum(axis=0).cumsum(axis=1) > 0

    def hides(self, left: float, top: float, width: float, height: float) -> float:
        """The share of a box that lies on a fighter."""
        column, row = self._bodies_from
        first, last = int(left / _BODY_STEP) - column, int((left + width) / _BODY_STEP) - column
        above, below = int(top / _BODY_STEP) - row, int((top + height) / _BODY_STEP) - row
        if last <= 0 or below <= 0:
            return 0
        hidden = int(np.count_nonzero(self._bodies[max(above, 0) : below, max(first, 0) : last]))
        return hidden and hidden / ((last - first) * (below - above))
