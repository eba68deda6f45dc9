"""What could be asked of a `Terrain`, and of the `Ground`, for many points at once."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from overlay.sim.arrays import Floats, Ints, which
from overlay.sim.kernels import paths
from overlay.sim.kernels.paths import Layer
from overlay.sim.terrain import AIR, Ground, Terrain, tile_of

_Rule = Callable[[Layer, float, float, float, float], tuple[float, float]]


def nearest_open(self: Terrain, points: Floats) -> Floats:
    spots = [paths.nearest_in(self.layer, 0, x, y) for x, y in np.reshape(points, (-1, 2))]
    return np.reshape(spots, np.shape(points))


def within_reach(self: Terrain, starts: Floats, goals: Floats) -> Floats:
    return _each(_within_reach, [self.layer] * len(starts), starts, goals)


def waypoints(self: Terrain, starts: Floats, goals: Floats) -> Floats:
    return _each(paths.waypoint, [self.layer] * len(starts), starts, within_reach(self, starts, goals))


def slide(self: Terrain, starts: Floats, ends: Floats) -> Floats:
    return _each(paths.slide, [self.layer] * len(starts), starts, ends)


def region(self: Ground, layers: Ints, points: Floats) -> Ints:
    return self.layers["region"][layers, tile_of(points)]


def split(self: Ground, layers: Ints) -> Iterator[tuple[Terrain, Ints]]:
    for layer, terrain in enumerate(self.terrains):
        if len(rows := which(layers == layer)):
            yield terrain, rows


def steer(self: Ground, layers: Ints, starts: Floats, goals: Floats) -> None:
    goals[:] = _each(paths.waypoint, (self.layers[layer] for layer in layers), starts, goals)


def keep_within_reach(self: Ground, layers: Ints, starts: Floats, goals: Floats) -> None:
    rows = which((layers != AIR) & (region(self, layers, starts) != region(self, layers, goals)))
    goals[rows] = _each(
        _within_reach, (self.layers[layer] for layer in layers[rows]), starts[rows], goals[rows]
    )


def keep_out_of_walls(self: Ground, layers: Ints, starts: Floats, ends: Floats) -> None:
    reached = region(self, layers, ends)
    rows = which((reached == 0) | (reached != region(self, layers, starts)))
    ends[rows] = _each(paths.slide, (self.layers[layer] for layer in layers[rows]), starts[rows], ends[rows])


def _within_reach(layer: Layer, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
    return paths.nearest_in(layer, paths.region_at(layer, x, y), to_x, to_y)


def _each(rule: _Rule, layers: Iterable[Layer], starts: Floats, ends: Floats) -> Floats:
    ways = zip(layers, starts.tolist(), ends.tolist(), strict=True)
    return np.reshape([rule(layer, x, y, to_x, to_y) for layer, (x, y), (to_x, to_y) in ways], (-1, 2))
