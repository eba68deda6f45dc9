"""The parts of a target's score. Each is independent of the rest, and the score is their product."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.compat.retired.sim.world import reach
from app.protocol import Why
from overlay.sim.arrays import Floats, Ints, Mask, Slots
from overlay.sim.kernels import scanning
from overlay.sim.world import World

ATTACKER_REMEMBERED_MS = scanning.ATTACKER_REMEMBERED_MS
# A plain 2 would widen each mask to eight bytes.
_TWO, _FOUR = np.uint8(2), np.uint8(4)


@dataclass(slots=True)
class Choice:
    """A column for each chooser, and a row for each of its few candidates."""

    world: World
    # One for each chooser.
    choosers: Slots
    kind: Ints
    scan: Floats
    # One for each candidate.
    candidates: Slots
    pairing: Ints  # the two kinds, as one index
    gap: Floats
    reach: Floats
    hitting_me: Mask


def unit_value(c: Choice) -> Floats:
    return c.world.kinds.value.take(c.pairing)


def range_band(c: Choice) -> Floats:
    within_bits = (c.gap <= c.reach) + _TWO * (c.gap <= c.scan / 2) + _FOUR * (c.gap <= c.scan)
    return c.world.kinds.band.take(8 * c.pairing + within_bits)


def closeness(c: Choice) -> Floats:
    """Half as much at the edge of sight, and never nothing: a hunter must still tell near from far."""
    return 1 + c.world.kinds.closeness[c.kind] * c.scan / (c.scan + np.maximum(c.gap, 0))


def wounded(c: Choice) -> Floats:
    units = c.world.units
    return 1 + c.world.kinds.wounded[c.kind] * (1 - units.hp / units.max_hp)[c.candidates]


def attacker(c: Choice) -> Floats:
    return 1 + c.world.kinds.attacker[c.kind] * c.hitting_me


def threat(c: Choice) -> Floats:
    rival: Mask = c.candidates == c.world.units.rival[c.choosers]
    return 1 + c.world.kinds.threat[c.kind] * rival


def base_damage(c: Choice) -> Floats | float:
    done = c.world.units.base_damage
    if not (most := int(done.max())):
        return 1
    return 1 + c.world.kinds.base_damage[c.kind] * (done / most)[c.candidates]


def fear(c: Choice) -> Floats | float:
    """Below its threshold, a unit turns on whatever can hurt it."""
    units, kinds = c.world.units, c.world.kinds
    afraid = units.hp[c.choosers] < kinds.fear_below[c.kind] * units.max_hp[c.choosers]
    if not afraid.any():
        return 1
    dangerous = c.hitting_me | (c.gap <= reach(c.world, c.candidates, c.choosers))
    return 1 + kinds.fear[c.kind] * (afraid & dangerous)


CONSIDERATIONS: dict[Why, Callable[[Choice], Floats | float]] = {
    Why.VALUE: unit_value,
    Why.RANGE: range_band,
    Why.CLOSENESS: closeness,
    Why.WOUNDED: wounded,
    Why.ATTACKER: attacker,
    Why.THREAT: threat,
    Why.BASE_DAMAGE: base_damage,
    Why.FEAR: fear,
}
