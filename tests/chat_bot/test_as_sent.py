"""Chat as people send it: with /me, cheers and emotes, from any keyboard, in the streamer's own words."""

import asyncio

import pytest

from app.config import ChatSettings
from app.content.loader import load_catalog
from app.toml_files import InputError
from chat_bot.parsing.parser import Parsed, Parser
from chat_bot.twitch.irc.hub import ChatHub
from tests.support.twitch import wait_until

CONTENT = load_catalog().content
PARSER = Parser(CONTENT)
MARKED = [
    ("!join", {"action": True}, "join"),
    ("Cheer100 !join mage", {"bits": 100}, "join mage"),
    ("uni1 4Head50 !goto c3 Corgo5", {"bits": 56}, "goto c3"),
    ("skill1 Cheer100", {"bits": 100}, "skill 1"),
    ("Corgo100 !join", {}, None),
    ("!attack Squid1", {"emotes": ("Squid1",)}, "attack"),
    ("!vote \U0001f600 Kippa Kippa tower", {"emotes": ("Kippa",), "action": True}, "vote tower"),
    ("Kippa !join ada1 mage", {"emotes": ("Kippa", "ada1")}, "join mage"),
    ("Kippa", {"emotes": ("Kippa",)}, None),
]


def spelling(text, parser=PARSER):
    command = parser.parse(text).command
    return command and command.spelling()


def parser_with(aliases, *disabled):
    chat = ChatSettings(aliases=aliases, disabled=disabled)
    return Parser(CONTENT, aliases=chat.aliases, disabled=chat.disabled)


@pytest.mark.parametrize("reader", ["guest", "logged in", "hosted"])
async def test_every_reader_sees_through_me_cheers_and_emotes(stream, twitch, reader):
    if reader == "hosted":
        hub = ChatHub(stream.settings())
        hub.add(twitch.channel, stream.record, print, print)
        stream.task = asyncio.create_task(hub.run())
        await wait_until(lambda: hub.is_reading(twitch.channel) and twitch.readers())
    else:
        if reader == "logged in":
            stream.log_in()
        await stream.start()
    for text, marks, _ in MARKED:
        await twitch.say("42", "Ada", text, **marks)

    assert [spelling(text) for text in await stream.heard()] == [meant for *_, meant in MARKED]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((f"!attack {emote}", "attack") for emote in ("KEKW", "catJAM", "Kappa", "4Head", ":)", "<3", "xD")),
        ("!vote PogChamp", "vote"),
        ("!vote monkaS tower", "vote tower"),
        ("!vote TOWER", "vote tower"),
        ("!gather Sadge", "gather"),
        ("!ATTACK LUL", "attack"),
        ("!attack Cheer100", "attack"),
        ("Cheer100 !join", "join"),
        ("!goto c3 then attack peepoRun", "goto c3 then attack"),
        ("!when boss attack KEKW", "when boss attack"),
        ("!keep kick PogChamp", "keep kick pogchamp"),
    ],
)
def test_an_emote_that_twitch_does_not_mark_is_no_argument(text, meant):
    assert spelling(text) == meant


@pytest.mark.parametrize(
    "text", ["!vote moat", "!vote Moat", "!VOTE MOAT", "!attack most KEKW", "!skill KEKW", "!goto Kappa"]
)
def test_a_mistake_is_not_taken_for_an_emote(text):
    assert PARSER.parse(text).hint.startswith(f"try {text.split()[0].lower()} ")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!JO\u0130N PR\u0130EST", "join priest"),
        ("!jo\u0131n", "join"),
        *((f"!join{stop}", "join") for stop in "\u3002\u3001\uff01\uff5e\u301c\u061f\u0964\uff61"),
        ("\uff01skill\u3000\uff12\u3002", "skill 2"),
        ("!join \u300cmage\u300d", "join mage"),
        ("!goto 40\u300160", "goto 40 60"),
        ("!attack most\u30fchp", "attack most-hp"),
        ("!goto \u04413", "goto c3"),
        ("goto \u04413", "goto c3"),
        ("!march \u0412 2", "march b2"),
        ("!patrol \u03971 then goto \u04154", "patrol h1 then goto e4"),
        ("!keep kick \u0441\u0430\u0448\u0430", "keep kick \u0441\u0430\u0448\u0430"),
    ],
)
def test_any_keyboard_will_do(text, meant):
    assert spelling(text) == meant


@pytest.mark.parametrize(
    "word", ["играть", "参加", "プレー", "참가", "Défendre", "KATIL", "İleri", "παίξε", "เล่น", "खेलो", "العب"]
)
def test_an_alias_in_any_script_works_wherever_its_command_did(word):
    parser = parser_with({word: "attack"}, "attack")
    lines = [f"!{word} 3", f"\uff01{word.upper()}3\u3002", f"{word} 3", f"!{word} 3 then hold"]
    assert [spelling(line, parser) for line in lines] == ["attack 3"] * 3 + ["attack 3 then hold"]
    assert spelling(f"!hold then {word}", parser) == "hold then attack"
    assert spelling(f"!when boss {word} nearest", parser) == "when boss attack nearest"
    assert parser.parse(f"{word} hello") == parser.parse("!attack") == Parsed()
    taught = parser.parse(f"!{word} 0").hint.split()[1]
    assert spelling(taught, parser) == "attack"


def test_an_alias_may_be_typed_without_its_accents():
    parser = parser_with({"παίξε": "join", "kat\u0131l": "join", "stoß": "attack", "tóp": "stats"})
    lines = ["!\u03a0\u0391\u0399\u039e\u0395", "!KATIL", "!STOSS", "!tóp", "!top"]
    assert [spelling(line, parser) for line in lines] == ["join", "join", "attack", "stats", "top"]
    assert parser_with({"tóp": "stats"}, "top").parse("!top") == Parsed()


@pytest.mark.parametrize("word", ["two words", "p2", "\u2694", "\u0301a", "", "a" * 21])
def test_an_alias_that_is_no_word_is_refused(word):
    with pytest.raises(ValueError, match="up to 20 letters"):
        ChatSettings(aliases={word: "join"})


@pytest.mark.parametrize(
    ("aliases", "why"),
    [
        ({"jo\u0131n": "leave"}, "join is already a command"),
        ({"kat\u0131l": "join", "katil": "leave"}, "cannot tell it from"),
        ({"\u3164": "join"}, "cannot be typed"),
    ],
)
def test_an_alias_that_chat_could_not_tell_apart_is_refused(aliases, why):
    with pytest.raises(InputError, match=why):
        parser_with(aliases)
