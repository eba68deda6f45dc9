"""The parser's table: the commands' declarations, fitted to one channel's content and words."""

import re
from collections.abc import Mapping
from functools import partial

from app.rules.commands.base import BaseCommand, Keyword, Reader, Reading, Typed, Words
from app.rules.commands.casts import Cast
from app.rules.commands.chains import THEN, read_orders
from app.rules.commands.orders import FieldOrder
from app.rules.commands.table import MODELS
from app.rules.content import Content
from chat_bot.parsing.text import plain
from chat_bot.parsing.verb import Verb
from chat_bot.parsing.vocabulary import Vocabulary


def verbs(content: Content, vocabulary: Vocabulary) -> dict[str, Verb]:
    """Every command by its own word, whether or not it is on. Usages are in words that work."""
    grammar, table = Grammar(content, vocabulary), {}
    for model in MODELS:
        for keyword in model.keywords:
            table[keyword.word] = grammar.verb(model, keyword, vocabulary.word_for(keyword.word))
    return table


class Grammar:
    """The `Context` in which commands are read."""

    def __init__(self, content: Content, vocabulary: Vocabulary) -> None:
        self.content = content
        self._vocabulary = vocabulary
        self.steps: Mapping[str, Reader] = vocabulary.inner_words(self.readers(FieldOrder))
        self.actions: Mapping[str, Reader] = vocabulary.inner_words(self.readers(FieldOrder, Cast))

    def reworded(self, *examples: str) -> list[str]:
        return self._vocabulary.reworded(*examples)

    def readers(self, *kinds: type[BaseCommand]) -> dict[str, Reader]:
        """Of one command of these kinds, by its own word."""
        return {
            keyword.word: partial(self._read, model, keyword.word)
            for model in MODELS
            if issubclass(model, kinds)
            for keyword in model.keywords
        }

    def verb(self, model: type[BaseCommand], keyword: Keyword, shown_as: str | None = None) -> Verb:
        """`shown_as` takes the place of the command's own word in its usage."""
        own = keyword.word
        read: Reader = partial(self._read, model, own)
        if issubclass(model, FieldOrder):
            read = partial(read_orders, self, plain(self._vocabulary.word_for(own) or own))
        usage = keyword.usage(self) if callable(keyword.usage) else keyword.usage
        if shown_as and own != THEN:  # A chain's usage starts with an order.
            usage = re.sub(rf"(?:^|(?<=, or )){own}\b", shown_as, usage)
        return Verb(read, usage, keyword.works_bare, model.for_moderators)

    def _read(self, model: type[BaseCommand], word: str, args: Words) -> Reading:
        return model.read(Typed(word, args, self))
