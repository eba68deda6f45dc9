"""Regions: which are open, the vote, and what comes in each."""

import pytest

from app.rules.catalog import Catalog
from app.rules.regions import line_up
from app.rules.sieges.strength import Member, party_of, suited_peril
from app.rules.wave_plan import wave_kinds
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter
from tests.support.arena import built_in
from tests.support.chronicle import CONTENT, firsts, held

TAGS = {"swarm", "armoured", "flying", "caster", "undead"}


def end_a_siege(town, peril):
    town.skip_to(15, peril=peril, region="meadow")
    town.finish_wave()
    town.run(500)


def test_each_region_has_its_own_material_look_five_monsters_and_three_bosses():
    taken = set()
    for name in line_up.in_order(CONTENT):
        own = [CONTENT.monsters[it] for it in line_up.natives(CONTENT, name) if it not in taken]
        taken |= set(line_up.natives(CONTENT, name))
        assert sum(it.boss for it in own) == 3 and len(own) >= 8
        assert all(TAGS & set(it.all_tags) for it in own if not it.boss)
    regions = CONTENT.regions.values()
    assert len({it.material for it in regions}) == len({it.scenery for it in regions}) == 4


def test_a_town_with_one_region_has_no_vote(besiege):
    town = besiege()
    end_a_siege(town, peril=0)
    assert town.news.regions == () and town.world.phase.coming


def test_a_victory_that_opens_a_region_offers_it_first_and_lurkers_go_there(besiege):
    town = besiege()
    end_a_siege(town, peril=CONTENT.regions["fen"].first_peril - 1)
    assert [it.name for it in town.news.regions] == ["Mirefen", "The Meadow"]
    town.finish_wave()
    assert (town.noted("siege_start")[-1]["region"], firsts(town, "region")[-1]) == ("fen", "fen")
    assert firsts(town, "monster")[-2:] == ["fen_leech", "fen_toad"]
    assert Snapshotter(town.world).frame().town.scenery["tree"] == "fen_willow"


def test_a_lone_voter_has_twenty_seconds_of_the_card_gets_their_region_and_is_named(besiege):
    town = besiege()
    end_a_siege(town, peril=20)
    town.run_until(lambda: not town.news.ending)
    card = HudModel().hud(Snapshotter(town.world).frame(), town.battle.words).card
    assert [row.left[0].text for row in card.rows] == ["!pick 1", "!pick 2", "!pick 3"]
    assert town.world.phase.starts_ms - town.now_ms >= 19_500
    town.chat("v1", "!3")
    town.start_wave()
    town.run(100)
    assert town.record.current.region == "wastes"
    assert any(line.startswith("v1 chose Cinder Wastes") for line in town.headlines())


@pytest.mark.parametrize("region", ["fen", "peaks", "wastes"])
def test_a_regions_whole_siege_brings_only_its_own_is_paid_and_gives_its_material(besiege, region):
    town = besiege(1)
    town.skip_to(1, region=region)
    town.run_until(lambda: town.noted("siege_end"), 400_000)
    spec, ended = CONTENT.regions[region], town.noted("siege_end")[0]
    assert (ended["region"], ended["won"], held(town)) == (region, True, [])
    assert {*firsts(town, "monster"), *firsts(town, "boss")} == set(spec.monsters)
    assert town.profile("v0").holdings[spec.material] > 0


def test_endless_play_meets_no_other_regions_monsters():
    met = {kind for wave in range(1, 61) for kind in wave_kinds(CONTENT, wave, "")}
    assert met == set(CONTENT.regions["meadow"].only_here)


def test_a_streamers_own_monster_comes_in_every_region(besiege):
    slime = {"name": "Slime", "hp": 1, "speed": 20, "first_wave": 2, "weapons": ["teeth"]}
    town = besiege(content={"monsters": {"slime": slime}})
    town.skip_to(2, region="peaks")
    town.start_wave()
    assert "slime" in town.battle.referee.terms.kinds


def test_an_older_overlay_and_the_audit_are_sent_every_unit_and_no_new_key():
    sent, whole = Catalog.from_json(built_in().json), built_in()
    assert [(it.id, it.role) for it in sent.kinds.values()] == [
        (it.id, it.role) for it in whole.kinds.values()
    ]
    assert sent.hash == whole.hash
    assert not {"regions", "specs", "pieces", "moves", "triggers"} & set(whole.json.split('"'))


def test_veterans_in_an_unbuilt_town_meet_a_lower_peril_than_in_a_built_one():
    party = party_of(CONTENT.sieges, [Member("mage", 30, 2.16)] * 5)
    assert [round(suited_peril(CONTENT.sieges, party, built)) for built in (0, 6, 12)] == [1, 3, 3]
