"""Whom an action would land on right now."""

from collections.abc import Iterator

import numpy as np

from app.rules.catalog import Action
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots, pick, which
from overlay.sim.bodies import near_any
from overlay.sim.triage import Triage, can_hit
from overlay.sim.world import World

# The AI saves a heal until this much health is gone; a viewer may heal a scratch.
_AI_HEALS_BELOW = 0.9
# The AI saves a buff or a shield until its target is about this near its weapon's range.
_NEARLY_IN_REACH = 2


class Aim:
    """Good for one tick, and for either viewers' commands (`manual`) or the AI's own. Both share `tended`."""

    def __init__(self, world: World, tended: set[int], *, manual: bool) -> None:
        self._world = world
        self._manual = manual
        self._heals_below = 1 if manual else _AI_HEALS_BELOW
        self._triages: dict[int, Triage] = {}
        self._tended = tended

    def worth_a_look(self, slots: Slots, actions: Ints) -> Mask:
        """A sieve for many actions at once. Most have nobody in range, and `targets` is slow to say so."""
        world, units, table = self._world, self._world.units, self._world.actions
        gap, factor = world.target_gap[slots], world.range_factor(slots)
        if self._manual:
            worth = (gap <= table.enemy_range[actions] * factor) & units.alive[slots]
            worth &= ~table.heals_self[actions] | (units.hp[slots] < units.max_hp[slots])
        else:
            worth = (gap <= table.near[actions] * factor) & (gap < np.inf)
            worth &= ~table.boosts[actions] | (gap <= world.target_reach[slots] + _NEARLY_IN_REACH)
            worth &= table.can_aim_at.take(2 * actions + units.flying[units.target[slots]])
            for faction, rows in self._by_faction(slots, table.tends[actions]):
                worth[rows] = self._anyone_to_tend(faction, slots[rows], actions[rows], factor[rows])
        for faction, rows in self._by_faction(slots, worth & table.around[actions]):
            foes, casters = world.side(faction, hostile=True), pick(units.position, slots[rows])
            worth[rows] = near_any(casters, foes.points, table.near[actions[rows]] + foes.size.max(initial=0))
        return worth

    def targets(self, slot: int, action: Action) -> list[int]:
        world, units = self._world, self._world.units
        if not units.alive[slot]:
            return []
        faction = units.faction.item(slot)
        if action.aim == "enemy":
            return self._enemy(slot, action, faction)
        if action.aim == "ally":
            return self._ally(slot, action, faction)
        if action.aim == "around":
            return world.side(faction, hostile=True).caught(action.spec, world.point(slot))
        caught = [slot]
        if action.aim == "allies":
            caught = world.side(faction, hostile=False).caught(action.spec, world.point(slot), slot)
        if world.actions.only_heals[action.index]:
            hurt = units.hp[caught] < units.max_hp[caught] * self._heals_below
            return caught if hurt.any() else []
        return caught if self._in_a_fight(slot, faction) else []

    def tend(self, slot: int) -> None:
        """Two healers in one tick would otherwise both spend their heal on the same ally."""
        self._tended.add(slot)
        for triage in () if self._manual else self._triages.values():
            triage.waiting.pop(slot, None)

    def anyone_waiting(self, faction: int) -> bool:
        return bool(self._triage(faction).waiting)

    def _by_faction(self, slots: Slots, chosen: Mask) -> Iterator[tuple[int, Ints]]:
        if len(rows := which(chosen)):
            factions = self._world.units.faction[slots[rows]]
            for faction in which(np.bincount(factions) > 0).tolist():
                yield faction, rows[factions == faction]

    def _anyone_to_tend(self, faction: int, slots: Slots, actions: Ints, factor: Floats) -> Mask | bool:
        world, triage = self._world, self._triage(faction)
        if not len(triage):
            return False
        ranges = world.actions.ally_range[actions] * factor
        return triage.admit(pick(world.units.position, slots), ranges, self._tended)

    def _enemy(self, slot: int, action: Action, faction: int) -> list[int]:
        world, units = self._world, self._world.units
        target = units.target.item(slot)
        if (
            target == NONE
            or not can_hit(units, action.spec, target)
            or world.target_gap.item(slot) > self._range(slot, action)
        ):
            return []
        if not action.spec.radius:
            return [target]
        return world.side(faction, hostile=True).caught(action.spec, world.point(target), target)

    def _ally(self, slot: int, action: Action, faction: int) -> list[int]:
        """The ally in range with the lowest share of its health."""
        world, triage = self._world, self._triage(faction)
        here, reach = world.point(slot), self._range(slot, action)
        neediest = triage.neediest(here, reach, action.spec)
        if neediest == NONE:
            shields_self = self._manual and not world.actions.only_heals[action.index]
            return [slot] if shields_self and self._in_a_fight(slot, faction) else []
        if not action.spec.radius:
            return [neediest]
        return triage.in_range(here, reach).caught(action.spec, world.point(neediest), neediest)

    def _triage(self, faction: int) -> Triage:
        if faction not in self._triages:
            friends = self._world.side(faction, hostile=False).slots
            self._triages[faction] = Triage(self._world.units, friends, self._heals_below)
        return self._triages[faction]

    def _in_a_fight(self, slot: int, faction: int) -> bool:
        world = self._world
        if self._manual:
            return bool(len(world.side(faction, hostile=True)))
        return bool(world.target_gap[slot] <= world.target_reach[slot] + _NEARLY_IN_REACH)

    def _range(self, slot: int, action: Action) -> float:
        units = self._world.units
        return action.spec.range * (
            self._world.kinds.siege_range.item(units.kind[slot]) if units.siege[slot] else 1
        )
