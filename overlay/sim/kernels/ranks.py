"""Where a defender with no post of its own likes to stand: on guard, in a fight, and in a break."""

import math

from app.rules.field import HEIGHT, WIDTH, ZONES
from overlay.compiled.kernel import inner
from overlay.sim.kernels.crowd import scatter
from overlay.sim.kernels.state import Kind, Now
from overlay.sim.kernels.unit import Unit

GATE_X = ZONES["gate"][0]
_WITHIN = 0.94  # of its reach, so that a nudge does not put it out of range
_MARGIN = 5
_STROLL_EVERY_MS = 11_000
_STROLL_SPAN = 7
_GOLDEN = 0.6180339887


@inner
def default_post(kind: Kind, slot: int, heroes: int) -> tuple[float, float]:
    """Before the gate, the melee ahead of the ranged, and deeper for a crowd."""
    ahead, down = scatter(slot)
    share = 0.6 * ahead if kind.ranged else 0.5 + 0.5 * ahead
    return GATE_X - 2 + share * min(30, 16 + 2 * math.sqrt(heroes)), _file(down)


@inner
def place_in_ranks(kind: Kind, now: Now, slot: int, unit: Unit, target: Unit) -> tuple[float, float]:
    """Within its reach: behind the target for a flanker, and before it by its rank for the ranged."""
    (ahead, down), reach = scatter(slot), unit.target_reach
    if not kind.ranged:
        return target.previous_x + target.size + 0.6 * reach, target.previous_y + (down - 0.5) * reach
    # In a crowd the shorter weapons leave room behind them, and each rank is staggered.
    depth = 0.9 - 0.56 * now.crowding * (1 - kind.rank) - (0.15 + 0.12 * now.crowding) * ahead
    most_aside = reach * math.sqrt(_WITHIN**2 - depth**2)
    aside = min(max(_file(down) - target.previous_y, -most_aside), most_aside)
    return target.previous_x - target.size - depth * reach, target.previous_y + aside


@inner
def stroll_spot(now: Now, slot: int) -> tuple[float, float]:
    """Each has its own stretch of the field for this break, and now and then moves on within it."""
    share = slot * _GOLDEN + now.wave * 0.1
    across, down = scatter(slot + 7 * ((now.ms + slot * 3700) // _STROLL_EVERY_MS))
    x = _MARGIN + (share - math.floor(share)) * (WIDTH - 2 * _MARGIN) + (across - 0.5) * _STROLL_SPAN
    return x, _file(0.8 * scatter(slot)[1] + 0.2 * down)


@inner
def _file(down: float) -> float:
    return 3 + down * (HEIGHT - 6)
