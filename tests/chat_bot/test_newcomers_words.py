"""Everyday words, names from the content and near misses; and the words that must stay other people's."""

import string
from itertools import product

import pytest

from app.rules.commands.table import MODELS
from chat_bot.parsing import english
from chat_bot.parsing.parser import Parsed, Parser
from tests.support.arena import built_in, catalog_with

CONTENT = built_in().content
PARSER = Parser(CONTENT)
COMMANDS = [keyword.word for model in MODELS for keyword in model.keywords]

OTHER_BOTS = """
uptime lurk unlurk song so discord points sr followage watchtime socials twitter youtube instagram tiktok
merch tip prime sub schedule specs setup game title clip quote addquote hug slap love ship roll dice
gamble slots roulette duel accept heist raffle giveaway enter ticket redeem give balance coins bet poll queue
position skip playlist currentsong nowplaying wrongsong volume tts sfx rules faq info about age pc keyboard
mouse sens crosshair dpi fov mods modpack seed server ip code id deaths death wins elo peak pb wr time weather
followers subs viewers subcount emotes bttv ffz ping bot vanish permit timeout ban unban shoutout raid host
multi squad team clan guild hype hydrate water stretch posture pet cat dog fish hunt catch coinflip flip
trivia guess joke fact fortune math define translate urban wiki lastseen accountage watch hours streak daily
checkin first brb back afk bye hi hello gn gm gg rip f lol boop bonk poke pat kiss cookie coffee tea beer
pizza cheers patreon kofi throne wishlist amazon steam epic sponsor ad ads charity goal subathon timer counter
marker vod highlight news update today plan project stack theme font editor github website blog podcast music
spotify lastfm album bsr request list next current open close clear reset cancel remove add edit delete jump
drop plinko race marbles boost spin wheel loyalty bank rob steal trade gift claim bomb challenge rock paper
scissors rage tilt salt bow support magic status state start show shot match joinqueue joinus votekick
voteskip linktree linkedin topic stopwatch shopping classic user users usename buyer helpline lookup
"""
ENGLISH = """
able about after again air also always and animal answer any apple area ask away baby bad ball bed bell best
big bird black blue boat body book both box boy bread bring brother built bus busy but call came can car care
carry case cash chair change child city clash clean close coat coin cold come cook could cow cup cut dark day
dear did does done door down draw dream each ear early eat egg end even ever eye face fact fall family far
fast father feel few field find fine fire five floor fly food foot form four free from full get girl glass
goat god golf gone got great green ground grow had half hand happy hard has hate have head hear heap heart
heat heavy held hell her hill him his hole holy home hood hope horse hot house idea into john joint joy keen
key kid kind know lake land large last late laugh lead leaf learn least less life light like line lion little
live load lock long lose lost lot loud low made make man many mark may mean meet men milk mind miss moon more
most mother much must near need never night nine none north nose not note off old once only other our out over
page pay people pink place plan plant point pool poor pop put rain ran read real red rest rich ride right ring
river road room round said same sat save saw say sea see seem seen send set shall she sheep shoe short shut
sick side sing sit sky sleep slow small snow soft some son soon south speak spill stand star stars step still
story sun sure swim table take talk tall teach tell ten than them there they thin thing think though three
today told toy tree true try turn two under upon very vow want warm was wash wax way week well went were west
wet white wide wife will wind wine wish woman word world would write year yellow yet young
"""


def read(line, parser=PARSER):
    parsed = parser.parse(line)
    return parsed.command.spelling() if parsed.command else parsed.hint


def table(text):
    return [
        tuple(side.strip() for side in row.split("=")) for row in text.replace("\n", ";").split(";") if row
    ]


MEANT = table("""
!commands = help commands; !play = join; !level = stats; !gold = stats; !skills = help skills; !rank = top me
!inventory = inv; !classes = help classes; !quit = leave; !go to the gate = goto gate; !run = goto keep
!help attack = help attack; !help me = help; !help how do i get gold = help gold; !help wizard = help mage
!help !shop = help shop; !help chain mail = help mail; !help cast = help skill; !help zzz = help
!join wizard = join mage; !join archer = join ranger; !play as a healer pls = join priest; !mage = join mage
!join dark knight = join warrior; !class tank = class warrior; !joinmage = join mage; !wizard = join mage
!use potion = use 1; !drink a healing potion = use 1; !use fury potion = use 2; !potion = use 1; !heal = use 1
!skill cleave = skill 1; !cast frost nova = skill 3; !use fireball = skill 1; !use skill 2 = skill 2
!auto meteor off = auto 4 off; !when hp<30 drink potion = when hp<30 use 1; !equip chain mail = equip mail
!attack boss = attack boss; !attack the goblins = attack goblin; !kill skeleton archer = attack archer
!attack goblin 3 = attack 3; !attack weakest = attack least-hp; !attack pls = attack; !goto castle = goto keep
!when boss attack boss = when boss attack most-hp; !go gate then attack rat = goto gate then attack rat
!gather trees = gather wood; !mine ore = gather iron; !vote for the outer wall = vote wall
!buy 2 pots = buy potion 2; !buy top hat = look buy hat top; !hair red = look hair red
!jion = join; !joiiin = join; !hlep = help; !atack gobln = attack goblin; !comands = help commands
!join warior = join warrior; !join ROUGE = join rogue; !join preist = join priest; !vote towr = vote tower
!skil firebal = skill 1; !jion KEKW = join; !paly = join; !danec = dance
""")


def test_the_words_that_people_use_are_read():
    assert [(line, read(line)) for line, _ in MEANT] == MEANT


def test_a_near_miss_that_would_spend_leave_or_moderate_is_only_suggested():
    suggested = table("""
!use potoin = try !use potion; !ues 1 = try !use potion; !skil potion = try !use potion; !leav = try !leave
!buy potoin 3 = try !buy potion 3; !byu ward = try !buy ward; !buy iron = try !buy iron arms
!buypotion = try !buy potion; !buy crwon = try !look buy hat crown; !look buy crwon = look hat crown
!when hp<30 use potoin = try !when hp<30 use 1; !wehn clear = try !when clear; !unlnk = try !unlink
!overule wall = try !overrule wall; !buy sword = try !buy iron arms or !buy steel arms
""")
    assert [(line, read(line)) for line, _ in suggested] == suggested
    assert PARSER.parse("!kepe pause").for_moderators


def slips(word):
    for place, letter in product(range(len(word) + 1), ["", *string.ascii_lowercase]):
        yield word[:place] + letter + word[place + 1 :]
        yield word[:place] + letter + word[place:]
        yield word[:place] + word[place : place + 2][::-1] + word[place + 2 :]


@pytest.mark.parametrize(
    "line", ["{leave}", "{use} 1", "use {potion}", "{buy} ward", "buy {leather}", "{keep} hide", "{unlink}"]
)
def test_no_slip_at_all_spends_leaves_or_moderates(line):
    word = line[line.index("{") + 1 : line.index("}")]
    meant = PARSER.parse("!" + line.format_map({word: word})).command
    typed = {"!" + line.format_map({word: slip}) for slip in {*slips(word)} - {word, f"{word}s"}}
    assert meant and [each for each in typed if PARSER.parse(each).command == meant] == []


@pytest.mark.parametrize("words", [OTHER_BOTS, ENGLISH], ids=["other bots", "english"])
def test_other_bots_commands_and_common_words_are_no_near_misses(words):
    assert len(words.split()) > 250
    assert [word for word in words.split() if PARSER.parse(f"!{word}") != Parsed()] == []


def test_a_word_that_other_bots_own_is_answered_on_screen_only_and_not_at_all_with_their_arguments():
    shared = ["!commands", "!rank", "!level", "!gold", "!play", "!xp", "!leaderboard", "!comands", "!mage"]
    assert [line for line in shared if not PARSER.parse(line).screen_only] == []
    assert [line for line in ("!help", "!top", "!stats", "!skills") if PARSER.parse(line).screen_only] == []
    theirs = [
        "!commands add !foo",
        "!rank valorant",
        "!play despacito",
        "!fight @bo",
        "!level 3abc",
        "!top10",
    ]
    assert [line for line in theirs if PARSER.parse(line) != Parsed()] == []


def test_with_no_prefix_a_name_is_talk():
    lines = ["use potion", "attack boss", "skill cleave", "goto the gate", "cast 1", "play", "jion"]
    assert [line for line in lines if PARSER.parse(line) != Parsed()] == []


def test_an_unknown_class_is_never_silently_another():
    classes = "!join warrior, rogue, ranger, mage or priest"
    for line in ("!join bard", "!join BARD", "!join as a necromancer pls", "!jion dwarf"):
        assert PARSER.parse(line) == Parsed(hint=f"try {classes}")
    assert (read("!join xyzzy"), PARSER.parse("!join xyzzy").note) == (
        "join",
        f"no such class here. Try {classes}",
    )
    for talk in ("pls", "me", "Madge", "catJAM", "lets gooooo", "the fight", "to support you", "@bo", ":)"):
        assert (read(f"!join {talk}"), PARSER.parse(f"!join {talk}").note) == ("join", "")


def test_a_streamers_own_content_gets_the_same():
    own = {
        "skills": {"charge": {**CONTENT.skills["smite"].model_dump(), "name": "Wild Charge"}},
        "classes": {
            "bard": {"name": "Lute Player", "hp": 90, "skills": ["charge", "cleave"], "words": ["minstrel"]},
            "wizard": {"name": "Wizard", "hp": 90},
        },
        "monsters": {"slime": {"name": "Große Gelee", "hp": 9, "words": ["слизень"]}},
        "items": {"ward": {"name": "Bubble Tea"}},
    }
    parser = Parser(catalog_with(own).content)
    meant = table("""
!join bard = join bard; !join lute player = join bard; !join minstrle = join bard; !join wizard = join wizard
!cast wild charge = skill 1; !charge = skill 1; !skill cleave = skill cleave; !use bubble tea = use 3
!attack slimes = attack slime; !attack GROSSE GELEE = attack slime; !attack Слизень = attack slime
!attack gelee = attack slime; !help minstrel = help bard
""")
    assert [(line, read(line, parser)) for line, _ in meant] == meant


@pytest.mark.parametrize("word", ["gold", "play", "mage", "dance", "wave", "look", "jion"])
def test_an_alias_beats_any_word_that_the_first_release_lacked(word):
    parser = Parser(CONTENT, aliases={word: "shop"})
    assert (read(f"!{word}", parser), parser.parse(f"!{word}").screen_only) == ("shop", False)


def test_a_disabled_command_stays_disabled_under_its_new_words():
    parser = Parser(CONTENT, aliases={"enrol": "join"}, disabled=["join", "use", "stats", "look", "rank"])
    off = ["!play", "!jion", "!mage", "!joinmage", "!potion", "!drink 1", "!gold", "!hat", "!rank", "!rnak"]
    assert [line for line in off if parser.parse(line) != Parsed()] == []
    roundabout = ["!skill potion", "!when hp<30 drink potion", "!when hp<30 heal", "!buy crown"]
    assert [line for line in roundabout if parser.parse(line).command] == []
    assert [read(line, parser) for line in ("!enorl wizard", "!top me")] == ["join mage", "top me"]
    assert read("!enrol bard", parser).startswith("try !enrol warrior")


def test_every_everyday_word_stands_for_a_command_and_hides_none():
    assert {meant[0] for meant in english.EVERYDAY.values()} <= set(COMMANDS)
    assert [word for word in english.EVERYDAY if word in COMMANDS or not read(f"!{word}")] == []
