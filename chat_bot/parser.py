"""A line of chat in; a command, a hint, or nothing out."""

import re
from dataclasses import dataclass

from app.rules.commands import Command
from app.rules.content import Content
from chat_bot.grammar import verbs
from chat_bot.text import plain, without_mentions


@dataclass(frozen=True, slots=True)
class Parsed:
    """Both are None for a line that is not meant for the game."""

    command: Command | None = None
    hint: str | None = None


_NOT_FOR_US = Parsed()
# The command word may run straight into a number: !skill1, !attack#12.
_WORD_AND_REST = re.compile(r"([a-z]+)(?:$|[!?.,]+(?= |$)| |(?=#?[0-9]))(.*)")


class Parser:
    def __init__(self, content: Content, prefix: str = "!") -> None:
        self._verbs = verbs(content)
        self._prefix = prefix
        self._plain_prefix = plain(prefix) or prefix

    def parse(self, text: str) -> Parsed:
        line = plain(text)
        if not line.startswith(self._plain_prefix):
            line = without_mentions(line)
        prefixed = line.startswith(self._plain_prefix)
        found = _WORD_AND_REST.match(line.removeprefix(self._plain_prefix).lstrip())
        verb = self._verbs.get(found[1]) if found else None
        if not found or not verb or not (prefixed or verb.works_bare):
            return _NOT_FOR_US
        words = found[2].replace(",", " ").split()
        if prefixed:
            words = [bare for word in words if (bare := word.lstrip("([<").rstrip(")]>!?."))]
        try:
            command, taken = verb.read(words)
        except (ValueError, LookupError):
            return Parsed(hint=f"try {self._prefix}{verb.usage}") if prefixed else _NOT_FOR_US
        return Parsed(command) if prefixed or 0 < taken == len(words) else _NOT_FOR_US
