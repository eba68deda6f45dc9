"""Seeded chaos: chat, the streamer's mouse, channel events and a broken link, all at once."""

import logging
from random import Random

import pytest

from app.protocol import WaveEnded
from app.rules.channel_events import Banned, Raid, Subscribed
from app.rules.field import CELLS, HEIGHT, WIDTH, ZONES
from app.rules.viewer import Viewer
from overlay.intents import GroupOrder, Overrule, Rally

VIEWERS = [f"v{number}" for number in range(6)]
CLASSES = ("warrior", "rogue", "ranger", "mage", "priest")
VERBS = ("fitting", "fitting", "fitting", "move", "attack_move", "patrol", "stop", "hold", "auto")
QUICK = {
    "economy": {"vote_ms": 1000, "train_ms": 1000},
    "waves": {"deploy_ms": 2000, "limit_ms": 20_000, "enrage_after_ms": 12_000},
    "combat": {"revive_ms": 2000},
    "projects": {"tower": {"work": 3}, "barracks": {"work": 3}},
}


def order(dice):
    place = dice.choice([*ZONES, *ZONES, *CELLS])
    walks = [f"goto {place}", f"march {place}", f"patrol {place}"]
    attacks = ["attack", "attack most-hp", "attack nearest", f"attack {dice.randint(1, 9)}"]
    return dice.choice(
        [*walks, *attacks, "hold", "stop", "return", "build", "repair", "gather", "gather iron"]
    )


def line(dice, projects):
    slot, trigger = dice.randint(1, 4), dice.choice(["hp<70", "gate<90", "keep<100", "boss"])
    orders = [order(dice), order(dice), f"{order(dice)} then {order(dice)}", f"then {order(dice)}"]
    casts = [f"skill {slot}", f"use {slot}", "stance", f"auto {slot} {dice.choice(['on', 'off'])}"]
    tactics = [f"when {trigger} {order(dice)}", f"when {trigger} {dice.choice(casts[:2])}", "when clear"]
    comings = ["join", "join", f"join {dice.choice(CLASSES)}", f"class {dice.choice(CLASSES)}", "leave"]
    question = dice.choice(["stats", "why", "inv", "shop", "top", "me", "when", "vote", "equip 1"])
    return "!" + dice.choice([*orders, *casts, *tactics, *comings, question, f"vote {dice.choice(projects)}"])


def moderate(arena, text):
    arena.serve(lambda: arena.rig.chat.hear(Viewer("mod", "mod", moderator=True), f"!keep {text}"))


def meddle(arena, dice):
    rig, who, projects = arena.rig, dice.choice(VIEWERS), list(arena.catalog.content.projects)
    units, point = sorted(arena.units.slot_of), (dice.uniform(0, WIDTH), dice.uniform(0, HEIGHT))
    luck = dice.random()
    if luck < 0.75:
        arena.chat(who, line(dice, projects))
    elif luck < 0.87:
        chosen = tuple(dice.sample(units, dice.randint(1, len(units))))
        rig.session.send(
            GroupOrder(chosen, dice.choice(VERBS), point, dice.choice(units), dice.random() < 0.3)
        )
    elif luck < 0.92:
        tile = dice.choice([None, (dice.randrange(30), dice.randrange(16))])
        rig.session.send(dice.choice([Rally(tuple(units), point), Overrule(dice.choice(projects), tile)]))
    elif luck < 0.95:
        event = dice.choice([Banned(who, 60), Raid(Viewer(who, who), 3), Subscribed(Viewer(who, who), 2)])
        arena.serve(lambda: rig.host.happen(event))
    elif luck < 0.97:
        moderate(arena, dice.choice(["wave", "layout", f"kick {who}"]))
    elif luck < 0.98:
        moderate(arena, "pause")
        for _ in range(3):
            meddle(arena, dice)
            arena.run(100)
        moderate(arena, "resume")
    else:
        if dice.random() < 0.5:
            rig.part()
            arena.chat(who, line(dice, projects))
        rig.connect()


def assert_both_ends_agree(arena):
    units, fighters = arena.units, arena.battle.referee.combat.fighters
    shown = {unit: int(units.hp[slot]) for unit, slot in units.slot_of.items() if units.alive[slot]}
    assert shown == {unit: fighter.hp for unit, fighter in fighters.items() if fighter.hp}
    assert not arena.world.pending
    assert not units.work_pending.any()


@pytest.mark.parametrize(("seed", "wave", "break_seconds"), [(1, 1, 0), (2, 5, 6)])
def test_no_mix_of_play_breaks_the_game(make_arena, caplog, seed, wave, break_seconds, seconds=45):
    arena, dice, settled = (
        make_arena(waves=True, seed=seed, break_seconds=break_seconds, content=QUICK),
        Random(seed),
        [],
    )
    arena.rig.host.on_settled = settled.append
    arena.battle.town.wave = wave
    arena.stock_up(wood=900, stone=900, iron=900)
    for name in ("lurker", *VIEWERS):
        arena.chat(name, "!join")
    for _ in range(seconds * 10):
        meddle(arena, dice)
        arena.run(100)
    arena.run(500)

    assert_both_ends_agree(arena)
    assert arena.seen(WaveEnded)
    assert any(settlement.wave and settlement.rewards for settlement in settled)
    assert [settlement.held_because for settlement in settled if settlement.held_because] == []
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []
    paid = sum(reward.xp for s in settled for reward in s.rewards if reward.user_id == "lurker")
    assert arena.profile("lurker").xp == paid
