"""Celebrations on a hero: the spotlight, a level, a drop and a load banked. Each kind has a budget."""

from collections.abc import Iterable

import numpy as np

from overlay.art.outfits import load_of
from overlay.frame import Moment
from overlay.view.drawing.colours import GOLD, WHITE, faded, rarity_colour
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.quads import NO_QUADS, Quads, boxes, cell, drifting, joined, stamp, stamps
from overlay.view.drawing.stage import Stage

LASTS_MS = {"spotlight": 6000, "level": 1600, "loot": 2400, "deposit": 1100}
MOST = {"spotlight": 3, "level": 8, "loot": 3, "deposit": 8}


class Celebrations:
    def __init__(self) -> None:
        self._playing: list[Moment] = []

    def hear(self, moments: Iterable[Moment], now_ms: float) -> None:
        newest = {(moment.unit, moment.kind): moment for moment in (*self._playing, *moments)}
        fresh = [m for m in newest.values() if abs(now_ms - m.time_ms) < LASTS_MS[m.kind]]
        # The rarest drops come first, and otherwise what began first plays to its end.
        fresh.sort(key=lambda moment: -moment.tier)
        self._playing = [
            m for kind, most in MOST.items() for m in [m for m in fresh if m.kind == kind][:most]
        ]

    @property
    def spotlit(self) -> list[int]:
        return [moment.unit for moment in self._playing if moment.kind == "spotlight"]

    def draw(self, stage: Stage) -> tuple[Quads, Quads]:
        """What goes just behind a hero in the spotlight, and what goes over everyone."""
        if not self._playing:
            return NO_QUADS, NO_QUADS
        behind, over = [], []
        units = np.array([moment.unit for moment in self._playing], np.int64)
        for moment, row in zip(self._playing, rows_of(units, stage.frame.ids), strict=True):
            if row < 0:
                continue
            age = max(stage.now_ms - moment.time_ms, 0) / LASTS_MS[moment.kind]
            drift = stage.drift[row]
            if moment.kind == "spotlight":
                behind.append(drifting(_spotlight(stage, row, age), drift))
            elif moment.kind == "level":
                over.append(drifting(_level(stage, row, age), drift))
            elif moment.kind == "loot":
                over.append(drifting(_loot(stage, row, age, moment.tier), drift))
            else:
                over.append(drifting(_deposit(stage, row, age, moment.text), drift))
        return joined(behind), joined(over)


def _spotlight(stage: Stage, row: int, age: float) -> Quads:
    x, y, reach = stage.x[row], stage.y[row], 11 * stage.scale[row]
    alpha = min(1, age * 30 + 0.3, (1 - age) * 10)
    top = max(stage.projection.top, y - 260)
    steps = np.linspace(0, 1, 9)[:-1]
    half, pool = reach * (0.35 + 0.65 * steps), 2.3 * reach / cell("disc")[2]
    ripple = (1 + age * 6 % 1) * 2.3 * reach / cell("halo")[2]
    return joined(
        [
            boxes(x - half, top + steps * (y - top), 2 * half, (y - top) / 8, (1, 0.96, 0.7, 0.5 * alpha)),
            stamps(cell("disc"), x, y, pool, scale_y=pool * 0.4, colour=(1, 0.96, 0.7, 0.9 * alpha)),
            stamps(cell("halo"), x, y, ripple, scale_y=ripple * 0.4, colour=faded(GOLD, 1 - age * 6 % 1)),
        ]
    )


def _level(stage: Stage, row: int, age: float) -> Quads:
    x, y, size = stage.x[row], stage.y[row], max(stage.size, 1.5)
    colour, ring = faded(GOLD, min(1, 3 - 3 * age)), size * (0.25 + 0.3 * age)
    rise = (age * 1.5 + np.array([0, 0.4])) % 1
    across = np.array([-9, 9]) * size
    return joined(
        [
            stamps(cell("ring"), x, y, ring, scale_y=ring * 0.35, colour=colour),
            stamps(cell("chevron"), x + across, y - rise * 20 * size, size * 0.8, colour=colour),
        ]
    )


def _loot(stage: Stage, row: int, age: float, tier: int) -> Quads:
    size, alpha = max(stage.size, 1.5), min(1, 5 - 5 * age)
    x, y, colour = stage.x[row] + 11 * size, stage.y[row] + 2, rarity_colour(tier)
    bounce = abs(np.cos(min(age * 3, 1) * 1.5 * np.pi)) * max(1 - age * 3, 0) * 26 * size
    beam, angle = (10 + 5 * tier) * size * min(age * 4, 1), np.arange(4) * np.pi / 2 + age * 7
    return joined(
        [
            boxes(x - 2.5 * size, y - beam, 5 * size, beam, faded(colour, 0.65 * alpha)),
            stamps(cell("chest"), x, y - bounce, size * 0.8, colour=faded(WHITE, alpha)),
            stamps(
                cell("star"),
                x + np.cos(angle) * 8 * size,
                y + (np.sin(angle) * 5 - 5) * size,
                size / 2,
                colour=faded(colour, alpha),
            ),
        ]
    )


def _deposit(stage: Stage, row: int, age: float, text: str) -> Quads:
    material = next((name for name in stage.frame.town.materials if name in text), "")
    y, colour = stage.head[row] - 22 * (1 - (1 - age) ** 2), faded(WHITE, min(1, 3 - 3 * age))
    return stamp(cell(load_of(material)), stage.x[row], y, max(stage.size, 1.5), colour)
