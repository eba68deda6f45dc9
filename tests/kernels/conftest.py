"""Seeded fields that no real fight would be kind enough to make: every unit in a state of its own."""

from random import Random

import pytest

from app.master.fight.referee import spawned
from app.rules.effects import Condition
from app.rules.field import HEIGHT, TILES_ACROSS, TILES_DOWN, WIDTH
from app.rules.fighter import new_fighter
from overlay.sim import inbox, places
from overlay.sim.arrays import NONE
from overlay.sim.units import COLUMNS, FIRST_SKILL, AttackState, Task
from overlay.sim.world import World
from tests.support.arena import built_in

SEEDS = range(12)
TICK = 2000


def field(seed, walkers=60):
    dice, catalog = Random(seed), built_in()
    world = World(catalog, 1500, TICK)
    kinds = [kind for kind in catalog.kinds.values() if kind.role != "building"]
    for unit in range(1, 25):
        tile = dice.randrange(2, TILES_ACROSS // 2), dice.randrange(TILES_DOWN - 3)
        inbox.apply(
            world, spawned(new_fighter(catalog, unit, dice.choice(["wall", "gate", "tower"])), tile=tile)
        )
    middle, spread = (dice.uniform(10, 70), dice.uniform(0, HEIGHT)), dice.choice([2, 8, WIDTH])
    for unit in range(100, 100 + walkers):
        inbox.apply(world, spawned(new_fighter(catalog, unit, dice.choice(kinds).id)))
        places.put(world, world.units.slot_of[unit], [dice.gauss(at, spread) for at in middle])
    for slot in world.units.slot_of.values():
        _stir(world, slot, dice)
    world.has_enemies()
    world.measure_targets()
    return world


def _stir(world, slot, dice):
    units, unit, now_ms = world.units, world.units.rows[slot], world.now_ms
    hostile = world.factions.hostile[unit.faction][units.faction] & (units.id != 0)
    foes = [NONE, *hostile.nonzero()[0]]

    def about_now():
        return now_ms + dice.randrange(-40, 20) * 50

    unit.hp = dice.choice([unit.max_hp, dice.randint(1, unit.max_hp)])
    unit.attacker, unit.rival, unit.attacked_ms = (
        dice.choice(foes),
        dice.choice(foes),
        now_ms - dice.randrange(8000),
    )
    unit.base_damage, unit.threat = dice.choice([0, dice.randrange(500)]), dice.uniform(0, 50)
    unit.gcd_ends_ms, unit.ready_at_ms = about_now(), [about_now() for _ in range(COLUMNS)]
    if unit.building:
        return
    unit.target, unit.siege, unit.posted = dice.choice(foes), dice.random() < 0.2, dice.random() < 0.4
    unit.task = dice.choice(
        [Task.IDLE] * 4 + [Task.MOVE, Task.ATTACK_MOVE, Task.PATROL, Task.HOLD, Task.GATHER]
    )
    unit.home_x, unit.home_y = dice.uniform(1, 60), dice.uniform(1, HEIGHT - 1)
    unit.condition_until_ms[Condition.SLOW], unit.slow_factor = about_now(), 0.5
    if dice.random() < 0.4:
        unit.attack_state = dice.choice([AttackState.ATTACKING, AttackState.COOLDOWN])
        unit.swing_target, unit.swing_weapon, unit.release_ms = unit.target, unit.weapon, about_now()
        unit.lands_ms = (
            dice.choice([NONE, about_now()]) if unit.attack_state == AttackState.COOLDOWN else NONE
        )
        unit.aim_x, unit.aim_y = world.point(unit.target)
    for column in dice.sample(range(FIRST_SKILL, COLUMNS), dice.choice([0, 0, 1, 3])):
        unit.queued_rank[column], unit.queued_turn[column] = dice.randint(1, 3), dice.randrange(10**6)
        unit.queued_command[column], unit.queued_since_ms[column] = slot * COLUMNS + column, now_ms


@pytest.fixture(params=SEEDS)
def seed(request):
    return request.param


@pytest.fixture
def make_field():
    return field


@pytest.fixture
def world(seed):
    return field(seed)
