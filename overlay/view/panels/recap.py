"""Who did most in the last wave."""

from collections.abc import Iterable

from overlay.frame import Recap
from overlay.view.drawing import colours
from overlay.view.drawing.labels import shown_name
from overlay.view.drawing.stage import Stage
from overlay.view.panels.cards import Line

RECAP_MS = 9000
_ICONS = {"damage": "sword.5", "healing": "effect.heal", "tanking": "effect.shield", "gathering": "pickaxe"}


class RecapCard:
    def __init__(self) -> None:
        self._recap: Recap | None = None

    def hear(self, recaps: Iterable[Recap]) -> None:
        for recap in recaps:
            self._recap = recap

    def lines(self, stage: Stage) -> list[Line]:
        """The card's title and then its lines, while it is on show."""
        recap, frame = self._recap, stage.frame
        # The card stands where monsters come in.
        if recap is None or frame.status.phase == "wave" or abs(frame.time_ms - recap.time_ms) > RECAP_MS:
            return []
        lines = [
            Line(
                shown_name(plate),
                colours.chat_colour(plate.colour),
                _ICONS[credit.deed],
                note=f"{credit.amount:,} {credit.deed}",
            )
            for credit in recap.credits[: len(_ICONS) + 2]
            if (plate := frame.plates.get(credit.unit))
        ]
        return [Line(f"Best of wave {recap.wave}", colours.GOLD), *lines] if lines else []
