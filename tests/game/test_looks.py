"""A viewer's hero is their character: looks, hats and titles, and emotes."""

import json

import pytest

from app.content.loader import load_catalog
from app.master.viewers.looks import EMOTE_EVERY_MS, MOST_EMOTES_A_SECOND
from app.protocol import Cheer, Told
from app.rules.looks.style import PLAIN, Style
from app.runtime.sprites import warn_of_missing_art
from app.store.tables import ledger
from app.toml_files import InputError
from chat_bot.parsing.parser import Parser
from overlay.frame import Emote
from overlay.sim.snapshot import Snapshotter
from tests.releases.recordings import RECORDED
from tests.support.arena import built_in
from tests.support.books import rows

LOOKS, PARSER = built_in().content.looks, Parser(built_in().content)


def plate(arena, name):
    return Snapshotter(arena.world).frame().plates[arena.unit(name)]


def emotes(arena):
    return [(cue.unit, cue.kind) for cue in arena.world.cues if isinstance(cue, Emote)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("crown", "hat crown"),
        ("hat crown", "hat crown"),
        ("top hat", "hat top"),
        ("Chef's Hat", "hat chef"),
        ("flower crown", "hat flowers"),
        ("cowbow", "hat cowboy"),
        ("no hat", "hat none"),
        ("hat off", "hat none"),
        ("red", "colour red"),
        ("color red", "colour red"),
        ("hair red", "hair red"),
        ("hair color blonde", "hair blond"),
        ("long blue hair", "haircut long hair blue"),
        ("red hair and green skin", "hair red skin green"),
        ("hair red skin green", "hair red skin green"),
        ("no hair", "haircut bald"),
        ("hair default", "hair default"),
        ("the bold", "title bold"),
        ("buy crown", "buy hat crown"),
        ("hats", "hat"),
        ("hat banana", "hat"),
        ("skin red", "skin"),
        ("random", "random"),
    ],
)
def test_a_look_is_read_in_everyday_words(typed, meant):
    assert PARSER.parse(f"!look {typed}").command.spelling() == f"look {meant}"


def test_every_choice_can_be_typed_by_its_part_and_its_name():
    for part in ("hat", "haircut", "title", "colour", "hair", "skin"):
        for choice in LOOKS.of(part):
            prize = LOOKS.prizes(part).get(choice)
            for name in (choice, *((prize.name, *prize.words) if prize else ())):
                assert PARSER.parse(f"!look {part} {name}").command.chosen == {part: choice}


def test_talk_chooses_nothing():
    assert PARSER.parse("!look at this").command.chosen == {}


def test_choices_reach_the_field_and_can_be_undone(arena):
    arena.join("ada")
    assert (plate(arena, "ada").style, plate(arena, "ada").title) == (PLAIN, "")

    arena.chat("ada", "!look hair red skin tan colour blue title rookie")
    arena.chat("ada", "!look ponytail")

    red, tan, blue = LOOKS.hairs["red"], LOOKS.skins["tan"], LOOKS.colours["blue"]
    assert plate(arena, "ada").style == Style(tan, red, "ponytail", blue, hat="none")
    assert plate(arena, "ada").title == "the Rookie"
    arena.chat("ada", "!look reset")
    assert (plate(arena, "ada").style, plate(arena, "ada").title) == (PLAIN, "")


def test_look_alone_says_what_you_have_and_one_step_that_works(arena):
    arena.join("ada")
    arena.chat("ada", "!look straw")
    arena.chat("ada", "!look")

    has, step = arena.told("ada")[-1].split(". Try ")
    assert has == "you have Straw Hat" and PARSER.parse(step).command.about == "hair"


def test_a_card_keeps_the_next_step_however_much_they_wear_and_own(arena):
    arena.join("ada", gold=400, xp=10**6)
    arena.chat("ada", "!look viking ponytail title veteran colour orange hair ginger skin bronze")
    cards = []

    for text in ("!look", "!look hat"):
        arena.run(10_000)
        arena.chat("ada", text)
        cards.append(arena.seen(Told)[-1].card)

    assert cards[0][-1] == "Try !look hat"
    assert list(cards[1][:2]) == ["!look hat witch, or viking", "For gold: party 30, cat 60"]


def test_a_streamers_alias_beats_these_words():
    parser = Parser(built_in().content, aliases={"wave": "keep", "look": "stats"})
    assert [parser.parse(text).command.spelling() for text in ("!wave wave", "!look")] == [
        "keep wave",
        "stats",
    ]


def test_gold_is_spent_only_on_a_buy_and_only_once(arena):
    arena.join("ada", gold=400)

    arena.chat("ada", "!look top hat")
    assert arena.told("ada")[-1] == "Top Hat costs 300 gold and you have 400: !look buy top"
    for text in ("!look buy top", "!look cap", "!look buy top", "!look buy pirate"):
        arena.chat("ada", text)

    assert (arena.profile("ada").gold, plate(arena, "ada").style.hat) == (100, "top")
    assert [row.gold for row in arena.wait(rows(arena.rig.database, ledger))] == [400, -300]


def test_a_wish_that_fails_in_part_changes_nothing(arena):
    arena.join("ada", gold=100)

    arena.chat("ada", "!look buy hat party title fancy hair red")

    assert (arena.profile("ada").gold, arena.profile("ada").wardrobe.bought) == (100, {})
    assert plate(arena, "ada").style == PLAIN


def test_a_hat_is_earned_by_fighting_and_no_gold_buys_it(make_arena):
    arena = make_arena(waves=True, content={"looks": {"hats": {"flowers": {"needs": {"waves": 1}}}}})
    arena.join("ada", gold=9999)
    arena.chat("ada", "!look buy flowers")
    assert arena.told("ada")[-1] == "to earn Flowers, fight 1 wave"

    arena.finish_wave()
    arena.run(200)
    arena.chat("ada", "!look flowers")

    assert [cheer.text for cheer in arena.seen(Cheer)].count("New hat: !look flowers") == 1
    assert plate(arena, "ada").style.hat == "flowers"
    assert arena.profile("ada").wardrobe.deeds["damage"] == arena.rewards[-1].damage > 0


def test_a_random_look_is_among_what_they_own(arena):
    arena.join("ada", gold=9999)
    styles = set()
    for _ in range(30):
        arena.chat("ada", "!look random")
        arena.run(50)
        styles.add(plate(arena, "ada").style)

    assert len(styles) > 25 and arena.profile("ada").gold == 9999
    assert {style.hat for style in styles} == {"none", "cap", "beanie", "straw", "bow"}


def test_a_hat_that_this_town_lacks_stays_bought_and_does_not_show(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path}/keep.db"
    arena = make_arena(database_url=url)
    arena.join("ada", gold=30)
    arena.chat("ada", "!look buy party")
    arena.close()

    arena = make_arena(database_url=url, content={"looks": {"hats": {"party": {"offered": False}}}})
    arena.join("ada")

    assert plate(arena, "ada").style == PLAIN
    assert arena.profile("ada").wardrobe.bought == {"hat": ["party"]}


def test_a_streamers_hats_change_neither_the_hash_nor_what_an_overlay_is_sent(tmp_path):
    text = '[looks.hats.boater]\nname = "Boater"\nsprite = "straw"\n[looks.hats.fez]\nname = "Fez"\n'
    (tmp_path / "hats.toml").write_text(text, encoding="utf-8")
    catalog, warnings = load_catalog(tmp_path), []

    warn_of_missing_art(catalog, warnings.append)

    released = json.loads((RECORDED / "34785b6/content.json").read_text(encoding="utf-8"))
    assert catalog.hash == built_in().hash and json.loads(catalog.json).keys() == released.keys()
    assert Parser(catalog.content).parse("!look boater").command.hat == "boater"
    assert [warning.partition(".")[0] for warning in warnings] == ["The hat fez has no picture"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[looks.hairs]\nteal = "teal"', "looks.hairs.teal: .*#44dd66"),
        ('[looks.hats.none]\nname = "None"', "looks.hats.none.*neither none nor default"),
        ("[looks.hats.cap]\nneeds = { levle = 3 }", "looks.hats.cap.needs.levle: .*level"),
        ('[looks.titles.long]\nname = "the Unreasonably Long"', "looks.titles.long.name: .*16"),
    ],
)
def test_a_mistake_in_looks_names_its_key_and_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml: {cause}"):
        load_catalog(tmp_path)


def test_an_emote_plays_once_in_a_while_and_is_never_answered(make_arena):
    arena = make_arena(chat={"replies": "all"})
    ada, arena.world.cues = arena.join("ada"), []

    for name, text in (("ada", "!wave"), ("ada", "!dance"), ("ada", "!dnace"), ("stranger", "!clap")):
        arena.chat(name, text)
    arena.run(EMOTE_EVERY_MS + 100)
    arena.chat("ada", "!clap for the streamer")

    assert emotes(arena) == [(ada, "wave"), (ada, "clap")] and arena.replies == []


def test_a_crowd_plays_only_so_many_emotes_at_once(arena):
    names = [f"fan{number}" for number in range(MOST_EMOTES_A_SECOND + 5)]
    for name in names:
        arena.join(name)
    arena.world.cues = []

    for name in names:
        arena.chat(name, "!clap")

    assert len(emotes(arena)) == MOST_EMOTES_A_SECOND


def test_looks_and_emotes_change_nothing_in_a_fight(make_arena):
    def fought(lines):
        arena = make_arena(waves=True)
        arena.join("ada", "warrior")
        for second in range(16):
            arena.run(1000)
            arena.chat("ada", lines[second % len(lines)])
        return [(cast.time_ms, cast.actor, cast.action) for cast in arena.casts], arena.where("ada").tolist()

    plain = fought(["hello"])
    assert plain[0] and fought(["!dance", "!look random", "!wave"]) == plain
