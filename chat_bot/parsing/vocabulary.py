"""Which typed word means which command, once the streamer's aliases and switches are applied."""

import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from app.rules.command_words import WORD_PATTERN, CommandWords
from app.toml_files import InputError, suggestion
from chat_bot.parsing.text import plain, without_accents

T = TypeVar("T")
# The first release's words. An alias may take any later word, since a streamer may have had it first.
_FIRST_WORDS = frozenset({
    "attack", "auto", "build", "buy", "class", "equip", "gather", "goto", "help", "hold", "inv", "join",
    "keep", "leave", "link", "march", "me", "overrule", "patrol", "repair", "return", "shop", "skill",
    "stance", "stats", "stop", "then", "top", "unlink", "use", "vote", "when", "why",
})  # fmt: skip


class Vocabulary:
    def __init__(self, aliases: Mapping[str, str], disabled: Collection[str], prefix: str = "!") -> None:
        self._aliases = dict(aliases)
        self._disabled = tuple(disabled)
        self._words = CommandWords(prefix, tuple(aliases.items()), self._disabled)

    def check(self, commands: Collection[str], everyday: Collection[str] = ()) -> None:
        """Raises InputError, with a line for each mistake. An `everyday` word can be disabled too."""
        known = sorted(commands)
        mistakes = [
            f"chat.disabled: {word} is an alias. Remove it from chat.aliases instead."
            if word in self._aliases
            else f"chat.disabled: there is no command called {word}{suggestion(word, known)}"
            for word in self._disabled
            if word not in commands and (word in self._aliases or word not in everyday)
        ]
        firsts: dict[str, str] = {}
        for alias, command in self._aliases.items():
            key, word = f"chat.aliases.{alias}", plain(alias)
            if command not in commands and alias in commands:
                mistakes.append(f'{key}: the new word goes first. Write {command} = "{alias}".')
            elif command not in commands:
                mistakes.append(f"{key}: there is no command called {command}{suggestion(command, known)}")
            elif word != command and word in _FIRST_WORDS and word not in self._disabled:
                mistakes.append(
                    f'{key}: {word} is already a command. Choose another word, or add "{word}" '
                    "to chat.disabled."
                )
            elif not re.fullmatch(WORD_PATTERN, word):
                mistakes.append(f"{key}: that cannot be typed as one word. Choose another.")
            elif self._aliases[first := firsts.setdefault(word, alias)] != command:
                mistakes.append(f"{key}: chat cannot tell it from {first}. Choose another word.")
        if mistakes:
            raise InputError("\n".join(mistakes))

    def word_for(self, command: str) -> str | None:
        """A word that works for it, or None when it is switched off."""
        return self._words.word_for(command) or None

    def is_disabled(self, word: str) -> bool:
        return word in self._disabled

    def sentence(self, text: str) -> str:
        return self._words.sentence(text)

    def first_words(self, table: Mapping[str, T]) -> dict[str, T]:
        """`table`, keyed by the words that may start a line."""
        own = {command: entry for command, entry in table.items() if command not in self._disabled}
        aliases = {plain(alias): table[meant] for alias, meant in self._aliases.items() if meant in table}
        hurried = {without_accents(alias): entry for alias, entry in aliases.items()}
        free = {word: entry for word, entry in hurried.items() if word not in self._disabled}
        return own | free | {word: entry for word, entry in own.items() if word in _FIRST_WORDS} | aliases

    def inner_words(self, table: Mapping[str, T]) -> dict[str, T]:
        """After `then` or `when` no other bot is listening, so a renamed command keeps its own word too."""
        own = {command: entry for command, entry in table.items() if self.word_for(command)}
        return own | self.first_words(table)

    def reworded(self, *examples: str) -> list[str]:
        """The examples whose command is on, each starting with a word that works."""
        return list(filter(None, map(self._words.example, examples)))
