"""Quick ways to handle arrays of points."""

import numpy as np
from numpy.typing import NDArray

from overlay.sim.arrays import Floats, Ints, as_points


def pick(points: Floats, rows: Ints) -> Floats:
    """`points[rows]`, ten times faster."""
    return points.take(rows, axis=0)


def assign(points: Floats, rows: Ints, values: Floats) -> None:
    """`points[rows] = values`, ten times faster."""
    as_complex(points)[rows] = as_complex(values)


def as_complex(points: Floats) -> NDArray[np.complex128]:
    """The same memory, with each point as one number."""
    return points.view(np.complex128)[:, 0]


def sunflower(places: Ints, spacing: float) -> Floats:
    """Evenly packed offsets around a point. Place 0 is the point itself."""
    angle, radius = places * 2.399963, spacing * 0.6 * np.sqrt(places)
    return as_points(radius * np.cos(angle), radius * np.sin(angle))


def scatter(keys: Ints) -> Floats:
    """Points in the unit square that look random, never clump, and need no dice."""
    points = 0.5 + as_points(keys * 0.7548776662, keys * 0.5698402910)
    return points - np.floor(points)
