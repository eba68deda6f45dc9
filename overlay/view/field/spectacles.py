"""Plays the pictures of effects that viewers set off."""

from collections.abc import Iterable

import numpy as np

from overlay.art import EFFECTS
from overlay.frame import Spectacle, Spray
from overlay.hud.style import LEAST_SPECTACLE_SIZE, MOST_SPECTACLES, SKY_HEIGHT, SPECTACLE_MS
from overlay.view.drawing.colours import WHITE, faded, parsed
from overlay.view.drawing.quads import Quads, cell, joined, stamps
from overlay.view.drawing.stage import Stage


class Spectacles:
    def __init__(self) -> None:
        self._playing: list[Spectacle] = []

    def hear(self, news: Iterable[Spectacle], now_ms: float) -> None:
        fresh = [it for it in (*self._playing, *news) if abs(now_ms - it.time_ms) < SPECTACLE_MS]
        self._playing = fresh[-MOST_SPECTACLES:]

    def draw(self, stage: Stage) -> Quads:
        return joined(
            _spray(stage, spray, age)
            for spectacle in self._playing
            for spray in spectacle.sprays
            if 0 <= (age := (stage.now_ms - spectacle.time_ms - spray.after_ms) / spray.lasts_ms) <= 1
        )


def _spray(stage: Stage, spray: Spray, age: float) -> Quads:
    projection, (x, y) = stage.projection, stage.projection.to_screen(spray.at)
    sky, way = SKY_HEIGHT[projection.layout], np.sign(projection.plane.across)
    (from_x, from_y), (to_x, to_y) = spray.start, spray.end
    # The golden angle spreads any number evenly.
    place = np.arange(spray.count)
    far = spray.spread * (1 - (1 - age) ** 3) * (0.7 + 0.15 * (place % 3))
    across = from_x + (to_x - from_x) * age + np.cos(place * 2.4) * far
    up = from_y + (to_y - from_y) * age + np.sin(place * 2.4) * far
    name = spray.cell if spray.cell.removeprefix("effect.") in (*EFFECTS, spray.cell) else "effect.bolt"
    size, pace = (
        spray.size * max(stage.size, LEAST_SPECTACLE_SIZE),
        1000 * sky * stage.is_running / spray.lasts_ms,
    )
    return stamps(
        cell(name),
        x + way * across * sky,
        y - up * sky,
        size * way,
        scale_y=size,
        turn=spray.turn * way,
        colour=faded(parsed(spray.colour) or WHITE, min(1, 10 * age, 8 - 8 * age)),
        drift=(way * (to_x - from_x) * pace, (from_y - to_y) * pace),
    )
