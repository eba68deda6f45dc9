"""Where a unit goes of its own accord, and what content can say of it."""

import pytest

from overlay.frame import Bubble, Emote
from tests.game.test_target_choice import ALL, STILL


def test_a_healer_walks_to_the_ally_who_needs_it_most(arena):
    arena.join("ada", "priest")
    arena.put("ada", (40, 16))
    for name, at, hp in ("near", (50, 3), 50), ("far", (80, 29), 5):
        arena.join(name, "warrior", at=at)
        arena.set_hp(name, hp)
    arena.run_until(lambda: arena.fighter("far").hp > 5, 15_000)
    assert arena.where("ada")[0] > 55


def test_a_valuable_target_behind_the_six_nearest_is_a_candidate(make_arena):
    monsters = {
        "pawn": {"name": "Pawn", "value": 1, **STILL},
        "healer": {"name": "Healer", "value": 9, **STILL},
    }
    arena = make_arena(
        content={
            "targeting": {"test": {}},
            "classes": {"ranger": {"targeting": "test", "speed": 0}},
            "monsters": monsters,
        }
    )
    for place in range(12):
        arena.spawn("pawn", at=(46, 4 + 2 * place))
    healer = arena.spawn("healer", at=(58, 16))
    arena.join("ada", "ranger", at=(40, 16), manual=ALL)
    arena.run(600)
    assert arena.target_of("ada") == healer


def ground_given(make_arena, hero_class, share=1, order="", **keys):
    arena = make_arena(content={"classes": {hero_class: keys}})
    arena.join("ada", hero_class, manual=ALL)
    arena.put("ada", (50, 16))
    if order:
        arena.chat("ada", order)
    arena.spawn("goblin", at=(52.9, 16), hp=10**6, power=0.01)
    arena.set_hp("ada", round(share * arena.fighter("ada").max_hp))
    arena.run(4000)
    return 50 - arena.where("ada")[0]


def test_a_badly_hurt_mage_falls_back_unless_it_was_told_to_hold(make_arena):
    assert ground_given(make_arena, "mage", 0.3) > 5
    assert ground_given(make_arena, "mage", 0.9) < 2
    assert ground_given(make_arena, "mage", 0.3, "!hold") < 2


def test_a_variant_can_back_off_between_shots(make_arena):
    assert ground_given(make_arena, "ranger", normal={"cooldown": "back_off"}) > 5
    assert ground_given(make_arena, "ranger", normal={"cooldown": "hold"}) < 2


@pytest.mark.parametrize(("idle", "strikes"), [("chase", True), ("hold", False)])
def test_a_variant_can_wait_for_its_foe(make_arena, idle, strikes):
    arena = make_arena(content={"classes": {"warrior": {"normal": {"idle": idle}}}})
    arena.join("ada", "warrior", manual=ALL)
    arena.put("ada", (50, 16))
    arena.spawn(at=(58, 16))
    arena.run(4000)
    assert bool(arena.strikes_by("ada")) == strikes


def test_a_passive_unit_fights_only_when_it_is_ordered_to(make_arena):
    arena = make_arena(content={"classes": {"warrior": {"passive": True}}})
    arena.join("ada", "warrior", at=(50, 16))
    arena.spawn(at=(53, 16), number=1)
    arena.run(4000)
    assert not arena.casts
    arena.command("ada", target=arena.spawn(at=(53, 18)))
    arena.run(4000)
    assert arena.strikes_by("ada")


def test_the_death_of_an_ordered_target_is_cheered_and_the_hero_goes_on(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "ranger")
    arena.run_until(lambda: arena.battle.spawner and arena.battle.spawner.unit_numbered(1))
    arena.run(100)
    arena.world.cues = []
    arena.chat("ada", "!attack 1")
    arena.run(200)
    arena.kill(arena.battle.spawner.unit_numbered(1))
    arena.run(200)
    assert [cue.unit for cue in arena.world.cues if isinstance(cue, Emote)] == [arena.unit("ada")]
    assert not any(isinstance(cue, Bubble) and cue.text == "it got away" for cue in arena.world.cues)
    assert [order.verb for order in arena.world.plans[arena.unit("ada")]] == ["auto"]


def test_content_sets_how_far_apart_a_group_stands(make_arena):
    def gap(spacing):
        arena = make_arena(content={"combat": {"spacing": spacing}})
        for name in "ab":
            arena.join(name, "warrior")
        arena.command("a", "b", verb="move", point=(60, 16))
        arena.run(12_000)
        return arena.distance("a", arena.where("b"))

    assert gap(6) > gap(2.8) + 2


def test_content_sets_a_workers_load_and_pace(make_arena):
    def first_load(**worker):
        arena = make_arena(content={"classes": {"warrior": {"worker": worker}}})
        arena.join("ada", "warrior")
        arena.chat("ada", "!gather wood")
        arena.run_until(lambda: arena.fighter("ada").load)
        return arena.fighter("ada").load, max(arena.fighter("ada").ready_at_ms.values()) - arena.now_ms

    (load, rest_ms), (its_load, its_rest_ms) = first_load(), first_load(load=2, pace=2)
    assert (its_load, its_rest_ms) == (2 * load, pytest.approx(rest_ms / 2, abs=100))
