"""Gather the master's answers about the fight, and apply a run of them in one call of a kernel."""

from typing import Literal

import numpy as np

from app.rules.outcomes import Accepted, Afflicted, Blow, Burned, Impact
from overlay.frame import Amount
from overlay.sim import requests, spawning
from overlay.sim.arrays import NONE
from overlay.sim.kernels import answers
from overlay.sim.kernels.answers import AFFLICTED
from overlay.sim.world import MOST_EFFECT_CUES, World

_AMOUNT_KINDS: dict[Blow, Literal["hit", "crit", "blocked", "absorbed", "heal"]] = {
    Blow.HIT: "hit",
    Blow.CRIT: "crit",
    Blow.BLOCKED: "blocked",
    Blow.ABSORBED: "absorbed",
    Blow.HEAL: "heal",
}


class Answers:
    """What is added takes effect at `apply`, or at once if it kills."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._figures: list[int] = []
        self._factors: list[float] = []
        self._anyone_fell = False
        self._shown = 0

    def add_accepted(self, event: Accepted) -> None:
        requests.answered(self._world, event)
        source = self._world.units.slot_of.get(event.actor, NONE)
        for impact in event.impacts:
            self._add_blow(source, impact)

    def add_burned(self, event: Burned) -> None:
        self._add_blow(self._world.units.slot_of.get(event.source, NONE), event.impact)

    def add_afflicted(self, event: Afflicted) -> None:
        slot_of = self._world.units.slot_of
        if (slot := slot_of.get(event.unit)) is not None:
            self._figures += AFFLICTED, slot, slot_of.get(event.source, NONE), event.condition, event.until_ms
            self._factors.append(event.factor)

    def apply(self) -> None:
        self._apply_figures()
        if self._anyone_fell:
            self._anyone_fell = False
            spawning.let_go_of_fallen(self._world)

    def _apply_figures(self) -> None:
        if self._figures:
            world = self._world
            figures, factors = np.array(self._figures, np.int64), np.array(self._factors, float)
            answers.apply(world.units.rows, world.kinds.rows, world.now_ms, figures, factors)
            self._figures, self._factors = [], []

    def _add_blow(self, source: int, impact: Impact) -> None:
        world, (unit, blow, amount, hp) = self._world, impact
        slot = world.units.slot_of.get(unit)
        if slot is None:
            return
        self._figures += blow, slot, source, amount, hp
        if amount and world.cues is not None and self._shown < MOST_EFFECT_CUES:
            self._shown += 1
            at, origin = world.point(slot), world.point(slot if source == NONE else source)
            world.cues.append(Amount(world.now_ms, unit, at, origin, amount, _AMOUNT_KINDS[blow]))
        if not hp and world.units.alive[slot]:
            self._apply_figures()
            spawning.die(world, slot, at_once=False)
            self._anyone_fell = True
