"""The parser's table: the commands' declarations, fitted to one channel's content and words."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from app.rules.commands.arguments import AmountError
from app.rules.commands.base import BaseCommand, Keyword, Reader, Reading, Subject, Typed, Words
from app.rules.commands.casts import Cast
from app.rules.commands.chains import THEN, read_orders
from app.rules.commands.orders import FieldOrder
from app.rules.commands.samples import samples
from app.rules.commands.table import MODELS
from app.rules.content import Content
from chat_bot.parsing.english import EVERYDAY, SMALL, is_talk
from chat_bot.parsing.first_words import FirstWords, everyday_meanings
from chat_bot.parsing.names import Found, names_in
from chat_bot.parsing.text import plain
from chat_bot.parsing.verb import Verb
from chat_bot.parsing.vocabulary import Vocabulary

# How loosely words are read. With no prefix a line is likelier to be talk, so it must be exact: "use potion"
# may well be advice to the streamer.
Reach = Literal["exact", "names", "guesses"]
_MOST_SKIPPED = 3


def verbs(content: Content, vocabulary: Vocabulary) -> dict[str, Verb]:
    """Every command by its own word, whether or not it is on. Usages are in words that work."""
    return Grammar(content, vocabulary).verbs()


class Lexicon:
    """Every word that one channel's chat can use."""

    def __init__(self, content: Content, vocabulary: Vocabulary) -> None:
        commands = [keyword.word for model in MODELS for keyword in model.keywords]
        own = {command: command for command in commands}
        topics = {
            word: meant[-1] if meant[0] == "help" else meant[0]
            for word, meant in EVERYDAY.items()
            if meant != ("help",)
        }
        self.names = names_in(content, own | vocabulary.first_words(own), topics)
        self.everyday = everyday_meanings(self.names)
        self.first = FirstWords(commands, self.everyday, vocabulary)
        self.samples = samples(content)


class Grammar:
    """The `Context` in which commands are read."""

    def __init__(
        self, content: Content, vocabulary: Vocabulary, lexicon: Lexicon | None = None, reach: Reach = "names"
    ) -> None:
        self.content = content
        self._vocabulary = vocabulary
        self._lexicon = lexicon or Lexicon(content, vocabulary)
        self._reach = reach
        self.steps: Mapping[str, Reader] = self._inner(self.readers(FieldOrder))
        self.actions: Mapping[str, Reader] = self._inner(self.readers(FieldOrder, Cast))

    def reworded(self, *examples: str) -> list[str]:
        return self._vocabulary.reworded(*examples)

    def is_on(self, command: str) -> bool:
        return self._vocabulary.word_for(command) is not None

    def named(self, subject: Subject, words: Words) -> Found:
        names = self._lexicon.names[subject]
        if self._reach == "exact":
            return (), 0
        return names.exact(words) if self._reach == "names" else names.guess(words)

    def readers(self, *kinds: type[BaseCommand]) -> dict[str, Reader]:
        """Of one command of these kinds, by its own word."""
        return {
            keyword.word: partial(self._read, model, keyword.word)
            for model in MODELS
            if issubclass(model, kinds)
            for keyword in model.keywords
        }

    def verbs(self) -> dict[str, Verb]:
        return {
            keyword.word: self.verb(model, keyword, self._vocabulary.word_for(keyword.word))
            for model in MODELS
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
        first, *more = usage.format_map(self._lexicon.samples).split(". ")
        sentences = [self._vocabulary.sentence(first) or first, *map(self._vocabulary.sentence, more)]
        return Verb(read, ". ".join(filter(None, sentences)), keyword.works_bare, model.for_moderators)

    def _inner(self, readers: Mapping[str, Reader]) -> dict[str, Reader]:
        everyday: dict[str, Reader] = {
            word: partial(_read_after, readers[meaning.command], meaning.args)
            for word, meaning in self._lexicon.first.meanings.items()
            if meaning.command in readers and not meaning.is_own
        }
        return everyday | self._vocabulary.inner_words(readers)

    def _read(self, model: type[BaseCommand], word: str, args: Words) -> Reading:
        def read(words: Words) -> Reading:
            return model.read(Typed(word, words, self))

        return read(args) if self._reach == "exact" or model.for_moderators else _read_loosely(read, args)


def _read_after(read: Reader, first: Words, args: Words) -> Reading:
    command, taken = read([*first, *args])
    return command, max(0, taken - len(first))


def _read_loosely(read: Callable[[Words], Reading], args: Words) -> Reading:
    """As typed, else past small words ("as a mage"), else with none of them if they are all talk ("pls")."""
    small = next((place for place, word in enumerate(args) if word not in SMALL), len(args))
    errors: list[Exception] = []
    plain_reading = None
    for skip in range(min(small, _MOST_SKIPPED, max(len(args) - 1, 0)) + 1):
        try:
            command, taken = read(args[skip:])
        except AmountError:
            raise
        except (ValueError, LookupError) as error:
            errors.append(error)
            continue
        if taken:
            return command, skip + taken
        plain_reading = plain_reading or (command, 0)
    if plain_reading:
        return plain_reading
    if args and all(map(is_talk, args)):
        return read([])
    raise errors[-1]
