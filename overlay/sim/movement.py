"""Walk each unit towards what it wants, then push crowds apart without letting anyone into a wall."""

import numpy as np

from app.rules.effects import Condition
from app.rules.field import WIDTH
from app.rules.readiness import TICK_MS
from overlay.sim import orders
from overlay.sim.arrays import (
    NONE,
    Floats,
    Ints,
    Mask,
    Slots,
    as_points,
    assign,
    lengths,
    pick,
    scatter,
    which,
)
from overlay.sim.bodies import tree_of
from overlay.sim.places import default_posts
from overlay.sim.terrain import on_field
from overlay.sim.units import AttackState, Task
from overlay.sim.world import World

_ARRIVED = 0.05
# A unit that was jostled this far from home stays where it is.
_HOME_SLACK = 2.0
# Less than any step, so that a walker always gets through a crowd.
_MOST_PUSH = 0.2
# Without it a crowd at rest would creep for ever.
_LEAST_PUSH = 0.02
_OUTSIDE = 0.3
_LANES_END = 16
_ABOVE_THE_CROWD = 1000


def move(world: World) -> None:
    units = world.units
    units.previous[:] = units.position
    units.walking[:] = False
    slots = which(units.alive & ~units.building)
    if not len(slots):
        world.at_ease = True
        return
    here, task, layers = pick(units.position, slots), units.task[slots], world.layers(slots)
    fights = (units.target[slots] != NONE) & (task != Task.MOVE)
    rooted = units.attack_state[slots] == AttackState.ATTACKING
    goals, wants_to = _goals(world, slots, here, task, engaged=fights & (task < Task.HOLD))
    # Those on their way to a spot or a site are not jostled, or a crowd could keep them from it.
    yields = ((task == Task.IDLE) | fights | ~wants_to) & ~rooted & (task != Task.HOLD)
    steps = _pushes(world, slots, here, yields)
    rows = which(wants_to & ~rooted)
    walkers = slots[rows]
    strides = _strides(world, walkers, layers[rows], pick(goals, rows))
    assign(steps, rows, pick(steps, rows) + strides)
    there = on_field(here + steps)
    world.ground.keep_out_of_walls(layers, here, there)
    assign(units.position, slots, there)
    units.walking[walkers] = lengths(strides) > 0.01
    _face(world, walkers, strides)
    world.at_ease = not len(walkers) and not steps.any() and not rooted.any()
    if len(rows := which((task >= Task.MOVE) & (task <= Task.PATROL))):
        _arrive(world, slots[rows], layers[rows], fights[rows])


def _arrive(world: World, slots: Slots, layers: Ints, fights: Mask) -> None:
    """A patrol turns round; any other walk is over."""
    units = world.units
    here, home = pick(units.position, slots), pick(units.home, slots)
    # A building may have gone up on the spot since the order was given.
    world.ground.keep_within_reach(layers, here, home)
    assign(units.home, slots, home)
    for slot in slots[(lengths(home - here) <= _ARRIVED) & ~fights].tolist():
        if units.task[slot] == Task.PATROL and not orders.has_next(world, slot):
            units.home[slot], units.patrol_end[slot] = units.patrol_end[slot].copy(), units.home[slot].copy()
        else:
            orders.finish(world, slot)


def _goals(world: World, slots: Slots, here: Floats, task: Ints, engaged: Mask) -> tuple[Floats, Mask]:
    """Where each unit would go, and whether it wants to."""
    units = world.units
    goals, posted = pick(units.home, slots), units.posted[slots]
    defender = world.kinds.defender[units.kind[slots]]
    if len(unposted := which(defender & ~(posted | engaged))):
        assign(goals, unposted, default_posts(world, slots[unposted]))
    slack = np.where(task == Task.IDLE, _HOME_SLACK, _ARRIVED)
    wants_to = (defender | posted) & ~engaged & (lengths(goals - here) > slack)

    if len(working := which(task >= Task.GATHER)):
        wants_to[working] = units.at_site_ms[slots[working]] == NONE
    if len(chasing := which(engaged & (world.target_gap > world.target_reach)[slots])):
        assign(goals, chasing, _towards_targets(world, slots[chasing], pick(here, chasing)))
        wants_to[chasing] = True
    if len(fleeing := which(units.retreating[slots])):
        goals[fleeing, 0], goals[fleeing, 1], wants_to[fleeing] = WIDTH, here[fleeing, 1], True
    return goals, wants_to


def _towards_targets(world: World, slots: Slots, here: Floats) -> Floats:
    """Just outside a building, or on top of a walker."""
    units = world.units
    targets = units.target[slots]
    goals = pick(units.position, targets)
    if len(rows := which(units.building[targets])):
        start, edge = pick(here, rows), world.nearest_points(slots[rows], targets[rows])
        beside = edge + np.sign(start - edge) * _OUTSIDE
        # Monsters keep to their lanes until they are near the town, so that a wave comes on a broad front.
        far = start[:, 0] - beside[:, 0] > _LANES_END
        start[:, 0] -= _LANES_END / 2
        assign(goals, rows, np.where(far[:, None], start, beside))
    return goals


def _strides(world: World, slots: Slots, layers: Ints, goals: Floats) -> Floats:
    if not len(slots):
        return goals
    units = world.units
    here, goals = pick(units.position, slots), on_field(goals)
    world.ground.steer(layers, here, goals)
    speed = world.kinds.speed_by_stance.take(2 * units.kind[slots] + units.siege[slots])
    np.multiply(speed, units.slow_factor[slots], out=speed, where=world.suffer(slots, Condition.SLOW))
    np.minimum(speed, units.pace[slots], out=speed, where=units.target[slots] == NONE)
    heading = goals - here
    share = np.minimum(1, np.minimum(speed * TICK_MS / 1000, 1) / np.maximum(lengths(heading), 1e-9))
    return heading * share[:, None]


def _pushes(world: World, slots: Slots, here: Floats, yields: Mask) -> Floats:
    units, spacing, count = world.units, world.spacing, len(slots)
    # Flyers jostle only each other. The nudge parts two units that stand on the very same spot.
    points = here + (scatter(units.id[slots]) - 0.5) * 1e-3
    points[:, 1] += units.flying[slots] * _ABOVE_THE_CROWD
    one, other = tree_of(points).query_pairs(spacing, output_type="ndarray").T.copy()
    if not len(one):
        return np.zeros_like(points)
    apart = pick(points, one) - pick(points, other)
    distance = np.maximum(lengths(apart), 1e-9)
    overlap = (spacing - distance) / distance * 0.25
    x, y = (
        np.bincount(one, shove, count) - np.bincount(other, shove, count)
        for shove in (apart[:, 0] * overlap, apart[:, 1] * overlap)
    )
    force = np.sqrt(x * x + y * y)
    share = np.minimum(1, _MOST_PUSH / np.maximum(force, 1e-9)) * (yields & (force >= _LEAST_PUSH))
    return as_points(x * share, y * share)


def _face(world: World, walkers: Slots, strides: Floats) -> None:
    units, x = world.units, world.units.position[:, 0]
    units.facing[units.alive & ~units.walking & (units.target == NONE) & world.kinds.defender[units.kind]] = 1
    looks_at = np.where(units.site != NONE, units.site, units.target)
    fighting = which((looks_at != NONE) & ~units.building)
    for slots, way in ((fighting, x[looks_at[fighting]] - x[fighting]), (walkers, strides[:, 0])):
        # Too slight a lean would make a sprite flicker from side to side.
        clear = which(np.abs(way) > 0.05)
        units.facing[slots[clear]] = np.sign(way[clear])
