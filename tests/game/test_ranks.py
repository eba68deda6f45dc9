"""Where heroes stand when nobody has told them."""

from collections import defaultdict
from statistics import mean

import numpy as np
import pytest

from overlay.sim.units import Task

CLASSES = ("warrior", "rogue", "priest", "mage", "ranger")


def party(arena, size):
    names = [f"v{number}" for number in range(size)]
    for number, name in enumerate(names):
        arena.join(name, CLASSES[number % len(CLASSES)])
    return names


def across(arena, names):
    return np.array([arena.where(name)[0] for name in names])


@pytest.mark.parametrize(("size", "span"), [(12, 14), (40, 22)])
def test_a_fight_spreads_in_ranks_by_role(arena, size, span):
    names, target = party(arena, size), arena.spawn(at=(58, 16))
    arena.units.task[arena.slot(target)] = Task.HOLD  # or the crowd would push it away
    arena.run(16_000)
    ranks = defaultdict(list)
    for name in names:
        ranks[arena.fighter(name).kind].append(arena.where(name)[0])
    assert sorted(ranks, key=lambda kind: -mean(ranks[kind])) == [
        "rogue",
        "warrior",
        "priest",
        "mage",
        "ranger",
    ]
    assert mean(ranks["rogue"]) > arena.where(target)[0]
    assert np.ptp(across(arena, names)) >= span
    assert all(arena.strikes_by(name) for name in names)


@pytest.mark.parametrize(("size", "shoots"), [(5, False), (40, True)])
def test_a_ranger_in_a_crowd_shoots_over_the_ranks_ahead(arena, size, shoots):
    party(arena, size - 1)
    arena.join("ada", "ranger", at=(70, 2))
    arena.chat("ada", "!hold")
    arena.spawn(at=(90, 2))
    arena.run(2000)
    assert bool(arena.strikes_by("ada")) == shoots


def test_a_hero_steps_back_into_its_rank_unless_it_is_under_attack(make_arena):
    def after_meeting(kind):
        arena = make_arena(content={"classes": {"ranger": {"normal": {"cooldown": "chase"}}}})
        arena.join("ada", "ranger", manual=(1, 2))
        arena.put("ada", (50, 16))
        arena.spawn(kind, at=(52.9, 16), hp=10**6, power=0.01)
        arena.run(500)
        before = arena.where("ada")[0]
        arena.run(5000)
        return before - arena.where("ada")[0]

    assert after_meeting("dummy") > 5
    assert after_meeting("goblin") < 1


def test_in_a_break_heroes_stroll_over_the_whole_field_and_mostly_stand(arena):
    names, walking = party(arena, 40), []
    arena.run(20_000)
    before = across(arena, names)
    assert np.histogram(before, 6, (0, 96))[0].min() >= 4
    for _ in range(30):
        arena.run(1000)
        walking += [arena.units.walking[arena.slot(name)] for name in names]
    assert 0.05 < mean(map(float, walking)) < 0.4
    assert np.mean(abs(across(arena, names) - before) > 0.5) > 0.6


def test_a_hero_that_was_sent_somewhere_does_not_stroll(arena):
    arena.join("ada")
    arena.chat("ada", "!goto 50 50")
    arena.run(40_000)
    assert arena.distance("ada", (48, 16)) < 0.1


def test_strollers_are_back_before_the_gate_when_the_monsters_come(make_arena):
    arena = make_arena(waves=True, break_seconds=25)
    names = party(arena, 12)
    arena.run_to(22_000)
    assert across(arena, names).max() > 75
    arena.run_until(lambda: arena.world.squads)
    arena.run(3000)
    assert (
        24 < across(arena, names).min() <= across(arena, names).max() < arena.catalog.content.combat.hunt_line
    )


def test_a_bare_join_takes_the_rarest_class_as_heroes_come_change_and_go(arena):
    names = party(arena, 5)
    arena.chat(names[0], "!leave")
    arena.chat(names[1], "!class mage")
    for name in ("ada", "bo"):
        arena.chat(name, "!join")
    assert {arena.fighter(name).kind for name in ("ada", "bo")} == {"warrior", "rogue"}
