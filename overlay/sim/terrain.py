"""Where one side can walk: blocked tiles, straight lines, and a flow field for each goal."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from app.rules.field import HEIGHT, TILE, TILES_ACROSS, TILES_DOWN, WIDTH
from overlay.sim.arrays import Floats, Ints, Mask, as_points, assign, pick, which

TILES = TILES_ACROSS * TILES_DOWN
_GRID = np.arange(TILES).reshape(TILES_ACROSS, TILES_DOWN)
CENTRES: Floats = (np.stack(np.divmod(np.arange(TILES), TILES_DOWN), axis=1) + 0.5) * TILE
_EDGE = 0.3
# Without it a line could slip along the seam between two walls.
_SEAM = 0.01
AIR = 2  # the layer of `Ground` after its two terrains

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
    points = np.maximum(points, _EDGE)
    return as_points(np.minimum(points[..., 0], WIDTH - _EDGE), np.minimum(points[..., 1], HEIGHT - _EDGE))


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
        # By axis, then a row for each footprint.
        self._lows, self._highs = (lows - _SEAM).T[..., None].copy(), (highs + _SEAM).T[..., None].copy()
        self.rightmost = float(self._highs[0].max(initial=-1))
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
        if not (blocked := self.blocked[tiles]).any():
            return points
        return np.where(blocked[..., None], CENTRES[self._nearest_in(0)[tiles]], points)

    def within_reach(self, starts: Floats, goals: Floats) -> Floats:
        """Each goal or, where it cannot be walked to, the nearest tile that can."""
        regions, tiles = self.region[tile_of(starts)], tile_of(goals)
        if len(cut_off := which(regions != self.region[tiles])):
            goals, regions = goals.copy(), regions[cut_off]
            for region in set(regions.tolist()):
                rows = cut_off[regions == region]
                assign(goals, rows, pick(CENTRES, self._nearest_in(region)[tiles[rows]]))
        return goals

    def waypoints(self, starts: Floats, goals: Floats) -> Floats:
        """Straight at the goal when the line is clear, else the next tile down its flow field."""
        goals = self.within_reach(starts, goals)
        if len(rows := which(self._is_barred(starts, goals))):
            goals, goal_tiles = goals.copy(), tile_of(pick(goals, rows))
            self._build_flows(goal_tiles)
            following = self._next_tile.take(goal_tiles * TILES + tile_of(pick(starts, rows))).astype(
                np.int64
            )
            assign(goals, rows[following >= 0], pick(CENTRES, following[following >= 0]))
        return goals

    def slide(self, starts: Floats, ends: Floats) -> Floats:
        """Steps that end in a wall, or cut its corner, keep whichever half of each is free."""
        across, down = as_points(ends[:, 0], starts[:, 1]), as_points(starts[:, 0], ends[:, 1])
        otherwise = np.where(self.blocked[tile_of(down)][:, None], starts, down)
        return np.where(self.blocked[tile_of(across)][:, None], otherwise, across)

    def _is_barred(self, starts: Floats, ends: Floats) -> Mask:
        start, along = starts.T.copy()[:, None], (ends - starts).T.copy()[:, None]
        per_unit = 1 / np.where(along == 0, 1e-12, along)
        near, far = (self._lows - start) * per_unit, (self._highs - start) * per_unit
        enters, leaves = np.minimum(near, far), np.maximum(near, far)
        crosses = np.maximum(np.maximum(*enters), 0) <= np.minimum(np.minimum(*leaves), 1)
        return np.asarray(crosses.any(axis=0))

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


_Rule = Callable[[Terrain, Floats, Floats], Floats]


class Ground:
    """The field in three layers: for those whom a gate stops, those whom it lets through, and flyers."""

    def __init__(self, lows: Floats, highs: Floats, gates: Mask) -> None:
        self.terrains = Terrain(lows, highs), Terrain(lows[~gates], highs[~gates])
        self._regions = np.concatenate([*(terrain.region for terrain in self.terrains), np.ones(TILES, int)])
        self._rightmost = np.array([*(terrain.rightmost for terrain in self.terrains), -np.inf])

    def region(self, layers: Ints, points: Floats) -> Ints:
        """Two points of one region are joined by some way. Zero is blocked."""
        return self._regions[layers * TILES + tile_of(points)]

    def split(self, layers: Ints) -> Iterator[tuple[Terrain, Ints]]:
        for layer, terrain in enumerate(self.terrains):
            if len(rows := which(layers == layer)):
                yield terrain, rows

    def steer(self, layers: Ints, starts: Floats, goals: Floats) -> None:
        """Turn each goal that lies past a building into the next waypoint to it."""
        in_town = np.minimum(starts[:, 0], goals[:, 0]) <= self._rightmost[layers]
        self._revise(Terrain.waypoints, which(in_town), layers, starts, goals)

    def keep_within_reach(self, layers: Ints, starts: Floats, goals: Floats) -> None:
        cut_off = self.region(layers, starts) != self.region(layers, goals)
        self._revise(Terrain.within_reach, which(cut_off), layers, starts, goals)

    def keep_out_of_walls(self, layers: Ints, starts: Floats, ends: Floats) -> None:
        region = self.region(layers, ends)
        stopped = (region == 0) | (region != self.region(layers, starts))
        self._revise(Terrain.slide, which(stopped), layers, starts, ends)

    def _revise(self, rule: _Rule, rows: Ints, layers: Ints, starts: Floats, ends: Floats) -> None:
        for terrain, own in self.split(layers[rows]) if len(rows) else ():
            chosen = rows[own]
            assign(ends, chosen, rule(terrain, pick(starts, chosen), pick(ends, chosen)))
