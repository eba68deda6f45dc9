"""The released table of orders' words still reads as it did."""

import importlib

import pytest

from app.rules.commands import CastSkill
from chat_bot.parsing.vocabulary import Vocabulary
from tests.support.arena import built_in


def test_order_verbs_reads_orders_and_lets_a_tactic_use_the_callers_own_verbs():
    verb = importlib.import_module("chat_bot.verb")
    casts = {"zap": verb.Verb(lambda words: (CastSkill(slot=verb.whole(words[0])), 1))}
    order_verbs = importlib.import_module("chat_bot.order_grammar").order_verbs
    table = order_verbs(built_in().content, casts, Vocabulary({}, ()))

    assert {"attack", "goto", "hold", "then", "when"} <= table.keys()
    assert not {"join", "skill", "zap"} & table.keys()
    assert table["goto"].read(["c3", "then", "hold"])[0].spelling() == "goto c3 then hold"
    assert table["when"].read(["boss", "zap", "2"])[0].spelling() == "when boss skill 2"
    with pytest.raises(LookupError):
        table["when"].read(["boss", "skill", "2"])
    with pytest.raises(verb.OtherUsageError):
        table["then"].read(["dance"])
