"""Waves are endless, so whatever grows with them stops where the log, the link and the store can hold it."""

import pytest

from app.master.saves import format as saves
from app.rules.limits import HIGHEST_COST, LARGEST_STORED, MOST_HEALTH, MOST_MONSTERS
from app.rules.outcomes import Request
from app.rules.profile import level_at, xp_for
from app.rules.town import Town, cost_of
from app.rules.wave_plan import plan_wave
from tests.support.arena import built_in, catalog_with


def in_wave(make_arena, wave, content):
    arena = make_arena(waves=True, content=content)
    arena.battle.town.wave = wave
    arena.join("ada", "warrior")
    arena.run_until(lambda: arena.battle.spawner)
    return arena


@pytest.mark.parametrize(("growth", "wave"), [(6.2, 25), (1000, 100_000)])
def test_content_that_a_release_stored_with_a_steep_growth_is_fought_and_paid(make_arena, growth, wave):
    arena = in_wave(make_arena, wave, {"waves": {"strength_growth": growth, "limit_ms": 2000}})

    assert arena.units.max_hp.max() == MOST_HEALTH
    assert not arena.finish_wave().won
    arena.run_until(lambda: arena.rewards)


def test_a_boss_with_no_escort_comes_alone_and_pays(make_arena):
    arena = in_wave(
        make_arena, 5, {"waves": {"boss_escort": 0}, "monsters": {"ogre": {"hp": 1, "speed": 20}}}
    )

    assert [squad.kind for squad in arena.battle.spawner.state.squads] == ["ogre"]
    assert arena.finish_wave().won
    arena.run_until(lambda: arena.rewards)


def test_a_wave_that_is_enraged_for_an_hour_can_still_be_saved(make_arena):
    waves = {"enrage_after_ms": 0, "enrage_every_ms": 1000, "enrage_factor": 3, "limit_ms": 3_600_000}
    arena = in_wave(make_arena, 1, {"waves": waves})
    spawner = arena.battle.spawner

    for _ in range(3000):
        spawner.state.began_ms -= 1000
        spawner.press()

    powers = [f.power for f in saves.read(saves.save(arena.battle, 0)).referee.combat.fighters.values()]
    assert 10**8 < max(powers) < 10**10


def test_a_late_wave_with_no_cap_of_its_own_brings_no_more_monsters_than_can_be_numbered():
    content = catalog_with({"waves": {"most_monsters": 10_000_000}}).content

    assert sum(squad.count for squad in plan_wave(content, 10**6, 5, 0)) == pytest.approx(
        MOST_MONSTERS, abs=2
    )


def test_a_project_that_was_built_often_before_its_growth_was_raised_has_a_price_that_can_be_stored():
    content = catalog_with({"projects": {"forge": {"growth": 10, "times": 100}}}).content

    assert cost_of(content, Town(finished={"forge": 3}), "forge") == {"wood": 20_000, "iron": 40_000}
    assert set(cost_of(content, Town(finished={"forge": 99}), "forge").values()) == {HIGHEST_COST}


def test_a_level_begins_at_its_xp_and_the_highest_is_the_last():
    levels = built_in().content.levels

    for level in range(2, levels.highest + 1):
        xp = xp_for(levels, level)
        assert (level_at(levels, xp - 1), level_at(levels, xp)) == (level - 1, level)
    assert (level_at(levels, 0), level_at(levels, 10**18)) == (1, levels.highest)


@pytest.mark.parametrize(("kind", "skill"), [("shield", "bone_armour"), ("burn", "doom")])
def test_a_shield_or_a_burn_of_any_size_can_be_saved(make_arena, kind, skill):
    effect = {"kind": kind, "amount": [10**6, 10**6], "duration_ms": 60_000}
    arena = make_arena(content={"skills": {skill: {"effects": [effect]}}})
    hero, lich = arena.join("ada", "warrior"), arena.spawn("lich", at=(90, 16), power=1e15)
    combat = arena.battle.referee.combat

    combat.act(Request(lich, arena.catalog.skills[skill].index, (lich if kind == "shield" else hero,)))

    saved = saves.read(saves.save(arena.battle, 0)).referee.combat
    assert max(saved.fighters[lich].shield, *(timer.amount for timer in saved.timers), 0) == LARGEST_STORED
    assert combat.digest()
