"""How a kernel fills in one quad. Each of `stamp` and `box` starts it afresh: still, and with no wash."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from overlay.compiled.kernel import inner
from overlay.compiled.records import Record, Rows, several
from overlay.view.drawing.quads import FLOATS, Quads, cell

CellRows = Annotated[NDArray[np.float32], 2]
FloatRows = Annotated[NDArray[np.float64], 2]
Numbers = Any  # a short array, or a tuple of floats
ZERO: Any = np.float32(0)

_SOLID = cell("solid")
_DIGITS, _PLUS = np.array([cell(f"digit.{digit}") for digit in "0123456789+"]), 10


class Quad(Record):
    """A row of `Quads`, by name."""

    corner: Numbers = several(ZERO, 2)
    across: Numbers = several(ZERO, 2)
    down: Numbers = several(ZERO, 2)
    source: Numbers = several(ZERO, 4)
    colour: Numbers = several(ZERO, 4)
    wash: Numbers = several(ZERO, 4)
    drift: Numbers = several(ZERO, 2)


QuadRows = Rows[Quad]


def room_for(count: int) -> Any:
    """Kernels allocate nothing. Rows that they leave unwritten cost nothing either."""
    return np.empty(count, Quad.DTYPE)


def written(rows: Any, count: int) -> Quads:
    return np.ndarray((count, FLOATS), np.float32, rows)


def by_name(quads: Quads) -> Any:
    """The same memory, as `QuadRows`."""
    return np.frombuffer(quads, Quad.DTYPE)


@inner
def stamp(quad: Quad, picture: Numbers, x: float, y: float, wide: float, tall: float) -> None:
    """The picture's anchor goes at (x, y). A negative `wide` mirrors it."""
    quad.corner[0], quad.corner[1] = x - picture[4] * wide, y - picture[5] * tall
    quad.across[0], quad.across[1] = picture[2] * wide, 0
    quad.down[0], quad.down[1] = 0, picture[3] * tall
    for part in range(4):
        quad.source[part], quad.colour[part], quad.wash[part] = picture[part], 1, 0
    quad.drift[0], quad.drift[1] = 0, 0


@inner
def box(quad: Quad, left: float, top: float, width: float, height: float, colour: Numbers) -> None:
    stamp(quad, _SOLID, left, top, width, height)
    tint(quad, colour, 1.0)


@inner
def tint(quad: Quad, colour: Numbers, opacity: float) -> None:
    for part in range(4):
        quad.colour[part] = colour[part]
    quad.colour[3] *= opacity


@inner
def wash(quad: Quad, colour: Numbers, share: float) -> None:
    for part in range(4):
        quad.wash[part] = colour[part]
    quad.wash[3] *= share


@inner
def drift(quad: Quad, across: float, down: float) -> None:
    quad.drift[0], quad.drift[1] = across, down


@inner
def turn(quad: Quad, x: float, y: float, angle: float) -> None:
    """Clockwise, about (x, y)."""
    cos, sin = math.cos(angle), math.sin(angle)
    quad.corner[0], quad.corner[1] = quad.corner[0] - x, quad.corner[1] - y
    for side in (quad.corner, quad.across, quad.down):
        side[0], side[1] = side[0] * cos - side[1] * sin, side[0] * sin + side[1] * cos
    quad.corner[0], quad.corner[1] = quad.corner[0] + x, quad.corner[1] + y


@inner
def digits_in(value: int) -> int:
    digits = 1
    while value >= 10:
        digits, value = digits + 1, value // 10
    return digits


@inner
def numeral(quads: QuadRows, at: int, value: int, signed: bool, x: float, y: float, scale: float) -> int:
    """Centred on (x, y). From the right, so that each digit's outline lies under the one before it."""
    digits, step = digits_in(value), (_DIGITS[0, 2] - 2) * scale
    last = x + (digits + signed - 1) / 2 * step
    for place in range(digits + signed):
        picture = _DIGITS[value % 10 if place < digits else _PLUS]
        stamp(quads[at + place], picture, last - place * step, y, scale, scale)
        value //= 10
    return at + digits + signed
