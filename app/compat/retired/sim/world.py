"""What could be asked of a `World` about many units at once."""

from collections.abc import Iterator

import numpy as np

from app.compat.retired.sim.bodies import Bodies
from app.compat.retired.sim.terrain import split
from app.rules.effects import Condition
from overlay.sim.arrays import Floats, Ints, Mask, Slots, which
from overlay.sim.kernels.casting import EXPIRES_MS
from overlay.sim.kernels.ranks import default_post
from overlay.sim.terrain import AIR, Terrain
from overlay.sim.world import World

target_gap = property(lambda world: world.units.target_gap)
target_reach = property(lambda world: world.units.target_reach)


def nearest_points(self: World, these: Slots, those: Slots) -> Floats:
    middle, half = self.units.position[those], self.units.extent[those]
    return np.minimum(np.maximum(self.units.position[these], middle - half), middle + half)


def range_factor(self: World, slots: Slots) -> Floats:
    return self.kinds.range_factor.take(2 * self.units.kind[slots] + self.units.siege[slots])


def reach(self: World, these: Slots, those: Slots) -> Floats:
    stance = 2 * self.units.kind[these] + self.units.siege[these]
    return self.kinds.reach_by_stance.take(2 * stance + self.units.flying[those])


def side(self: World, faction: int, *, hostile: bool) -> Bodies:
    units, related = self.units, (self.factions.hostile if hostile else self.factions.friendly)[faction]
    return Bodies(units, which(units.alive & ~units.building & related[units.faction]))


def suffer(self: World, slots: Slots, condition: Condition) -> Mask:
    suffering = self.units.condition_until_ms[slots, condition.value] > self.now_ms
    return suffering & (self.units.squad[slots] == 0) if self.phase.enraged else suffering


def layers(self: World, slots: Slots) -> Ints:
    return np.where(self.units.flying[slots], AIR, self.factions.passes_gates[self.units.faction[slots]])


def by_terrain(self: World, slots: Slots) -> Iterator[tuple[Terrain, Ints]]:
    return split(self.ground, layers(self, slots))


def overdue(world: World, cells: Ints) -> Mask:
    since_ms = np.maximum(world.units.queued_since_ms.take(cells), world.units.ready_at_ms.take(cells))
    return since_ms <= world.now_ms - EXPIRES_MS


def default_posts(world: World, slots: Slots) -> Floats:
    kinds, heroes = world.kinds.rows[world.units.kind[slots]], len(world.players)
    return np.reshape(
        [default_post(kind, slot, heroes) for kind, slot in zip(kinds, slots, strict=True)], (-1, 2)
    )
