"""Whatever the table of effects lists can be written in content, cast, worded and seen."""

from typing import get_args

import pytest

from app.rules.content import Effect
from app.rules.effects import EFFECTS, Condition, EffectKind
from app.rules.outcomes import Afflicted
from overlay.frame import Mark
from overlay.sim import save
from overlay.sim.snapshot import Snapshotter
from overlay.sim.world import World

VALUES = {"amount": [4, 6], "factor": 1.5, "duration_ms": 2500}


def effect_of(kind):
    return {"kind": kind, **{key: VALUES[key] for key in EFFECTS[kind].keys}}


def test_every_kind_and_every_condition_has_its_row():
    assert set(EFFECTS) == set(get_args(EffectKind))
    assert {effect.condition for effect in EFFECTS.values()} >= set(Condition)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("damage", "4-6 damage"),
        ("heal", "heals 4-6"),
        ("shield", "a 4-6 shield for 2.5 s"),
        ("taunt", "taunts for 2.5 s"),
        ("slow", "slows to 150% for 2.5 s"),
        ("burn", "4-6 a second for 2.5 s"),
        ("buff", "+50% power for 2.5 s"),
    ],
)
def test_an_effect_is_told_in_words(kind, words):
    assert Effect(**effect_of(kind)).in_words() == words


@pytest.mark.parametrize("kind", [kind for kind, effect in EFFECTS.items() if effect.mark])
def test_a_lasting_effect_marks_its_target_until_it_ends(make_arena, kind):
    effect = EFFECTS[kind]
    aim = {"aim": "enemy", "range": 20} if effect.harms else {"aim": "self"}
    skill = {"name": "Trial", "cooldown_ms": 60_000, "effects": [effect_of(kind)], **aim}
    arena = make_arena(content={"skills": {"trial": skill}, "classes": {"mage": {"skills": ["trial"]}}})
    hero, dummy = arena.join("ada", at=(50, 16)), arena.spawn(at=(55, 16))
    target = dummy if effect.harms else hero

    def is_marked():
        frame = Snapshotter(arena.world).frame()
        return bool(frame.marks[frame.ids == target].item() & Mark[effect.mark.upper()])

    arena.run_until(lambda: arena.seen(Afflicted))
    assert (arena.seen(Afflicted)[0].condition, is_marked()) == (effect.condition, True)
    arena.run(VALUES["duration_ms"])
    assert not is_marked()


def test_positions_saved_before_a_condition_existed_still_load(make_arena):
    arena = make_arena()
    slot = arena.slot(arena.join("ada", at=(50, 16)))
    arena.units.condition_until_ms = arena.units.condition_until_ms[:, :-1] + 7
    world = World(arena.catalog, arena.world.gcd_ms, 0, ())

    save.unpack(save.pack(arena.world), world)

    assert world.units.condition_until_ms[slot].tolist() == [7] * (len(Condition) - 1) + [0]
    assert world.units.position[slot].tolist() == [50, 16]
