"""The forge, named pieces, donations and rooms."""

import pytest

from app.rules.advancement.claims import Claim, Gains, settle
from app.rules.chronicle import rooms
from app.rules.chronicle.record import Chronicle
from app.rules.commands import COMMAND, Source
from app.rules.profile import Profile
from app.rules.viewer import Viewer
from chat_bot.parsing.parser import Parser
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter
from tests.support.chronicle import CONTENT, firsts, held

MONUMENT = CONTENT.rooms["monument"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!forge weapon", "forge weapon"),
        ("!forge my armor pls", "forge armour"),
        ("!forge sword", "forge weapon"),
        ("!forge", "forge"),
        ("!forge wepon", None),
        ("!spec Berserker", "spec berserker"),
        ("!class sniper", "class ranger"),
        ("!class berserker", "spec berserker"),
        ("!join berserker", "join warrior"),
        ("!help paladin", "help paladin"),
        ("!donate 100", "donate 100"),
        ("!donate 100 gold", "donate 100"),
        ("!donate wood 20", "donate 20 wood"),
        ("!donate all amber", "donate amber"),
        ("!donate wood x5", "donate 5 wood"),
        ("!donate 1,000", "donate 1000"),
        ("!donate gold 1,500", "donate 1500"),
        ("!donate 100g", "donate 100"),
        ("!donate 100 pls", "donate 100"),
        ("!donate 100 Kappa", "donate 100"),
        ("!donate 100 to the town", "donate 100"),
        ("!donate all of my wood", "donate wood"),
        ("!donate help", "donate"),
        ("!donate 5 dollars", None),
        ("!forge weapon price", None),
        ("!forge weapon armour", None),
        ("!goto 40,100", "goto 40 100"),
        ("!donate $5", None),
        ("!donate -5", None),
        ("!donate 0", None),
        ("!specs", None),
        ("!quests", "help quests"),
        ("!equip soul lantern", "equip soul_lantern"),
    ],
)
def test_what_chat_types_and_nothing_is_spent_on_a_guess(text, meant):
    command = Parser(CONTENT).parse(text).command
    assert (command and command.spelling()) == meant


def test_an_amount_that_is_in_doubt_spends_nothing_and_says_so():
    gifts = "all|all gold|wood ten|wood SIXTY|SIXTY wood|half my wood|one wood|some wood|wood 1,5|100 200|5 k"
    gifts += "|1.000|wood 50 %|10 wood 10 stone|wood stone|all wood 5|no wood|1,000,000"
    lines = [f"!donate {gift}" for gift in gifts.split("|")]
    lines += [f"!forge weapon {times}" for times in ("3", "x5", "+5", "MAX", "twice", "all")]
    parser = Parser(CONTENT)
    assert [it for it in lines if not (parser.parse(it).hint or "").endswith("Nothing was spent")] == []


def test_forging_takes_gold_and_a_material_never_fails_and_counts_from_the_next_wave(arena):
    arena.join("ada", gold=400, holdings={"iron": 16})
    before = arena.fighter("ada").power
    for _ in range(3):
        arena.chat("ada", "!forge weapon")
    arena.battle.reopen()
    profile = arena.profile("ada")
    assert (profile.progress.forged, profile.gold, profile.holdings["iron"]) == ({"weapon": 2}, 50, 1)
    assert arena.told("ada")[-1] == "+3 takes 5 amber and you have 0. Sieges in Mirefen give it"
    assert arena.fighter("ada").power == pytest.approx(before + 0.08)


def test_the_higher_steps_need_the_towns_rooms_and_end_at_fifteen(arena):
    arena.join("ada", gold=10**6, holdings=dict.fromkeys(("iron", "amber", "crystal", "obsidian"), 999))
    for built, level, told in (
        ({}, 5, "+6 needs the town's Smithy"),
        ({"smithy": 1}, 10, "+11 needs the town's Foundry"),
        ({"smithy": 1, "foundry": 1}, 15, "your charm is at +15, the highest"),
    ):
        arena.battle.town.chronicle.rooms = built
        for _ in range(6):
            arena.chat("ada", "!forge charm")
        assert (arena.profile("ada").progress.forged["charm"], arena.told("ada")[-1]) == (level, told)


@pytest.mark.parametrize("command", [{"type": "forge", "slot": "weapon"}, {"type": "donate", "amount": 100}])
def test_a_press_that_is_sent_twice_is_paid_for_once(arena, command):
    arena.join("ada", gold=1000, holdings={"iron": 50})
    for _ in range(2):
        viewer = Viewer("ada", "ada", ticket="one")
        arena.serve(lambda it=viewer: arena.rig.host.submit(it, COMMAND.validate_python(command), Source.WEB))
    assert arena.profile("ada").gold == 900


def test_a_boss_gives_the_town_its_first_piece_through_its_killer_who_wears_it(besiege):
    town = besiege(content={"drops": {"chance": 0}, "buildings": {"tower": {"weapons": []}}})
    for _ in range(2):
        town.skip_to(5)
        town.finish_wave()
    (owner,) = [it.user_id for it in town.rewards if it.gains and it.gains.piece]
    assert firsts(town, "gear") == town.profile(owner).progress.pieces == ["ogre_knuckle"]
    assert town.fighter(owner).traits == ("piece.ogre_knuckle",) and held(town) == []


def test_a_dry_run_ends_in_a_piece_and_none_drops_twice():
    profile, claim = Profile("1", "ada", "mage"), Claim("mage", 1, 0, 0, ("a", "b"), most_dry=3)
    found = []
    for _ in range(10):
        settle(CONTENT.levels, profile, claim, 1, gains := Gains())
        found.append(gains.piece)
    assert found == ["", "", "a", "", "", "b", "", "", "", ""]


def test_the_newest_piece_in_a_slot_is_worn_until_another_is_chosen_and_its_trait_acts(arena):
    arena.join("ada", "ranger", at=(50, 16))
    progress = arena.profile("ada").progress
    progress.pieces = ["hag_needle", "glacier_pick"]
    arena.give("ada", progress=progress, xp=30_000)
    assert arena.fighter("ada").traits == ("piece.glacier_pick",)
    arena.chat("ada", "!equip imp's fork")
    assert arena.told("ada")[-1] == "you have no Imp's Fork. Imp Lord drops it"
    arena.chat("ada", "!equip needle")
    arena.battle.reopen()
    arena.spawn(at=(58, 16))
    arena.set_hp("ada", 10)
    arena.run(4000)
    assert arena.fighter("ada").hp > 10


def test_the_audit_replays_every_spec_with_every_named_piece(besiege):
    town, pieces = besiege(0, like={}), list(CONTENT.pieces)
    for place, (name, spec) in enumerate(CONTENT.specs.items()):
        town.join(name, spec.of, xp=20_000)
        progress = town.profile(name).progress
        progress.specs, progress.pieces = {spec.of: name}, pieces[2 * place % 24 :][:2]
        town.give(name, progress=progress)
    town.skip_to(10, region="fen")
    town.finish_wave()
    worn = {
        trait for name in CONTENT.specs for trait in town.fighter(name).traits if trait.startswith("piece.")
    }
    assert (len(worn), len(town.rewards), held(town)) == (24, 15, [])


@pytest.mark.parametrize("heroes", [1, 5, 500])
def test_a_room_takes_lurkers_as_many_waves_in_any_crowd_and_its_price_follows_the_crowd(heroes):
    chronicle = Chronicle()
    for _ in range(MONUMENT.waves // 2):
        rooms.add_a_wave(CONTENT, chronicle, heroes)
    assert (rooms.still_needed(CONTENT, chronicle), rooms.finish(CONTENT, chronicle)) == (
        MONUMENT.gold * heroes // 2,
        "",
    )
    for _ in range(MONUMENT.waves // 2):
        rooms.add_a_wave(CONTENT, chronicle, heroes)
    assert (rooms.finish(CONTENT, chronicle), rooms.under_way(CONTENT, chronicle)) == ("monument", "smithy")


def test_a_donation_raises_the_monument_which_bears_the_name_until_a_ban_and_the_rest_goes_on(arena):
    def signs():
        hud = HudModel().hud(Snapshotter(arena.world).frame(), arena.battle.words)
        return [widget.text for sign in hud.signs for widget in sign.widgets]

    arena.join("bo")
    arena.join("ada", gold=2 * MONUMENT.gold, holdings={"wood": 340})
    arena.chat("ada", f"!donate {2 * MONUMENT.gold + 1}")
    assert arena.told("ada") == [f"you have {2 * MONUMENT.gold} gold"]
    arena.chat("ada", f"!donate {2 * MONUMENT.gold}")
    arena.chat("ada", "!donate wood")
    arena.run(2000)
    chronicle = arena.battle.town.chronicle
    assert (chronicle.rooms, chronicle.room_share) == ({"monument": 1}, pytest.approx(0.1))
    assert (arena.profile("ada").gold, signs()) == (0, ["Thanks", "ada"])
    arena.rig.host.moderation.ban("ada", None)
    arena.run(1000)
    assert signs() == []


def test_a_donation_outlives_a_crash_and_is_counted_once(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path / 'store.db'}"
    arena = make_arena(database_url=url)
    arena.join("ada", gold=2000)
    arena.chat("ada", "!donate 2000")
    arena.battle.wind_down = lambda: None
    for _ in range(2):
        arena.close()
        arena = make_arena(database_url=url)
        arena.join("ada")
        arena.run(1000)
        assert arena.battle.town.chronicle.room_share == pytest.approx(2000 / MONUMENT.gold)


def test_a_bare_donate_spends_nothing_and_leaves_chat_to_a_tip_bot(besiege):
    town = besiege(1)
    town.chat("v0", "!donate")
    assert town.told("v0") == [] and town.headlines()[-1].startswith("v0: Monument: 0% built")


def test_a_rooms_relic_is_offered_only_once_it_stands_and_then_at_once(besiege):
    town = besiege()
    assert {"smoke_pot", "hound_whistle"} <= rooms.locked_relics(CONTENT, town.battle.town.chronicle, 99)
    town.battle.town.chronicle.rooms["kennels"] = 1
    town.finish_wave()
    assert "smoke_pot" in town.record.current.offer and "smoke_pot" in firsts(town, "relic")
