"""Damage and heal numbers. Blows that land together add up, and only so many show at once."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Record
from overlay.frame import Amount
from overlay.view.drawing import colours, writing
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.projection import Plane, on_screen
from overlay.view.drawing.quads import NO_QUADS, Floats, Mask, Quads, Rows, cell
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import QuadRows

LIFE_MS = 900
MOST_AMOUNTS = {"lane": 5, "strip": 6, "arena": 14}
_MERGE_MS = 450
_FLASH_MS = 90
_LARGEST = 999_999
# Blows within this many points of a young number join it.
_MERGE_ACROSS, _MERGE_DOWN = 56, 36

_DEALT, _TAKEN, _HEAL, _GUARDED, _CRITICAL = range(5)
_KINDS = {"hit": _DEALT, "crit": _CRITICAL, "heal": _HEAL, "blocked": _GUARDED, "absorbed": _GUARDED}
_COLOURS = (colours.WHITE, colours.SALMON, colours.LIME, colours.ICE, colours.GOLD)
_MOST_DIGITS = len(f"+{_LARGEST}")
_SHIELD = cell("effect.shield")


class _Blow(Record):
    unit: int = 0
    kind: int = 0
    time_ms: float = 0.0
    amount: float = 0.0
    x: float = 0.0
    y: float = 0.0
    source_x: float = 0.0


class _Number(Record):
    born_ms: float = 0.0
    x: float = 0.0
    y: float = 0.0
    way: int = 0  # left or right
    kind: int = 0
    total: float = 0.0
    critical: bool = False


class _Screen(NamedTuple):
    plane: Plane
    top: float
    size: float
    now_ms: float
    most: int


_packed = struct.Struct("qqddddd").pack


class CombatText:
    def __init__(self) -> None:
        self._numbers, self._count = _Number.rows(max(MOST_AMOUNTS.values())), 0
        # When each unit of the last frame began to flash.
        self._ids: Rows = np.zeros(0, np.int64)
        self._flashed_ms: Floats = np.zeros(0)

    def hear(self, amounts: Iterable[Amount], stage: Stage) -> None:
        projection, ids = stage.projection, stage.frame.ids
        packed = [
            _packed(it.unit, _KINDS[it.kind], it.time_ms, it.amount, *it.at, it.source[0]) for it in amounts
        ]
        blows = np.frombuffer(bytearray().join(packed), _Blow.DTYPE)
        rows, flashed_ms = rows_of(blows["unit"], ids), np.empty(len(ids))
        _flash(blows, rows, rows_of(ids, self._ids), self._flashed_ms, stage.now_ms, flashed_ms)
        self._ids, self._flashed_ms = ids, flashed_ms
        most = MOST_AMOUNTS[projection.layout] // (2 if stage.is_throng else 1)
        screen = _Screen(projection.plane, float(projection.top), stage.size, stage.now_ms, most)
        self._count = _add_up(self._numbers, self._count, blows, rows, stage.figures, screen)

    def flashing(self, stage: Stage) -> Mask:
        """Those who were hit a moment ago."""
        struck = self._flashed_ms > stage.now_ms - _FLASH_MS
        return struck if stage.frame.ids is self._ids else np.isin(stage.frame.ids, self._ids[struck])

    def draw(self, stage: Stage) -> Quads:
        if not self._count:
            return NO_QUADS
        scale = 1.0 if stage.size >= 2.5 and stage.projection.layout == "arena" else 0.75
        quads = writing.room_for(_MOST_DIGITS * self._count)
        return writing.written(
            quads, _draw(self._numbers[: self._count], stage.now_ms, stage.is_running, scale, quads)
        )


@kernel
def _flash(
    blows: records.Rows[_Blow], rows: Rows, were: Rows, before_ms: Floats, now_ms: float, flashed_ms: Floats
) -> None:
    """`rows` are the blows' units, and `were` is each unit's row in `before_ms`."""
    for row in range(len(were)):
        # A unit under constant attack rests between flashes, or it would be white for good.
        resting = were[row] >= 0 and abs(now_ms - before_ms[were[row]]) < 6 * _FLASH_MS
        flashed_ms[row] = before_ms[were[row]] if resting else -np.inf
    for at in range(len(blows)):
        blow, row = blows[at], rows[at]
        hurts = blow.kind in (_DEALT, _CRITICAL) and blow.time_ms > now_ms - _MERGE_MS
        if hurts and row >= 0 and flashed_ms[row] == -np.inf:
            flashed_ms[row] = blow.time_ms


@kernel
def _add_up(
    numbers: records.Rows[_Number],
    count: int,
    blows: records.Rows[_Blow],
    rows: Rows,
    figures: records.Rows[Figure],
    screen: _Screen,
) -> int:
    """Returns how many numbers there are now."""
    kept = 0
    for at in range(count):
        if abs(screen.now_ms - numbers[at].born_ms) < LIFE_MS:
            numbers[kept] = numbers[at]  # type: ignore[index]
            kept += 1
    for at in range(len(blows)):
        blow, row = blows[at], rows[at]
        if blow.time_ms <= screen.now_ms - _MERGE_MS:
            continue
        # From over the head, so that a number does not hide who was hit.
        x, y = on_screen(screen.plane, blow.x, blow.y)
        y -= 19 * screen.size
        if row >= 0 and figures[row].walker:
            x, y = figures[row].x, figures[row].head - 8
        y, kind = max(y, screen.top + 60), blow.kind
        if kind in (_DEALT, _CRITICAL):
            kind = _DEALT if row < 0 or figures[row].hostile else _TAKEN
        joins = _young_number_near(numbers, kept, kind, x, y, screen.now_ms)
        if joins == kept:
            if kept >= screen.most or (kind == _HEAL and blow.amount <= 0):
                continue
            new = numbers[kept]
            new.born_ms, new.x, new.y, new.kind, new.total, new.critical = blow.time_ms, x, y, kind, 0, False
            rightwards = (blow.x >= blow.source_x) == (screen.plane.across > 0)
            new.way = 0 if kind == _HEAL else 1 if rightwards else -1
            kept += 1
        numbers[joins].total += blow.amount
        numbers[joins].critical |= blow.kind == _CRITICAL
    return kept


@inner
def _young_number_near(
    numbers: records.Rows[_Number], count: int, kind: int, x: float, y: float, now_ms: float
) -> int:
    """`count` if there is none."""
    for at in range(count):
        number = numbers[at]
        near = abs(number.x - x) < _MERGE_ACROSS and abs(number.y - y) < _MERGE_DOWN
        if near and number.kind == kind and now_ms - number.born_ms < _MERGE_MS:
            return at
    return count


@kernel
def _draw(
    numbers: records.Rows[_Number], now_ms: float, is_running: bool, scale: float, quads: QuadRows
) -> int:
    at = 0
    for number in numbers:
        first, age = at, min(max((now_ms - number.born_ms) / LIFE_MS, 0), 1)
        flown, pace = 1 - (1 - age) ** 2, 2 * (1 - age) * 1000 / LIFE_MS * is_running
        x, y = number.x + number.way * (4 + 14 * flown), number.y - 20 * flown
        if number.total > 0:
            size = round(scale * (1 + number.critical * (0.3 + max(0.5 - 3 * age, 0))), 2)
            value = int(min(number.total, _LARGEST))
            at = writing.numeral(quads, at, value, number.kind == _HEAL, x, y, size)
        elif number.kind == _GUARDED:
            writing.stamp(quads[at], _SHIELD, x, y, 1.5, 1.5)
            at += 1
        colour = _COLOURS[_CRITICAL if number.critical and number.kind == _DEALT else number.kind]
        for written in range(first, at):
            writing.tint(quads[written], colour, min(4 - 4 * age, 1))
            writing.drift(quads[written], number.way * 14 * pace, -20 * pace)
    return at
