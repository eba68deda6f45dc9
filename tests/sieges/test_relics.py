"""The vote on a relic, and what relics and perils do to the math."""

import time
from collections import Counter
from random import Random

import pytest

from app.master.saves.checkpoints import write_save
from app.rules.outcomes import Request
from app.rules.sieges.record import Siege
from app.store.database import file_url
from tests.support.arena import built_in
from tests.support.sieges import STANDOFF

CONTENT = built_in().content


@pytest.fixture
def offered(besiege):
    town = besiege()
    town.finish_wave()
    town.run(500)
    return town


def test_there_are_thirty_relics_and_most_have_a_price_and_change_a_rule():
    relics = CONTENT.relics.values()
    assert len(relics) >= 30
    assert sum(bool(it.price) for it in relics) > 20
    assert sum(bool(it.triggers) for it in relics) > 20


@pytest.mark.parametrize("text", ["!pick 2", "!2"])
def test_three_show_a_wave_early_and_a_lone_voter_gets_their_pick_and_is_named(offered, text):
    assert (offered.battle.wave, len(offered.news.offer)) == (2, 3)
    wanted = offered.news.offer[1]
    offered.chat("v1", text)
    offered.finish_wave()
    offered.start_wave()
    offered.run(500)
    assert ([it.name for it in offered.news.relics], offered.news.offer) == ([wanted.name], ())
    assert any(line.startswith(f"v1 chose {wanted.name}") for line in offered.headlines())


def test_a_viewer_has_one_vote_and_a_wrong_number_is_explained(offered):
    for text in "!pick 1", "!pick 3", "!pick 4":
        offered.chat("v0", text)
        offered.run(1500)
    assert [it.votes for it in offered.news.offer] == [0, 0, 1]
    assert "3" in offered.told("v0")[-1]


def test_votes_and_a_moderators_peril_outlast_a_change_of_content(besiege, tmp_path):
    where = {"database_url": file_url(tmp_path / "store.db"), "save": tmp_path / "battle.save"}
    before = besiege(**where)
    before.finish_wave()
    before.run(500)
    before.chat("v1", "!pick 2")
    before.moderate("!keep peril 0")
    before.wait(before.rig.stop())
    write_save(where["save"], before.battle, time.time())

    after = besiege(0, content={"waves": {"points_growth": 0.5}}, **where)
    after.run(500)
    assert ([it.votes for it in after.news.offer], after.battle.sieges.state.chosen_peril) == ([0, 1, 0], 0)


def test_with_none_on_offer_a_pick_says_so(besiege):
    town = besiege()
    town.chat("v0", "!pick 1")
    assert town.told("v0") == ["no relic is on offer"]


def test_the_winner_is_drawn_in_proportion_to_the_votes(besiege):
    town, dice, drawn = besiege(4), Random(1), Counter()
    for _ in range(400):
        siege = town.record.current = Siege(0, 3, 0, [True] * 2, offer=["fangs", "axe", "drum"])
        for number in range(4):
            town.battle.sieges.pick(f"v{number}", 2 if number else 1)
        town.battle.sieges.before_a_wave(dice)
        drawn.update(siege.relics)
    assert drawn == {"fangs": pytest.approx(100, abs=25), "axe": pytest.approx(300, abs=25)}


def holding(besiege, relic):
    town = besiege(0, like=STANDOFF)
    town.join("ada", "warrior")
    town.skip_to(1, relics=[relic] if relic else [])
    town.start_wave()
    return town, town.spawn("orc", at=(90, 2), hp=1000, max_hp=1000)


def strike(town, monster):
    """Returns the health that it took."""
    hero, before = town.fighter("ada"), town.fighter(monster).hp
    hero.crit = 0
    town.battle.referee.combat.act(Request(hero.id, hero.actions[0], (monster,)))
    return before - town.fighter(monster).hp


def test_vampire_fangs_heal_the_striker(besiege):
    town, orc = holding(besiege, "fangs")
    town.set_hp("ada", 10)
    assert round(0.4 * strike(town, orc)) == town.fighter("ada").hp - 10 > 0


@pytest.mark.parametrize(("hp", "times"), [(1000, 1), (250, 1.95)])
def test_the_headsmans_axe_bites_only_the_dying(besiege, hp, times):
    (plain, its_orc), (town, orc) = holding(besiege, ""), holding(besiege, "axe")
    town.set_hp(orc, hp)
    assert strike(town, orc) == round(times * strike(plain, its_orc))


def test_a_price_is_paid(besiege):
    plain, glass = (holding(besiege, relic)[0].fighter("ada") for relic in ("", "glass"))
    scales = CONTENT.relics["glass"].scales
    assert (glass.power, glass.max_hp) == (
        plain.power * scales.hero_power,
        round(plain.max_hp * scales.hero_health),
    )


def test_a_spare_crown_adds_a_life_at_once(besiege):
    town = besiege()
    town.skip_to(3)
    town.record.current.offer = ["crown"]
    town.start_wave()
    assert town.record.current.lives == 4


@pytest.mark.parametrize("wave", [4, 9, 10])
def test_the_audit_replays_a_wave_under_every_relic_and_peril(besiege, wave):
    town = besiege(8, like={})
    town.skip_to(wave, peril=30, relics=CONTENT.relics)
    town.moderate("!keep peril 30")
    town.finish_wave()
    town.run(500)
    assert len({reward.user_id for reward in town.rewards if reward.xp}) == 8
