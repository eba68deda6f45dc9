"""Names take turns when there is no room for all: whoever has waited longest is next."""

import numpy as np

from overlay.compiled.kernel import inner
from overlay.hud.style import NAME_LONG_WAIT_MS, NAME_TURN_MS, NAME_WAIT_MS
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import Floats, Mask, Rows

# A hero's claim to a spot, from the weakest.
WAITING, HAD_ITS_TURN, OVERDUE, LONG_OVERDUE, IN_ITS_TURN, SPEAKING, IN_THE_SPOTLIGHT = range(7)


@inner
def claim(is_named: bool, for_ms: float) -> tuple[int, float]:
    """Its strength, and what decides between equals. The greater wins."""
    if not is_named and for_ms >= NAME_LONG_WAIT_MS:
        return LONG_OVERDUE, for_ms
    if not is_named:
        return OVERDUE if for_ms >= NAME_WAIT_MS else WAITING, for_ms
    return (IN_ITS_TURN, for_ms) if for_ms < NAME_TURN_MS else (HAD_ITS_TURN, -for_ms)


class Rota:
    """For each row of the last frame, whether it is named, and for how long it has been so."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self.is_named: Mask = np.zeros(0, np.bool_)
        self.for_ms: Floats = np.zeros(0)

    def advance(self, ids: Rows, elapsed_ms: float) -> None:
        if ids.tobytes() != self._ids.tobytes():
            rows, self._ids = rows_of(ids, self._ids), ids
            self.is_named = np.append(self.is_named, False)[rows]
            self.for_ms = np.append(self.for_ms, NAME_WAIT_MS)[rows]
        self.for_ms += elapsed_ms

    def note(self, named_ids: Rows) -> None:
        is_named = np.zeros(len(self._ids), np.bool_)
        is_named[rows_of(named_ids, self._ids)] = True
        self.for_ms[is_named != self.is_named] = 0
        self.is_named = is_named
