"""Shots in flight and bursts, each within a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.sheets import EFFECT_SHEET, read_sheet
from overlay.frame import Burst, Shot
from overlay.view.drawing.colours import faded, from_palette
from overlay.view.drawing.quads import NO_QUADS, OPACITY, Floats, Quads, cell, joined, listed, stamps
from overlay.view.drawing.stage import Stage

MOST_SHOTS = 90
MOST_BURSTS = 28
MOST_AREAS = 8
BURST_MS = 520
_SPARKS = 10
_SPARK_NUMBERS = np.arange(_SPARKS)
_SPARK_REACHES = 0.55 + 0.45 * (_SPARK_NUMBERS % 3) / 2
_STAND_IN = "bolt"
_CHEST = 8  # art pixels above the ground

# A row for each shot or burst: when it began, for how long, its style, source, aim and radius.
_BEGAN, _LASTS, _STYLE, _SOURCE, _AT, _RADIUS = 0, 1, 2, slice(3, 5), slice(5, 7), 7


@dataclass(frozen=True, slots=True)
class _Styles:
    index: dict[str, int]
    picture: Cells
    spark: Cells
    colour: Floats
    rise: Floats
    arc: Floats
    spin: Floats
    upright: Floats


@cache
def _styles() -> _Styles:
    sheet = read_sheet(EFFECT_SHEET)
    return _Styles(
        {name: index for index, name in enumerate(sheet)},
        np.array([cell(f"effect.{name}") for name in sheet]),
        np.array([cell(grid.options["sparks"]) for grid in sheet.values()]),
        np.array([from_palette(grid.options["colour"]) for grid in sheet.values()]),
        *(
            np.array([grid.number(key) for grid in sheet.values()])
            for key in ("rise", "arc", "spin", "upright")
        ),
    )


def _refilled(table: Floats, cues: Sequence[Shot | Burst], now_ms: float, most: int) -> Floats:
    """Drop what has ended, and take new cues while there is room."""
    if len(table):
        table = table.compress(np.abs(now_ms - table[:, _BEGAN]) < np.maximum(table[:, _LASTS], 100), 0)
    index = _styles().index
    rows = [
        (cue.time_ms, lasts, index.get(cue.effect, index[_STAND_IN]), *cue.source, *cue.at, radius)
        for cue in cues[::-1][: most - len(table)]
        for lasts, radius in [(max(cue.flight_ms, 1), 0) if isinstance(cue, Shot) else (BURST_MS, cue.radius)]
        if abs(now_ms - cue.time_ms) < max(lasts, 100)
    ]
    return np.concatenate([table, rows]) if rows else table


def _progress(table: Floats, now_ms: float) -> tuple[Floats, Floats]:
    if not len(table):
        return table, table[:, _BEGAN]
    progress = (now_ms - table[:, _BEGAN]) / table[:, _LASTS]
    playing = (progress >= 0) & (progress <= 1)
    return table.compress(playing, 0), progress[playing]


class Effects:
    def __init__(self) -> None:
        self._shots = self._strikes = self._areas = np.zeros((0, 8))

    def hear(self, shots: Sequence[Shot], bursts: Sequence[Burst], now_ms: float) -> None:
        self._shots = _refilled(self._shots, shots, now_ms, MOST_SHOTS)
        # Apart, so that a hail of plain blows never crowds out a spell.
        self._strikes = _refilled(self._strikes, [b for b in bursts if b.radius <= 0], now_ms, MOST_BURSTS)
        self._areas = _refilled(self._areas, [b for b in bursts if b.radius > 0], now_ms, MOST_AREAS)

    def on_the_ground(self, stage: Stage) -> Quads:
        discs, rings, circle = [], [], stage.projection.circle
        for began_ms, lasts_ms, style, _, _, x, y, radius in self._areas.tolist():
            if 0 <= (age := (stage.now_ms - began_ms) / lasts_ms) <= 1:
                reach, hue = radius * (1 - 0.7 * (1 - age) ** 4), _styles().colour[int(style)].tolist()
                discs.append(circle(cell("disc"), x, y, reach, faded(hue, 0.45 * (1 - age))))
                rings.append(circle(cell("ring"), x, y, reach, faded(hue, min(2.5 * (1 - age), 1))))
        return listed(discs + rings)

    def in_the_air(self, stage: Stage) -> Quads:
        size = max(stage.size * 0.8, 1.0)
        bursts = np.concatenate([self._strikes, self._areas])
        return joined([_flights(stage, self._shots, size), _blasts(stage, bursts, size)])


def _flights(stage: Stage, table: Floats, size: float) -> Quads:
    shots, flown = _progress(table, stage.now_ms)
    if not len(shots):
        return NO_QUADS
    styles, style = _styles(), shots[:, _STYLE].astype(int)
    start = stage.projection.to_screen(shots[:, _SOURCE])
    run, drop = (stage.projection.to_screen(shots[:, _AT]) - start).T
    peak = np.minimum(
        np.hypot(run, drop) * (0.04 + 0.14 * styles.arc[style]), 12 * stage.projection.down + 20
    )
    x = start[:, 0] + run * flown
    y = start[:, 1] + drop * flown - 4 * peak * flown * (1 - flown) - _CHEST * stage.size
    dive = drop - 4 * peak * (1 - 2 * flown)
    heading, pace = np.arctan2(dive, run), 1000 * stage.is_running / shots[:, _LASTS]
    turn = (heading + styles.spin[style] * stage.now_ms / 70) * (1 - styles.upright[style])
    return stamps(
        styles.picture.take(style, 0), x, y, size, turn=turn, drift=(np.array([run, dive]) * pace).T
    )


def _blasts(stage: Stage, table: Floats, size: float) -> Quads:
    bursts, age = _progress(table, stage.now_ms)
    if not len(bursts):
        return NO_QUADS
    styles, style, projection = _styles(), bursts[:, _STYLE].astype(int), stage.projection
    x, y = projection.to_screen(bursts[:, _AT]).T
    y = y - _CHEST * stage.size
    facing = np.where(bursts[:, _AT.start] >= bursts[:, _SOURCE.start], size, -size)
    emblems = stamps(styles.picture.take(style, 0), x, y, facing * (1 + age))
    emblems[:, OPACITY] = np.minimum(np.maximum(2.5 - 5 * age, 0), 1)

    radius, spread = bursts[:, _RADIUS], 1 - (1 - age) ** 3
    of_each_burst = [
        x,
        y - styles.rise[style] * (age - 0.3) * (14 * size),
        spread * np.maximum(radius * projection.across, 11 * size),
        spread * np.maximum(radius * projection.down, 7 * size),
        bursts[:, _BEGAN] % 7 + x,
        np.where(radius > 0, size, 0.7 * size),
        np.minimum(3 - 3 * age, 1),
    ]
    row, spark = (np.where(radius > 0, _SPARKS, 3)[:, None] > _SPARK_NUMBERS).nonzero()
    x, y, wide, tall, first_angle, scale, opacity = np.array(of_each_burst).take(row, 1)
    # The golden angle spreads any number of sparks evenly.
    angle, far, style = first_angle + spark * 2.4, _SPARK_REACHES[spark], style[row]
    x, y = x + np.cos(angle) * far * wide, y + np.sin(angle) * far * tall
    sparks = stamps(styles.spark.take(style, 0), x, y, scale, colour=styles.colour.take(style, 0))
    sparks[:, OPACITY] = opacity
    return joined([emblems, sparks])
