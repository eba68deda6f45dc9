"""Names for the array types that the systems pass around, and quick ways to handle arrays of points."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Slots = NDArray[np.int64]  # rows of `Units`
NONE = -1


def which(mask: Mask) -> Ints:
    """`np.flatnonzero`, without the wrappers that cost as much as the search."""
    return mask.ravel().nonzero()[0]


def as_points(x: NDArray[np.floating], y: NDArray[np.floating]) -> Floats:
    points = np.empty((*x.shape, 2))
    points[..., 0], points[..., 1] = x, y
    return points


def lengths(vectors: Floats) -> Floats:
    squares = vectors * vectors
    return np.sqrt(squares[..., 0] + squares[..., 1])
