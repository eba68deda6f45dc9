"""The window teaches no word that it would draw as question marks."""

import logging
from functools import lru_cache

from msgspec.structs import replace

from app.rules.command_words import CommandWords
from overlay.art.lettering import can_write

logger = logging.getLogger(__name__)


@lru_cache(maxsize=4)  # It is asked for each picture, and must warn only once.
def drawable(words: CommandWords) -> CommandWords:
    for command, word in words.replaced.items():
        if not can_write(word):
            logger.warning(
                "The window cannot draw %s, the word for %s, though it works in chat. In chat.aliases, put "
                "another word for %s before it, or show the game in a Browser Source.",
                words.prefix + word,
                command,
                command,
            )
    return replace(words, aliases=tuple(alias for alias in words.aliases if can_write(alias[0])))
