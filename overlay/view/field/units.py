"""What goes under and over heroes and monsters: shadows and marks."""

import numpy as np

from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.frame import Mark
from overlay.view.drawing import writing
from overlay.view.drawing.colours import GOLD, ICE, INK
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.quads import Mask, Quads, cell
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import Numbers, QuadRows

# Added to the depth of whoever must be seen over everyone and everything.
SPOTLIT_DEPTH = 10_000
_SHADOW, _BUBBLE, _BLAZE, _CHEVRON = map(cell, ("shadow", "bubble", "blaze", "chevron"))
_SHIELDED, _BURNING, _BUFFED = Mark.SHIELDED.value, Mark.BURNING.value, Mark.BUFFED.value
_ICON_MARKS = (Mark.TAUNTED.value, (Mark.SIEGE | Mark.HOLDING).value, Mark.RETREATING.value)
_ICONS = np.array([cell("anger"), cell("anchor"), cell("white_flag")])
_MOST_MARKS = 3 + len(_ICONS)


def shadows(stage: Stage) -> Quads:
    quads = writing.room_for(len(stage.figures))
    return writing.written(quads, _shadows(stage.figures, stage.is_throng, quads))


@kernel
def _shadows(figures: Rows[Figure], is_throng: bool, quads: QuadRows) -> int:
    at = 0
    for unit in figures:
        # A throng stands on its own shadows.
        if unit.alive and unit.walker and (not is_throng or unit.lift > 0 or unit.boss):
            writing.stamp(quads[at], _SHADOW, unit.x, unit.y, unit.half_width / 6, unit.half_width / 18)
            writing.tint(quads[at], INK, 0.38)
            writing.drift(quads[at], unit.drift[0], unit.drift[1])
            at += 1
    return at


def marks(stage: Stage, among: Mask) -> Quads:
    quads = writing.room_for(_MOST_MARKS * len(stage.figures))
    return writing.written(
        quads, _marks(stage.figures, np.ascontiguousarray(among), stage.now_ms, stage.size, quads)
    )


@kernel
def _marks(figures: Rows[Figure], among: Mask, now_ms: float, size: float, quads: QuadRows) -> int:
    at = 0
    for row in range(len(figures)):
        unit = figures[row]
        if not (among[row] and unit.alive and unit.marks):
            continue
        feet, beat = unit.y - unit.lift, (now_ms / 700 + unit.id * 0.37) % 1
        height = feet - unit.head
        if unit.marks & _SHIELDED:
            at = _mark(quads, at, unit, _BUBBLE, 0.0, feet - height / 2, height / 18)
            writing.tint(quads[at - 1], ICE, 0.6)
        if unit.marks & _BURNING:
            flicker = 0.8 if beat * 4 % 1 < 0.5 else -0.8
            at = _mark(quads, at, unit, _BLAZE, -3 * size, feet - 2 * size, flicker * size)
        if unit.marks & _BUFFED:
            at = _mark(quads, at, unit, _CHEVRON, -7 * size, feet - height * (0.2 + 0.6 * beat), size * 0.7)
            writing.tint(quads[at - 1], GOLD, 1.0)
        for icon in range(len(_ICONS)):
            if unit.marks & _ICON_MARKS[icon]:
                beside = (8 if icon else -8) * size
                at = _mark(quads, at, unit, _ICONS[icon], beside, unit.head + 6 * size, size * 0.8)
    return at


@inner
def _mark(
    quads: QuadRows, at: int, unit: Figure, icon: Numbers, beside: float, y: float, scale: float
) -> int:
    writing.stamp(quads[at], icon, unit.x + beside, y, scale, abs(scale))
    writing.drift(quads[at], unit.drift[0], unit.drift[1])
    return at + 1
