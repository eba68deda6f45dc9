"""A line of chat in; a command, a hint, or nothing out."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple, cast, get_args

from app.rules.command_words import WORD_PATTERN
from app.rules.commands import BaseCommand, Command, Join
from app.rules.commands.arguments import AmountError, OtherUsageError, UnclearError
from app.rules.commands.chains import THEN, Chain
from app.rules.commands.samples import spoken
from app.rules.content import Content
from chat_bot.parsing import english
from chat_bot.parsing.emotes import without_emotes
from chat_bot.parsing.first_words import Meaning
from chat_bot.parsing.grammar import Grammar, Lexicon, Reach
from chat_bot.parsing.text import LONGEST_MESSAGE, plain, without_emoji, without_mentions
from chat_bot.parsing.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Parsed:
    """Both are None for a line that is not meant for the game."""

    command: Command | None = None
    hint: str | None = None
    for_moderators: bool = field(default=False, compare=False)  # from anyone else, "!keep going" is talk
    with_talk: bool = field(default=False, compare=False)  # other words follow: "!join to play"
    screen_only: bool = field(default=False, compare=False)  # another bot may be answering in chat
    note: str = field(default="", compare=False)  # to be told beside the command


class _Attempt(NamedTuple):
    parsed: Parsed
    is_sure: bool = True  # else the words that did not fit may be emotes


_NOT_FOR_US = _Attempt(Parsed())
_MOST_SUGGESTED = 3
_LINES_REMEMBERED = 256
_PICKS = ("1", "2", "3")  # !2 is !pick 2
# The command word may run straight into a number: !skill1, !attack#12.
_WORD_AND_REST = re.compile(
    rf"({WORD_PATTERN})(?:$|[!?.,~]+(?= |$)| |(?P<run_on>(?=#?[0-9]+(?![0-9a-z]))))(?P<rest>.*)"
)
_THOUSANDS = re.compile(r"(?<![0-9,.])[0-9]{1,3}(,[0-9]{3})+(?![0-9])")
# With no prefix, any other punctuation makes it talk: "use? 2".
_EXACT = re.compile(rf"(?>{WORD_PATTERN}) ?[#\w](.*[a-z0-9%])?")


class Parser:
    def __init__(
        self,
        content: Content,
        prefix: str = "!",
        *,
        aliases: Mapping[str, str] = MappingProxyType({}),
        disabled: Collection[str] = (),
    ) -> None:
        """`aliases` maps a new word to a command's own. Raises InputError for a word that cannot work."""
        self._content = content
        self._vocabulary = vocabulary = Vocabulary(aliases, disabled, prefix)
        self._lexicon = lexicon = Lexicon(content, vocabulary)
        self._verbs = {
            reach: Grammar(content, vocabulary, lexicon, reach).verbs() for reach in get_args(Reach)
        }
        self._commands = self._verbs["names"]
        vocabulary.check(self._commands, lexicon.everyday)
        self._prefix = prefix
        self._plain_prefix = plain(prefix) or prefix
        self._remembered = lru_cache(_LINES_REMEMBERED)(self._understand)  # Chat repeats itself.

    def parse(self, text: str) -> Parsed:
        return self._remembered(text[:LONGEST_MESSAGE])

    def _understand(self, text: str) -> Parsed:
        parsed, is_sure = self._parse(text)
        # Only a word that fits nowhere is taken for an emote: "!vote TOWER" is a vote.
        if not is_sure and (second_try := self._parse(without_emotes(text)).parsed).command:
            return second_try
        return parsed

    def _parse(self, text: str) -> _Attempt:
        line = plain(text)
        for start in (line, without_mentions(line)):
            if start.startswith(self._plain_prefix):
                return self._read(without_emoji(start.removeprefix(self._plain_prefix)))
        return self._read_bare(line) if _EXACT.fullmatch(line) else _NOT_FOR_US

    def _read_bare(self, line: str) -> _Attempt:
        found = _WORD_AND_REST.match(line)
        meaning = self._lexicon.first.meanings.get(found[1]) if found else None
        if not found or not meaning or not meaning.is_own or not self._commands[meaning.command].works_bare:
            return _NOT_FOR_US
        words = found["rest"].replace(",", " ").split()
        try:
            command, taken = self._verbs["exact"][meaning.command].read(words)
        except (ValueError, LookupError):
            return _NOT_FOR_US
        return _Attempt(Parsed(cast(Command, command))) if 0 < taken == len(words) else _NOT_FOR_US

    def _read(self, line: str) -> _Attempt:
        if line in _PICKS and (pick := self._vocabulary.word_for("pick")):
            line = f"{plain(pick)} {line}"
        found, first = _WORD_AND_REST.match(line), self._lexicon.first
        if not found:
            return _NOT_FOR_US
        known = first.meanings.get(found[1])
        meanings, rest = [known] if known else first.guesses(found[1]), found["rest"]
        if [meaning.command for meaning in meanings] == ["donate"]:  # Elsewhere 40,100 is a point.
            rest = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), rest)
        words = rest.replace(",", " ").split()
        words = words[:-1] if words[-1:] == ["<3"] else words  # a heart, not a 3 in brackets
        words = [bare for word in words if (bare := word.lstrip("([<").rstrip(")]>!?.~"))]
        if found["run_on"] is not None:  # !top10 is another bot's.
            meanings = [m for m in meanings if self._commands[m.command].usage and not m.is_shared]
        if not meanings:
            run_on = None if known else first.run_on(found[1])
            return self._read_run_on(run_on, words) if run_on else _NOT_FOR_US
        if len(meanings) > 1:
            examples = [" ".join([meaning.command, *meaning.args]) for meaning in meanings]
            if any(self._commands[meaning.command].for_moderators for meaning in meanings):
                return _NOT_FOR_US
            return _Attempt(replace(self._suggest(*examples), screen_only=True))
        attempt = self._read_as(meanings[0], words, is_guess=not known)
        if meanings[0].is_shared or not known:
            # Words that do not fit it are for another bot: "!rank valorant", "!commands add".
            unfit = attempt.parsed.note or (words and not attempt.is_sure)
            if unfit and (meanings[0].is_shared or not attempt.parsed.note):
                return _Attempt(Parsed(), is_sure=False)
        return attempt._replace(parsed=replace(attempt.parsed, screen_only=meanings[0].is_shared))

    def _read_run_on(self, meaning: Meaning, words: list[str]) -> _Attempt:
        try:
            command, taken = self._commands[meaning.command].read([*meaning.args, *words])
        except (ValueError, LookupError):
            return _NOT_FOR_US
        return _Attempt(self._guessed(command)) if taken else _NOT_FOR_US

    def _read_as(self, meaning: Meaning, typed: list[str], *, is_guess: bool) -> _Attempt:
        words = [*meaning.args, *typed]
        if meaning.command == "join" and words[:1] in (["to"], ["for"]):  # "to support you" names no class
            return _Attempt(Parsed(Join(), with_talk=True))
        try:
            command, taken = self._commands[meaning.command].read(words)
        except AmountError as error:
            hint = f"{self._usage(meaning.command, error).hint}. Nothing was spent"
            return _Attempt(Parsed(hint=hint), is_sure=not is_guess)
        except (ValueError, LookupError) as error:
            return self._guess(meaning.command, words) or _Attempt(self._usage(meaning.command, error), False)
        rest = [] if isinstance(command, Chain) else words[taken:]
        is_talk = all(map(english.is_talk, rest))
        if not taken and not is_talk and (guess := self._guess(meaning.command, words)):
            return guess
        if isinstance(command, Join) and not command.hero_class and (doubt := self._unknown_class(rest)):
            return doubt
        parsed = self._guessed(command) if is_guess else Parsed(cast(Command, command))
        return _Attempt(
            replace(parsed, with_talk=bool(rest)), is_sure=is_talk or (meaning.is_own and not is_guess)
        )

    def _guess(self, command_word: str, words: list[str]) -> _Attempt | None:
        """The words as near misses of names."""
        try:
            command, taken = self._verbs["guesses"][command_word].read(words)
        except UnclearError as error:
            if error.command not in (command_word, "skill", "use") or command_word in ("when", "auto"):
                return None
            return _Attempt(self._suggest(*(f"{error.command} {spoken(name)}" for name in error.choices)))
        except (ValueError, LookupError):
            return None
        if not taken and not isinstance(command, Chain):
            return None
        return _Attempt(replace(self._guessed(command), with_talk=0 < taken < len(words)))

    def _guessed(self, command: BaseCommand) -> Parsed:
        if command.may_be_guessed():
            return Parsed(cast(Command, command))
        # What a viewer typed is never repeated, and these hold a name or a code.
        if command.for_moderators or command.type == "link":
            return self._usage(command.type, ValueError())
        return self._suggest(command.suggestion(self._content))

    def _suggest(self, *examples: str) -> Parsed:
        lines = [self._prefix + example for example in self._vocabulary.reworded(*examples[:_MOST_SUGGESTED])]
        return Parsed(hint=f"try {' or '.join(lines)}" if lines else None)

    def _usage(self, command_word: str, error: Exception) -> Parsed:
        verb = self._commands[command_word]
        usage = self._commands[str(error)].usage if isinstance(error, OtherUsageError) else verb.usage
        usage = usage or self._commands[THEN].usage
        return Parsed(
            hint=f"try {self._prefix}{usage}" if usage else None, for_moderators=verb.for_moderators
        )

    def _unknown_class(self, words: list[str]) -> _Attempt | None:
        """A class from another game is asked to choose again. Any other word joins, and is told."""
        words = [word for word in words if word not in english.SMALL]
        if not words or english.is_talk(words[0]) or not words[0][0].isalpha():
            return None
        classes = self._lexicon.samples["classes"]
        if english.CLASSES.intersection(words[:2]):
            return _Attempt(Parsed(hint=f"try {self._vocabulary.sentence('!join')} {classes}"))
        note = f"no such class here. Try {self._vocabulary.sentence('!join')} {classes}"
        return _Attempt(Parsed(Join(), with_talk=True, note=note), is_sure=False)
