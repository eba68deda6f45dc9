"""A command is declared once, and the union, the parser, the help and the refusals follow from that."""

import importlib
import pkgutil
from typing import get_args

import pytest

from app.rules import commands
from app.rules.commands import Ask, BaseCommand, Keep, Leave, Link
from app.rules.commands.table import MODELS, help_examples
from app.rules.viewer import Viewer
from chat_bot.parsing.parser import Parser
from tests.support.arena import built_in

CONTENT = built_in().content
WORDS = [keyword.word for model in MODELS for keyword in model.keywords]


def types_of(model):
    return get_args(model.model_fields["type"].annotation)


def descendants(model):
    return {found for child in model.__subclasses__() for found in (child, *descendants(child))}


def test_every_declared_command_is_in_the_union():
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        importlib.import_module(module.name)
    declared = {model for model in descendants(BaseCommand) if types_of(model) or model.keywords}
    assert declared == set(MODELS), "add it to the union at the foot of its module"


def test_no_word_starts_two_commands():
    assert sorted(WORDS) == sorted(set(WORDS))


@pytest.mark.parametrize("model", [model for model in MODELS if len(types_of(model)) > 1])
def test_a_class_of_several_commands_has_a_word_for_each(model):
    assert {keyword.word for keyword in model.keywords} == set(types_of(model))


def test_every_command_has_a_word_or_is_read_after_anothers():
    parser = Parser(CONTENT)
    indirect = {type(parser.parse(text).command) for text in ("!equip auto on", "!when clear")}
    assert {model for model in MODELS if not model.keywords} == indirect


@pytest.mark.parametrize("word", WORDS)
def test_a_word_alone_is_a_command_or_gets_its_own_usage(word):
    parsed = Parser(CONTENT).parse(f"!{word}")
    assert parsed.command or word in parsed.hint.replace("!", " ").split()


def test_help_shows_its_examples_in_the_declared_order():
    examples = help_examples(CONTENT)
    released = [
        *("join [warrior|rogue|ranger|mage|priest]", "attack [most-hp|most-dmg|least-hp|nearest|12]"),
        *("goto gate|c3", "skill 1", "use 1", "gather wood", "build", "vote", "when hp<30 use 1"),
        *("me", "stats", "inv", "shop", "top", "leave"),
    ]
    assert [example for example in examples if example in released] == released


@pytest.mark.parametrize(
    ("command", "moderator", "is_answer"),
    [
        (Ask(type="stats"), False, True),
        (Link(code="abc234"), False, True),
        (Keep(action="wave"), True, True),
        (Keep(action="wave"), False, False),
        (Leave(), True, False),
    ],
)
def test_a_refusal_is_an_answer_only_to_someone_who_waits_for_one(arena, command, moderator, is_answer):
    arena.rig.host.command_handler.decline(Viewer("ada", "ada", moderator=moderator), command, "not now")
    assert [(reply.text, reply.asked) for reply in arena.battle.order_relay.replies] == [
        ("not now", is_answer)
    ]
