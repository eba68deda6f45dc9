"""Tags as they were last laid out. For a moment they can follow their units, which costs far less."""

from itertools import chain

import numpy as np

from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import CORNER, DRIFT, Floats, Quad, Quads, Rows, listed
from overlay.view.drawing.stage import Stage

# Any longer, and tags that move towards each other would be seen to overlap.
_HOLDS_MS = 120

Hung = tuple[int, list[Quad]]  # a unit's row, and what hangs on it


def _heads(stage: Stage, rows: Rows) -> Floats:
    return np.array([stage.x[rows], stage.head[rows]]).T


class NameplateCache:
    def __init__(self, stage: Stage, under: list[Hung], over: list[Hung]) -> None:
        self._stage, self._hung = stage, under + over
        self._quads = listed(chain.from_iterable(quads for _, quads in self._hung))
        self._under = sum(len(quads) for _, quads in under)
        self.layers = self._quads[: self._under], self._quads[self._under :]

    def followed(self, stage: Stage) -> tuple[Quads, Quads] | None:
        """None once they must be laid out again."""
        then = self._stage
        if not 0 < stage.now_ms - then.now_ms < _HOLDS_MS or stage.projection != then.projection:
            return None
        were = np.array([row for row, quads in self._hung for _ in quads], np.int64)
        rows = rows_of(then.frame.ids[were], stage.frame.ids)
        if (rows < 0).any():
            return None
        quads = self._quads.copy()
        quads[:, CORNER] += _heads(stage, rows) - _heads(then, were)
        quads[:, DRIFT] = stage.drift.take(rows, 0)
        return quads[: self._under], quads[self._under :]
