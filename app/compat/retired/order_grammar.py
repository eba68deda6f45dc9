"""The words of orders, chains and tactics, as a table apart from the other commands'."""

from collections.abc import Mapping

from app.rules.commands import Chain, FieldOrder, When
from app.rules.commands.table import MODELS
from app.rules.content import Content
from chat_bot.parsing.grammar import Grammar
from chat_bot.parsing.verb import Verb
from chat_bot.parsing.vocabulary import Vocabulary


def order_verbs(content: Content, casts: Mapping[str, Verb], vocabulary: Vocabulary) -> dict[str, Verb]:
    """`casts` are the other verbs that a tactic may use."""
    grammar = Grammar(content, vocabulary)
    others = {word: verb.read for word, verb in casts.items()}
    grammar.actions = vocabulary.inner_words(grammar.readers(FieldOrder) | others)
    return {
        keyword.word: grammar.verb(model, keyword)
        for model in MODELS
        if issubclass(model, FieldOrder | Chain | When)
        for keyword in model.keywords
    }
