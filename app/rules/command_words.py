"""What viewers type for each command in one channel, once its aliases and switches are applied."""

import re
import unicodedata

from msgspec import Struct

# Before the space that follows a full stop, a colon or a semicolon.
_CLAUSE_END = re.compile(r"(?<=[.:;])(?= )")
# A pattern for a command's word in a line that is in lower case: a to z, and all that is not ASCII.
WORD_PATTERN = r"[^\x00-`{-\x7f]+"
_MARKED = re.compile(r"(?<!\S)([!~])([a-z]+)")
_LONGEST_WORD = 20
# Persian and the scripts of India need them inside a word.
_JOINERS = "\u200c\u200d"


def command_word(typed: str) -> str:
    """A word from the settings, in any script, as it will be shown. Raises ValueError."""
    # The capital dotted I of Turkish leaves its dot behind.
    word = unicodedata.normalize("NFKC", typed).lower().replace("i\u0307", "i").strip().lstrip("!")
    letters = all(unicodedata.category(sign)[0] in "LM" or sign in _JOINERS for sign in word)
    if not (letters and word[:1].isalpha() and len(word) <= _LONGEST_WORD):
        raise ValueError(f"a command's word is up to {_LONGEST_WORD} letters, with no space, digit or sign")
    return word


class CommandWords(Struct, frozen=True):
    prefix: str = "!"
    aliases: tuple[tuple[str, str], ...] = ()  # each a new word, and the command that it means
    # Commands whose own word is off. An alias may then give that word to another command.
    disabled: tuple[str, ...] = ()

    @property
    def _off(self) -> tuple[str, ...]:
        """The words that do not mean their own command: the disabled, and those that an alias has taken."""
        return (*self.disabled, *(alias for alias, meant in self.aliases if alias != meant))

    def word_for(self, command: str) -> str:
        """A word that works for it; empty if it is switched off."""
        if command not in self._off:
            return command
        return next((alias for alias, meant in self.aliases if meant == command), "")

    @property
    def replaced(self) -> dict[str, str]:
        """`word_for` each command whose own word is off."""
        return {command: self.word_for(command) for command in self.disabled}

    def example(self, text: str) -> str:
        """Such as "goto gate", starting with a word that works; empty if its command is switched off."""
        command, gap, rest = text.partition(" ")
        word = self.word_for(command)
        return word and word + gap + rest

    def typed(self, *examples: str) -> str:
        """A whole line for chat, or nothing. One with two commands comes in two: "when boss", "use 1"."""
        parts = [self.example(text) for text in examples]
        return self.prefix + " ".join(parts) if all(parts) else ""

    def sentence(self, text: str) -> str:
        """With a word that works for each !command, and each ~command after one. Empty if any is off."""
        if not all(self.word_for(command) for _, command in _MARKED.findall(text)):
            return ""
        return _MARKED.sub(lambda found: self.prefix * (found[1] == "!") + self.word_for(found[2]), text)

    def reworded(self, text: str) -> str:
        """The game's own text, naming each command by a word that works, and none that is switched off."""
        if not self.disabled:
            return text
        clauses = [self._reworded_clause(clause) for clause in _CLAUSE_END.split(text)]
        kept = "".join(clauses).strip()
        return kept if all(clauses) or not text else kept.rstrip(":;") or "that is switched off here"

    def _reworded_clause(self, clause: str) -> str:
        """A command that is off goes with its arguments. If that leaves no command, the clause goes."""
        lead, *examples = re.split(rf"(?<!\S){re.escape(self.prefix)}(?=[a-z])", clause)
        kept = []
        for example in examples:
            _, command, rest = re.split("([a-z]+)", example, maxsplit=1)
            if word := self.replaced.get(command, command):
                kept.append(self.prefix + word + rest)
        return "" if examples and not kept else lead + "".join(kept)
