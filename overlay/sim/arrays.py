"""Names for the array types that the systems pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Slots = NDArray[np.int64]  # rows of `Units`
NONE = -1


def lengths(vectors: Floats) -> Floats:
    x, y = vectors[..., 0], vectors[..., 1]
    result: Floats = np.sqrt(x * x + y * y)
    return result


def sunflower(places: Ints, spacing: float) -> Floats:
    """Evenly packed offsets around a point. Place 0 is the point itself."""
    angle, radius = places * 2.399963, spacing * 0.6 * np.sqrt(places)
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def scatter(keys: Ints) -> Floats:
    """Points in the unit square that look random, never clump, and need no dice."""
    return (0.5 + keys[..., None] * np.array([0.7548776662, 0.5698402910])) % 1
