"""What the streamer's own tools hear."""

import json

from app.rules.game_events import EVENT_TYPES
from overlay.intents import Selected


def listening(game, *types):
    heard = []
    game.rig.host.events.listen(heard.append, types)
    return heard


def test_a_wave_is_told_from_the_join_to_the_pay(besiege):
    game = besiege(0, like={}, break_seconds=1)
    heard = listening(game)
    game.chat("ada", "!join mage")
    game.start_wave()
    game.chat("ada", "!skill 1")
    game.run_until(lambda: any(reward.gold for reward in game.rewards), 120_000)

    first = {event["type"]: event for event in reversed(heard)}
    assert first.keys() <= set(EVENT_TYPES)
    assert {"command", "siege_start", "wave_start", "units.spawned", "units.lost", "reward"} <= first.keys()
    assert (first["hero_joined"]["user_id"], first["hero_joined"]["name"]) == ("ada", "ada")
    assert (first["wave_end"]["wave"], first["wave_end"]["won"]) == (1, True)
    assert first["cast"]["user_id"] == "ada"
    assert [event["type"] for event in heard].count("wave_start") == 1
    assert max(len(json.dumps(event)) for event in heard) < 300


def test_orders_and_selections_are_told_only_while_someone_listens(arena):
    unit = arena.join("ada")
    arena.chat("ada", "!hold")
    arena.run(200)
    assert arena.world.unit_news is None

    heard = listening(arena, "units.ordered", "units.selected", "units.group", "units.idle")
    arena.run(300)
    arena.rig.session.send(Selected((unit,)))
    arena.rig.session.send(Selected((unit,), group=2))
    arena.run(100)
    arena.chat("ada", "!goto gate")
    arena.run(20_000)

    assert [event["type"] for event in heard] == [
        "units.selected",
        "units.group",
        "units.ordered",
        "units.idle",
    ]
    assert (heard[2]["ids"], heard[2]["order"], heard[2]["sender"]) == ((unit,), "move", "chat")


def test_talk_is_not_passed_on(arena):
    heard = listening(arena)
    arena.chat("ada", "hello there")
    assert not heard
