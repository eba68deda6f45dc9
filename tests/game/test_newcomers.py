"""What a newcomer is told, in chat and on a card, and what names in words do."""

import re
from functools import partial

import msgspec
import pytest

from app.protocol import Ordered, Spawned, Told
from app.rules.cards import LINE_CHARS, MOST_LINES, Answer
from app.rules.catalog import Catalog
from app.rules.commands.table import MODELS
from app.rules.inventory import wares
from app.rules.profile import Piece
from chat_bot.parsing import english
from overlay.frame import Headline
from overlay.sim.snapshot import Snapshotter
from tests.support.arena import built_in, catalog_with

CONTENT = built_in().content
COMMANDS = [keyword.word for model in MODELS for keyword in model.keywords]
SKILLS = [skill for spec in CONTENT.classes.values() for skill in spec.skills]
ENTRIES = [*CONTENT.classes, *SKILLS, *CONTENT.items, *CONTENT.gear, *CONTENT.projects, *CONTENT.monsters]


def cards(arena):
    return [told for told in arena.seen(Told) if told.card]


def ask(arena, line, name="ada"):
    """The card that answers it, once the viewer's last few have had their turn."""
    arena.rig.now_ms += 3000
    before = len(cards(arena))
    arena.chat(name, line)
    (card,) = cards(arena)[before:]
    return card


def test_every_topic_has_its_own_short_card_with_no_syntax(arena):
    arena.join("ada", "warrior")
    next_step = ask(arena, "!help").text
    for topic in (*english.TOPICS, *(f"!{word}" for word in COMMANDS), *ENTRIES, *CONTENT.materials):
        told = ask(arena, f"!help {topic}")
        assert told.text != next_step and len(told.text) < 450 and not re.search(r"[][|{}~_]", told.text)
        assert len(told.card) <= MOST_LINES and max(map(len, told.card)) <= LINE_CHARS, topic
        assert not told.card[-1].endswith("..."), topic
        assert set(re.findall(r"!([a-z]+)", told.text)) <= set(COMMANDS), topic
    assert [
        word for model in MODELS for word in model.keywords if not word.about and word.word != "keep"
    ] == []


@pytest.mark.parametrize("has_joined", [False, True])
def test_a_word_alone_never_gets_silence_or_syntax(arena, has_joined):
    heard = []
    arena.battle.order_relay.on_told = lambda _, text: heard.append(text)
    for number, word in enumerate(sorted({*COMMANDS, *english.EVERYDAY} - {"keep", "wave", "dance", "clap"})):
        name = "ada" if has_joined else f"new{number}"
        if has_joined and name not in arena.battle.roster.heroes:
            arena.join(name)
        arena.rig.now_ms += 3000
        heard.clear()
        events = len(arena.events)
        arena.chat(name, f"!{word}")
        assert heard or (has_joined and arena.events[events:]), word
        assert not re.search(r"[][|]", " ".join(heard)), word


def test_help_gives_the_next_step_for_each_state(make_arena):
    arena = make_arena(waves=True, break_seconds=600)

    def step():
        arena.battle.order_relay.clock = partial(int, 10_000 * len(cards(arena)))  # so that each is shown
        arena.chat("ada", "!help")
        return cards(arena)[-1].card[0]

    assert step() == "Type !join to get a hero"
    arena.join("ada", "warrior")
    assert step() == "You are in! !me shows your hero"
    arena.give("ada", xp=5, gold=70, holdings={"iron": 2})
    assert step() == "You have none left: !buy potion"
    arena.chat("ada", "!buy potion")
    assert step() == "For +8% power: !buy iron arms"
    arena.chat("ada", "!buy iron arms")
    assert step() == "Choose what to build: !vote tower"
    arena.chat("ada", "!vote tower")
    assert step() == "Help the town: !gather wood"
    arena.run(100)
    arena.battle.schedule.starts_ms = arena.now_ms
    arena.run_until(lambda: any(event.number for event in arena.seen(Spawned)))
    assert step() in ("Pick a target: !attack rat", "Pick a target: !attack goblin")
    arena.set_hp("ada", 20)
    assert step() == "You are hurt: type !use potion"
    arena.kill("ada")
    assert step() == "Your hero is back in 12 s"
    arena.chat("ada", "!leave")
    assert step() == "Type !join to bring your hero back"


def test_help_is_in_the_streamers_words_and_leaves_out_what_is_off(make_arena):
    aliases = {"goto": "attack", "attack": "goto", "enlist": "join", "dance": "shop"}
    arena = make_arena(
        chat={"prefix": "?", "aliases": aliases, "disabled": ["attack", "goto", "join", "use"]}
    )
    assert ask(arena, "?help").card[0] == "Type ?enlist to get a hero"
    assert ask(arena, "?help goto").card[0] == "?goto rat goes for that monster"
    assert ask(arena, "?goto zzz").card[0].startswith("try ?goto rat")
    assert ask(arena, "?help use").card == ("That command is switched off here",)
    assert not re.search(
        r"!|\?(join|use|dance)", ask(arena, "?commands").text + ask(arena, "?help potion").text
    )


def test_classes_wares_and_projects_say_what_they_do(arena):
    assert ask(arena, "!classes").card == (
        "warrior takes hits, rogue stabs fast",
        "ranger shoots far, mage hits crowds",
        "priest heals allies. !join warrior",
    )
    shop = ask(arena, "!shop")
    assert shop.card[0] == "!buy potion: heals, 10 gold" and shop.text.count("(") == len(wares(CONTENT))
    assert "leather 50g + 3 wood (+10% health)" in shop.text
    assert ask(arena, "!vote").card[0] == "!vote wall: holds monsters back"
    arena.rig.connect()
    offers = {offer.id: offer.about for offer in Snapshotter(arena.world).frame().town.offers}
    assert (offers["forge"], offers["barracks"]) == ("+3% power for all", "trains 2 militia")


def test_a_word_that_another_bot_may_own_keeps_our_bot_out_of_chat(make_arena):
    arena = make_arena(chat={"replies": "all"})
    assert ask(arena, "!gold").card == ("type !join first",)
    arena.chat("ada", "!play")
    assert ask(arena, "!rank").card == ("You are number 1 here",)
    assert ask(arena, "!level").card[1] == "0 gold, 30 XP to level 2"
    arena.chat("ada", "!kill 99")
    arena.run(200)
    assert arena.seen(Told)[-1].text == "gone" and arena.replies == []


def test_a_monsters_name_is_the_first_of_its_kind_and_the_overlay_hears_only_its_number(make_arena):
    arena = make_arena(waves=True, content={"waves": {"first_deploy_ms": 0, "deploy_ms": 0}})
    arena.battle.town.wave = 5
    arena.join("ada", "ranger")
    arena.chat("ada", "!goto gate then attack boss")
    assert (arena.told("ada"), arena.seen(Ordered)) == (["no boss is on the field now"], [])
    arena.run_until(lambda: any(event.kind == "ogre" for event in arena.seen(Spawned)))
    monsters = [event for event in arena.seen(Spawned) if event.number]
    ogre, other = (next(it for it in monsters if (it.kind == "ogre") == is_boss) for is_boss in (True, False))
    for name, monster in (("boss", ogre), (other.kind, other), ("ogre king", ogre)):
        arena.chat("ada", f"!attack {name}")
        arena.run(300)
        assert arena.target_of("ada") == monster.unit
        assert arena.seen(Ordered)[-1].command == {
            "type": "attack",
            "queued": False,
            "target": monster.number,
        }


def test_a_skills_name_is_the_heros_own_slot_and_never_another_skill(make_arena):
    arena = make_arena(content={"classes": {"mage": {"skills": ["fireball", "smite", "cleave"]}}})
    arena.join("ada", "mage", at=(40, 16), manual=(1, 2))
    arena.chat("ada", "!auto cleave off")
    arena.spawn(at=(42, 16))
    assert ask(arena, "!skill backstab").card == ("Backstab is for Rogue", "Try !skill fireball")
    arena.chat("ada", "!when boss skill cleave")
    arena.chat("ada", "!skill cleave")
    assert [order.command for order in arena.seen(Ordered)] == [{"type": "skill", "slot": 3}]
    chosen = arena.profile("ada").preferences
    assert (chosen.manual_skills, chosen.tactics[0]["do"]) == ((1, 2, 3), {"type": "skill", "slot": 3})


def test_gear_by_name_is_the_best_piece_of_its_kind(arena):
    arena.join("ada", bag=[Piece("mail", "common"), Piece("mail", "rare"), Piece("leather", "epic", True)])
    arena.chat("ada", "!wear chain mail")
    arena.chat("ada", "!equip amulet")
    assert [piece.equipped for piece in arena.profile("ada").bag] == [False, True, False]
    assert arena.told("ada")[-1] == "you have no Stone Amulet"


def test_a_viewer_gets_three_cards_in_three_seconds_and_the_view_gets_each_with_their_name(arena):
    arena.join("ada")
    arena.world.cues = []
    for line in ("!stats", "!stats", "!inv", "!shop", "!help"):
        arena.chat("ada", line)
    shown = [cue for cue in arena.world.cues if isinstance(cue, Headline)]
    assert [(cue.name, cue.card[0][:7]) for cue in shown] == [
        ("ada", "Level 1"), ("ada", "0 gold,"), ("ada", "!buy po")
    ]  # fmt: skip
    assert len(arena.told("ada")) == 5


def test_a_card_breaks_between_items_and_drops_what_does_not_fit():
    assert Answer.of_text("try !buy iron arms or !buy steel arms").card == (
        "try !buy iron arms or",
        "!buy steel arms",
    )
    assert Answer.of_text("Short. " + "very " * 30 + "long").card == ("Short",)
    assert Answer.of_text("very " * 30 + "long").card[2].endswith("...")


def test_wording_changes_no_hash_and_a_released_overlay_meets_no_key_that_it_would_refuse(arena):
    worded = catalog_with({"classes": {"mage": {"about": "zaps", "words": ["zapper"]}}})
    assert worded.hash == built_in().hash and not re.search('"(about|words)"', worded.json)
    assert Catalog.from_json(worded.content.whole_json()).content.classes["mage"].words == ("zapper",)

    class ReleasedTold(msgspec.Struct, array_like=True, tag="Told"):
        text: str
        tone: str = "plain"
        unit: int = 0
        banner: bool = False

    told = ask(arena, "!help")
    assert msgspec.json.decode(msgspec.json.encode(told), type=ReleasedTold) == ReleasedTold(told.text)
