"""Which wounded ally each healer turns to."""

import math
from functools import cached_property

from app.compat.retired.sim.arrays import as_complex, pick
from app.compat.retired.sim.bodies import Bodies, near_any
from app.rules.content import Ability
from app.rules.field import Point
from overlay.sim.arrays import NONE, Floats, Mask, Slots, lengths, which
from overlay.sim.units import Units


class Triage:
    """Good for one tick. The patients are those below a share of their health, the worst first."""

    def __init__(self, units: Units, friends: Slots, below: float) -> None:
        health = units.hp[friends] / units.max_hp[friends]
        wounded = which(health < below)
        self._units, self._patients = units, friends[wounded][health[wounded].argsort(kind="stable")]
        self._points = pick(units.position, self._patients)

    @cached_property
    def waiting(self) -> dict[int, complex]:
        """Where each patient is. Thousands of pairs would keep the garbage collector busy."""
        return dict(zip(self._patients.tolist(), as_complex(self._points).tolist(), strict=True))

    def __len__(self) -> int:
        return len(self._patients)

    def admit(self, healers: Floats, ranges: Floats, tended: set[int]) -> Mask:
        """Which of the healers at these points have a patient in range. Only such patients wait."""
        able = near_any(healers, self._points, ranges)
        reached = which(near_any(self._points, healers.compress(able, axis=0), float(ranges.max())))
        points = as_complex(self._points)[reached]
        self.waiting = dict(zip(self._patients[reached].tolist(), points.tolist(), strict=True))
        for patient in tended:
            self.waiting.pop(patient, None)
        return able

    def neediest(self, healer: Point, reach: float, heal: Ability) -> int:
        from_x, from_y = healer
        for patient, point in self.waiting.items():
            across, down = point.real - from_x, point.imag - from_y
            if math.sqrt(across * across + down * down) <= reach and can_hit(self._units, heal, patient):
                return patient
        return NONE

    def in_range(self, healer: Point, reach: float) -> Bodies:
        near = lengths(self._points - healer) <= reach
        return Bodies(self._units, self._patients[near])


def can_hit(units: Units, ability: Ability, target: int) -> bool:
    return ("air" if units.flying[target] else "ground") in ability.hits
