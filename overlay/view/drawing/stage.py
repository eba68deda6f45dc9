"""One frame's units, placed on screen. Every painter starts from this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from app.rules.readiness import TICK_MS
from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.frame import Frame, Pose
from overlay.hud.style import SPRITE_SIZES
from overlay.view.drawing.figure import FROM_THE_FRAME, OF_THE_STAGE, Figure
from overlay.view.drawing.looks import Art, LookTable, look_table
from overlay.view.drawing.projection import Layout, Plane, Projection, on_screen
from overlay.view.drawing.quads import Floats, Mask, Rows
from overlay.view.drawing.writing import FloatRows

_HOVER = 13
_THRONG_BELOW = 1.5
_SMALLEST_BOSS = 1.75
_BOSS_IN_A_THRONG = {"lane": 2.1, "strip": 2.1, "arena": 2.75}
_SMALLEST_SPOTLIT = 3
_PANEL_ROW = 28
_LEAST_BOSS_IN_THE_STRIP = _BOSS_IN_A_THRONG["strip"]
_DEAD = Pose.DEAD.value
_NO_NUDGES = np.zeros((0, 2))


@dataclass(frozen=True, slots=True)
class Stage:
    frame: Frame
    projection: Projection
    looks: LookTable
    now_ms: float
    is_running: bool
    size: float  # points to a pixel of the art
    x: Floats
    y: Floats  # on the ground
    scale: Floats
    lift: Floats
    head: Floats
    half_width: Floats
    drift: Floats  # (n, 2), points a second
    alive: Mask
    building: Mask
    walker: Mask  # anything but a building
    hero: Mask
    defender: Mask  # a hero or militia
    hostile: Mask
    boss: Mask
    spotlit: Mask
    figures: Any = None  # the same columns, as `Rows[Figure]`

    def __post_init__(self) -> None:
        if self.figures is None:
            columns = {name: getattr(self.frame, name) for name in FROM_THE_FRAME}
            columns |= {name: getattr(self, name) for name in OF_THE_STAGE}
            object.__setattr__(self, "figures", Figure.rows(len(self.x), id=self.frame.ids, **columns))

    @property
    def is_throng(self) -> bool:
        """So many that no one sprite can be made out."""
        return self.size < _THRONG_BELOW


class _Columns(NamedTuple):
    ids: Rows
    look: Rows
    facing: Rows
    pose: Rows
    pose_since_ms: Rows
    marks: Rows
    number: Rows
    commanded_ms: Rows
    health: Floats
    position: FloatRows
    previous: FloatRows


class _Setting(NamedTuple):
    plane: Plane
    top: float
    is_strip: bool  # or the lane
    now_ms: float
    blend: float
    is_running: bool
    # Points to a pixel of the art.
    size: float
    boss_size: float
    spotlit_size: float


def set_stage(
    frame: Frame,
    blend: float,
    projection: Projection,
    size: float,
    *,
    spotlit_ids: Sequence[int],
    nudging: Floats | None,
    is_running: bool,
) -> Stage:
    looks, strip, zoom = look_table(frame.looks), projection.layout != "arena", float(projection.zoom)
    blend = min(max(float(blend), 0.0), 1.0)
    now_ms = frame.time_ms - (1 - blend) * TICK_MS
    least = _BOSS_IN_A_THRONG[projection.layout] if size < _THRONG_BELOW else _SMALLEST_BOSS
    sizes = size, max(size * (0.9 if strip else 1.1), least), max(size * 1.3, _SMALLEST_SPOTLIT)
    setting = _Setting(
        projection.plane,
        float(projection.top),
        strip,
        now_ms,
        blend,
        is_running,
        *[it * zoom for it in sizes],
    )
    whole_numbers = [np.ascontiguousarray(getattr(frame, name), np.int64) for name in _Columns._fields[:-3]]
    fractions = [np.ascontiguousarray(getattr(frame, name), np.float64) for name in _Columns._fields[-3:]]
    columns = _Columns._make([*whole_numbers, *fractions])
    figures = np.empty(len(frame.ids), Figure.DTYPE)
    nudging = _NO_NUDGES if nudging is None else np.ascontiguousarray(nudging, np.float64)
    _place_all(columns, looks.art, nudging, np.array(spotlit_ids, np.int64), setting, figures)
    placed = {name: figures[name] for name in OF_THE_STAGE}
    return Stage(frame, projection, looks, now_ms, is_running, size * zoom, **placed, figures=figures)


@kernel
def _place_all(
    frame: _Columns,
    looks: records.Rows[Art],
    nudging: FloatRows,
    spotlit_ids: Rows,
    setting: _Setting,
    figures: records.Rows[Figure],
) -> None:
    plane, ticks_per_s = setting.plane, 1000 / TICK_MS * setting.is_running
    way = 1 if plane.across > 0 else -1
    for row in range(len(figures)):
        unit, art = figures[row], looks[frame.look[row]]
        unit.id, unit.look, unit.facing = frame.ids[row], frame.look[row], frame.facing[row] * way
        unit.pose, unit.pose_since_ms = frame.pose[row], frame.pose_since_ms[row]
        unit.marks, unit.number, unit.health = frame.marks[row], frame.number[row], frame.health[row]
        unit.commanded_ms, unit.alive = frame.commanded_ms[row], frame.pose[row] != _DEAD
        unit.building, unit.walker, unit.hero, unit.boss = art.building, not art.building, art.hero, art.boss
        unit.hostile, unit.defender = art.hostile, not (art.hostile or art.building)
        unit.spotlit = False
        for spotlit in spotlit_ids:
            unit.spotlit |= spotlit == unit.id

        x, y = frame.previous[row, 0], frame.previous[row, 1]
        across, down = frame.position[row, 0] - x, frame.position[row, 1] - y
        unit.x, unit.y = on_screen(plane, x + across * setting.blend, y + down * setting.blend)
        across, down = across * ticks_per_s, down * ticks_per_s
        if len(nudging):
            across, down = across + nudging[row, 0], down + nudging[row, 1]
        unit.drift[0], unit.drift[1] = across * plane.across + down * plane.lean, down * plane.down
        _size_up(unit, art, setting)


@inner
def _size_up(unit: Figure, art: Art, setting: _Setting) -> None:
    scale = (setting.boss_size if unit.boss else setting.size) * art.zoom
    if unit.spotlit:
        scale = setting.spotlit_size
    ceiling = setting.top + _PANEL_ROW * unit.boss
    if unit.boss and setting.is_strip:
        # A boss on the far rows is drawn smaller and nearer, or its own bar would hide its head.
        scale = min(scale, max((unit.y - ceiling) / art.height, _LEAST_BOSS_IN_THE_STRIP))
        # To within rounding, as one that was shrunk to fit stands exactly there.
        if ceiling + art.height * scale >= unit.y - 1e-6:
            unit.y, unit.drift[1] = ceiling + art.height * scale, 0
    height, lift = (art.height - 1) * scale, 0.0
    if art.flying:
        aloft = 1.0 if unit.alive else min(max(1 - (setting.now_ms - unit.pose_since_ms) / 300, 0), 1)
        hover = (_HOVER + 1.5 * math.sin(setting.now_ms / 260 + unit.id)) * setting.size * aloft
        # In the strip a tall flyer on the far row would lose its head.
        lift = min(max(unit.y - height - ceiling, 0), hover)
    unit.scale, unit.lift, unit.half_width = scale, lift, art.width * 0.4 * scale
    unit.head = unit.y - (lift + height if unit.alive else 9 * setting.size)


def count_walkers(frame: Frame) -> tuple[int, int]:
    """All of them, and the living."""
    return _count_walkers(np.ascontiguousarray(frame.extent), np.ascontiguousarray(frame.pose))


@kernel
def _count_walkers(extent: FloatRows, pose: Rows) -> tuple[int, int]:
    walkers = living = 0
    for row in range(len(pose)):
        if extent[row, 0] == 0:
            walkers += 1
            living += int(pose[row] != _DEAD)
    return walkers, living


def heroes_reach(frame: Frame) -> tuple[float, float, int] | None:
    """The least and the greatest x of the heroes, and how many there are. None if there are none."""
    look, position = np.ascontiguousarray(frame.look), np.ascontiguousarray(frame.position)
    reach = _heroes_reach(look, position, look_table(frame.looks).art)
    return reach if reach[2] else None


@kernel
def _heroes_reach(look: Rows, position: FloatRows, looks: records.Rows[Art]) -> tuple[float, float, int]:
    first, last, heroes = math.inf, -math.inf, 0
    for row in range(len(look)):
        if looks[look[row]].hero:
            first, last, heroes = min(first, position[row, 0]), max(last, position[row, 0]), heroes + 1
    return first, last, heroes


class CrowdSize:
    """Shrinks sprites as the crowd grows. It glides between a few crisp sizes, and is slow to grow back."""

    _GROW_AFTER_S = 8.0

    def __init__(self) -> None:
        self._layout = ""
        self._size = 0.0
        self._goal = 0.0
        self._roomy_s = 0.0

    def follow(self, frame: Frame, layout: Layout, elapsed_s: float) -> float:
        # Counting a wave's monsters ahead of time keeps the size steady while they come and go.
        walkers = max(count_walkers(frame)[0], frame.status.heroes * 1.3)
        fitting = next(size for size, most in SPRITE_SIZES[layout] if walkers <= most or not most)
        self._roomy_s = self._roomy_s + elapsed_s if fitting > self._goal else 0
        if layout != self._layout:
            self._layout, self._size, self._goal = layout, fitting, fitting
        elif fitting < self._goal or self._roomy_s > self._GROW_AFTER_S:
            self._goal = fitting
        self._size += min(max(self._goal - self._size, -elapsed_s), elapsed_s)
        return self._size
