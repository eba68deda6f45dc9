"""Levels, gear, the shop and the questions that viewers ask."""

import asyncio

from app.rules import inventory as inventory_rules
from app.rules.profile import Piece, Profile, level_at, xp_for
from app.rules.viewer import Viewer
from tests.support.arena import built_in

CONTENT = built_in().content


def test_levels_follow_lifetime_xp_up_to_the_highest():
    thresholds = [xp_for(CONTENT.levels, level) for level in (2, 3, 5)]
    assert thresholds == [30, 104, 364]
    assert [level_at(CONTENT.levels, xp) for xp in (0, 29, 30, 363, 364, 10**9)] == [1, 1, 2, 4, 5, 60]


def test_every_class_has_four_skills_the_first_two_from_the_start_and_on_the_gcd():
    for hero_class in CONTENT.classes.values():
        skills = [CONTENT.skills[name] for name in hero_class.skills]
        assert len(skills) == 4
        assert [(skill.level, skill.gcd) for skill in skills[:2]] == [(1, True)] * 2
    used = {
        e.kind for c in CONTENT.classes.values() for name in c.skills for e in CONTENT.skills[name].effects
    }
    assert used == {"damage", "heal", "shield", "taunt", "slow", "burn", "buff"}


def test_a_class_change_is_at_once_in_a_break_and_waits_for_the_end_of_a_wave(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "mage")
    arena.chat("ada", "!class rogue")
    assert arena.fighter("ada").kind == "rogue"
    arena.run(2000)
    arena.chat("ada", "!class priest")
    arena.chat("ada", "!leave")
    arena.chat("ada", "!join")
    assert arena.fighter("ada").kind == "rogue"
    arena.finish_wave()
    assert arena.fighter("ada").kind == "priest"


def test_auto_off_saves_a_skill_for_manual_use_and_is_remembered(arena):
    arena.join("ada", "mage")
    for line in ("!auto 1 off", "!leave", "!join"):
        arena.chat("ada", line)
    arena.spawn(at=(20, 16))
    arena.run(5000)
    assert {name for _, name in arena.casts_by("ada")} == {"frostbolt"}
    arena.chat("ada", "!auto 1 on")
    arena.run(100)
    assert arena.casts_by("ada")[-1][1] == "fireball"


def test_a_purchase_commits_at_once_and_new_gear_counts_from_the_next_wave(make_arena):
    arena = make_arena(waves=True, content={"rewards": {"gear_chance": 0}})
    arena.join("ada", gold=100, holdings={"iron": 3})
    arena.run(2000)
    arena.chat("ada", "!buy iron arms")
    arena.chat("ada", "!buy 2 potions")
    profile = arena.profile("ada")
    assert (profile.gold, profile.holdings, profile.bag) == (
        20,
        {"iron": 1, "potion": 2},
        [Piece("iron_arms", "common", True)],
    )
    assert (arena.fighter("ada").items["potion"], arena.fighter("ada").power) == (2, 1)
    assert arena.finish_wave().won
    arena.run(1500)
    assert arena.fighter("ada").power == 1.08
    assert arena.rewards, "the audit follows a purchase"


def test_a_purchase_that_cannot_be_afforded_takes_nothing(arena):
    arena.join("ada", gold=70)
    before = arena.profile("ada")
    for line in ("!buy iron_arms", "!buy bomb 3", "!buy potion 99"):
        arena.chat("ada", line)
    assert arena.profile("ada") == before
    assert arena.told("ada") == [
        "that takes 2 iron and you have 0",
        "that costs 75 gold and you have 70",
        "a belt slot holds at most 20",
    ]


def test_a_burst_of_purchases_spends_each_coin_once(arena):
    arena.join("ada", gold=35)

    async def burst():
        for _ in range(10):
            arena.rig.chat.hear(Viewer("ada", "ada"), "!buy potion")
        await asyncio.sleep(0)
        await arena.rig.host.commands_served()

    arena.wait(burst())
    assert (arena.profile("ada").gold, arena.profile("ada").holdings["potion"]) == (5, 6)


def test_an_upgrade_equips_itself_unless_the_viewer_says_not_to(arena):
    arena.join("ada", gold=999, holdings={"iron": 99, "wood": 99})
    for line in ("!buy iron_arms", "!buy steel_arms", "!equip auto off", "!buy leather"):
        arena.chat("ada", line)
    assert [piece.equipped for piece in arena.profile("ada").bag] == [False, True, False]
    arena.chat("ada", "!equip 1")
    arena.chat("ada", "!equip 9")
    assert [piece.equipped for piece in arena.profile("ada").bag] == [True, False, False]
    assert arena.told("ada")[-2:] == ["wearing common Iron Arms", "your bag has no number 9"]


def test_a_full_bag_sells_its_poorest_spare_and_never_gear_it_does_not_know():
    profile = Profile(
        "1", "ada", "mage", bag=[Piece("from_a_mod", "epic"), *[Piece("mail", "rare") for _ in range(6)]]
    )
    profile.bag.append(Piece("leather", "fine"))
    inventory_rules.take_gear(CONTENT, profile, Piece("plate", "common"))
    assert [piece.kind for piece in profile.bag] == ["from_a_mod", *["mail"] * 6, "plate"]
    assert profile.gold == CONTENT.rarities["fine"].sells_for


def test_a_boss_always_drops_gear(make_arena):
    arena = make_arena(waves=True)
    for name in ("ada", "bo", "cy"):
        arena.join(name, xp=10**6)
    arena.battle.town.wave = 5
    assert arena.finish_wave().won
    assert all(
        [piece.equipped for piece in arena.profile(name).bag] == [True] for name in ("ada", "bo", "cy")
    )


def test_questions_are_answered(arena):
    arena.join("ada", "mage", xp=110, gold=7, bag=[Piece("mail", "rare", True)])
    arena.join("bo", xp=40)
    for question in ("!stats", "!inv", "!top", "!shop", "!help"):
        arena.chat("ada", question)
    stats, inventory, top, shop, help_text = arena.told("ada")
    assert (
        stats == "level 3 Mage, 132/132 HP, 110/217 XP, 7 gold. Skills: 1 Fireball, 2 Frostbolt, 3 Frost Nova"
    )
    assert inventory == (
        "7 gold, 0 wood, 0 stone, 0 iron. "
        "Belt: 1 Healing Potion x3, 2 Fury Potion x2. Gear: 1 rare Chain Mail (worn)"
    )
    assert top == "Top heroes: 1. ada (level 3), 2. bo (level 2)"
    assert "potion 10g" in shop
    assert "More: !help commands" in help_text
    assert all(reply.asked and len(reply.text) < 400 for reply in arena.replies)
