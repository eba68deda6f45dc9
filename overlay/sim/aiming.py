"""Whom an action would land on right now."""

import numpy as np

from app.rules.catalog import Action
from overlay.sim.arrays import NONE, Floats, Slots, lengths
from overlay.sim.world import World

# The AI saves a heal until this much health is gone; a viewer may heal a scratch.
_AI_HEALS_BELOW = 0.9
# The AI saves a buff or a shield until its target is about this near its weapon's range.
_NEARLY_IN_REACH = 2


def within(world: World, slots: Slots, action: Action, centre: Floats, first: int = NONE) -> list[int]:
    """Those of `slots` that an area catches, the nearest first, and `first` before them."""
    units, spec = world.units, action.spec
    distance = lengths(np.maximum(np.abs(units.position[slots] - centre) - units.extent[slots], 0))
    caught = distance - units.size[slots] <= spec.radius
    if len(spec.hits) == 1:
        caught &= units.flying[slots] == (spec.hits[0] == "air")
    nearest = slots[caught][distance[caught].argsort(kind="stable")[: spec.max_targets]].tolist()
    if first != NONE:
        nearest = [first, *(slot for slot in nearest if slot != first)]
    return list(nearest[: spec.max_targets])


def can_hit(world: World, action: Action, target: int) -> bool:
    return ("air" if world.units.flying[target] else "ground") in action.spec.hits


class Aim:
    """Good for one tick."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._wounded: dict[int, tuple[Slots, Floats]] = {}
        self._tended: set[int] = set()

    def targets(self, slot: int, action: Action, *, manual: bool) -> list[int]:
        world, units = self._world, self._world.units
        if not units.alive[slot]:
            return []
        faction = int(units.faction[slot])
        if action.aim == "enemy":
            return self._enemy(slot, action, faction)
        if action.aim == "around":
            return within(world, world.side(faction, hostile=True), action, units.position[slot])
        if action.aim == "ally":
            return self._ally(slot, action, faction, manual=manual)
        caught = [slot]
        if action.aim == "allies":
            caught = within(world, world.side(faction, hostile=False), action, units.position[slot], slot)
        if world.actions.only_heals[action.index]:
            hurt = units.hp[caught] < units.max_hp[caught] * (1 if manual else _AI_HEALS_BELOW)
            return caught if hurt.any() else []
        return caught if self._in_a_fight(slot, faction, manual=manual) else []

    def anyone_wounded(self, faction: int) -> bool:
        _, health = self._wounded_of(faction)
        return bool(len(health) and health[0] < _AI_HEALS_BELOW)

    def tend(self, slot: int) -> None:
        """Two healers in one tick would otherwise both spend their heal on the same ally."""
        self._tended.add(slot)

    def _enemy(self, slot: int, action: Action, faction: int) -> list[int]:
        world, units = self._world, self._world.units
        target = int(units.target[slot])
        if (
            target == NONE
            or not can_hit(world, action, target)
            or world.target_gap[slot] > self._range(slot, action)
        ):
            return []
        if not action.spec.radius:
            return [target]
        return within(world, world.side(faction, hostile=True), action, units.position[target], target)

    def _ally(self, slot: int, action: Action, faction: int, *, manual: bool) -> list[int]:
        """The ally in range with the lowest share of its health."""
        world, units = self._world, self._world.units
        wounded, health = self._wounded_of(faction)
        if not manual:
            wounded = wounded[health < _AI_HEALS_BELOW]
        near = wounded[lengths(units.position[wounded] - units.position[slot]) <= self._range(slot, action)]
        able = (ally for ally in near.tolist() if can_hit(world, action, ally))
        neediest = next((ally for ally in able if manual or ally not in self._tended), NONE)
        if neediest == NONE:
            shields_self = manual and not world.actions.only_heals[action.index]
            return [slot] if shields_self and self._in_a_fight(slot, faction, manual=True) else []
        if not action.spec.radius:
            return [neediest]
        return within(world, near, action, units.position[neediest], neediest)

    def _wounded_of(self, faction: int) -> tuple[Slots, Floats]:
        if faction not in self._wounded:
            units, friends = self._world.units, self._world.side(faction, hostile=False)
            friends = friends[units.hp[friends] < units.max_hp[friends]]
            health = units.hp[friends] / units.max_hp[friends]
            order = health.argsort(kind="stable")
            self._wounded[faction] = friends[order], health[order]
        return self._wounded[faction]

    def _in_a_fight(self, slot: int, faction: int, *, manual: bool) -> bool:
        world = self._world
        if manual:
            return bool(len(world.side(faction, hostile=True)))
        return bool(world.target_gap[slot] <= world.target_reach[slot] + _NEARLY_IN_REACH)

    def _range(self, slot: int, action: Action) -> float:
        units = self._world.units
        return action.spec.range * (
            float(self._world.kinds.siege_range[units.kind[slot]]) if units.siege[slot] else 1
        )
