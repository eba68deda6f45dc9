"""Aliases, and commands that are switched off."""

import re

import pytest

from app.content.loader import load_catalog
from app.toml_files import InputError
from chat_bot.parsing.parser import Parsed, Parser

CONTENT = load_catalog().content


def parser_with(disabled="", **aliases):
    return Parser(CONTENT, aliases=aliases, disabled=disabled.split())


def spellings(parser, *texts):
    return [command and command.spelling() for command in (parser.parse(text).command for text in texts)]


def test_an_alias_is_another_word_for_a_command():
    parser = parser_with(enlist="join", cast="skill")
    assert spellings(parser, "!Enlist mage", "!join mage") == ["join mage"] * 2
    assert spellings(parser, "!cast2", "cast 2", "!skill 2") == ["skill 2"] * 3
    assert parser.parse("enlist mage") == Parsed()


@pytest.mark.parametrize(
    "text", ["!join", "!top", "!skill 1", "skill 1", "!skill1", "!skill nine", "@bo !top"]
)
def test_a_disabled_word_gets_no_reaction_even_when_it_has_an_alias(text):
    assert parser_with("join top skill", enlist="join", cast="skill").parse(text) == Parsed()


def test_an_alias_outlives_its_commands_own_word():
    parser = parser_with("join top", enlist="join")
    assert spellings(parser, "!enlist") == ["join"]


@pytest.mark.parametrize(
    "text",
    ["!goto c3 then hold", "!goto c3 then !hold", "!then hold", "!when boss hold", "!when hp<30 use 1"],
)
def test_a_disabled_command_is_reached_through_then_or_when_only_if_it_has_an_alias(text):
    refused = parser_with("hold use").parse(text)
    assert refused.command is None
    assert not re.search(r"\b(hold|use)\b", refused.hint)

    renamed = parser_with("hold use", wait="hold", drink="use")
    in_aliases = text.replace("hold", "wait").replace("use", "drink")
    assert renamed.parse(in_aliases) == renamed.parse(text) == parser_with().parse(text)
    assert renamed.parse(text).command


def test_two_commands_can_swap_words():
    parser = parser_with("hold stop", hold="stop", stop="hold")
    assert spellings(parser, "!hold", "!stop then hold") == ["stop", "hold then stop"]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("!cast 9", "try !cast 1 to 4, or a skill's name. !help skills lists yours"),
        ("!save 1", "try !save 1 off, to save a skill for yourself, or !save 1 on"),
        ("!wear", "try !wear iron arms, or a piece's number. !inv lists your gear"),
        ("!then dance", "try !go c3 then hold, with up to 5 orders"),
        ("!upon dusk", "try !upon boss cast 1, or !upon gate<50 go gate. !upon clear forgets them"),
    ],
)
def test_a_hint_uses_words_that_work(text, hint):
    aliases = {"cast": "skill", "save": "auto", "wear": "equip", "go": "goto", "upon": "when"}
    assert parser_with("skill auto equip goto when use", **aliases).parse(text).hint == hint


def test_with_no_orders_to_chain_there_is_no_hint_about_chains():
    parser = parser_with("goto hold march attack gather patrol stop")
    assert parser.parse("!then dance") == Parsed()


@pytest.mark.parametrize(
    ("disabled", "aliases", "key", "fix"),
    [
        ("jion", {}, "chat.disabled", "did you mean join?"),
        ("", {"enlist": "jion"}, "chat.aliases.enlist", "did you mean join?"),
        ("", {"join": "enlist"}, "chat.aliases.join", 'Write enlist = "join"'),
        ("", {"top": "stats"}, "chat.aliases.top", 'add "top" to chat.disabled'),
        ("enlist", {"enlist": "join"}, "chat.disabled", "Remove it from chat.aliases"),
    ],
)
def test_a_word_that_cannot_work_is_refused_with_its_key_and_the_fix(disabled, aliases, key, fix):
    with pytest.raises(InputError, match=f"^{re.escape(key)}: .*{re.escape(fix)}"):
        parser_with(disabled, **aliases)
