"""Quests, the nemesis, seasons and headlines, and a clock that is set back or forward."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from app.master.chronicle.headlines import Headlines, Lead
from app.rules.chronicle.calendar import FIRST_DAY, evening_of, season_at
from app.rules.wave_log import Sweep
from app.runtime.api.chronicle import chronicle_of
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter
from tests.support.arena import built_in
from tests.support.chronicle import CONTENT, firsts, held, monsters, next_stream
from tests.tools.evenings.sections import counts_by_hour, soonest_repeat

TWO_WAVES = {
    "chronicle": {"quests": 1},
    "quests": {name: {"counts": "waves", "count": 2, "tag": ""} for name in CONTENT.quests},
}
NO_TOWERS = {"buildings": {"tower": {"weapons": []}}}


def quests_paid(town, waves):
    before = len(town.rewards)
    for _ in range(waves):
        town.finish_wave()
    return sum(len(it.gains.quests) for it in town.rewards[before:] if it.gains and it.user_id == "v0")


def page(town):
    host = town.rig.host
    calendar = town.battle.chronicler.calendar
    return town.wait(chronicle_of(host.database, host.channel, CONTENT, host.moderation.bars, calendar))


def lose_to_the_ogre(town):
    town.skip_to(5, lives=1)
    town.lose_wave()
    return town.battle.town.chronicle.nemesis


def test_a_stream_has_three_quests_which_the_screen_and_chat_show(besiege):
    town = besiege()
    town.finish_wave()
    town.finish_wave()
    town.run(300)
    frame = Snapshotter(town.world).frame()
    assert len(frame.chronicle.quests) == 3
    town.chat("v0", "!quests")
    assert all(quest.does in town.told("v0")[-1] for quest in frame.chronicle.quests)
    town.skip_to(8)
    town.run(300)
    card = HudModel().hud(Snapshotter(town.world).frame(), town.battle.words).card
    assert [row.left[0].text for row in card.rows] == [
        *(it.does for it in frame.chronicle.quests),
        "!donate 100",
    ]


def test_lurking_finishes_a_quest_which_pays_everyone_once(besiege):
    town = besiege(content=TWO_WAVES)
    assert quests_paid(town, 1) == 0
    assert quests_paid(town, 1) == 1 and all(it.gains.quests and it.gold > 100 for it in town.rewards[-3:])
    assert (quests_paid(town, 2), held(town)) == (0, [])


def test_a_clock_set_back_or_forward_pays_no_dates_quests_twice(besiege):
    town, paid = besiege(content=TWO_WAVES), []
    for days in (0, 1, -1, 1, 3000, -3000, 1):
        next_stream(town, days)
        paid.append(quests_paid(town, 2))
    assert paid == [1, 1, 0, 0, 1, 0, 1]


def test_a_stream_that_runs_past_midnight_keeps_its_quests(besiege):
    town = besiege(content=TWO_WAVES)
    town.rig.began_at += 5.9 * 3600
    assert quests_paid(town, 2) == 1
    town.rig.began_at += 3600
    assert quests_paid(town, 2) == 0


def test_a_boss_that_ends_a_siege_returns_named_in_the_next_stream_and_its_bounty_is_paid_once(besiege):
    town = besiege(content=NO_TOWERS)
    nemesis = lose_to_the_ogre(town)
    assert f"Ogre King will be back next stream, as {nemesis.name}" in town.headlines()

    def bounties(region):
        town.skip_to(5, region=region)
        town.finish_wave()
        return [it.gains.bounty for it in town.rewards[-3:]]

    assert bounties("meadow") == [0] * 3 and page(town).nemesis.name == nemesis.name
    next_stream(town)
    assert bounties("fen") == [300] * 3 and f"{nemesis.name} returns!" in town.headlines()
    assert nemesis.name in town.noted("headline")[-1]["text"]
    next_stream(town)
    assert bounties("meadow") == [0] * 3


def test_a_nemesis_that_wins_again_is_back_a_stream_later_wounded_and_worth_more(besiege):
    town, healths = besiege(content={"monsters": {"ogre": {"hp": 10_000}}}), []
    nemesis = lose_to_the_ogre(town)
    for _ in range(2):
        next_stream(town)
        town.skip_to(5)
        town.start_wave()
        healths.append(monsters(town, "ogre")[0].max_hp)
        town.lose_wave()
    assert healths[1] < 0.8 * healths[0] and page(town).nemesis.bounty == 900 == 300 * nemesis.victories


def test_a_siege_that_plain_monsters_end_makes_no_nemesis(besiege):
    town = besiege()
    town.skip_to(4, lives=1)
    town.lose_wave()
    assert town.battle.town.chronicle.nemesis is None


@pytest.mark.parametrize(
    ("day", "season"),
    [
        (-1, None),
        (0, ("frost", 1, 56)),
        (55, ("frost", 1, 1)),
        (56, ("thaw", 2, 56)),
        (224, ("frost", 5, 56)),
    ],
)
def test_a_season_lasts_eight_weeks(day, season):
    assert season_at(CONTENT, evening_of(FIRST_DAY + timedelta(days=day))) == season


def test_a_season_has_its_own_rule_ladder_and_hat_and_resets_only_its_ladder(besiege):
    town = besiege(1, content={"looks": {"hats": {"icicles": {"needs": {"season": 20}}}}})
    for _ in range(2):
        town.finish_wave()
    assert [(it.name, it.points) for it in page(town).ladder] == [("v0", 20)]
    before = town.profile("v0")
    next_stream(town, 56)
    town.finish_wave()
    assert [it.points for it in page(town).ladder] == [10]
    assert CONTENT.seasons["thaw"] in town.battle.sieges.in_force()
    town.chat("v0", "!look icicles")
    assert town.profile("v0").wardrobe.worn == {"hat": "icicles"} and town.profile("v0").xp > before.xp
    next_stream(town, -56)
    assert [it.points for it in page(town).ladder] == [20]


def test_the_page_has_the_records_and_names_only_what_was_met_and_nobody_who_is_banned(besiege):
    town = besiege(content=NO_TOWERS)
    town.finish_wave()
    best, shown = max(town.rewards, key=lambda it: it.damage), page(town)
    assert (shown.records["damage"].user_id, shown.records["damage"].points) == (best.user_id, best.damage)
    assert [(it.name, it.beaten) for region in shown.regions for it in region.monsters if it.name] == [
        ("Rat", 1),
        ("Goblin", 1),
    ]
    assert sum(len(region.monsters) for region in shown.regions) == len(CONTENT.monsters)
    town.rig.host.moderation.ban(best.user_id, None)
    assert best.user_id not in [it.user_id for it in (*page(town).ladder, *page(town).records.values())]


def test_a_thing_is_new_once_and_an_old_town_has_met_what_it_fought(besiege):
    town = besiege()
    town.battle.town.best_wave = 2
    for _ in range(3):
        town.finish_wave()
    assert firsts(town, "monster") == ["bat", "shaman"]


def test_a_last_stand_makes_a_headline_with_the_name(besiege):
    town = besiege(content={"chronicle": {"headline_ms": 10_000}, "waves": {"first_deploy_ms": 3000}})
    town.start_wave()
    town.battle.referee.record(Sweep("heroes", "harm", 1, spared=(town.unit("v1"),)))
    assert town.finish_wave().won
    (told,) = town.noted("headline")
    assert told["text"] in [it.format(name="v1", wave=1) for it in CONTENT.headlines["last_stand"]]


@pytest.mark.parametrize("stories", [["damage", "healing", "tanking"], list(CONTENT.headlines)])
def test_a_dull_night_and_a_wild_one_both_have_six_to_twelve_headlines_an_hour_and_repeat_none_soon(stories):
    referee, told = SimpleNamespace(now_ms=0, catalog=built_in(), announce=lambda _: None), []
    roster = SimpleNamespace(
        heroes={"1": SimpleNamespace(profile=SimpleNamespace(shown_name="{what} !join"))}
    )
    desk = Headlines(referee, roster, lambda _, it: told.append((referee.now_ms / 3.6e6, it["text"])))
    for referee.now_ms in range(60_000, 4 * 3_600_000, 60_000):
        desk.tell(1, [Lead(story, user_id, "it", 5) for story in stories for user_id in ("1", "banned")])
    assert all(6 <= count <= 12 for count in counts_by_hour([hour for hour, _ in told], 4))
    assert soonest_repeat(told) >= 0.5 and all("{what} !join" in text for _, text in told)
