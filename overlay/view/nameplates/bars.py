"""The health bars over walkers."""

import numpy as np

from overlay.compiled import records
from overlay.compiled.kernel import kernel
from overlay.view.drawing import writing
from overlay.view.drawing.colours import GOLD, INK, LIME, RED, SLATE
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.quads import Mask, Quads, Rows
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import QuadRows


def health_bars(stage: Stage, marked: Rows) -> Quads:
    quads, is_marked = writing.room_for(3 * len(stage.figures)), np.zeros(len(stage.figures), np.bool_)
    if len(marked):
        is_marked[marked] = True
    return writing.written(quads, _bars(stage.figures, is_marked, stage.size, quads))


@kernel
def _bars(figures: records.Rows[Figure], marked: Mask, size: float, quads: QuadRows) -> int:
    # In a crowd only the badly hurt have one, or the bars would hide the fight.
    shown_below = 1.0 if size >= 2 else 0.6 if size > 1.25 else 0.3
    at, height = 0, 3.0 if size >= 2.5 else 2.0
    for row in range(len(figures)):
        unit = figures[row]
        if unit.alive and unit.walker and (unit.health < shown_below or marked[row] or unit.spotlit):
            width = float(round(unit.scale * 9))
            left, top = unit.x - width / 2, unit.head - (height + 1)
            colour = RED if unit.hostile else GOLD if unit.health < 0.35 else LIME
            writing.box(quads[at], left - 1, top - 1, width + 2, height + 2, INK)
            writing.box(quads[at + 1], left, top, width, height, SLATE)
            writing.box(quads[at + 2], left, top, width * unit.health, height, colour)
            for layer in range(3):
                writing.drift(quads[at + layer], unit.drift[0], unit.drift[1])
            at += 3
    return at
