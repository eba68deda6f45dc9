"""Where one side can walk: blocked tiles, straight lines, and a flow field for each goal."""

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from app.rules.field import HEIGHT, TILE, TILES_ACROSS, TILES_DOWN, WIDTH
from overlay.sim.arrays import Floats, Ints, Mask

TILES = TILES_ACROSS * TILES_DOWN
_GRID = np.arange(TILES).reshape(TILES_ACROSS, TILES_DOWN)
CENTRES: Floats = (np.stack(np.divmod(np.arange(TILES), TILES_DOWN), axis=1) + 0.5) * TILE
_EDGE = 0.3
_LOWEST, _HIGHEST = np.array([_EDGE, _EDGE]), np.array([WIDTH - _EDGE, HEIGHT - _EDGE])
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
_SQUARES = np.stack([_GRID[:-1, :-1], _GRID[1:, 1:], _GRID[1:, :-1], _GRID[:-1, 1:]]).reshape(4, -1)


def on_field(points: Floats) -> Floats:
    return np.minimum(np.maximum(points, _LOWEST), _HIGHEST)


def tile_of(points: Floats) -> Ints:
    """The points must be on the field."""
    cells = (points * (1 / TILE)).astype(np.int64)
    return cells[..., 0] * TILES_DOWN + cells[..., 1]


def tiles_under(low: Floats, high: Floats) -> Ints:
    (left, top), (right, bottom) = np.rint(low / TILE).astype(int), np.rint(high / TILE).astype(int)
    return _GRID[left:right, top:bottom].ravel()


class Terrain:
    """Never changed: a new town gets a new one, and so fresh flow fields."""

    def __init__(self, lows: Floats, highs: Floats) -> None:
        """The corners of each footprint that blocks the way."""
        self._lows, self._highs = lows - _SEAM, highs + _SEAM
        self._rightmost = float(self._highs[:, 0].max(initial=-1))
        self.blocked: Mask = np.zeros(TILES, bool)
        for low, high in zip(lows, highs, strict=True):
            self.blocked[tiles_under(low, high)] = True
        labels, _ = ndimage.label(~self.blocked.reshape(_GRID.shape))
        self.region: Ints = labels.ravel().astype(np.int64)  # zero where blocked
        self._graph = self._steps()
        self._next_tile = np.empty((TILES, TILES), np.int16)  # by goal, then by tile
        self._has_flow = np.zeros(TILES, bool)
        self._nearest: dict[int, Ints] = {}

    def nearest_open(self, points: Floats) -> Floats:
        tiles = tile_of(points)
        return np.where(self.blocked[tiles, None], CENTRES[self._nearest_in(0)[tiles]], points)

    def within_reach(self, starts: Floats, goals: Floats) -> Floats:
        """Each goal or, where it cannot be walked to, the nearest tile that can."""
        regions, tiles = self.region[tile_of(starts)], tile_of(goals)
        cut_off = regions != self.region[tiles]
        if cut_off.any():
            goals = goals.copy()
            for region in np.unique(regions[cut_off]).tolist():
                rows = cut_off & (regions == region)
                goals[rows] = CENTRES[self._nearest_in(region)[tiles[rows]]]
        return goals

    def waypoints(self, starts: Floats, goals: Floats) -> Floats:
        """Straight at the goal when the line is clear, else the next tile down its flow field."""
        rows = np.flatnonzero(np.minimum(starts[:, 0], goals[:, 0]) <= self._rightmost)
        if not len(rows):
            return goals
        goals = goals.copy()
        goals[rows] = self.within_reach(starts[rows], goals[rows])
        rows = rows[~self.is_clear(starts[rows], goals[rows])]
        if len(rows):
            goal_tiles = tile_of(goals[rows])
            self._build_flows(goal_tiles)
            following = self._next_tile[goal_tiles, tile_of(starts[rows])]
            goals[rows[following >= 0]] = CENTRES[following[following >= 0]]
        return goals

    def is_clear(self, starts: Floats, ends: Floats) -> Mask:
        enters, leaves = np.zeros((1, 1)), np.ones((1, 1))
        for axis in (0, 1):
            start, along = starts[:, axis, None], ends[:, axis, None] - starts[:, axis, None]
            per_unit = 1 / np.where(along == 0, 1e-12, along)
            near, far = (self._lows[:, axis] - start) * per_unit, (self._highs[:, axis] - start) * per_unit
            enters, leaves = (
                np.maximum(enters, np.minimum(near, far)),
                np.minimum(leaves, np.maximum(near, far)),
            )
        return np.asarray(~(enters <= leaves).any(axis=1))

    def slide(self, starts: Floats, ends: Floats) -> Floats:
        """A step into a wall keeps whichever half of it is free."""
        rows = np.flatnonzero(self.blocked[tile_of(ends)] | self._cuts_corner(starts, ends))
        if not len(rows):
            return ends
        start, end, ends = starts[rows], ends[rows], ends.copy()
        across, down = np.stack([end[:, 0], start[:, 1]], axis=1), np.stack([start[:, 0], end[:, 1]], axis=1)
        otherwise = np.where(self.blocked[tile_of(down), None], start, down)
        ends[rows] = np.where(self.blocked[tile_of(across), None], otherwise, across)
        return ends

    def _cuts_corner(self, starts: Floats, ends: Floats) -> Mask:
        cut: Mask = self.region[tile_of(starts)] != self.region[tile_of(ends)]
        return cut

    def _steps(self) -> csr_array:
        straight = SIDE_BY_SIDE[:, ~self.blocked[SIDE_BY_SIDE].any(axis=0)]
        # A diagonal needs all four tiles of its square, or it would cut a corner.
        squares = _SQUARES[:, ~self.blocked[_SQUARES].any(axis=0)]
        pairs = np.concatenate([straight, squares[:2], squares[2:]], axis=1)
        costs = np.where(np.arange(pairs.shape[1]) < straight.shape[1], 1, np.sqrt(2))
        both_ways = np.concatenate([pairs, pairs[::-1]], axis=1)
        return csr_array((np.tile(costs, 2), (both_ways[0], both_ways[1])), shape=(TILES, TILES))

    def _build_flows(self, goal_tiles: Ints) -> None:
        missing = goal_tiles[~self._has_flow[goal_tiles]]
        if len(missing):
            missing = np.unique(missing)
            _, self._next_tile[missing] = dijkstra(self._graph, indices=missing, return_predecessors=True)
            self._has_flow[missing] = True

    def _nearest_in(self, region: int) -> Ints:
        """For each tile, the nearest one of `region`; zero stands for any open tile."""
        if region not in self._nearest:
            outside = (self.region != region if region else self.blocked).reshape(_GRID.shape)
            across, down = ndimage.distance_transform_edt(
                outside, return_distances=False, return_indices=True
            )
            self._nearest[region] = _GRID[across, down].ravel()
        return self._nearest[region]
