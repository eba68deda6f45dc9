"""Bans, the moderators' commands, who may join, and raids and subs."""

import asyncio
import time

import pytest

from app.protocol import Retract, Spawned, Told
from app.rules.channel_events import Banned, Raid, Subscribed
from app.rules.viewer import Viewer
from overlay.sim.snapshot import Snapshotter

MOD = Viewer("mod", "mod", moderator=True)
RAIDER = Viewer("77", "Sunny", "sunny", "#ffaa00")


def say(arena, viewer, text):
    arena.serve(lambda: arena.rig.chat.hear(viewer, text))


def happen(arena, event):
    arena.serve(lambda: arena.rig.host.happen(event))


def on_field(arena):
    return {player.name for player in arena.world.players.values()}


def leaders(arena):
    return [profile.name for profile in arena.wait(arena.rig.host.moderation.leaders(10))]


def test_a_ban_takes_the_name_off_the_field_the_feed_and_the_leaderboard_and_keeps_the_progress(arena):
    arena.join("troll", xp=500)
    arena.join("ada")
    happen(arena, Banned("troll"))
    assert (on_field(arena), leaders(arena)) == ({"ada"}, ["ada"])
    assert Retract("troll") in arena.events
    arena.click("troll", type="join")
    assert on_field(arena) == {"ada"}
    assert arena.profile("troll").xp == 500


def test_a_ban_outlasts_a_restart_and_ends_when_they_can_speak_again(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path / 'store.db'}"
    first = make_arena(database_url=url)
    first.join("troll")
    happen(first, Banned("troll"))
    first.close()
    again = make_arena(database_url=url)
    assert leaders(again) == []
    again.chat("troll", "sorry")
    again.close()
    assert leaders(make_arena(database_url=url)) == ["troll"]


def test_a_timeout_runs_out(arena):
    moderation = arena.rig.host.moderation
    moderation.wall_clock = lambda: 1000
    arena.join("ada")
    happen(arena, Banned("ada", 60))
    for now, playing in ((1059, set()), (1061, {"ada"})):
        moderation.wall_clock = lambda now=now: now
        arena.click("ada", type="join")
        assert on_field(arena) == playing


def test_a_ban_that_comes_while_a_join_is_at_the_store_still_holds(arena):
    def both():
        arena.rig.chat.hear(Viewer("troll", "troll"), "!join")
        asyncio.get_running_loop().call_soon(arena.rig.host.happen, Banned("troll"))

    arena.serve(both)
    assert on_field(arena) == set()


def test_only_moderators_have_keep(arena):
    arena.join("ada")
    arena.chat("ada", "!keep pause")
    arena.chat("ada", "!keep going")
    arena.click("ada", type="keep", action="kick", subject="ada")
    assert arena.told("ada") == ["that is for moderators"] * 2
    assert not arena.world.staging.paused
    say(arena, MOD, "!keep going")
    assert arena.told("mod")[0].startswith("try !keep")


def test_a_kicked_viewer_can_join_again_and_a_blocked_one_cannot_until_unblocked(arena):
    say(arena, Viewer("1", "山田", "yamada"), "!join")
    for action, name, playing in (
        ("kick", "@Yamada", True),
        ("block", "山田", False),
        ("unblock", "yamada", True),
    ):
        say(arena, MOD, f"!keep {action} {name}")
        assert on_field(arena) == set()
        say(arena, Viewer("1", "山田", "yamada"), "!join")
        assert bool(on_field(arena)) == playing
    say(arena, MOD, "!keep block nobody")
    assert arena.told("mod")[-1] == "nobody by that name has played here"


def test_pause_stops_the_battle_for_any_time_and_resume_carries_on_with_no_burst(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "ranger")
    arena.run(9000)
    say(arena, MOD, "!keep pause")
    arena.run(100)
    tick, casts = arena.world.tick, len(arena.casts)
    arena.run(30_000)
    assert (arena.world.tick, len(arena.casts)) == (tick, casts)
    say(arena, MOD, "!keep resume")
    arena.run(1000)
    assert 19 <= arena.world.tick - tick <= 21
    assert arena.finish_wave().won
    assert arena.rewards


def test_hide_show_and_layout_reach_the_view_and_wave_ends_the_break(arena):
    arena.join("ada")
    arena.run(100)
    shown = []
    for line in ("hide", "layout", "show", "layout", "layout arena"):
        say(arena, MOD, f"!keep {line}")
        status = Snapshotter(arena.world).frame().status
        shown.append((status.hidden, status.layout))
    assert shown == [(True, ""), (True, "arena"), (False, "arena"), (False, "strip"), (False, "arena")]
    say(arena, MOD, "!keep wave")
    arena.run(100)
    assert arena.world.phase.name == "wave"


def test_a_wave_can_be_called_the_moment_that_the_first_hero_joins_and_not_before(arena):
    say(arena, MOD, "!keep wave")
    arena.join("ada")
    assert arena.battle.schedule.phase == "rest"
    say(arena, MOD, "!keep wave")
    arena.run(200)
    assert arena.world.phase.name == "wave"


def test_a_name_on_the_blocklist_is_never_shown_and_gets_no_reply(make_arena):
    arena = make_arena(chat={"name_blocklist": ["BadWord"]})
    say(arena, Viewer("1", "xX\uff42adwordXx"), "!join")
    say(arena, Viewer("1", "xXbadwordXx"), "!skill 9")
    say(arena, Viewer("2", "Fine", "fine"), "!join")
    say(arena, Viewer("2", "badword2", "badword2"), "hello")
    happen(arena, Raid(Viewer("3", "BADWORD"), 4))
    happen(arena, Subscribed(Viewer("3", "BADWORD")))
    assert (on_field(arena), arena.replies) == (set(), [])
    assert "badword" not in str(arena.events).lower()


def test_subscribers_only_admits_subscribers_and_moderators(make_arena):
    arena = make_arena(chat={"subscribers_only": True})
    for viewer in (Viewer("1", "plain"), Viewer("2", "sub", subscriber=True), MOD):
        say(arena, viewer, "!join")
    assert on_field(arena) == {"sub", "mod"}
    assert arena.told("1") == ["only subscribers can join"]


def test_the_games_own_words_name_a_command_by_its_alias(make_arena):
    arena = make_arena(chat={"aliases": {"play": "join"}, "disabled": ["join"]})
    arena.chat("ada", "!join")
    arena.chat("ada", "!stats")
    assert arena.told("ada") == ["type !play first"]
    arena.chat("ada", "!play")
    assert on_field(arena) == {"ada"}


def test_one_spammer_fills_neither_the_feed_nor_anyone_elses_lane(arena):
    arena.join("spammer")

    def flood():
        for _ in range(500):
            arena.rig.chat.hear(Viewer("spammer", "spammer"), "!top")
        arena.rig.chat.hear(Viewer("ada", "ada"), "!help")

    arena.serve(flood)
    assert [reply.viewer.name for reply in arena.replies].index("ada") <= 1
    assert sum(told.text.startswith("spammer:") for told in arena.seen(Told)) == 1


def test_a_raid_brings_a_warband_under_the_raiders_banner_and_a_wave_to_match(make_arena):
    sizes = []
    for raid in (None, Raid(RAIDER, 100)):
        arena = make_arena(waves=True)
        arena.join("ada")
        if raid:
            happen(arena, raid)
            assert {plate.name for plate in Snapshotter(arena.world).frame().plates.values()} == {
                "ada",
                "Sunny",
            }
        assert arena.finish_wave().won
        sizes.append(sum(event.number > 0 for event in arena.seen(Spawned)))
    raiders = {event.unit for event in arena.seen(Spawned) if event.kind == "raider"}
    assert len(raiders) == 11
    assert any(arena.strikes_by(raider) for raider in raiders)
    assert sizes[1] > 2 * sizes[0]
    assert not raiders & set(arena.units.slot_of)
    assert [reward.user_id for reward in arena.rewards] == ["ada"]


def test_a_warband_that_comes_in_mid_wave_stays_for_the_next_and_both_audit(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.run(3000)
    happen(arena, Raid(RAIDER, 10**6))
    arena.finish_wave()
    assert arena.battle.raids_and_subs.allies == arena.catalog.content.events.most_raiders
    arena.finish_wave()
    assert (arena.battle.raids_and_subs.allies, len(arena.rewards)) == (0, 2)


@pytest.mark.parametrize("after_ms", [0, 3000])
def test_a_sub_is_celebrated_and_gives_everyone_a_short_boon_in_a_wave(make_arena, after_ms):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.join("bo")
    arena.run(after_ms)
    happen(arena, Subscribed(RAIDER, gifts=20))
    arena.run(1500)
    assert [told.text for told in arena.seen(Told) if told.banner] == [
        "Sunny gave 20 subs!",
        "Sunny calls a meteor!",
    ]
    assert [arena.fighter(name).buff for name in ("ada", "bo")] == [1.2, 1.2]
    assert 20_000 < arena.fighter("bo").buff_until_ms - arena.now_ms <= 25_000
    arena.finish_wave()
    assert len(arena.rewards) == 2


def test_a_line_that_was_on_its_way_does_not_lift_a_ban(arena):
    moderation = arena.rig.host.moderation
    moderation.wall_clock = lambda: 1000
    happen(arena, Banned("troll"))
    for now, playing in ((1001, set()), (1003, {"troll"})):
        moderation.wall_clock = lambda now=now: now
        arena.chat("troll", "!join")
        assert on_field(arena) == playing


@pytest.mark.parametrize("by_twitch", [True, False])
def test_a_raider_who_never_played_can_be_taken_off_the_banner_and_the_feed(arena, by_twitch):
    happen(arena, Raid(RAIDER, 4))
    happen(arena, Banned(RAIDER.user_id)) if by_twitch else say(arena, MOD, "!keep block sunny")
    assert Retract("Sunny") in arena.events
    assert not arena.world.banners


def test_a_join_from_the_web_takes_the_name_and_the_sub_that_chat_last_showed(make_arena):
    arena = make_arena(chat={"subscribers_only": True})
    say(arena, Viewer("42", "Ada", "ada", subscriber=True), "hello")
    for user_id in ("42", "43"):
        arena.click(user_id, type="join")
    assert on_field(arena) == {"Ada"}


def test_a_clock_that_is_set_back_does_not_keep_out_someone_who_speaks_again(arena):
    moderation = arena.rig.host.moderation
    moderation.wall_clock = lambda: 10_000
    happen(arena, Banned("ada"))
    moderation.wall_clock = lambda: 6400
    arena.chat("ada", "!join")
    assert on_field(arena) == {"ada"}


def test_a_clock_that_is_set_back_does_not_lengthen_a_timeout(arena, monkeypatch):
    moderation, steady = arena.rig.host.moderation, time.monotonic
    moderation.wall_clock = lambda: 10_000
    happen(arena, Banned("ada", 60))
    moderation.wall_clock = lambda: 6400
    for passed, playing in ((30, set()), (61, {"ada"})):
        monkeypatch.setattr(time, "monotonic", lambda passed=passed: steady() + passed)
        arena.click("ada", type="join")
        assert on_field(arena) == playing
