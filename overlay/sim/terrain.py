"""Lay the standing buildings out as the layers that `kernels/paths.py` finds ways through."""

from typing import Any

import numpy as np
from scipy import ndimage

from app.rules.field import HEIGHT, TILE, TILES_ACROSS, TILES_DOWN, WIDTH
from overlay.sim.arrays import Floats, Ints, Mask, as_points
from overlay.sim.kernels.bodies import AIR
from overlay.sim.kernels.paths import EDGE, TILES, Layer

__all__ = [
    "AIR",
    "CENTRES",
    "SIDE_BY_SIDE",
    "TILES",
    "Ground",
    "Terrain",
    "on_field",
    "tile_of",
    "tiles_under",
]

_GRID = np.arange(TILES).reshape(TILES_ACROSS, TILES_DOWN)
CENTRES: Floats = (np.stack(np.divmod(np.arange(TILES), TILES_DOWN), axis=1) + 0.5) * TILE
# Without it a line could slip along the seam between two walls.
_SEAM = 0.01

# Each tile with the one to its right, and with the one below.
SIDE_BY_SIDE: Ints = np.concatenate(
    [
        np.stack([_GRID[:-1].ravel(), _GRID[1:].ravel()]),
        np.stack([_GRID[:, :-1].ravel(), _GRID[:, 1:].ravel()]),
    ],
    axis=1,
)


def on_field(points: Floats) -> Floats:
    points = np.maximum(points, EDGE)
    return as_points(np.minimum(points[..., 0], WIDTH - EDGE), np.minimum(points[..., 1], HEIGHT - EDGE))


def tile_of(points: Floats) -> Ints:
    """The points must be on the field."""
    cells = (points * (1 / TILE)).astype(np.int64)
    return cells[..., 0] * TILES_DOWN + cells[..., 1]


def tiles_under(low: Floats, high: Floats) -> Ints:
    (left, top), (right, bottom) = np.rint(low / TILE).astype(int), np.rint(high / TILE).astype(int)
    return _GRID[left:right, top:bottom].ravel()


def _new_layers(count: int) -> Any:
    """Zeros are not written until they are used, and most of a layer is room for flow fields."""
    return np.zeros(count, Layer.DTYPE)


class Terrain:
    """Never changed: a new town gets a new one, and so fresh flow fields."""

    def __init__(self, lows: Floats, highs: Floats, layer: Layer | None = None) -> None:
        """The corners of each footprint that blocks the way. `layer` is a new one to fill."""
        blocked = np.zeros(_GRID.shape, bool)
        for left, top, right, bottom in np.rint(np.hstack([lows, highs]) / TILE).astype(int).tolist():
            blocked[left:right, top:bottom] = True
        self.blocked: Mask = blocked.ravel()
        self.layer: Layer = _new_layers(1)[0] if layer is None else layer
        self.region: Ints = self.layer.region  # zero where blocked
        self.region[:] = ndimage.label(~blocked)[0].ravel()
        self.rightmost = self.layer.rightmost = float((highs[:, 0] + _SEAM).max(initial=-1))
        self.layer.walls = len(lows)
        self.layer.corners[: len(lows)] = np.hstack([lows - _SEAM, highs + _SEAM])


class Ground:
    """The field in three layers: for those whom a gate stops, those whom it lets through, and flyers."""

    def __init__(self, lows: Floats, highs: Floats, gates: Mask) -> None:
        self.layers = layers = _new_layers(3)
        self.terrains = Terrain(lows, highs, layers[0]), Terrain(lows[~gates], highs[~gates], layers[1])
        layers[AIR].region, layers[AIR].rightmost = 1, -np.inf
