"""What is stored: an old store, `export`, `forget`, and two stores' records of one hero or town."""

import json
import shutil

import pytest

from app.admin.forget import forget_viewer
from app.config import Settings
from app.rules.advancement import record
from app.rules.chronicle.record import Chronicle
from app.rules.fighter import new_hero
from app.rules.profile import hero_stats
from app.rules.town import Town, town_bonus
from app.store.database import store_url
from app.store.maintenance import export
from app.store.maintenance.startup import open_store
from app.store.queries import channel_ids, periods, players, scores
from tests.releases.recordings import RECORDED, having
from tests.support.arena import built_in
from tests.support.chronicle import CONTENT, at_level


@pytest.fixture
def played(besiege, tmp_path):
    """A data folder in which `v0` has a spec, a forged weapon, a ladder's place and a donation."""
    town = besiege(2, database_url=store_url("", tmp_path))
    town.give("v0", xp=at_level(10), gold=600, holdings={"iron": 5})
    for text in ("!spec paladin", "!forge weapon", "!donate 400"):
        town.chat("v0", text)
    town.finish_wave()
    town.close()
    return tmp_path


@pytest.mark.parametrize("release", having("data"))
def test_a_released_hero_is_as_strong_as_it_was_and_keeps_its_kit(release, tmp_path):
    with open_store(Settings(), shutil.copytree(RECORDED / release / "data", tmp_path / "data")) as database:
        town = database.run_now(periods.open_channel, "demo", "", "")
        heroes = database.run_now(players.load, ["101", "102", "103"]).values()
    then = built_in().from_json((RECORDED / "34785b6/content.json").read_text(encoding="utf-8")).content
    assert heroes and town.chronicle == Chronicle()
    for profile in (it for it in heroes if it.hero_class in CONTENT.classes):
        assert hero_stats(CONTENT, profile) == hero_stats(then, profile)
        assert new_hero(built_in(), 1, profile, town_bonus(CONTENT, town)).kind == profile.hero_class


def test_an_export_holds_all_of_it(played):
    with open_store(Settings(), played) as database:
        whole = database.run_now(export.gather, CONTENT)
    exported = json.loads(export.as_json(whole))
    progress = exported["players"][0]["progress"]
    assert (progress["specs"], progress["forged"]) == ({"warrior": "paladin"}, {"weapon": 1})
    assert {"channel": "demo", "board": "donated", "user_id": "v0", "points": 400} in exported["scores"]
    assert exported["towns"]["demo"]["chronicle"]["seen"]["monster"] == ["rat", "goblin"]
    assert b'"warrior paladin"' in export.as_csv(whole) and b'"weapon 1"' in export.as_csv(whole)


def test_forget_leaves_no_name_on_any_board_and_what_they_built_stands(played, besiege):
    forget_viewer(Settings(), played, "id:v0")
    assert not any(
        b'"v0"' in file.read_bytes() or b"demodonatedv0" in file.read_bytes() for file in played.glob("*.db*")
    )
    town = besiege(0, database_url=store_url("", played))
    share = town.battle.town.chronicle.room_share
    town.join("v1", gold=100)
    town.chat("v1", "!donate 100")
    town.run(600)
    assert town.battle.town.chronicle.room_share > share > 0.02
    assert [donor.name for donor in town.battle.chronicler.rooms.donors] == ["v1"]


def test_a_heros_unlocks_go_with_it_to_another_channel_and_the_towns_stay(played, besiege):
    town = besiege(0, database_url=store_url("", played), twitch={"channel": "other"})
    town.chat("v0", "!join")
    assert (town.fighter("v0").kind, town.profile("v0").progress.forged) == ("warrior_paladin", {"weapon": 1})
    assert town.wait(town.rig.database.run(scores.donors, "other", 5)) == (0, [])


def test_two_records_of_a_hero_or_a_town_join_with_nothing_lost():
    hosted = record.Progress({"mage": "wizard"}, {"mage": 5}, {"weapon": 3}, ["a"])
    record.merge(
        hosted, record.Progress({"mage": "pyromancer"}, {"mage": 7}, {"weapon": 2, "charm": 1}, ["b", "a"])
    )
    assert hosted == record.Progress({"mage": "wizard"}, {"mage": 12}, {"weapon": 3, "charm": 1}, ["a", "b"])
    kept = Town(chronicle=Chronicle(quest_days=[1], rooms={"smithy": 1}, seen={"boss": ["ogre"]}))
    other = Town(chronicle=Chronicle(quest_days=[2], rooms={"chapel": 1}, seen={"boss": ["lich"]}))
    both = Chronicle(quest_days=[2, 1], rooms={"smithy": 1, "chapel": 1}, seen={"boss": ["ogre", "lich"]})
    assert channel_ids.joined_towns(kept, other).chronicle == both
