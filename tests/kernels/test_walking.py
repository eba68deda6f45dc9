"""Pushing, steering and standing, against references that try every pair and every tile."""

import math
from random import Random

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from app.rules.effects import Condition
from app.rules.field import HEIGHT, WIDTH
from overlay.sim import movement, orders, places
from overlay.sim.arrays import NONE
from overlay.sim.kernels import work
from overlay.sim.kernels.crowd import scatter
from overlay.sim.terrain import CENTRES, TILES, on_field, tile_of
from overlay.sim.units import AttackState, Task
from overlay.sim.world import Order
from tests.kernels import plain


def stand_still(world, task):
    units = world.units
    units.target[:], units.task[:], units.attack_state[:], units.posted[:] = (
        NONE,
        task,
        AttackState.IDLE,
        True,
    )
    units.home[:], units.siege[:], units.condition_until_ms[:] = units.position, False, 0


def raze(world):
    world.units.alive[world.units.building] = False
    world.forget_terrain()


def pushes(world):
    units, spacing = world.units, world.spacing
    slots = np.flatnonzero(units.alive & ~units.building)
    points = units.position[slots] + (np.array([scatter(unit) for unit in units.id[slots]]) - 0.5) * 1e-3
    apart = points[:, None] - points
    distance = np.maximum(np.hypot(apart[..., 0], apart[..., 1]), 1e-9)
    touch = (distance < spacing) & (units.flying[slots, None] == units.flying[slots])
    push = (apart * (touch * (spacing - distance) / distance * 0.25)[..., None]).sum(axis=1)
    force = np.hypot(*push.T)
    return slots, push * ((force >= 0.02) * np.minimum(1, 0.2 / np.maximum(force, 1e-9)))[:, None]


@pytest.mark.parametrize("walkers", [10, 300])
def test_each_is_pushed_by_all_who_stand_too_close(make_field, seed, walkers):
    world = make_field(seed, walkers)
    raze(world)
    stand_still(world, Task.IDLE)
    slots, expected = pushes(world)
    before = world.units.position[slots]
    movement.move(world)
    assert world.units.position[slots] == pytest.approx(on_field(before + expected), abs=1e-9)
    assert world.at_ease == (not expected.any())


def test_on_open_ground_a_walker_goes_straight_at_its_speed(world, seed):
    raze(world)
    units, slowed = world.units, world.units.condition_until_ms[:, Condition.SLOW] > world.now_ms
    slots = np.flatnonzero(units.alive)
    units.task[slots], units.attack_state[slots], units.posted[slots] = Task.MOVE, AttackState.IDLE, True
    speed = world.kinds.speed_by_stance[units.kind, units.siege.astype(int)] * np.where(slowed, 0.5, 1)
    way = (units.home - units.position)[slots]
    expected = units.position[slots] + way * np.minimum(1, speed[slots] / 20 / np.hypot(*way.T))[:, None]
    movement.move(world)
    assert units.position[slots] == pytest.approx(expected)
    sideways = np.abs(expected - units.previous[slots])[:, 0] > 0.05
    assert units.facing[slots][sideways].tolist() == np.sign(way[sideways, 0]).tolist()


def shortest_ways(blocked, start):
    """In world units, from one tile to each. A diagonal cuts no corner."""
    steps = np.abs(CENTRES[:, None] - CENTRES)
    lengths = np.hypot(steps[..., 0], steps[..., 1])
    corner = tile_of(np.stack(np.broadcast_arrays(CENTRES[:, None, 0], CENTRES[:, 1]), axis=-1))
    shut = blocked[:, None] | blocked | blocked[corner] | blocked[corner.T]
    return dijkstra(lengths * ((lengths < 3) & ~shut), indices=start)


@pytest.mark.parametrize("seed", range(4))
def test_a_walk_through_the_town_is_as_short_as_the_shortest_way_and_enters_no_wall(make_field, seed):
    world, dice = make_field(seed, walkers=8), Random(seed)
    stand_still(world, Task.HOLD)
    units = world.units
    slot, unit = next((s, u) for s, u in plain.walkers(plain.living(world)) if not u.flying)
    blocked = world.terrain_of(slot).blocked
    for _ in range(3):
        start = dice.choice(np.flatnonzero(~blocked[: TILES // 2]))
        ways = shortest_ways(blocked, start)
        goal = dice.choice(np.flatnonzero(np.isfinite(ways[: TILES // 2])))
        units.position[slot], units.home[slot], unit.task, unit.posted = (
            CENTRES[start],
            CENTRES[goal],
            Task.MOVE,
            True,
        )
        walked = 0
        while unit.task == Task.MOVE and walked <= ways[goal] + 1:
            movement.move(world)
            walked += max(0.01, math.dist(units.position[slot], units.previous[slot]))
            assert not blocked[tile_of(units.position[slot])]
        assert units.position[slot] == pytest.approx(CENTRES[goal], abs=0.05)


def test_a_spot_that_cannot_be_walked_to_gives_the_nearest_tile_that_can(world, seed):
    dice = Random(seed)
    slot, _ = next((s, u) for s, u in plain.walkers(plain.living(world)) if not u.flying)
    regions = world.terrain_of(slot).region
    own = regions == regions[tile_of(world.units.position[slot])]
    for _ in range(40):
        point = np.array([dice.uniform(1, WIDTH / 2), dice.uniform(1, HEIGHT - 1)])
        spot, distances = (
            places.reachable_spot(world, slot, point),
            np.hypot(*(CENTRES - CENTRES[tile_of(point)]).T),
        )
        assert own[tile_of(spot)] and distances[tile_of(spot)] == distances[own].min()
        assert not own[tile_of(point)] or spot.tolist() == point.tolist()


def test_a_formation_fills_its_innermost_free_place(world, seed):
    units, dice, taken = world.units, Random(seed), {}
    for slot, _ in dice.choices(plain.walkers(plain.living(world))[:9], k=40):
        taken.pop(slot, None)
        if dice.random() < 0.3:
            orders.give(world, [slot], Order("auto", "chat"))
            continue
        orders.give(world, [slot], Order("move", "chat", point=(60, 16)))
        taken[slot] = min(set(range(10)) - set(taken.values()))
        assert units.formation_place[slot] == taken[slot]


def test_a_worker_asks_for_a_stroke_once_at_its_site_and_rested(world, seed):
    units, dice, now_ms, lost, expected = world.units, Random(seed), world.now_ms, [], []
    for slot, unit in plain.walkers(plain.living(world)):
        unit.task, unit.site = (
            dice.choice([Task.IDLE, *range(Task.GATHER, Task.REPAIR + 1)]),
            dice.randrange(NONE, 9),
        )
        unit.carrying, unit.work_pending = dice.choice([NONE, 0]), dice.random() < 0.2
        unit.at_site_ms, unit.work_ready_ms = (
            dice.choice([NONE, now_ms - 500, 0]),
            now_ms + dice.choice([0, 50]),
        )
        if unit.task == Task.IDLE or unit.site == NONE:
            lost += [slot] * bool(unit.task != Task.IDLE)
            continue
        arrives = unit.at_site_ms == NONE and world.gaps(np.array(slot), np.array(unit.site)) <= work.REACH
        since_ms, gathers = now_ms if arrives else unit.at_site_ms, unit.task == Task.GATHER
        banks = unit.task == Task.RETURN or (gathers and unit.carrying != NONE)
        rested = unit.work_ready_ms <= now_ms and not (gathers and now_ms - since_ms < 1000)
        expected += [slot] * bool(since_ms != NONE and not unit.work_pending and (banks or rested))
    count, working = work.without_a_site(units.rows, units.listed)
    assert (units.listed[:count].tolist(), working) == (lost, True)
    assert units.listed[: work.due(units.rows, now_ms, 1000, units.listed)].tolist() == expected
