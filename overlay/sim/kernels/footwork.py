"""Where a unit goes of its own accord: to a wounded ally, out of danger, or as its variant moves.

Each gives a goal and a share of the unit's speed, which is UNDECIDED if it has nothing to say.
"""

from overlay.compiled.kernel import inner
from overlay.sim.arrays import NONE
from overlay.sim.kernels.bodies import gap_between, side_of
from overlay.sim.kernels.paths import apart
from overlay.sim.kernels.ranks import GATE_X
from overlay.sim.kernels.state import BACK_OFF, STAND, State
from overlay.sim.kernels.unit import ATTACKING, COOLDOWN, RESTING, Unit

UNDECIDED = -1.0
_WELL_WITHIN = 0.8  # of a range
_TOO_CLOSE = 4
_FEARS_FOR_MS = 1500


@inner
def to_a_patient(state: State, slot: int) -> tuple[float, float, float]:
    unit, side = state.units[slot], side_of(state, state.units[slot])
    if state.survey.healer[side] == slot:
        patient = state.units[state.survey.patient[side]]
        x, y = patient.previous_x, patient.previous_y
        if apart(x - unit.x, y - unit.y) > _WELL_WITHIN * state.kinds[unit.kind].heal_range:
            return x, y, 1.0
    return unit.x, unit.y, UNDECIDED


@inner
def out_of_danger(state: State, unit: Unit) -> tuple[float, float, float]:
    """One that is badly hurt falls back for as long as it is being hit. An order overrules its fear."""
    is_hurt = unit.hp < state.kinds[unit.kind].falls_back_below * unit.max_hp
    is_free = not unit.posted and unit.ordered_target == NONE
    if is_hurt and is_free and unit.attacked_ms > state.now.ms - _FEARS_FOR_MS:
        return _backwards(state, unit)
    return unit.x, unit.y, UNDECIDED


@inner
def by_its_variant(state: State, unit: Unit) -> tuple[float, float, float]:
    kind, target, stance = state.kinds[unit.kind], state.units[unit.target], 1 if unit.siege else 0
    if unit.attack_state == ATTACKING and not target.building:
        return target.previous_x, target.previous_y, 1.0 * (unit.target_gap > unit.target_reach / 2)
    if unit.attack_state == RESTING and kind.waits_when_idle[stance] and unit.ordered_target == NONE:
        return unit.x, unit.y, 0.0
    if unit.attack_state == COOLDOWN and kind.in_cooldown[stance] == STAND:
        return unit.x, unit.y, 0.0
    if unit.attack_state == COOLDOWN and kind.in_cooldown[stance] == BACK_OFF and not unit.posted:
        is_crowded = not target.building and gap_between(unit, target) < min(
            _TOO_CLOSE, unit.target_reach / 2
        )
        if is_crowded:
            return _backwards(state, unit)
    return unit.x, unit.y, UNDECIDED


@inner
def _backwards(state: State, unit: Unit) -> tuple[float, float, float]:
    """A defender gives ground only as far as the gate."""
    if side_of(state, unit):
        return unit.x + _TOO_CLOSE, unit.y, 1.0
    return unit.x - _TOO_CLOSE, unit.y, 1.0 if unit.x > GATE_X else UNDECIDED
