"""What viewers are told in chat and on screen is so, and is told to the right one."""

import pytest

from app.protocol import Cheer, Retract, Told
from app.rules.channel_events import Banned
from app.rules.profile import Piece
from app.runtime.api import presenters
from chat_bot.parsing.parser import Parser
from tests.support.arena import built_in

SAVED = ["when hp<30 use 1", "when hp<50 goto keep", "when boss skill 2"]
FULL_BAG = [Piece("mail", "epic", True), *[Piece("mail", "rare") for _ in range(6)], Piece("mail", "common")]


def shown(arena, name):
    return presenters.hero(arena.battle, arena.profile(name))


def headlines(arena):
    return [told.text for told in arena.seen(Told) if not told.unit]


@pytest.fixture
def tactician(arena):
    arena.join("ada")
    for tactic in SAVED:
        arena.chat("ada", f"!{tactic}")
    return arena


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("!when drop boss", [0, 1]),
        ("!when remove hp < 50%", [0, 2]),
        ("!when drop hp<30 use 1", [1, 2]),
        ("!when drop hp", [2]),
        ("!when clear boss", [0, 1]),
        ("!when drop hp<30 use 2", [0, 1, 2]),
        ("!when clear 2", [0, 1, 2]),
        ("!when drop", [0, 1, 2]),
        ("!when clear please", []),
    ],
)
def test_a_drop_takes_the_tactics_that_it_names_however_often_it_is_sent(tactician, line, left):
    for _ in range(2):
        tactician.chat("ada", line)
        assert shown(tactician, "ada").tactics == [SAVED[place] for place in left]


def test_two_drops_made_from_the_same_list_both_hold(tactician):
    for tactic in shown(tactician, "ada").tactic_commands[:2]:
        tactician.click("ada", type="tactics", drop={key: tactic[key] for key in tactic.keys() - {"type"}})
    assert shown(tactician, "ada").tactics == SAVED[2:]


def test_a_dropped_tactic_no_longer_fires_and_a_second_drop_says_that_it_is_gone(tactician):
    for _ in range(2):
        tactician.chat("ada", "!when drop hp<30")
    tactician.set_hp("ada", 10)
    tactician.run(1000)
    assert tactician.fighter("ada").items["potion"] == 3
    assert tactician.told("ada")[-2:] == ["when drop hp<30", "you have no such tactic"]


@pytest.mark.parametrize("text", ["when drop boss", "when drop hp<30", "when drop gate<50 goto gate"])
def test_a_drop_is_spelt_as_it_is_typed(text):
    assert Parser(built_in().content).parse(f"!{text}").command.spelling() == text


def test_a_wrong_link_code_goes_on_screen_under_its_viewers_name(arena):
    arena.join("ada")
    for name in "ada", "bo":
        arena.chat(name, "!link abc234")
    assert [line.partition(" code")[0] for line in headlines(arena) if "code" in line] == [
        "ada: that",
        "bo: that",
    ]


def test_a_viewer_who_may_not_join_is_answered_in_chat_alone(make_arena):
    arena = make_arena(chat={"subscribers_only": True})
    arena.chat("bo", "!link abc234")
    assert "code is wrong" in arena.told("bo")[0]
    assert not [line for line in headlines(arena) if "code" in line]


def test_a_ban_takes_a_name_that_was_only_answered_off_the_screen(arena):
    arena.chat("bo", "!link abc234")
    arena.serve(lambda: arena.rig.host.happen(Banned("bo")))
    assert {event.name for event in arena.seen(Retract)} == {"bo"}


@pytest.mark.parametrize("question", ["!stats", "!inv", "!when", "!unlink"])
def test_an_answer_about_a_hero_off_the_field_carries_its_name(arena, question):
    arena.join("ada")
    for line in "!leave", question:
        arena.chat("ada", line)
    assert headlines(arena)[-1] == f"ada: {arena.told('ada')[-1]}"


def test_a_purchase_that_overfills_the_bag_says_what_it_sold(arena):
    arena.join("ada", gold=1000, holdings={"iron": 99, "wood": 99, "stone": 99}, bag=FULL_BAG)
    content = arena.catalog.content
    arena.chat("ada", "!inv")
    arena.chat("ada", "!buy iron_arms")
    gold = content.rarities["common"].sells_for
    assert "Gear (bag full): 1 epic" in arena.told("ada")[-2]
    assert (
        arena.told("ada")[-1] == f"bought Iron Arms; your full bag sold the common Chain Mail for {gold} gold"
    )


def test_loot_that_overfills_the_bag_or_the_belt_says_so_everywhere(make_arena):
    loot = {"rewards": {"gear_chance": 1}, "items": {"potion": {"drop_chance": 1}}}
    arena = make_arena(waves=True, content=loot)
    arena.join("ada", xp=10**6, bag=FULL_BAG, holdings={"potion": 20})

    assert arena.finish_wave().won
    arena.run_until(lambda: arena.rewards)

    last, profile = shown(arena, "ada").last_reward, arena.profile("ada")
    assert len(profile.bag) == len(FULL_BAG) and profile.holdings["potion"] == 20
    assert last.sold_for > 0 and profile.gold == last.gold + last.sold_for
    assert "potion" not in last.goods
    assert arena.told("ada")[-1] == f"your full bag sold the {last.sold} for {last.sold_for} gold"
    assert [cheer.text for cheer in arena.seen(Cheer) if "bag full" in cheer.text]


def test_the_wares_that_a_hero_cannot_buy_are_those_that_are_refused(arena):
    holdings = {"iron": 999, "wood": 999, "stone": 999, "potion": 20}
    bag = [Piece("iron_arms", "epic", True), *FULL_BAG[:7]]
    arena.join("ada")
    reasons = set()
    for ware in presenters.guide(arena.battle, "!").shop:
        arena.give("ada", gold=10**5, holdings=dict(holdings), bag=list(bag))
        foretold = shown(arena, "ada").cannot_buy.get(ware.id)
        arena.click("ada", type="buy", ware=ware.id)
        assert arena.told("ada")[-1].startswith("bought") == (foretold is None), ware.id
        reasons.add(foretold)
    assert reasons == {None, "owned", "belt_full", "bag_full"}


def test_stats_name_the_class_on_the_field_until_the_wave_ends(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "mage")
    arena.run_until(lambda: arena.battle.spawner)
    for line in "!class rogue", "!stats":
        arena.chat("ada", line)
    assert arena.told("ada")[-1].startswith("level 1 Mage")


def test_a_skill_whose_level_a_wave_has_just_paid_for_comes_with_the_next(make_arena):
    arena = make_arena(waves=True, break_seconds=5, content={"rewards": {"xp": 150}})
    arena.join("ada", "mage", xp=40)
    arena.finish_wave()
    arena.run_until(lambda: arena.rewards)
    arena.chat("ada", "!skill 3")
    assert arena.told("ada")[-1] == "Frost Nova comes with the next wave"
    arena.run_until(lambda: arena.battle.spawner)
    assert shown(arena, "ada").skills[2].unlocks_at is None


def test_a_hero_who_leaves_in_a_wave_is_shown_its_pay(make_arena):
    arena = make_arena(waves=True)
    for name in "ada", "bo":
        arena.join(name, xp=10**6)
    arena.run_until(lambda: arena.battle.spawner)
    arena.run(3000)
    arena.chat("ada", "!leave")
    arena.finish_wave()
    arena.run_until(lambda: arena.rewards)
    assert shown(arena, "ada").last_reward.xp == arena.profile("ada").xp - 10**6 > 0
