"""Squads, what stands in their way, and how everyone walks."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from app.protocol import Retreat
from app.rules.field import CELLS
from app.rules.readiness import TICK_MS
from overlay.sim import inbox
from overlay.sim.terrain import tile_of


@pytest.fixture
def town(arena):
    arena.join("far_away", at=(95, 31), manual=(1, 2))
    return arena


def plan(arena, squad):
    places = {arena.unit(place): place for place in arena.catalog.content.town}
    squad = arena.world.squads[squad]
    return places[squad.target], [places[unit] for unit in squad.obstacles]


def test_a_squad_picks_by_its_priority_and_lists_what_is_in_the_way(town):
    town.spawn("goblin", at=(50, 16), squad=1001)
    town.spawn("archer", at=(50, 28), squad=1003)
    town.spawn("bat", at=(50, 16), squad=1004)
    town.run(50)
    assert plan(town, 1001) == ("keep", ["gate"])
    assert plan(town, 1003)[0] == "south_tower"
    assert plan(town, 1004) == ("keep", [])


def test_with_no_priority_a_squad_takes_the_nearest_standing_building(town):
    town.spawn("rat", at=(40, 29), squad=1001)
    town.run(50)
    assert plan(town, 1001) == ("far_south_wall", [])


def test_obstacles_are_listed_in_order_and_struck_off_as_they_fall(make_arena):
    outer = {f"outer_{row}": {"building": "wall", "tile": [20, row]} for row in (0, 3, 10, 13)}
    arena = make_arena(content={"town": {**outer, "outer_gate": {"building": "gate", "tile": [20, 6]}}})
    arena.join("far_away", at=(95, 31))
    arena.spawn("orc", at=(50, 16), squad=1001, power=10)
    arena.run(50)
    assert plan(arena, 1001) == ("keep", ["outer_gate", "gate"])
    arena.run_until(lambda: not arena.fighter("outer_gate").hp)
    arena.run(50)
    assert plan(arena, 1001) == ("keep", ["gate"])
    arena.run_until(lambda: arena.fighter("keep").hp < arena.fighter("keep").max_hp)
    assert arena.fighter("north_wall").hp == arena.fighter("north_wall").max_hp


def test_a_destroyed_target_is_replaced_and_a_retreating_squad_is_left_out(town):
    for squad in (1001, 1002):
        town.spawn("wyvern", at=(50, 28), squad=squad)
    town.run(50)
    inbox.apply(town.world, Retreat(1002))
    town.kill("south_tower")
    town.run(50)
    assert plan(town, 1001)[0] == "north_tower"
    assert plan(town, 1002)[0] == "south_tower"


def test_only_a_destruction_makes_squads_think_again(town):
    def thoughts_in(ms):
        """Each one leaves the squad with a new list of obstacles."""
        squad, thoughts = town.world.squads[1001], 0
        for _ in range(ms // TICK_MS):
            before = squad.obstacles
            town.run(TICK_MS)
            thoughts += squad.obstacles is not before
        return thoughts

    town.spawn("goblin", at=(34, 16), squad=1001)
    town.run(50)
    assert thoughts_in(5000) == 0
    assert town.fighter("gate").hp < town.fighter("gate").max_hp
    town.kill("north_wall")
    assert thoughts_in(500) == 1
    assert plan(town, 1001) == ("keep", [])


def test_monsters_pour_through_a_breach(town):
    goblins = [town.spawn("goblin", at=(40 + 2 * n, 26), squad=1001) for n in range(4)]
    town.kill("far_north_wall")
    town.run_until(lambda: all(town.where(goblin)[0] < 22 for goblin in goblins))
    assert town.fighter("gate").hp == town.fighter("gate").max_hp


def test_a_flyer_crosses_the_wall_and_a_tower_shoots_it(make_arena):
    arena = make_arena(content={"buildings": {"tower": {"weapons": ["ballista", "sky_bolts"]}}})
    arena.join("far_away", at=(95, 31))
    bat = arena.spawn("bat", at=(40, 3), squad=1001, hp=9999)
    arena.run_until(lambda: arena.where(bat)[0] < 20)
    assert {name for _, name in arena.strikes_by("north_tower")} == {"sky_bolts"}


def test_a_wall_breaker_walks_past_heroes(arena):
    arena.join("ada", "ranger", at=(40, 16))
    ram = arena.spawn("ram", at=(48, 16), squad=1001, hp=9999)
    arena.run_until(lambda: arena.strikes_by(ram))
    assert arena.fighter("ada").hp == arena.fighter("ada").max_hp


def test_a_clear_line_is_walked_straight(arena):
    arena.join("ada", at=(40, 4))
    arena.chat("ada", "!goto 75 87.5")
    for _ in range(10):
        arena.run(500)
        x, y = arena.where("ada")
        assert (y - 4) / (x - 40) == pytest.approx(24 / 32)


def test_a_flow_field_is_shared_by_a_goal_and_rebuilt_when_the_town_changes(arena):
    for name, y in (("ada", 2), ("bo", 30)):
        arena.join(name, at=(30, y))
        arena.units.home[arena.slot(name)] = (13, 3)
    arena.run(500)
    before = arena.world.terrain(passes_gates=True)
    assert before.layer.has_flow.sum() == 1
    arena.kill("far_north_wall")
    arena.run(4500)
    assert arena.world.terrain(passes_gates=True) is not before
    assert arena.distance("ada", (13, 3)) < 2.5


def test_units_on_one_spot_push_apart(arena):
    names = [f"v{number}" for number in range(6)]
    for name in names:
        arena.join(name, at=(50, 16))
    arena.run(2000)
    assert min(arena.distance(one, arena.where(other)) for one, other in combinations(names, 2)) > 1


def test_a_step_into_a_wall_slides_along_it(arena):
    terrain = arena.world.terrain(passes_gates=False)
    ends = terrain.slide(np.array([[26.1, 5.0]]), np.array([[25.9, 5.3]]))
    assert ends.tolist() == [[26.1, 5.3]]


def test_a_rebuilt_wall_puts_out_whoever_stands_in_it(arena):
    arena.join("ada")
    arena.kill("north_wall")
    arena.put("ada", (25, 9))
    arena.battle.town_units.renew(1)
    arena.flush()
    arena.run(50)
    assert not 24 < arena.where("ada")[0] < 26


@pytest.mark.parametrize("seed", range(2))
def test_nobody_ever_enters_a_blocked_tile_or_leaves_the_field(make_arena, seed):
    arena, dice = make_arena(waves=True, seed=seed), Random(seed)
    for number in range(40):
        arena.chat(f"v{number}", "!join")
    arena.battle.town.wave = 14
    fallen = 0
    for _ in range(1000):
        arena.chat(f"v{dice.randrange(40)}", f"!goto {dice.choice(CELLS[:16])}")
        arena.run(50)
        units = arena.units
        walkers = np.flatnonzero(units.alive & ~units.building)
        assert ((units.position[walkers] >= 0) & (units.position[walkers] <= (96, 32))).all()
        fallen = max(fallen, (units.building & ~units.alive).sum())
        for terrain, rows in () if arena.world.town_changed else arena.world.by_terrain(walkers):
            assert not terrain.blocked[tile_of(units.position[walkers[rows]])].any()
    assert fallen, "the fight should have changed the town"
