"""Shots in flight and bursts, each within a budget."""

import math
import struct
from collections.abc import Sequence

import numpy as np

from overlay.art.sheets import EFFECT_SHEET, read_sheet
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Record, Rows
from overlay.frame import Burst, Shot
from overlay.view.drawing import writing
from overlay.view.drawing.colours import from_palette
from overlay.view.drawing.projection import Plane, on_screen
from overlay.view.drawing.quads import NO_QUADS, Quads, cell
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import Numbers, Quad, QuadRows

MOST_SHOTS = 90
MOST_BURSTS = 28
MOST_AREAS = 8
BURST_MS = 520
_SPARKS = 10
_CHEST = 8  # art pixels above the ground
_DISC, _RING = cell("disc"), cell("ring")

_SHEET = read_sheet(EFFECT_SHEET)
_STYLES = {name: index for index, name in enumerate(_SHEET)}
_STAND_IN = _STYLES["bolt"]
_PICTURE = np.array([cell(f"effect.{name}") for name in _SHEET])
_SPARK = np.array([cell(grid.options["sparks"]) for grid in _SHEET.values()])
_COLOUR = np.array([from_palette(grid.options["colour"]) for grid in _SHEET.values()])
_RISE, _ARC, _SPIN, _UPRIGHT = (
    np.array([grid.number(key) for grid in _SHEET.values()]) for key in ("rise", "arc", "spin", "upright")
)


class _Effect(Record):
    began_ms: float = 0.0
    lasts_ms: float = 0.0
    style: int = 0
    source_x: float = 0.0
    source_y: float = 0.0
    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0


_packed = struct.Struct("ddqddddd").pack


class _Budget:
    def __init__(self, most: int) -> None:
        self._rows = _Effect.rows(most)
        self.playing = self._rows[:0]

    def refill(self, newest_first: list[bytes], now_ms: float) -> None:
        if newest_first or len(self.playing):
            news = np.frombuffer(bytearray().join(newest_first), _Effect.DTYPE)
            self.playing = self._rows[: _refill(self._rows, len(self.playing), news, now_ms)]


class Effects:
    def __init__(self) -> None:
        # Strikes and areas are apart, so that a hail of plain blows never crowds out a spell.
        self._shots, self._strikes, self._areas = map(_Budget, (MOST_SHOTS, MOST_BURSTS, MOST_AREAS))

    def hear(self, shots: Sequence[Shot], bursts: Sequence[Burst], now_ms: float) -> None:
        style, now_ms = _STYLES.get, float(now_ms)
        flights = [
            _packed(it.time_ms, it.flight_ms, style(it.effect, _STAND_IN), *it.source, *it.at, 0)
            for it in shots[: -MOST_SHOTS - 1 : -1]
        ]
        self._shots.refill(flights, now_ms)
        for budget, cues in (
            (self._strikes, [it for it in bursts if it.radius <= 0][: -MOST_BURSTS - 1 : -1]),
            (self._areas, [it for it in bursts if it.radius > 0][: -MOST_AREAS - 1 : -1]),
        ):
            blasts = [
                _packed(it.time_ms, BURST_MS, style(it.effect, _STAND_IN), *it.source, *it.at, it.radius)
                for it in cues
            ]
            budget.refill(blasts, now_ms)

    def on_the_ground(self, stage: Stage) -> Quads:
        if not len(areas := self._areas.playing):
            return NO_QUADS
        quads = writing.room_for(2 * MOST_AREAS)
        return writing.written(quads, _circles(areas, stage.projection.plane, stage.now_ms, quads))

    def in_the_air(self, stage: Stage) -> Quads:
        quads = writing.room_for(MOST_SHOTS + (MOST_BURSTS + MOST_AREAS) * (1 + _SPARKS))
        playing = self._shots.playing, self._strikes.playing, self._areas.playing
        plane = stage.projection.plane
        return writing.written(
            quads, _in_the_air(*playing, plane, stage.now_ms, stage.size, stage.is_running, quads)
        )


@kernel
def _refill(rows: Rows[_Effect], count: int, news: Rows[_Effect], now_ms: float) -> int:
    """Drop what has ended, and take what is new while there is room."""
    kept = 0
    for effects in (rows[:count], news):
        for effect in effects:
            if kept < len(rows) and abs(now_ms - effect.began_ms) < max(effect.lasts_ms, 100):
                rows[kept] = effect  # type: ignore[index]
                kept += 1
    return kept


@inner
def _age(effect: _Effect, now_ms: float) -> float:
    """From 0 to 1 while it plays."""
    return (now_ms - effect.began_ms) / max(effect.lasts_ms, 1)


@kernel
def _circles(areas: Rows[_Effect], plane: Plane, now_ms: float, quads: QuadRows) -> int:
    at = 0
    for is_ring in (False, True):
        for area in areas:
            age = _age(area, now_ms)
            if 0 <= age <= 1:
                reach = area.radius * (1 - 0.7 * (1 - age) ** 4)
                _lay_flat(quads[at], _RING if is_ring else _DISC, plane, area.x, area.y, reach)
                opacity = min(2.5 * (1 - age), 1) if is_ring else 0.45 * (1 - age)
                writing.tint(quads[at], _COLOUR[area.style], opacity)
                at += 1
    return at


@inner
def _lay_flat(quad: Quad, picture: Numbers, plane: Plane, x: float, y: float, radius: float) -> None:
    writing.stamp(quad, picture, 0.0, 0.0, 1.0, 1.0)
    quad.corner[0], quad.corner[1] = on_screen(plane, x - radius, y - radius)
    quad.across[0] = 2 * radius * plane.across
    quad.down[0], quad.down[1] = 2 * radius * plane.lean, 2 * radius * plane.down


@kernel
def _in_the_air(
    shots: Rows[_Effect],
    strikes: Rows[_Effect],
    areas: Rows[_Effect],
    plane: Plane,
    now_ms: float,
    unit_size: float,
    is_running: bool,
    quads: QuadRows,
) -> int:
    at, size, chest = 0, max(unit_size * 0.8, 1.0), _CHEST * unit_size
    for shot in shots:
        if 0 <= _age(shot, now_ms) <= 1:
            _flight(quads[at], shot, plane, now_ms, size, chest, is_running)
            at += 1
    for are_sparks in (False, True):
        for bursts in (strikes, areas):
            for burst in bursts:
                age = _age(burst, now_ms)
                if not 0 <= age <= 1:
                    continue
                x, y = on_screen(plane, burst.x, burst.y)
                if are_sparks:
                    at = _sparks(quads, at, burst, plane, x, y - chest, age, size)
                else:
                    grown = size * (1 + age)
                    wide = grown if (burst.x >= burst.source_x) == (plane.across > 0) else -grown
                    writing.stamp(quads[at], _PICTURE[burst.style], x, y - chest, wide, grown)
                    quads[at].colour[3] = min(max(2.5 - 5 * age, 0), 1)
                    at += 1
    return at


@inner
def _flight(
    quad: Quad, shot: _Effect, plane: Plane, now_ms: float, size: float, chest: float, is_running: bool
) -> None:
    flown, style = _age(shot, now_ms), shot.style
    start_x, start_y = on_screen(plane, shot.source_x, shot.source_y)
    end_x, end_y = on_screen(plane, shot.x, shot.y)
    run, drop = end_x - start_x, end_y - start_y
    peak = min(math.hypot(run, drop) * (0.04 + 0.14 * _ARC[style]), 12 * plane.down + 20)
    x, y = start_x + run * flown, start_y + drop * flown - 4 * peak * flown * (1 - flown) - chest
    dive, pace = drop - 4 * peak * (1 - 2 * flown), 1000 * is_running / max(shot.lasts_ms, 1)
    writing.stamp(quad, _PICTURE[style], x, y, size, size)
    writing.turn(quad, x, y, (math.atan2(dive, run) + _SPIN[style] * now_ms / 70) * (1 - _UPRIGHT[style]))
    writing.drift(quad, run * pace, dive * pace)


@inner
def _sparks(
    quads: QuadRows, at: int, burst: _Effect, plane: Plane, x: float, y: float, age: float, size: float
) -> int:
    spread, style = 1 - (1 - age) ** 3, burst.style
    wide = spread * max(burst.radius * abs(plane.across), 11 * size)
    tall = spread * max(burst.radius * plane.down, 7 * size)
    y -= _RISE[style] * (age - 0.3) * (14 * size)
    count, scale = (_SPARKS, size) if burst.radius > 0 else (3, 0.7 * size)
    for spark in range(count):
        # The golden angle spreads any number of sparks evenly.
        angle, far = burst.began_ms % 7 + x + spark * 2.4, 0.55 + 0.45 * (spark % 3) / 2
        across, down = math.cos(angle) * far * wide, math.sin(angle) * far * tall
        writing.stamp(quads[at + spark], _SPARK[style], x + across, y + down, scale, scale)
        writing.tint(quads[at + spark], _COLOUR[style], min(3 - 3 * age, 1))
    return at + count
