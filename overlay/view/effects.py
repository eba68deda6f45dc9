"""Shots in flight and bursts, each within a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.sheets import EFFECT_SHEET, read_sheet
from overlay.frame import Burst, Shot
from overlay.view.colours import from_palette
from overlay.view.quads import NO_QUADS, Floats, Quads, cell, joined, stamps
from overlay.view.stage import Stage

MOST_SHOTS = 90
MOST_BURSTS = 28
MOST_AREAS = 8
BURST_MS = 520
_SPARKS = 10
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
        table = table[np.abs(now_ms - table[:, _BEGAN]) < np.maximum(table[:, _LASTS], 100)]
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
    return table[playing], progress[playing]


class Effects:
    def __init__(self) -> None:
        self._shots = self._strikes = self._areas = np.zeros((0, 8))

    def hear(self, shots: Sequence[Shot], bursts: Sequence[Burst], now_ms: float) -> None:
        self._shots = _refilled(self._shots, shots, now_ms, MOST_SHOTS)
        # Apart, so that a hail of plain blows never crowds out a spell.
        self._strikes = _refilled(self._strikes, [b for b in bursts if b.radius <= 0], now_ms, MOST_BURSTS)
        self._areas = _refilled(self._areas, [b for b in bursts if b.radius > 0], now_ms, MOST_AREAS)

    def on_the_ground(self, stage: Stage) -> Quads:
        areas, age = _progress(self._areas, stage.now_ms)
        if not len(areas):
            return NO_QUADS
        reach = 2 * areas[:, _RADIUS] * (1 - 0.7 * (1 - age) ** 4)
        colour, parts = _styles().colour[areas[:, _STYLE].astype(int)], []
        for name, alpha in (("disc", 0.45), ("ring", 2.5)):
            colour[:, 3] = np.minimum(alpha * (1 - age), 1)
            x, y = areas[:, _AT].T
            parts.append(stamps(cell(name), x, y, reach / cell(name)[2], colour=colour))
        return stage.projection.laid_flat(joined(parts))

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
    return stamps(styles.picture[style], x, y, size, turn=turn, drift=(np.array([run, dive]) * pace).T)


def _blasts(stage: Stage, table: Floats, size: float) -> Quads:
    bursts, age = _progress(table, stage.now_ms)
    if not len(bursts):
        return NO_QUADS
    styles, style, projection = _styles(), bursts[:, _STYLE].astype(int), stage.projection
    x, y = projection.to_screen(bursts[:, _AT]).T
    y = y - _CHEST * stage.size
    side = np.where(bursts[:, _AT][:, 0] >= bursts[:, _SOURCE][:, 0], 1, -1)
    white = np.ones((len(bursts), 4))
    white[:, 3] = np.minimum(np.maximum(2.5 - 5 * age, 0), 1)
    emblems = stamps(styles.picture[style], x, y, side * size * (1 + age), colour=white)

    radius = bursts[:, _RADIUS]
    row, spark = np.nonzero(np.arange(_SPARKS) < np.where(radius > 0, _SPARKS, 3)[:, None])
    # The golden angle spreads any number of sparks evenly.
    angle = spark * 2.4 + bursts[row, _BEGAN] + x[row]
    spread = (1 - (1 - age[row]) ** 3) * (0.55 + 0.45 * (spark % 3) / 2)
    rise = styles.rise[style[row]]
    colour = styles.colour[style[row]]
    colour[:, 3] = np.minimum(3 - 3 * age[row], 1)
    sparks = stamps(
        styles.spark[style[row]],
        x[row] + np.cos(angle) * spread * np.maximum(radius[row] * projection.across, 11 * size),
        y[row]
        + np.sin(angle) * spread * np.maximum(radius[row] * projection.down, 7 * size)
        - rise * (age[row] - 0.3) * 14 * size,
        size * np.where(radius[row] > 0, 1, 0.7),
        colour=colour,
    )
    return joined([emblems, sparks])
