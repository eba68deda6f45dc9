"""Saved tactics."""

from app.protocol import Batch, encode
from app.rules.outcomes import Request

ALL = (1, 2, 3, 4)


def names(casts):
    return [name for _, name in casts]


def test_tactics_are_listed_capped_at_three_stored_and_cleared(arena):
    arena.join("ada")
    for line in ("hp<30 use 1", "boss skill 4", "gate<50 goto gate", "keep<20 hold", "hp < 40% use 1"):
        arena.chat("ada", f"!when {line}")
    for line in ("!leave", "!join", "!when", "!when clear", "!when"):
        arena.chat("ada", line)
    told = arena.told("ada")
    assert told[3] == "a hero keeps 3 tactics; drop one first"
    assert told[5] == "Your tactics: when boss skill 4; when gate<50 goto gate; when hp<40 use 1"
    assert told[7].startswith("No tactics yet")


def test_a_lurker_drinks_a_potion_below_the_threshold_and_not_above(arena):
    arena.join("ada", "warrior")
    arena.chat("ada", "!when hp<30 use 1")
    arena.set_hp("ada", 60)
    arena.run(2000)
    assert not arena.casts_by("ada")
    arena.set_hp("ada", 50)
    arena.run(20_000)
    assert names(arena.casts_by("ada")) == ["potion"]


def test_an_empty_belt_does_not_flood_the_master(arena):
    arena.join("ada", "warrior", holdings={})
    arena.chat("ada", "!when hp<30 use 1")
    arena.set_hp("ada", 5)
    arena.run(11_000)
    assert len(arena.refusals("no_item")) == 3


def test_a_saved_skill_is_cast_at_a_boss_below_chat_and_above_the_ai(make_arena):
    arena = make_arena(content={"monsters": {"ogre": {"speed": 0, "weapons": [], "skills": []}}})
    arena.join("ada", "mage", at=(40, 16), manual=(3, 4), xp=1000)
    arena.chat("ada", "!when boss skill 4")
    arena.spawn(at=(45, 16))
    arena.run(300)
    arena.spawn("ogre", at=(48, 16))
    arena.run(500)
    arena.chat("ada", "!skill 3")
    arena.run(3000)
    assert names(arena.casts_by("ada")) == ["fireball", "frost_nova", "meteor"]


def test_an_order_tactic_holds_while_its_condition_does_and_then_the_old_order_is_back(arena):
    arena.join("ada")
    arena.chat("ada", "!when gate<50 goto gate")
    arena.chat("ada", "!goto front")
    arena.set_hp("gate", 1)
    arena.run(9500)
    assert arena.distance("ada", (56, 16)) < 0.1, "a fresh order from chat outranks it"
    arena.run(6000)
    assert arena.distance("ada", (30, 16)) < 0.1
    arena.set_hp("gate", arena.fighter("gate").max_hp)
    arena.run(6000)
    assert arena.distance("ada", (56, 16)) < 0.1


def test_an_overlay_cannot_spend_by_a_tactic_that_is_absent_unmet_or_for_another_item(arena):
    ada = arena.join("ada", "warrior")
    arena.chat("ada", "!when hp<30 use 1")
    potion, tonic = (arena.catalog.items[name].index for name in ("potion", "tonic"))

    def accepted(tick, action, cites):
        arena.rig.host.receive(encode(Batch(tick, [Request(ada, action, (ada,), cites)])))
        arena.rig.deliver_to_overlay()
        return bool(arena.casts)

    assert not accepted(0, potion, -1)
    arena.set_hp("ada", 5)
    assert not accepted(1, tonic, -1)
    assert not accepted(2, potion, -2)
    assert accepted(3, potion, -1)


def test_when_one_of_two_tactics_lapses_the_other_is_followed(arena):
    arena.join("ada", "warrior")
    arena.chat("ada", "!when gate<50 goto gate")
    arena.chat("ada", "!when hp<30 goto keep")
    arena.set_hp("gate", 1)
    arena.set_hp("ada", 5)
    arena.run_until(lambda: arena.distance("ada", (12, 16)) < 0.1)
    arena.set_hp("ada", 150)
    arena.run_until(lambda: arena.distance("ada", (30, 16)) < 0.1)


def test_a_repair_tactic_goes_on_into_the_wave(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.chat("ada", "!when gate<50 repair")
    arena.set_hp("gate", 1)
    arena.run(2000)
    assert (arena.world.phase.name, arena.world.plans[arena.unit("ada")][0].verb) == ("wave", "repair")
