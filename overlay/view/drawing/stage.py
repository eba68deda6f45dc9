"""One frame's units, placed on screen. Every painter starts from this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.rules.readiness import TICK_MS
from overlay.frame import Frame, Pose
from overlay.view.drawing.looks import LookTable, among, look_table
from overlay.view.drawing.projection import Layout, Projection
from overlay.view.drawing.quads import Floats, Mask

_HOVER = 13
# Points to a pixel of the art, and the most walkers that each size suits.
_SIZES: dict[Layout, tuple[tuple[float, float], ...]] = {
    "strip": ((2.5, 20), (2, 54), (1.5, 320), (1, np.inf)),
    "arena": ((3, 32), (2.5, 54), (2, 300), (1.5, 800), (1, np.inf)),
}
_THRONG_BELOW = 1.5
_SMALLEST_BOSS = 1.75
_BOSS_IN_A_THRONG = {"strip": 2.1, "arena": 2.75}
_SMALLEST_SPOTLIT = 3
_PANEL_ROW = 28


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

    @property
    def is_throng(self) -> bool:
        """So many that no one sprite can be made out."""
        return self.size < _THRONG_BELOW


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
    looks, look, strip = look_table(frame.looks), frame.look, projection.layout == "strip"
    blend = min(max(blend, 0.0), 1.0)
    now_ms = frame.time_ms - (1 - blend) * TICK_MS
    stride = projection.to_screen_gaps(frame.position - frame.previous)
    x, y = (projection.to_screen(frame.previous) + stride * blend).T.copy()
    drift = stride * (1000 / TICK_MS * is_running)
    if nudging is not None:
        drift += projection.to_screen_gaps(nudging)
    alive, boss, building = frame.pose != Pose.DEAD.value, looks.boss[look], looks.building[look]
    least = _BOSS_IN_A_THRONG[projection.layout] if size < _THRONG_BELOW else _SMALLEST_BOSS
    boss_size = max(size * (0.9 if strip else 1.1), least)
    scale = (np.where(looks.boss, boss_size, size) * looks.zoom * projection.zoom)[look]
    spotlit = among(frame.ids, spotlit_ids)
    scale[spotlit] = max(size * 1.3, _SMALLEST_SPOTLIT) * projection.zoom
    size, tall = size * projection.zoom, looks.height[look]
    for row in boss.nonzero()[0].tolist() if strip else ():
        # A boss on the far rows is drawn smaller and nearer, or its own bar would hide its head.
        ceiling = projection.top + _PANEL_ROW
        scale[row] = min(scale[row], max((y[row] - ceiling) / tall[row], _BOSS_IN_A_THRONG["strip"]))
        if (lowest := ceiling + tall[row] * scale[row]) >= y[row]:
            y[row], drift[row, 1] = lowest, 0
    height, lift = (tall - 1) * scale, np.zeros(len(x))
    if len(rows := looks.flying[look].nonzero()[0]):
        falling = np.maximum(1 - (now_ms - frame.pose_since_ms[rows]) * ~alive[rows] / 300, 0)
        hover = (_HOVER + 1.5 * np.sin(now_ms / 260 + frame.ids[rows])) * size * np.minimum(falling, 1)
        # In the strip a tall flyer on the far row would lose its head.
        headroom = y[rows] - height[rows] - projection.top - _PANEL_ROW * boss[rows]
        lift[rows] = np.minimum(np.maximum(headroom, 0), hover)
    hostile = looks.hostile[look]
    return Stage(
        frame,
        projection,
        looks,
        now_ms,
        is_running,
        size,
        x,
        y,
        scale,
        lift,
        head=y - np.where(alive, lift + height, 9 * size),
        half_width=(looks.width * 0.4)[look] * scale,
        drift=drift,
        alive=alive,
        building=building,
        walker=~building,
        hero=looks.hero[look],
        defender=~(hostile | building),
        hostile=hostile,
        boss=boss,
        spotlit=spotlit,
    )


class CrowdSize:
    """Shrinks sprites as the crowd grows. It glides between a few crisp sizes, and is slow to grow back."""

    _GROW_AFTER_S = 8.0

    def __init__(self) -> None:
        self._size = 0.0
        self._goal = 0.0
        self._roomy_s = 0.0

    def follow(self, frame: Frame, layout: Layout, elapsed_s: float) -> float:
        # Counting a wave's monsters ahead of time keeps the size steady while they come and go.
        walkers = max(int(np.count_nonzero(frame.extent[:, 0] == 0)), frame.status.heroes * 1.3)
        fitting = next(size for size, most in _SIZES[layout] if walkers <= most)
        self._roomy_s = self._roomy_s + elapsed_s if fitting > self._goal else 0
        if not self._size:
            self._size = self._goal = fitting
        elif fitting < self._goal or self._roomy_s > self._GROW_AFTER_S:
            self._goal = fitting
        self._size += min(max(self._goal - self._size, -elapsed_s), elapsed_s)
        return self._size
