"""Walk each unit towards what it wants, then push crowds apart without letting anyone into a wall."""

import numpy as np
from scipy.spatial import cKDTree

from app.rules.field import WIDTH
from app.rules.outcomes import Condition
from app.rules.readiness import TICK_MS
from overlay.sim import orders
from overlay.sim.arrays import NONE, Floats, Mask, Slots, lengths, scatter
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
    slots = np.flatnonzero(units.alive & ~units.building)
    if not len(slots):
        world.at_ease = True
        return
    here, task = units.position[slots], units.task[slots]
    rooted = units.attack_state[slots] == AttackState.ATTACKING
    goals, wants_to = _goals(world, slots)
    # Those on their way to a spot or a site are not jostled, or a crowd could keep them from it.
    yields = (task == Task.IDLE) | ((units.target[slots] != NONE) & (task != Task.MOVE)) | ~wants_to
    steps = _pushes(world, slots) * (yields & ~rooted & (task != Task.HOLD))[:, None]
    walkers = np.flatnonzero(wants_to & ~rooted)
    strides = _strides(world, slots[walkers], goals[walkers])
    steps[walkers] += strides
    there = on_field(here + steps)
    for terrain, rows in world.by_terrain(slots):
        there[rows] = terrain.slide(here[rows], there[rows])
    units.position[slots] = there
    units.walking[slots[walkers]] = lengths(strides) > 0.01
    _face(world, slots[walkers], strides)
    world.at_ease = not len(walkers) and not steps.any() and not rooted.any()
    _arrive(world, slots)


def _arrive(world: World, slots: Slots) -> None:
    """A patrol turns round; any other walk is over."""
    units = world.units
    slots = slots[(units.task[slots] >= Task.MOVE) & (units.task[slots] <= Task.PATROL)]
    if not len(slots):
        return
    # A building may have gone up on the spot since the order was given.
    for terrain, rows in world.by_terrain(slots):
        units.home[slots[rows]] = terrain.within_reach(units.position[slots[rows]], units.home[slots[rows]])
    fights = (units.target[slots] != NONE) & (units.task[slots] != Task.MOVE)
    for slot in slots[(lengths(units.home[slots] - units.position[slots]) <= _ARRIVED) & ~fights].tolist():
        if units.task[slot] == Task.PATROL and not orders.has_next(world, slot):
            units.home[slot], units.patrol_end[slot] = units.patrol_end[slot].copy(), units.home[slot].copy()
        else:
            orders.finish(world, slot)


def _beside(world: World, slots: Slots, others: Slots) -> Floats:
    """Where to stand for each of the others: just outside a building, or on top of a walker."""
    units, edge = world.units, world.nearest_points(slots, others)
    return edge + np.sign(units.position[slots] - edge) * _OUTSIDE * units.building[others, None]


def _goals(world: World, slots: Slots) -> tuple[Floats, Mask]:
    units = world.units
    here, goals, task = units.position[slots], units.home[slots], units.task[slots]
    defender = world.kinds.defender[units.kind[slots]]
    unposted = defender & ~units.posted[slots]
    goals[unposted] = default_posts(world, slots[unposted])
    slack = np.where(task == Task.IDLE, _HOME_SLACK, _ARRIVED)
    wants_to = (defender | units.posted[slots]) & (lengths(goals - here) > slack)

    if (working := task >= Task.GATHER).any():
        wants_to[working] = units.at_site_ms[slots[working]] == NONE

    engaged = np.flatnonzero((units.target[slots] != NONE) & (task != Task.MOVE) & (task < Task.HOLD))
    chasers = slots[engaged]
    goals[engaged] = _beside(world, chasers, units.target[chasers])
    # Monsters keep to their lanes until they are near the town, so that a wave comes on a broad front.
    far = engaged[units.building[units.target[chasers]] & (here[engaged, 0] - goals[engaged, 0] > _LANES_END)]
    goals[far] = here[far] - (_LANES_END / 2, 0)
    wants_to[engaged] = world.target_gap[chasers] > world.target_reach[chasers]

    fleeing = units.retreating[slots]
    goals[fleeing, 0], goals[fleeing, 1] = WIDTH, here[fleeing, 1]
    return on_field(goals), wants_to | fleeing


def _strides(world: World, slots: Slots, goals: Floats) -> Floats:
    units, kinds = world.units, world.kinds
    here, kind = units.position[slots], units.kind[slots]
    for terrain, rows in world.by_terrain(slots):
        goals[rows] = terrain.waypoints(here[rows], goals[rows])
    speed = kinds.speed[kind] * np.where(units.siege[slots], kinds.siege_speed[kind], 1)
    speed *= np.where(world.suffer(slots, Condition.SLOW), units.slow_factor[slots], 1)
    speed = np.where(units.target[slots] == NONE, np.minimum(speed, units.pace[slots]), speed)
    heading = goals - here
    share = np.minimum(1, np.minimum(speed * TICK_MS / 1000, 1) / np.maximum(lengths(heading), 1e-9))
    strides: Floats = heading * share[:, None]
    return strides


def _pushes(world: World, slots: Slots) -> Floats:
    units, spacing = world.units, world.spacing
    # Flyers jostle only each other. The nudge parts two units that stand on the very same spot.
    points = units.position[slots] + (scatter(units.id[slots]) - 0.5) * 1e-3
    points[:, 1] += units.flying[slots] * _ABOVE_THE_CROWD
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
    one, other = tree.query_pairs(spacing, output_type="ndarray").T
    if not len(one):
        return np.zeros_like(points)
    apart = points[one] - points[other]
    distance = np.maximum(lengths(apart), 1e-9)
    shove = apart * ((spacing - distance) / distance * 0.25)[:, None]
    count = len(slots)
    pushes = np.stack(
        [
            np.bincount(one, shove[:, axis], count) - np.bincount(other, shove[:, axis], count)
            for axis in (0, 1)
        ],
        axis=1,
    ).astype(np.float64)
    force = lengths(pushes)
    return (
        pushes
        * np.where(force < _LEAST_PUSH, 0, np.minimum(1, _MOST_PUSH / np.maximum(force, 1e-9)))[:, None]
    )


def _face(world: World, walkers: Slots, strides: Floats) -> None:
    units = world.units
    units.facing[units.alive & ~units.walking & (units.target == NONE) & world.kinds.defender[units.kind]] = 1
    looks_at = np.where(units.site != NONE, units.site, units.target)
    fighting = np.flatnonzero((looks_at != NONE) & ~units.building)
    towards = units.position[looks_at[fighting], 0] - units.position[fighting, 0]
    for slots, way in ((fighting, towards), (walkers, strides[:, 0])):
        # Too slight a lean would make a sprite flicker from side to side.
        clear = np.abs(way) > 0.05
        units.facing[slots[clear]] = np.sign(way[clear])
