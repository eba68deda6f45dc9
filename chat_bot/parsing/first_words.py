"""What a line's first word stands for: a command's own word, an everyday one, a name, or a near miss."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from app.rules.commands.base import Subject
from chat_bot.parsing.english import CLASSES, EVERYDAY, OTHER_BOTS
from chat_bot.parsing.names import Names
from chat_bot.parsing.slips import NearWords
from chat_bot.parsing.vocabulary import Vocabulary

# What a name alone asks for, as in !mage and !potion. The first subject that has the name wins.
_NAMES_ALONE: dict[Subject, str] = {
    "item": "use",
    "class": "join",
    "skill": "skill",
    "material": "gather",
    "project": "help",
    "gear": "help",
}
# Their word may run into the name that follows it: !joinmage.
_RUN_ON = ("join", "class", "attack", "goto", "skill", "use", "buy", "gather", "vote")
_SHORTEST_EVERYDAY, _SHORTEST_NAME = 4, 6


class Meaning(NamedTuple):
    command: str
    args: tuple[str, ...] = ()  # they go before those that were typed
    is_own: bool = False  # the command's own word, or the streamer's alias
    is_shared: bool = False  # another bot may own the word


def everyday_meanings(names: Mapping[Subject, Names]) -> dict[str, Meaning]:
    """Whether or not their commands are on."""
    everyday = {
        word: Meaning(command, tuple(args), is_shared=word in OTHER_BOTS)
        for word, (command, *args) in EVERYDAY.items()
    }
    # Most of an entry's other `words` are too loose to stand alone: !bow, !rage.
    alone = {
        key: Meaning(command, (key,), is_shared=True)
        for subject, command in reversed(_NAMES_ALONE.items())
        for key in names[subject].whole
        if key not in OTHER_BOTS and (key in names[subject].proper or (subject == "class" and key in CLASSES))
    }
    return everyday | alone


class FirstWords:
    def __init__(self, commands: Collection[str], everyday: Mapping[str, Meaning], words: Vocabulary) -> None:
        own = words.first_words({command: Meaning(command, is_own=True) for command in commands})
        # A command's own word that is off may be another bot's, so its everyday words go off with it.
        others = {
            word: meaning
            for word, meaning in everyday.items()
            if word not in commands and not words.is_disabled(word) and meaning.command in own
            if own[meaning.command].command == meaning.command
        }
        self.meanings = others | own
        self._reserved = {*commands, *everyday}
        self._words = words
        self._own = NearWords(own)
        self._others = NearWords(
            word
            for word in others
            if len(word) >= (_SHORTEST_EVERYDAY if word in EVERYDAY else _SHORTEST_NAME)
        )

    def guesses(self, word: str) -> list[Meaning]:
        """For a word that has no meaning."""
        if word in self._reserved or self._words.is_disabled(word):
            return []
        near = self._own.like(word) or [
            # Too many words are one letter from a short one, so only !paly and its like count.
            each
            for each in self._others.like(word)
            if len(each) > _SHORTEST_EVERYDAY or sorted(each) == sorted(word)
        ]
        return list({self.meanings[each][:2]: self.meanings[each] for each in near}.values())

    def run_on(self, word: str) -> Meaning | None:
        for command in _RUN_ON if word not in OTHER_BOTS and not self._words.is_disabled(word) else ():
            if word.startswith(command) and word != command and command in self.meanings:
                return Meaning(self.meanings[command].command, (word.removeprefix(command),))
        return None
