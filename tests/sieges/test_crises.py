"""What a crisis asks, what a rally does, and what comes of each."""

from random import Random

import pytest

from app.config import ChatSettings
from app.master.sieges.crisis_plan import plan_crises
from app.master.sieges.rally import callers_needed
from app.rules.field import ZONES
from app.runtime.headless.simulated_viewers import SimulatedViewers, asked_of_chat
from tests.support.arena import built_in
from tests.support.sieges import STANDOFF

CONTENT = built_in().content


@pytest.fixture
def standoff(besiege):
    def make(heroes=5, wave=1, **options):
        town = besiege(heroes, like=STANDOFF, **options)
        town.skip_to(wave)
        return town

    return make


def everyone(town):
    return list(town.battle.roster.heroes)


@pytest.mark.parametrize(("heroes", "callers"), [(1, 1), (10, 1), (11, 2), (50, 5), (100, 10), (500, 22)])
def test_a_rally_takes_the_square_root_of_the_heroes_and_never_over_a_tenth(heroes, callers):
    assert callers_needed(heroes) == callers


def test_about_every_other_wave_has_a_crisis_and_it_is_announced_twenty_seconds_ahead(standoff):
    town = standoff(wave=3)
    town.run_until(lambda: town.noted("crisis"))
    (crisis,) = town.noted("crisis")
    assert crisis["due"] - crisis["t"] >= 20_000
    assert len(CONTENT.sieges.crisis_waves) == 8


def test_a_missed_earthquake_hurts_all_but_the_hero_who_was_out_of_its_way(standoff):
    town = standoff(wave=5)
    town.meet("earthquake")
    town.chat("v0", "!goto keep")
    assert not town.see_out()
    assert [round(town.health(name), 1) for name in ("v0", "v1")] == [1, pytest.approx(0.35, abs=0.06)]
    assert "The earthquake flattens the heroes" in town.headlines()


def test_a_rally_moves_everyone_at_the_right_moment_and_then_they_go_back(standoff):
    town = standoff(wave=5)
    crisis = town.meet("earthquake")
    town.chat("v0", "!goto gate")
    town.run_to(crisis.due_ms - 6000)
    assert town.distance("v0", ZONES["gate"]) < 4
    assert set(town.world.following) == {town.unit("v0")}
    assert town.see_out()
    assert all(town.health(name) == 1 for name in everyone(town))
    assert "v0 rallies the heroes!" in town.headlines()
    town.run(1000)
    assert not town.world.following
    assert not town.battle.roster.heroes["v0"].standing


def test_a_call_in_the_last_second_still_saves_them(standoff):
    town = standoff(wave=5)
    town.run_to(town.meet("earthquake").due_ms - 300)
    town.chat("v0", "!goto gate")
    assert town.see_out()
    assert town.health("v1") == 1


def test_a_rally_leaves_alone_a_hero_with_an_order_of_its_own(standoff):
    town = standoff(wave=5)
    town.chat("v1", "!goto front")
    town.meet("earthquake")
    town.chat("v0", "!goto gate")
    assert town.see_out()
    assert town.distance("v1", ZONES["front"]) < 6
    assert town.health("v1") < 0.5 < town.health("v2")


def test_the_meter_counts_each_viewer_once_and_no_other_order(standoff):
    town = standoff(25, wave=5)
    assert town.meet("earthquake").needed == 3
    for name, text in ("v0", "!goto gate"), ("v0", "!goto gate"), ("v1", "!goto front"), ("v2", "!skill 1"):
        town.chat(name, text)
        town.run(1500)
    assert (town.news.crises[0].calls, town.news.crises[0].rallies_ms) == (1, None)
    town.chat("v3", "!goto gate")
    town.click("v4", type="goto", place="gate")
    town.run(500)
    assert town.news.crises[0].rallies_ms


@pytest.mark.parametrize("kind", ["champion", "sapper", "ritualist"])
def test_heroes_leave_a_crisiss_monster_alone_until_they_are_rallied_against_it(standoff, kind):
    town = standoff()
    crisis = town.meet(kind)
    town.run(10_000)
    assert town.health(crisis.unit) == 1
    town.chat("v0", f"!{crisis.answer}")
    town.run(1000)
    assert {town.target_of(name) for name in everyone(town)} == {crisis.unit}
    town.kill(crisis.unit)
    assert town.see_out()
    assert CONTENT.crises[kind].when_answered in town.headlines()


def test_a_ritual_that_is_left_alone_brings_more_monsters(standoff):
    def monsters():
        return sum(it.faction == "horde" for it in town.battle.referee.combat.fighters.values())

    town = standoff()
    town.run_to(town.meet("ritualist").due_ms - 100)
    before = monsters()
    assert not town.see_out()
    assert monsters() > before


def test_a_sapper_that_is_left_alone_blows_the_wall_but_never_fells_the_keep(standoff):
    town = standoff()
    town.meet("sapper")
    town.set_hp("keep", 10)
    assert not town.see_out()
    assert town.fighter("gate").hp == 0 < town.fighter("keep").hp


def test_only_a_viewers_own_cast_breaks_a_spell(standoff):
    left, broken = standoff(wave=10), standoff(wave=10)
    for town in left, broken:
        town.meet("doom")
        town.spawn("orc", at=town.where("v1"))
        town.run(12_000)
        assert town.battle.crises.open
    broken.chat("v0", "!skill 1")
    assert (left.see_out(), broken.see_out()) == (False, True)
    assert left.casts_by("v1")
    assert left.health("v1") < 0.6 < broken.health("v1")


def test_of_two_at_once_a_viewer_counts_for_the_last_that_they_answered(standoff):
    town = standoff(25)
    town.meet("champion", "sapper")
    for text in "!attack most-hp", "!attack most-dmg":
        town.chat("v0", text)
        town.run(1500)
    assert [crisis.calls for crisis in town.news.crises] == [0, 1]


def test_a_caller_earns_a_tenth_more(besiege):
    def xp(caller_pay):
        town = besiege(like={}, content={"sieges": {"caller_pay": caller_pay}})
        town.skip_to(3)
        town.run_until(lambda: town.noted("crisis"))
        town.chat("v0", f"!{town.noted('crisis')[0]['answer']}")
        town.finish_wave()
        town.run(500)
        return {reward.user_id: reward.xp for reward in town.rewards}

    plain, paid = xp(0), xp(0.1)
    assert paid == {**plain, "v0": pytest.approx(1.1 * plain["v0"], abs=1)}


def test_no_crisis_asks_for_a_command_that_the_streamer_has_turned_off():
    words = ChatSettings(disabled=("attack",)).words
    planned = [plan_crises(CONTENT, words, ["goblin"], turn, 30, 1, Random(turn)) for turn in range(10)]
    assert {CONTENT.crises[name].verb for names in planned for name in names} == {"goto", "skill"}


def test_a_first_siege_asks_for_each_verb():
    met = [["goblin"], ["ogre"], ["lich"]]
    names = [plan_crises(CONTENT, ChatSettings().words, kinds, 0, 0, 0, Random(0))[0] for kinds in met]
    assert [CONTENT.crises[name].verb for name in names] == ["attack", "goto", "skill"]


def test_the_demos_viewers_answer_too(standoff):
    town = standoff(wave=5)
    town.meet("earthquake")
    typed = [text for _, text in SimulatedViewers(12, 1, "!").lines(20_000, asked_of_chat(town.battle))]
    assert typed.count("!goto gate") >= 3
