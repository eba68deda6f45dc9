"""A line of chat in; a command, a hint, or nothing out."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import cast

from app.rules.command_words import WORD_PATTERN
from app.rules.commands import Command
from app.rules.commands.arguments import OtherUsageError
from app.rules.commands.chains import THEN, Chain
from app.rules.content import Content
from chat_bot.parsing.emotes import without_emotes
from chat_bot.parsing.grammar import verbs
from chat_bot.parsing.text import plain, without_emoji, without_mentions
from chat_bot.parsing.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Parsed:
    """Both are None for a line that is not meant for the game."""

    command: Command | None = None
    hint: str | None = None
    for_moderators: bool = field(default=False, compare=False)  # from anyone else, "!keep going" is talk
    with_talk: bool = field(default=False, compare=False)  # other words follow: "!join to play"


_NOT_FOR_US = Parsed()
# The command word may run straight into a number: !skill1, !attack#12.
_WORD_AND_REST = re.compile(
    rf"({WORD_PATTERN})(?:$|[!?.,~]+(?= |$)| |(?P<run_on>(?=#?[0-9]+(?![0-9a-z]))))(?P<rest>.*)"
)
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
        vocabulary = Vocabulary(aliases, disabled)
        self._commands = verbs(content, vocabulary)
        vocabulary.check(self._commands)
        self._verbs = vocabulary.first_words(self._commands)
        self._prefix = prefix
        self._plain_prefix = plain(prefix) or prefix

    def parse(self, text: str) -> Parsed:
        parsed = self._parse(text)
        # Only a word that fits nowhere is taken for an emote: "!vote TOWER" is a vote.
        if parsed.hint and (second_try := self._parse(without_emotes(text))).command:
            return second_try
        return parsed

    def _parse(self, text: str) -> Parsed:
        line = plain(text)
        for start in (line, without_mentions(line)):
            if start.startswith(self._plain_prefix):
                return self._read(without_emoji(start.removeprefix(self._plain_prefix)), prefixed=True)
        return self._read(line, prefixed=False) if _EXACT.fullmatch(line) else _NOT_FOR_US

    def _read(self, line: str, *, prefixed: bool) -> Parsed:
        found = _WORD_AND_REST.match(line)
        verb = self._verbs.get(found[1]) if found else None
        if not found or not verb or not (prefixed or verb.works_bare):
            return _NOT_FOR_US
        if found["run_on"] is not None and not verb.usage:
            return _NOT_FOR_US  # !top10 is another bot's.
        words = found["rest"].replace(",", " ").split()
        if prefixed:
            words = words[:-1] if words[-1:] == ["<3"] else words  # a heart, not a 3 in brackets
            words = [bare for word in words if (bare := word.lstrip("([<").rstrip(")]>!?.~"))]
        try:
            command, taken = verb.read(words)
        except (ValueError, LookupError) as error:
            usage = self._commands[str(error)].usage if isinstance(error, OtherUsageError) else verb.usage
            usage = usage or self._commands[THEN].usage
            hint = Parsed(hint=f"try {self._prefix}{usage}", for_moderators=verb.for_moderators)
            return hint if prefixed and usage else _NOT_FOR_US
        if not (prefixed or 0 < taken == len(words)):
            return _NOT_FOR_US
        return Parsed(cast(Command, command), with_talk=taken < len(words) and not isinstance(command, Chain))
