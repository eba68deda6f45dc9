"""The whole HUD for one moment."""

from collections.abc import Iterable

from app.rules.command_words import CommandWords
from overlay.frame import Cue, Frame, Recap
from overlay.hud import cards, hints, panels, signs
from overlay.hud.state import HudState
from overlay.hud.widgets import Hud


class HudModel:
    """It remembers the cues that the HUD goes on showing."""

    def __init__(self) -> None:
        self._recap: Recap | None = None

    def hear(self, cues: Iterable[Cue]) -> None:
        for cue in cues:
            if isinstance(cue, Recap):
                self._recap = cue

    def hud(self, frame: Frame, words: CommandWords) -> Hud:
        state = HudState(frame, words, self._recap)
        return Hud(
            status=panels.status(state),
            panels=tuple(panel for make in panels.PANELS if (panel := make(state))),
            threats=tuple(panel for make in panels.THREATS if (panel := make(state))),
            card=next((card for make in cards.CARDS if (card := make(state))), None),
            signs=signs.dangers(state),
            legend=hints.legend(state),
            hints=hints.in_turn(state),
        )
