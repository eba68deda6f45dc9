"""Basic attacks: idle, a wind-up that roots the attacker, the blow, and the cooldown."""

import numpy as np

from overlay.frame import Burst, Shot
from overlay.sim.aiming import within
from overlay.sim.arrays import NONE, Ints
from overlay.sim.asking import ask
from overlay.sim.units import WEAPON, AttackState, Task
from overlay.sim.world import World


def attack(world: World) -> None:
    units = world.units
    if (units.attack_state == AttackState.ATTACKING).any():
        _release(world)
    if units.lands_ms.max(initial=NONE) != NONE:
        _land(world)
    _wind_up(world)


def interrupt(world: World, slot: int) -> None:
    """A blow that has not left the hand is called off, and costs no cooldown."""
    if world.units.attack_state[slot] == AttackState.ATTACKING:
        world.units.attack_state[slot] = AttackState.IDLE


def _weapon_ready_at(world: World) -> Ints:
    """A weapon is off the GCD, which leaves its own timer as the whole readiness rule."""
    return world.units.ready_at_ms[:, WEAPON]


def _wind_up(world: World) -> None:
    units, table, now_ms = world.units, world.actions, world.now_ms
    # The weapon's timer runs from blow to blow, so the wind-up and the flight fit inside it.
    lands_ms = now_ms + table.windup_ms[units.weapon] + table.flight_ms[units.weapon]
    free = (units.attack_state != AttackState.ATTACKING) & (units.lands_ms == NONE)
    free &= lands_ms >= _weapon_ready_at(world)
    units.attack_state[free] = AttackState.IDLE
    slots = np.flatnonzero(
        free
        & units.alive
        & (world.target_gap <= world.target_reach)
        & (units.task != Task.MOVE)
        & (units.task < Task.GATHER)
    )
    if not len(slots):
        return
    units.attack_state[slots] = AttackState.ATTACKING
    units.swing_target[slots], units.swing_weapon[slots] = units.target[slots], units.weapon[slots]
    units.swing_ms[slots], units.release_ms[slots] = now_ms, now_ms + table.windup_ms[units.weapon[slots]]


def _release(world: World) -> None:
    units, now_ms = world.units, world.now_ms
    slots = np.flatnonzero(units.attack_state == AttackState.ATTACKING)
    targets = units.swing_target[slots]
    wasted = (targets == NONE) | ~units.alive[targets]
    units.attack_state[slots[wasted]] = AttackState.IDLE
    slots = slots[~wasted & (units.release_ms[slots] <= now_ms)]
    if not len(slots):
        return
    flight_ms = world.actions.flight_ms[units.swing_weapon[slots]]
    units.attack_state[slots], units.lands_ms[slots] = AttackState.COOLDOWN, now_ms + flight_ms
    units.aim[slots] = world.nearest_points(slots, units.swing_target[slots])
    if world.cues is not None:
        for slot, flight in zip(
            slots[flight_ms > 0].tolist(), flight_ms[flight_ms > 0].tolist(), strict=True
        ):
            visual, (x, y) = (
                world.catalog.actions[units.swing_weapon[slot]].spec.visual,
                units.aim[slot].tolist(),
            )
            world.cues.append(Shot(now_ms, visual, world.point(slot), (x, y), flight))


def _land(world: World) -> None:
    units, now_ms = world.units, world.now_ms
    due = (units.lands_ms != NONE) & (np.maximum(units.lands_ms, _weapon_ready_at(world)) <= now_ms)
    slots = np.flatnonzero(due & ~units.pending[:, WEAPON])
    if not len(slots):
        return
    units.lands_ms[slots] = NONE
    targets = units.swing_target[slots]
    targets = np.where((targets != NONE) & units.alive[targets], targets, NONE)
    for slot, weapon, target in zip(
        slots.tolist(), units.swing_weapon[slots].tolist(), targets.tolist(), strict=True
    ):
        action = world.catalog.actions[weapon]
        struck = [] if target == NONE else [target]
        if action.spec.radius:
            foes = world.side(int(units.faction[slot]), hostile=True)
            struck = within(world, foes, action, units.aim[slot], target)
        if struck:
            ask(world, slot, WEAPON, action, struck)
        if world.cues is not None and (action.spec.radius or not world.actions.flight_ms[weapon]):
            x, y = units.aim[slot].tolist()
            world.cues.append(
                Burst(now_ms, action.spec.visual, world.point(slot), (x, y), action.spec.radius)
            )
