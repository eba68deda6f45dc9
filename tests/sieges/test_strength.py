"""A wave is sized by the party's strength, and someone joining is good news."""

import pytest

from app.rules.profile import xp_for
from app.rules.sieges.strength import Member, party_of
from app.rules.work import Job
from overlay.sim.units import Task
from tests.support.arena import built_in
from tests.support.sieges import STANDOFF

CONTENT = built_in().content


def party(besiege, *levels, **options):
    town = besiege(0, **options)
    for number, level in enumerate(levels):
        town.join(f"v{number}", "mage", xp=xp_for(CONTENT.levels, level))
    return town


def test_a_wave_grows_with_the_heroes_but_by_less_so_that_growth_tells(besiege):
    def powers(level):
        town = party(besiege, level, level)
        town.start_wave()
        return town.fighter("v0").power, town.battle.spawner.state.waiting[0].power

    (hero, monster), (veteran, its_monster) = powers(1), powers(40)
    assert 1.2 < its_monster / monster < veteran / hero


def test_a_newcomer_fights_near_the_median_with_its_skills_and_earns_faster(besiege):
    town = party(besiege, 40, 40, 1)
    town.start_wave()
    veteran, newcomer = town.fighter("v0"), town.fighter("v2")
    assert newcomer.power * newcomer.max_hp >= 0.7 * veteran.power * veteran.max_hp
    assert newcomer.actions == veteran.actions
    town.finish_wave()
    town.run(500)
    xp = {reward.user_id: reward.xp for reward in town.rewards}
    assert xp["v2"] > 1.1 * xp["v0"]


def test_one_who_joins_in_mid_wave_is_lifted_too(besiege):
    town = party(besiege, 40, 40, like=STANDOFF)
    town.start_wave()
    town.join("new", "mage")
    assert town.fighter("new").power > 0.75 * town.fighter("v0").power


@pytest.mark.parametrize("newcomers", [1, 5, 15])
def test_newcomers_leave_the_median_with_the_veterans_and_count_for_less_than_they_bring(newcomers):
    veterans = [Member("mage", 40, 2.0)] * 5
    alone, joined = (party_of(CONTENT.sieges, veterans + [Member("mage", 1, 1)] * n) for n in (0, newcomers))
    assert joined.median == alone.median
    assert joined.strength / joined.counted >= alone.strength / alone.counted


def test_a_new_hero_drinks_for_itself(besiege):
    town = besiege(1, like=STANDOFF, content={"sieges": {"potion_below": 35}})
    town.start_wave()
    town.set_hp("v0", 5)
    town.run(2000)
    assert town.fighter("v0").hp > 5


def test_idle_heroes_work_in_a_break_and_stop_before_the_wave(besiege):
    town = besiege(6, break_seconds=40)
    town.chat("v1", "!hold")
    town.start_wave()
    banked = [it for it in town.events if getattr(it, "job", None) == Job.BANK]
    assert sum(town.battle.town.stock.values()) > 0
    assert town.unit("v1") not in {it.actor for it in banked}
    assert (town.units.task < Task.GATHER).all()


def test_a_hero_that_is_sent_away_from_the_fight_makes_the_next_wave_smaller(besiege):
    def effort(order):
        town = party(besiege, 1, 1, 1, 1, 1, like={"sieges": {"crisis_waves": []}})
        town.start_wave()
        town.chat("v0", order)
        town.finish_wave()
        return town.battle.sieges.state.efforts.get("v0", 1)

    assert effort("!me") == 1
    assert effort("!goto keep") < 0.7


def test_a_post_from_an_earlier_wave_still_counts(besiege):
    town = party(besiege, 1, 1, 1, 1, 1, like={"sieges": {"crisis_waves": []}})
    town.chat("v0", "!goto keep")
    for _ in range(3):
        town.finish_wave()
    assert town.battle.sieges.state.efforts["v0"] < 0.5
