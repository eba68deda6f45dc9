"""The parts of a target's score. Each is independent of the rest, and the score is their product."""

from typing import NamedTuple

from app.protocol import Why
from overlay.compiled.kernel import inner
from overlay.sim.kernels.state import Kind, Taste

WHYS = list(Why)
# In the order of `factors`.
_CONSIDERED = ("value", "range", "closeness", "wounded", "attacker", "threat", "base_damage", "fear")
REASONS = tuple(WHYS.index(Why(name)) for name in _CONSIDERED)


class Sighting(NamedTuple):
    """A candidate, as the one who is choosing sees it."""

    gap: float
    reach: float
    scan: float
    health: float
    base_damage: float  # as a share of the most that anyone has done
    hitting_me: bool
    is_rival: bool
    could_hit_me: bool


@inner
def factors(me: Kind, my_health: float, taste: Taste, foe: Sighting) -> tuple[float, ...]:
    return (
        taste.value,
        range_band(taste, foe),
        closeness(me, foe),
        wounded(me, foe),
        attacker(me, foe),
        threat(me, foe),
        base_damage(me, foe),
        fear(me, my_health, foe),
    )


@inner
def range_band(taste: Taste, foe: Sighting) -> float:
    return taste.band[(foe.gap <= foe.reach) + 2 * (foe.gap <= foe.scan / 2) + 4 * (foe.gap <= foe.scan)]


@inner
def closeness(me: Kind, foe: Sighting) -> float:
    """Half as much at the edge of sight, and never nothing: a hunter must still tell near from far."""
    return 1 + me.closeness * foe.scan / (foe.scan + max(foe.gap, 0.0))


@inner
def wounded(me: Kind, foe: Sighting) -> float:
    return 1 + me.wounded * (1 - foe.health)


@inner
def attacker(me: Kind, foe: Sighting) -> float:
    return 1 + me.attacker * foe.hitting_me


@inner
def threat(me: Kind, foe: Sighting) -> float:
    return 1 + me.threat * foe.is_rival


@inner
def base_damage(me: Kind, foe: Sighting) -> float:
    return 1 + me.base_damage * foe.base_damage


@inner
def fear(me: Kind, my_health: float, foe: Sighting) -> float:
    """Below its threshold, a unit turns on whatever can hurt it."""
    return 1 + me.fear * (my_health < me.fear_below and (foe.hitting_me or foe.could_hit_me))
