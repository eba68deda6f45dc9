"""Basic attacks: at rest, a wind-up that roots the attacker, the blow, and the cooldown."""

from overlay.compiled.kernel import inner, kernel
from overlay.sim.arrays import NONE
from overlay.sim.kernels.aiming import foes_caught, only
from overlay.sim.kernels.bodies import nearest_point
from overlay.sim.kernels.outbox import BURST, SHOT, is_full, note
from overlay.sim.kernels.requests import ask
from overlay.sim.kernels.state import State
from overlay.sim.kernels.unit import ATTACKING, COOLDOWN, GATHER, MOVE, RESTING, WEAPON, Unit


@kernel
def attack(state: State, start: int) -> int:
    """Returns the slot to go on from, or NONE."""
    for slot in range(start, len(state.units)):
        if is_full(state.outbox.used):
            return slot
        unit, now_ms = state.units[slot], state.now.ms
        if unit.attack_state == ATTACKING:
            _release(state, slot)
        # A weapon is off the GCD, which leaves its own timer as the whole readiness rule.
        if NONE < unit.lands_ms <= now_ms and unit.ready_at_ms[WEAPON] <= now_ms and not unit.pending[WEAPON]:
            _land(state, slot)
        if unit.attack_state != ATTACKING and unit.lands_ms == NONE and unit.weapon != NONE:
            _wind_up(state, unit)
    return NONE


@inner
def _wind_up(state: State, unit: Unit) -> None:
    weapon, now_ms = state.actions[unit.weapon], state.now.ms
    # The weapon's timer runs from blow to blow, so the wind-up and the flight fit inside it.
    if now_ms + weapon.windup_ms + weapon.flight_ms < unit.ready_at_ms[WEAPON]:
        return
    unit.attack_state = RESTING
    if unit.alive and unit.target_gap <= unit.target_reach and unit.task != MOVE and unit.task < GATHER:
        unit.attack_state, unit.swing_target, unit.swing_weapon = ATTACKING, unit.target, unit.weapon
        unit.swing_ms, unit.release_ms = now_ms, now_ms + weapon.windup_ms


@inner
def _release(state: State, slot: int) -> None:
    unit = state.units[slot]
    if not _has_its_target(state, unit):
        unit.attack_state = RESTING
    elif unit.release_ms <= state.now.ms:
        flight_ms = state.actions[unit.swing_weapon].flight_ms
        unit.attack_state, unit.lands_ms = COOLDOWN, state.now.ms + flight_ms
        unit.aim_x, unit.aim_y = nearest_point(unit, state.units[unit.swing_target])
        if flight_ms:
            note(state.outbox, SHOT, slot, WEAPON, unit.swing_weapon, unit, unit.aim_x, unit.aim_y)


@inner
def _land(state: State, slot: int) -> None:
    unit = state.units[slot]
    weapon = state.actions[unit.swing_weapon]
    target = unit.swing_target if _has_its_target(state, unit) else NONE
    unit.lands_ms = NONE
    if weapon.radius:
        struck = foes_caught(state, unit, weapon, unit.aim_x, unit.aim_y, target)
    else:
        struck = 0 if target == NONE else only(state.grid, target)
    if struck:
        ask(state, unit, WEAPON, unit.swing_weapon, struck, False)
    if weapon.radius or not weapon.flight_ms:
        note(state.outbox, BURST, slot, WEAPON, unit.swing_weapon, unit, unit.aim_x, unit.aim_y)


@inner
def _has_its_target(state: State, unit: Unit) -> bool:
    return unit.swing_target != NONE and state.units[unit.swing_target].alive
