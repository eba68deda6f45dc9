"""Whom an action would land on right now."""

import numpy as np

from app.rules.catalog import Action
from overlay.sim.arrays import Ints, Mask, Slots
from overlay.sim.kernels.aiming import aim
from overlay.sim.kernels.grid import WOUNDED_BELOW
from overlay.sim.world import World


class Aim:
    """Good for one tick, and for either viewers' commands (`manual`) or the AI's own. Both share `tended`."""

    def __init__(self, world: World, tended: set[int], *, manual: bool) -> None:
        self._world, self._tended, self._manual = world, tended, manual

    def worth_a_look(self, slots: Slots, actions: Ints) -> Mask:
        pairs = zip(slots.tolist(), actions.tolist(), strict=True)
        return np.array([bool(self._found(slot, index, self._manual)) for slot, index in pairs], bool)

    def targets(self, slot: int, action: Action) -> list[int]:
        return self._found(slot, action.index, self._manual or action.aim == "around")

    def tend(self, slot: int) -> None:
        self._tended.add(slot)

    def anyone_waiting(self, faction: int) -> bool:
        world, units = self._world, self._world.units
        waiting = units.alive & ~units.building & world.factions.friendly[faction][units.faction]
        waiting &= units.hp / units.max_hp < (1 if self._manual else WOUNDED_BELOW)
        waiting[[] if self._manual else list(self._tended)] = False
        return bool(waiting.any())

    def _found(self, slot: int, index: int, manual: bool) -> list[int]:
        state, units = self._world.surveyed(), self._world.units
        before = units.tended.copy()
        units.tended[:], units.tended[list(self._tended)] = False, True
        count = aim(state, slot, state.actions[index], manual)
        units.tended[:] = before
        return [int(found.slot) for found in state.grid.found[:count]]
