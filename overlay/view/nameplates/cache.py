"""Tags as they were last laid out. For a moment they can follow their units, which costs far less."""

from itertools import chain
from typing import Annotated

import numpy as np

from overlay.compiled import records
from overlay.compiled.kernel import kernel
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import Quad, Quads, Rows, listed
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import QuadRows, by_name, drift

# Any longer, and tags that move towards each other would be seen to overlap.
_HOLDS_MS = 120

Hung = tuple[int, list[Quad]]  # a unit's row, and what hangs on it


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
        hung = np.array([(row, len(quads)) for row, quads in self._hung], np.int64).reshape(-1, 2)
        rows, quads = rows_of(then.frame.ids[hung[:, 0]], stage.frame.ids), self._quads.copy()
        if not _follow(by_name(quads), hung, then.figures, rows, stage.figures):
            return None
        return quads[: self._under], quads[self._under :]


@kernel
def _follow(
    quads: QuadRows,
    hung: Annotated[Rows, 2],
    then: records.Rows[Figure],
    rows: Rows,
    now: records.Rows[Figure],
) -> bool:
    """`hung` has each tag's row then and its count of quads, and `rows` its row now. False if one is gone."""
    first = 0
    for tag in range(len(rows)):
        if rows[tag] < 0:
            return False
        was, unit = then[hung[tag, 0]], now[rows[tag]]
        for at in range(first, first + hung[tag, 1]):
            quads[at].corner[0] += unit.x - was.x
            quads[at].corner[1] += unit.head - was.head
            drift(quads[at], unit.drift[0], unit.drift[1])
        first += hung[tag, 1]
    return True
