"""Seeded fights whose results are committed, so that a balance change shows up as a diff.

After a deliberate change: UPDATE_GOLDEN=1 bash tests/run -k golden
"""

import os
from pathlib import Path

import pytest

from app.rules.profile import xp_for

FIGHTS = {
    "five_newcomers": (5, 1, 1),
    "one_hero_and_militia": (1, 3, 4),
    "ogre": (5, 3, 5),
    "lich": (8, 5, 10),
    "dragon_against_a_crowd": (30, 8, 15),
}


@pytest.mark.parametrize("name", FIGHTS)
def test_a_golden_fight_ends_as_recorded(make_arena, name):
    heroes, level, wave = FIGHTS[name]
    arena = make_arena(waves=True, seed=1, break_seconds=6)
    for number in range(heroes):
        arena.chat(f"v{number:02}", "!join")
        arena.give(f"v{number:02}", xp=xp_for(arena.catalog.content.levels, level))
    arena.battle.town.wave = wave
    ended = arena.finish_wave()

    lines = [f"wave {ended.wave} {'won' if ended.won else 'lost'} at {arena.world.now_ms} ms"]
    lines += [
        f"{r.user_id} {arena.fighter(r.user_id).kind:8} damage {r.damage:5} healing {r.healing:5} "
        f"taken {r.taken:5} xp {r.xp:4} gold {r.gold:3}"
        for r in arena.rewards
    ]
    path, text = Path(__file__).with_name("golden") / f"{name}.txt", "\n".join(lines) + "\n"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
