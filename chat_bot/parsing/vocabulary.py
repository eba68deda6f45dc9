"""Which typed word means which command, once the streamer's aliases and switches are applied."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from app.rules.command_words import CommandWords
from app.toml_files import InputError, suggestion

T = TypeVar("T")


class Vocabulary:
    def __init__(self, aliases: Mapping[str, str], disabled: Collection[str]) -> None:
        self._aliases = dict(aliases)
        self._disabled = tuple(disabled)
        self._words = CommandWords(aliases=tuple(aliases.items()), disabled=self._disabled)

    def check(self, commands: Collection[str]) -> None:
        """Raises InputError, with a line for each mistake."""
        known = sorted(commands)
        mistakes = [
            f"chat.disabled: {word} is an alias. Remove it from chat.aliases instead."
            if word in self._aliases
            else f"chat.disabled: there is no command called {word}{suggestion(word, known)}"
            for word in self._disabled
            if word not in commands
        ]
        for alias, command in self._aliases.items():
            key = f"chat.aliases.{alias}"
            if command not in commands and alias in commands:
                mistakes.append(f'{key}: the new word goes first. Write {command} = "{alias}".')
            elif command not in commands:
                mistakes.append(f"{key}: there is no command called {command}{suggestion(command, known)}")
            elif alias != command and alias in commands and alias not in self._disabled:
                mistakes.append(
                    f'{key}: {alias} is already a command. Choose another word, or add "{alias}" '
                    "to chat.disabled."
                )
        if mistakes:
            raise InputError("\n".join(mistakes))

    def word_for(self, command: str) -> str | None:
        """A word that works for it, or None when it is switched off."""
        return self._words.word_for(command) or None

    def first_words(self, table: Mapping[str, T]) -> dict[str, T]:
        """`table`, keyed by the words that may start a line."""
        own = {command: entry for command, entry in table.items() if command not in self._disabled}
        return own | {alias: table[meant] for alias, meant in self._aliases.items() if meant in table}

    def inner_words(self, table: Mapping[str, T]) -> dict[str, T]:
        """After `then` or `when` no other bot is listening, so a renamed command keeps its own word too."""
        own = {command: entry for command, entry in table.items() if self.word_for(command)}
        return own | self.first_words(table)

    def reworded(self, *examples: str) -> list[str]:
        """The examples whose command is on, each starting with a word that works."""
        return list(filter(None, map(self._words.example, examples)))
