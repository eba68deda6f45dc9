"""Whom a moderator's command names, and the names that heroes take from chat."""

import pytest

from app.rules.commands import COMMAND, Source
from app.rules.viewer import Viewer
from tests.game.test_moderation import MOD, leaders, on_field, say

BLUE, FOX = Viewer("1", "Blue", "blue"), Viewer("2", "Blue Fox", "bluefox")
ADA = Viewer("87654321", "Ada", "ada")


def join_all(arena, *viewers):
    for viewer in viewers:
        say(arena, viewer, "!join")


@pytest.mark.parametrize("action", ["kick", "block"])
@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("@Blue Fox", "Blue"),
        ("blue fox, for spam", "Blue"),
        ("bluefox", "Blue"),
        ("@Blue for spam", "Blue Fox"),
    ],
)
def test_the_longest_name_that_fits_is_meant(arena, action, typed, left):
    join_all(arena, BLUE, FOX)
    say(arena, MOD, f"!keep {action} {typed}")
    assert on_field(arena) == {left}


def test_blue_is_not_taken_for_a_blue_fox_who_is_elsewhere(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path / 'store.db'}"
    join_all(yesterday := make_arena(database_url=url), FOX)
    yesterday.close()
    join_all(arena := make_arena(database_url=url), BLUE)
    say(arena, MOD, "!keep kick @Blue Fox")
    assert arena.told("mod") == ["that hero is not on the field"]
    say(arena, MOD, "!keep block @Blue Fox")
    assert (on_field(arena), leaders(arena)) == ({"Blue"}, ["Blue"])
    say(arena, MOD, "!keep block @Blue")
    say(arena, MOD, "!keep unblock @Blue Fox")
    assert leaders(arena) == ["Blue Fox"]


def test_a_login_goes_before_someone_elses_name(arena):
    join_all(arena, Viewer("3", "BlueFox", "impostor"), FOX)
    say(arena, MOD, "!keep kick bluefox")
    assert on_field(arena) == {"BlueFox"}


def test_someone_blocked_before_they_ever_played_can_be_unblocked_after_a_restart(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path / 'store.db'}"
    say(first := make_arena(database_url=url), FOX, "hello")
    say(first, MOD, "!keep block Blue Fox")
    first.close()
    (arena := make_arena(database_url=url)).click(FOX.user_id, type="join")
    assert on_field(arena) == set()
    say(arena, MOD, "!keep unblock Blue Fox")
    join_all(arena, FOX)
    assert on_field(arena) == {"Blue Fox"}


def join_by_extension(arena):
    join = COMMAND.validate_python({"type": "join"})
    arena.serve(lambda: arena.rig.host.submit(Viewer(ADA.user_id, "", ticket="1"), join, Source.WEB))
    assert on_field(arena) == {"Hero 4321"}


@pytest.mark.parametrize("in_wave", [False, True])
def test_ordinary_talk_names_a_hero_who_joined_through_the_extension(make_arena, in_wave):
    join_by_extension(arena := make_arena(waves=True))
    arena.run(3000 * in_wave)
    say(arena, ADA, "good evening")
    arena.run(50)
    assert (on_field(arena), leaders(arena)) == ({"Ada"}, ["Ada"])
    arena.finish_wave()
    assert (on_field(arena), len(arena.rewards)) == ({"Ada"}, 1)


def test_talk_names_a_hero_who_is_off_the_field_and_makes_nobody_a_player(arena):
    join_by_extension(arena)
    say(arena, MOD, "!keep kick Hero 4321")
    say(arena, ADA, "good evening")
    say(arena, BLUE, "good evening")
    assert (on_field(arena), leaders(arena)) == (set(), ["Ada"])


def test_they_can_be_blocked_by_the_name_that_chat_shows(arena):
    join_by_extension(arena)
    say(arena, ADA, "something rude")
    say(arena, MOD, "!keep block @ada")
    assert (on_field(arena), leaders(arena)) == (set(), [])
