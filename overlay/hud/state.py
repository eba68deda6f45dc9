"""All that a panel, a card or a hint is worked out from."""

from typing import NamedTuple

from app.rules.command_words import CommandWords
from overlay.frame import Frame, Recap

_NEVER_MS = -(10**9)


class Lately(NamedTuple):
    """What one frame does not tell: when each thing last happened, by the battle's clock."""

    phase_ms: int = _NEVER_MS
    keep_hit_ms: int = _NEVER_MS
    voted_ms: int = _NEVER_MS
    taught_goto_ms: int = _NEVER_MS  # in an answer
    most_monsters: int = 0  # in this phase


class HudState(NamedTuple):
    frame: Frame
    words: CommandWords
    recap: Recap | None = None  # the last that was heard
    lately: Lately = Lately()

    def within(self, moment_ms: int, lasts_ms: int) -> bool:
        return 0 <= self.frame.time_ms - moment_ms < lasts_ms
