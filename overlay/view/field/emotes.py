"""Heroes who wave, dance or clap: the pose that each takes, and the sign beside it."""

from collections.abc import Iterable

import numpy as np

from overlay.frame import Emote
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import NO_QUADS, Quads, Rows, cell, stamps
from overlay.view.drawing.stage import Stage
from overlay.view.field.poses import EMOTE_BEAT_MS, EMOTE_POSES

LASTS_MS = 3600
_MOST_SIGNS = 16
# From the feet, in the art's pixels: ahead of the face, and clear of the name above it.
_AHEAD, _ABOVE = 15, 7
_LEAST_SCALE = 1.5


class Emotes:
    def __init__(self) -> None:
        self._playing: dict[int, Emote] = {}

    def hear(self, emotes: Iterable[Emote], now_ms: float) -> None:
        heard = (*self._playing.values(), *emotes)
        self._playing = {emote.unit: emote for emote in heard if abs(now_ms - emote.time_ms) < LASTS_MS}

    def poses(self, stage: Stage) -> Rows:
        """For each unit, the pose that it acts out, else zero."""
        poses = np.zeros(len(stage.figures), np.int64)
        for row, emote in self._on_stage(stage):
            poses[row] = EMOTE_POSES[emote.kind]
        return poses

    def signs(self, stage: Stage) -> Quads:
        if not (shown := self._on_stage(stage)[:_MOST_SIGNS]):
            return NO_QUADS
        state = ".step" if stage.now_ms % EMOTE_BEAT_MS >= EMOTE_BEAT_MS / 2 else ""
        cells = np.array([cell(f"emote.{emote.kind}{state}") for _, emote in shown])
        units = stage.figures[[row for row, _ in shown]]
        x = units["x"] + _AHEAD * units["scale"] * units["facing"]
        y = units["y"] - units["lift"] - _ABOVE * units["scale"]
        return stamps(cells, x, y, np.maximum(units["scale"], _LEAST_SCALE), drift=units["drift"])

    def _on_stage(self, stage: Stage) -> list[tuple[int, Emote]]:
        if not self._playing:
            return []
        rows = rows_of(np.array(list(self._playing), np.int64), stage.frame.ids).tolist()
        playing = zip(rows, self._playing.values(), strict=True)
        return [(row, emote) for row, emote in playing if row >= 0 and stage.alive[row]]
