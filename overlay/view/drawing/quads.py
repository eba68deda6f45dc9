"""Everything on screen is a quad: a row of floats that places one cell of the atlas."""

import struct
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import starmap

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overlay.art.atlas import Cells, bake
from overlay.art.new_cells import NEW_CELLS
from overlay.view.drawing.colours import INK, SLATE, WHITE, Colour

Quads = NDArray[np.float32]
Quad = tuple[float, ...]
Drift = Sequence[float]
Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

CORNER, ACROSS, DOWN = slice(0, 2), slice(2, 4), slice(4, 6)
SOURCE, COLOUR = slice(6, 10), slice(10, 14)
OPACITY = COLOUR.stop - 1
# A colour that replaces the picture's hues and keeps its shading, then how much of it to use.
WASH = slice(14, 18)
# Points a second that it moves across and down, until the next picture.
DRIFT = slice(18, 20)
FLOATS = 20
NO_QUADS: Quads = np.zeros((0, FLOATS), np.float32)
_PACKED = struct.Struct(f"{FLOATS}f")


def cell(name: str) -> Cells:
    return NEW_CELLS[name] if name in NEW_CELLS else bake().cells[name]


def stamps(
    cells: Cells,
    x: ArrayLike,
    y: ArrayLike,
    scale: ArrayLike = 1.0,
    *,
    scale_y: ArrayLike | None = None,
    turn: ArrayLike | None = None,
    colour: ArrayLike = WHITE,
    wash: ArrayLike | None = None,
    drift: ArrayLike | None = None,
) -> Quads:
    """Put each cell's anchor at (x, y), turned clockwise about it. A negative `scale` mirrors it."""
    scale_y = np.abs(scale) if scale_y is None else scale_y
    width, height, anchor_x, anchor_y = cells.T[2:] if cells.ndim > 1 else cells[2:].tolist()
    quads = np.zeros((np.broadcast(width, x, y, scale, scale_y).size, FLOATS), np.float32)
    if turn is None:
        quads[:, 0], quads[:, 1] = x - anchor_x * scale, y - anchor_y * scale_y
        quads[:, 2], quads[:, 5] = width * scale, height * scale_y
    else:
        # As complex numbers, a point is one value and a turn is a product.
        turn, points = np.asarray(turn, np.float32), quads.view(np.complex64)
        heading = np.empty(turn.shape, np.complex64)
        heading.real, heading.imag = np.cos(turn), np.sin(turn)
        right, down = heading * np.asarray(scale, np.float32), heading * 1j * np.asarray(scale_y, np.float32)
        quads[:, 0], quads[:, 1] = x, y
        points[:, 0] -= right * anchor_x + down * anchor_y
        points[:, 1], points[:, 2] = right * width, down * height
    quads[:, SOURCE], quads[:, COLOUR] = cells[..., :4], colour
    if wash is not None:
        quads[:, WASH] = wash
    return quads if drift is None else drifting(quads, drift)


def stamp(picture: Cells, x: float, y: float, scale: float = 1, colour: Colour = WHITE) -> Quads:
    """`stamps` for one upright picture, at a fraction of the cost."""
    return listed([one_stamp(picture, x, y, scale, colour)])


def one_stamp(
    picture: Cells,
    x: float,
    y: float,
    scale: float,
    colour: Colour,
    drift: Drift = (0, 0),
    *,
    upside_down: bool = False,
) -> Quad:
    left, top, width, height, anchor_x, anchor_y = picture.tolist()
    tall = -abs(scale) if upside_down else abs(scale)
    place = x - anchor_x * scale, y - anchor_y * tall, width * scale, 0, 0, height * tall
    return *place, left, top, width, height, *colour, 0, 0, 0, 0, *drift


def one_box(
    left: float, top: float, width: float, height: float, colour: Colour, drift: Drift = (0, 0)
) -> Quad:
    return left, top, width, 0, 0, height, *_solid(), *colour, 0, 0, 0, 0, *drift


def listed(quads: Iterable[Quad]) -> Quads:
    """For things that are placed one by one, where a call to numpy for each would cost more than the sums."""
    return np.frombuffer(bytearray().join(starmap(_PACKED.pack, quads)), np.float32).reshape(-1, FLOATS)


@cache
def _solid() -> tuple[float, ...]:
    return tuple(cell("solid")[:4].tolist())


def boxes(left: ArrayLike, top: ArrayLike, width: ArrayLike, height: ArrayLike, colour: ArrayLike) -> Quads:
    quads = np.zeros((np.broadcast(left, top, width, height).size, FLOATS), np.float32)
    quads[:, 0], quads[:, 1], quads[:, 2], quads[:, 5] = left, top, width, height
    quads[:, SOURCE], quads[:, COLOUR] = cell("solid")[:4], colour
    return quads


def turn_some(quads: Quads, rows: Rows, about: NDArray[np.complex128], angle: Floats) -> None:
    """Turn a few of many quads clockwise, in place. Each point is `x + 1j * y`."""
    points, heading = quads.view(np.complex64), np.exp(1j * angle)
    turned = points[rows, :3] * heading[:, None]
    turned[:, 0] += about * (1 - heading)
    points[rows, :3] = turned


def drifting(quads: Quads, drift: ArrayLike) -> Quads:
    """In place."""
    quads[:, DRIFT] = drift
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


def bar(left: float, top: float, width: float, height: float, share: float, colour: Colour) -> Quads:
    return listed(
        [
            one_box(left - 1, top - 1, width + 2, height + 2, INK),
            one_box(left, top, width, height, SLATE),
            one_box(left, top, width * min(max(share, 0), 1), height, colour),
        ]
    )


def bars(
    left: Floats, top: Floats, width: Floats, height: float, share: Floats, colour: ArrayLike, drift: Floats
) -> Quads:
    """`bar` for many at once."""
    quads = np.empty((len(left), 3, FLOATS), np.float32)
    quads[:] = bar(0, 0, 0, height, 0, WHITE)
    quads[..., 0] += left[:, None]
    quads[..., 1] += top[:, None]
    quads[:, 0, 2], quads[:, 1, 2], quads[:, 2, 2] = width + 2, width, width * share
    quads[:, 2, COLOUR], quads[..., DRIFT] = colour, drift[:, None]
    return quads.reshape(-1, FLOATS)


def numeral(text: str, x: float, y: float, scale: float, colour: Colour, drift: Drift) -> list[Quad]:
    """Centred on (x, y), and made of the atlas's digits so that no number is ever rendered."""
    scale = round(scale, 2)
    step = (cell("digit.0").item(2) - 2) * scale
    first, rest, quads = x - (len(text) - 1) / 2 * step, (*colour, 0, 0, 0, 0, *drift), []
    for place, digit in enumerate(text):
        left, top, shape = _digit(digit, scale)
        quads.append((first + place * step + left, y + top, *shape, *rest))
    # From the right, so that each digit's outline lies under the one before it.
    return quads[::-1]


@lru_cache(maxsize=1024)
def _digit(digit: str, scale: float) -> tuple[float, float, Quad]:
    quad = one_stamp(cell(f"digit.{digit}"), 0, 0, scale, WHITE)
    return quad[0], quad[1], quad[ACROSS.start : SOURCE.stop]


def interleaved(*layers: Quads) -> Quads:
    """The first row of every layer, then the second: each thing is finished before the next covers it."""
    return np.concatenate(layers, axis=1).reshape(-1, FLOATS)


def joined(parts: Iterable[Quads]) -> Quads:
    return np.concatenate([NO_QUADS, *parts])
