"""Everything on screen is a quad: a row of floats that places one cell of the atlas."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overlay.art.atlas import Cells, bake
from overlay.view.colours import INK, SLATE, WHITE, Colour

Quads = NDArray[np.float32]
Floats = NDArray[np.float64]
Rows = NDArray[np.int64]

CORNER, ACROSS, DOWN = slice(0, 2), slice(2, 4), slice(4, 6)
SOURCE, COLOUR = slice(6, 10), slice(10, 14)
# A colour that replaces the picture's hues and keeps its shading, then how much of it to use.
WASH = slice(14, 18)
FLOATS = 18
NO_QUADS: Quads = np.zeros((0, FLOATS), np.float32)


def cell(name: str) -> Cells:
    return bake().cells[name]


def stamps(
    cells: Cells,
    x: ArrayLike,
    y: ArrayLike,
    scale: ArrayLike = 1.0,
    *,
    scale_y: ArrayLike | None = None,
    turn: ArrayLike | None = None,
    colour: ArrayLike = WHITE,
    wash: ArrayLike = 0.0,
) -> Quads:
    """Put each cell's anchor at (x, y), turned clockwise about it. A negative `scale` mirrors it."""
    scale_y = np.abs(scale) if scale_y is None else scale_y
    quads = np.empty((np.broadcast(cells[..., 0], x, y, scale, scale_y).size, FLOATS), np.float32)
    width, height, anchor_x, anchor_y = cells.T[2:]
    if turn is None:
        quads[:, 0], quads[:, 1] = x - anchor_x * scale, y - anchor_y * scale_y
        quads[:, 2], quads[:, 3:5], quads[:, 5] = width * scale, 0, height * scale_y
    else:
        cos, sin = np.cos(turn), np.sin(turn)
        for axis, (at, right, down) in enumerate(((x, cos, -sin), (y, sin, cos))):
            step_right, step_down = right * scale, down * scale_y
            quads[:, axis] = at - step_right * anchor_x - step_down * anchor_y
            quads[:, 2 + axis], quads[:, 4 + axis] = step_right * width, step_down * height
    quads[:, SOURCE], quads[:, COLOUR], quads[:, WASH] = cells[..., :4], colour, wash
    return quads


def stamp(picture: Cells, x: float, y: float, scale: float = 1, colour: Colour = WHITE) -> Quads:
    """`stamps` for one upright picture, at a fraction of the cost."""
    left, top, width, height, anchor_x, anchor_y = picture.tolist()
    corner, size = (
        (x - anchor_x * scale, y - anchor_y * abs(scale)),
        (width * scale, 0, 0, height * abs(scale)),
    )
    return np.array([(*corner, *size, left, top, width, height, *colour, 0, 0, 0, 0)], np.float32)


def boxes(left: ArrayLike, top: ArrayLike, width: ArrayLike, height: ArrayLike, colour: ArrayLike) -> Quads:
    quads = np.zeros((np.broadcast(left, top, width, height).size, FLOATS), np.float32)
    quads[:, 0], quads[:, 1], quads[:, 2], quads[:, 5] = left, top, width, height
    quads[:, SOURCE], quads[:, COLOUR] = cell("solid")[:4], colour
    return quads


def outline(
    left: float, top: float, width: float, height: float, colour: ArrayLike, *, thickness: float = 1
) -> Quads:
    return boxes(
        [left, left, left, left + width - thickness],
        [top, top + height - thickness, top, top],
        [width, width, thickness, thickness],
        [thickness, thickness, height, height],
        colour,
    )


def bars(
    left: Floats | float,
    top: Floats | float,
    width: Floats | float,
    height: float,
    share: Floats | float,
    colour: ArrayLike,
    edge: float = 1,
) -> Quads:
    return interleaved(
        boxes(left - edge, top - edge, width + 2 * edge, height + 2 * edge, INK),
        boxes(left, top, width, height, SLATE),
        boxes(left, top, width * np.clip(share, 0, 1), height, colour),
    )


@cache
def _digits() -> Cells:
    return np.array([cell(f"digit.{digit}") for digit in "0123456789+"])


def numerals(
    values: Rows, x: Floats, y: Floats, scale: ArrayLike, colour: ArrayLike, *, plus: ArrayLike = False
) -> Quads:
    """Whole numbers, centred on (x, y), made of the atlas's digits so that none is ever rendered."""
    if not len(values):
        return NO_QUADS
    digits = digit_count(values)
    length = digits + np.asarray(plus)
    row, place = np.nonzero(np.arange(length.max(initial=0)) < length[:, None])
    glyph = np.where(place < digits[row], values[row] // 10**place % 10, 10)
    cells = _digits()
    size = np.broadcast_to(scale, values.shape)[row]
    offset = ((length[row] - 1) / 2 - place) * (cells[0, 2] - 2) * size
    colours = np.broadcast_to(colour, (len(values), 4))[row]
    return stamps(cells[glyph], x[row] + offset, y[row], size, colour=colours)


def digit_count(values: Rows) -> Rows:
    return np.asarray(np.log10(np.maximum(values, 1)), np.int64) + 1


def interleaved(*layers: Quads) -> Quads:
    """The first row of every layer, then the second: each thing is finished before the next covers it."""
    return np.stack(layers, axis=1).reshape(-1, FLOATS)


def joined(parts: Iterable[Quads]) -> Quads:
    return np.concatenate([NO_QUADS, *parts])
