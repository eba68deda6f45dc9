"""All that a panel, a card or a hint is worked out from."""

from typing import NamedTuple

from app.rules.command_words import CommandWords
from overlay.frame import Frame, Recap


class HudState(NamedTuple):
    frame: Frame
    words: CommandWords
    recap: Recap | None = None  # the last that was heard
