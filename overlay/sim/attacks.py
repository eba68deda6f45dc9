"""Basic attacks: idle, a wind-up that roots the attacker, the blow, and the cooldown."""

from overlay.frame import Burst, Shot
from overlay.sim.arrays import NONE, Ints, assign, pick, which
from overlay.sim.requests import ask
from overlay.sim.units import WEAPON, AttackState, Task
from overlay.sim.world import World


def attack(world: World) -> None:
    _release(world)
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
    lands_ms = (now_ms + table.windup_ms + table.flight_ms)[units.weapon]
    free = (units.attack_state != AttackState.ATTACKING) & (units.lands_ms == NONE)
    free &= lands_ms >= _weapon_ready_at(world)
    units.attack_state[free] = AttackState.IDLE
    slots = which(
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
    slots = which(units.attack_state == AttackState.ATTACKING)
    if not len(slots):
        return
    targets = units.swing_target[slots]
    wasted = (targets == NONE) | ~units.alive[targets]
    units.attack_state[slots[wasted]] = AttackState.IDLE
    slots = slots[~wasted & (units.release_ms[slots] <= now_ms)]
    if not len(slots):
        return
    weapons, aims = units.swing_weapon[slots], world.nearest_points(slots, units.swing_target[slots])
    flight_ms = world.actions.flight_ms[weapons]
    units.attack_state[slots], units.lands_ms[slots] = AttackState.COOLDOWN, now_ms + flight_ms
    assign(units.aim, slots, aims)
    if world.cues is not None:
        shots = zip(slots.tolist(), weapons.tolist(), aims.tolist(), flight_ms.tolist(), strict=True)
        world.cues += [
            Shot(now_ms, world.catalog.actions[weapon].spec.visual, world.point(slot), (x, y), flight)
            for slot, weapon, (x, y), flight in shots
            if flight
        ]


def _land(world: World) -> None:
    units, now_ms = world.units, world.now_ms
    slots = which((units.lands_ms != NONE) & (units.lands_ms <= now_ms))
    slots = slots[(_weapon_ready_at(world)[slots] <= now_ms) & ~units.pending[:, WEAPON][slots]]
    if not len(slots):
        return
    units.lands_ms[slots] = NONE
    weapons, targets, aims = units.swing_weapon[slots], units.swing_target[slots], pick(units.aim, slots)
    targets[~units.alive[targets]] = NONE
    blows = zip(slots.tolist(), weapons.tolist(), targets.tolist(), aims.tolist(), strict=True)
    for slot, weapon, target, (x, y) in blows:
        action = world.catalog.actions[weapon]
        struck, radius = [] if target == NONE else [target], action.spec.radius
        if radius:
            struck = world.side(units.faction.item(slot), hostile=True).caught(action.spec, (x, y), target)
        if struck:
            ask(world, slot, WEAPON, action, struck)
        if world.cues is not None and (radius or not world.actions.flight_ms[weapon]):
            world.cues.append(Burst(now_ms, action.spec.visual, world.point(slot), (x, y), radius))
