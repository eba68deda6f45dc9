"""What other bots say about the game is not a command."""

from app.rules.viewer import Viewer
from tests.game.test_moderation import MOD, on_field, say

NIGHTBOT = Viewer("1", "Nightbot", "nightbot", moderator=True)
STREAMER = Viewer("2", "Demo", "demo", moderator=True)


def test_the_common_bots_are_not_heard(arena):
    arena.join("bo")
    for text in ("!join to defend the keep!", "!join", "!keep kick bo", "!skill 9"):
        say(arena, NIGHTBOT, text)
    assert (on_field(arena), arena.told("1")) == ({"bo"}, [])


def test_the_streamers_list_takes_the_place_of_the_common_one(make_arena):
    arena = make_arena(chat={"ignore": ["@MyBot"]})
    for viewer in (NIGHTBOT, Viewer("3", "MyBot", "mybot"), Viewer("4", "MyBot_fan", "mybot_fan")):
        say(arena, viewer, "!join")
    assert on_field(arena) == {"Nightbot", "MyBot_fan"}


def test_a_streamer_whose_bot_posts_as_them_keeps_their_commands(make_arena):
    arena = make_arena(chat={"ignore": ["demo"]})
    arena.join("bo")
    for text in ("!join to defend the keep!", "!keep pause stops the game", "!keep kick bo takes a hero off"):
        say(arena, STREAMER, text)
    assert on_field(arena) == {"bo"} and not arena.world.staging.paused
    say(arena, STREAMER, "!join mage")
    say(arena, STREAMER, "!keep kick bo")
    assert on_field(arena) == {"Demo"}


def test_a_blocklisted_or_blocked_moderator_can_do_nothing(make_arena):
    arena = make_arena(chat={"name_blocklist": ["timerbot"]})
    arena.join("bo")
    say(arena, MOD, "!join")
    say(arena, STREAMER, "!keep block mod")
    for moderator in (Viewer("3", "TimerBot", "timerbot", moderator=True), MOD):
        for text in ("!keep kick bo takes a hero off", "!keep kick bo", "!keep unblock mod", "!join"):
            say(arena, moderator, text)
    assert on_field(arena) == {"bo"}


def test_the_blocklist_cannot_shut_the_streamer_out(make_arena):
    arena = make_arena(chat={"name_blocklist": ["emo"]})
    arena.join("bo")
    say(arena, STREAMER, "!keep kick bo")
    assert on_field(arena) == set()
