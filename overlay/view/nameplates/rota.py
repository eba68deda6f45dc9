"""Names take turns when there is no room for all: whoever has waited longest is next."""

import numpy as np

from overlay.compiled.kernel import inner, kernel
from overlay.hud.style import NAME_LONG_WAIT_MS, NAME_READ_MS, NAME_TURN_MS, NAME_WAIT_MS
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import Floats, Rows

# A hero's claim to a spot, from the weakest.
WAITING, HAD_ITS_TURN, OVERDUE, IN_ITS_TURN, LONG_OVERDUE, SPEAKING, IN_THE_SPOTLIGHT = range(7)
UNNAMED = -1.0


@inner
def claim(shown_ms: float, waited_ms: float) -> tuple[int, float]:
    """Its strength, and what decides between equals. The greater wins."""
    if waited_ms >= NAME_LONG_WAIT_MS:
        return LONG_OVERDUE, waited_ms
    if shown_ms == UNNAMED:
        return OVERDUE if waited_ms >= NAME_WAIT_MS else WAITING, waited_ms
    return (IN_ITS_TURN, shown_ms) if shown_ms < NAME_TURN_MS else (HAD_ITS_TURN, -shown_ms)


class Rota:
    """For each row of the last frame: how long its name has been on show, and how long since it was read."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self.shown_ms: Floats = np.zeros(0)
        self.waited_ms: Floats = np.zeros(0)

    def advance(self, ids: Rows, elapsed_ms: float) -> None:
        if ids.tobytes() != self._ids.tobytes():
            rows, self._ids = rows_of(ids, self._ids), ids
            # A newcomer is due at once.
            self.shown_ms = np.append(self.shown_ms, UNNAMED)[rows]
            self.waited_ms = np.append(self.waited_ms, NAME_WAIT_MS)[rows]
        _pass_time(self.shown_ms, self.waited_ms, float(elapsed_ms))

    def note(self, named_ids: Rows) -> None:
        rows, before = rows_of(named_ids, self._ids), self.shown_ms
        self.shown_ms = np.full(len(before), UNNAMED)
        self.shown_ms[rows] = np.maximum(before[rows], 0)


@kernel
def _pass_time(shown_ms: Floats, waited_ms: Floats, elapsed_ms: float) -> None:
    for row in range(len(shown_ms)):
        if shown_ms[row] != UNNAMED:
            shown_ms[row] += elapsed_ms
        # A name that was pushed out too soon to be read keeps its place in the line.
        waited_ms[row] = 0 if shown_ms[row] >= NAME_READ_MS else waited_ms[row] + elapsed_ms
