"""Someone who has played here walks back on when they next speak."""

import pytest

from app.protocol import Told
from app.rules.channel_events import Banned
from app.rules.viewer import Viewer
from app.store.database import StoreError
from app.store.queries import players

MODERATOR = Viewer("mod", "mod", "mod", moderator=True)


@pytest.fixture
def next_stream(make_arena, tmp_path):
    """Each call ends the stream before, in which ada and bob have played."""
    arenas = []

    def start(**settings):
        if arenas:
            arenas[-1].close()
        arenas.append(make_arena(database_url=f"sqlite:///{tmp_path}/keep.db", **settings))
        return arenas[-1]

    first = start()
    first.join("ada", "rogue")
    first.join("bob")
    return start


def say(arena, viewer, text):
    arena.serve(lambda: arena.rig.chat.hear(viewer, text))


def on_field(arena):
    return sorted(arena.battle.roster.heroes)


def test_a_regular_walks_on_with_a_greeting_and_a_stranger_does_not(next_stream):
    arena = next_stream()

    arena.chat("ada", "evening all")
    arena.chat("eve", "evening all")

    assert on_field(arena) == ["ada"] and arena.fighter("ada").kind == "rogue"
    assert Told("Welcome back!", "good", arena.unit("ada")) in arena.seen(Told)
    assert arena.replies == []


def test_their_first_line_may_be_an_order(next_stream):
    arena = next_stream()

    arena.chat("ada", "!goto gate")

    assert list(arena.battle.roster.heroes["ada"].standing) == ["task"] and arena.replies == []


def test_whoever_left_or_was_kicked_stays_away_until_they_join(next_stream):
    arena = next_stream()
    arena.chat("ada", "!leave")
    arena.chat("bob", "hi")
    say(arena, MODERATOR, "!keep kick bob")

    for _ in range(2):
        arena.chat("ada", "hi")
        arena.chat("bob", "hi")
        assert on_field(arena) == []
        arena = next_stream(chat={"auto_join": "anyone"})

    arena.chat("ada", "!join")
    arena = next_stream()
    arena.chat("ada", "hi")
    assert on_field(arena) == ["ada"]


def test_the_blocked_the_timed_out_and_the_ignored_do_not_walk_on(next_stream):
    arena = next_stream(chat={"auto_join": "anyone", "ignore": ["bob"], "name_blocklist": ["rude"]})
    say(arena, MODERATOR, "!keep block ada")
    arena.serve(lambda: arena.rig.host.happen(Banned("eve", 600)))

    for name in ("ada", "bob", "eve", "rudeboy"):
        say(arena, Viewer(name, name, name), "hi")

    assert on_field(arena) == []


@pytest.mark.parametrize(
    ("chat", "walk_on"),
    [
        ({"auto_join": "off"}, []),
        ({"auto_join": "anyone"}, ["ada", "eve"]),
        ({"auto_join": "anyone", "subscribers_only": True, "replies": "all"}, []),
    ],
)
def test_the_streamer_chooses_who_walks_on(next_stream, chat, walk_on):
    arena = next_stream(chat=chat)

    arena.chat("ada", "hi")
    arena.chat("eve", "hi")

    assert on_field(arena) == walk_on and arena.replies == []


def test_a_full_field_sends_nobody_to_sleep_and_says_nothing(next_stream):
    arena = next_stream(field={"cap": 1})

    arena.serve(lambda: [arena.rig.chat.hear(Viewer(name, name), "hi") for name in ("ada", "bob")])
    arena.chat("bob", "hi again")
    assert on_field(arena) == ["ada"] and arena.replies == []

    arena.chat("ada", "!leave")
    arena.chat("bob", "and again")
    assert on_field(arena) == ["bob"]


def test_talk_costs_the_store_no_query_for_each_line(next_stream, monkeypatch):
    arena, asked = next_stream(), []
    run = arena.rig.database.run
    monkeypatch.setattr(arena.rig.database, "run", lambda work, *args: asked.append(work) or run(work, *args))
    talkers = [Viewer(name, name) for name in ("ada", *map(str, range(99)))]

    for _ in range(10):
        arena.serve(lambda: [arena.rig.chat.hear(viewer, "hi") for viewer in talkers])

    # Ada's hero, and one batch of names.
    assert len(asked) == 2 and on_field(arena) == ["ada"]


def test_when_the_store_fails_they_are_not_told_and_it_is_tried_again_later(next_stream, monkeypatch):
    arena, tries = next_stream(), []

    def fail(*_):
        tries.append(1)
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(players, "enrol", fail)
        for _ in range(5):
            arena.chat("ada", "hi")
    assert (len(tries), on_field(arena), arena.replies) == (1, [], [])

    arena.run(61_000)
    arena.chat("ada", "hi")
    assert on_field(arena) == ["ada"]


def test_in_a_flood_of_regulars_the_rest_walk_on_when_they_next_speak(next_stream, monkeypatch):
    monkeypatch.setattr("app.master.viewers.regulars.MOST_ON_THEIR_WAY", 1)
    arena = next_stream()

    arena.serve(lambda: [arena.rig.chat.hear(Viewer(name, name), "hi") for name in ("ada", "bob")])
    assert on_field(arena) == ["ada"]
    arena.chat("bob", "hi again")
    assert on_field(arena) == ["ada", "bob"]
