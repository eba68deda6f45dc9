"""Some units as they stand in one tick, gathered once for the many questions asked about them."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from app.compat.retired.sim.arrays import pick
from app.rules.content import Ability
from app.rules.field import Point
from overlay.sim.arrays import NONE, Floats, Mask, Slots, which
from overlay.sim.units import Units

# Up to here, measuring every pair is quicker than building a tree.
_FEW_PAIRS = 60_000
_FEW_TO_SORT = 100
_ROUNDING = 1e-6


def tree_of(points: Floats) -> cKDTree:
    """Quick to build, since it serves one tick."""
    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def near_any(points: Floats, others: Floats, radius: Floats | float) -> Mask:
    """Whether each point has one of the others within its radius. On the very edge, it says yes."""
    if len(points) * len(others) <= _FEW_PAIRS:
        return cdist(others, points, "sqeuclidean").min(axis=0, initial=np.inf) <= radius**2 + _ROUNDING
    nearest, _ = tree_of(others).query(points, distance_upper_bound=float(np.max(radius)) + _ROUNDING)
    return np.asarray(nearest <= radius + _ROUNDING)


class Bodies:
    """What is asked of them is gathered on first use, so they must not move meanwhile."""

    def __init__(self, units: Units, slots: Slots) -> None:
        self._units, self.slots = units, slots

    def __len__(self) -> int:
        return len(self.slots)

    @cached_property
    def points(self) -> Floats:
        return pick(self._units.position, self.slots)

    @cached_property
    def size(self) -> Floats:
        return self._units.size[self.slots]

    @cached_property
    def _flying(self) -> Mask:
        return self._units.flying[self.slots]

    @cached_property
    def _extent(self) -> Floats | None:
        return pick(self._units.extent, self.slots) if self._units.building[self.slots].any() else None

    def distances(self, point: Point) -> Floats:
        """To a walker's middle, or a building's edge."""
        across, down = self.points[:, 0] - point[0], self.points[:, 1] - point[1]
        if self._extent is not None:
            across = np.maximum(np.abs(across) - self._extent[:, 0], 0)
            down = np.maximum(np.abs(down) - self._extent[:, 1], 0)
        return np.sqrt(across * across + down * down)

    def caught(self, area: Ability, centre: Point, first: int = NONE) -> list[int]:
        """Those that an area catches, the nearest first, and `first` before them."""
        distance = self.distances(centre)
        inside = distance - self.size <= area.radius
        if len(area.hits) == 1:
            inside &= self._flying if area.hits[0] == "air" else ~self._flying
        rows, most = which(inside), area.max_targets
        if len(rows) > _FEW_TO_SORT + most:
            rows = rows[distance[rows] <= np.partition(distance[rows], most)[most]]
        nearest: list[int] = self.slots[rows[distance[rows].argsort(kind="stable")[:most]]].tolist()
        if first != NONE:
            nearest = [first, *(slot for slot in nearest if slot != first)]
        return nearest[:most]
