"""One frame's units, placed on screen. Every painter starts from this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.rules.readiness import TICK_MS
from overlay.frame import Frame, Pose
from overlay.view.looks import LookTable, look_table
from overlay.view.projection import Layout, Projection
from overlay.view.quads import Floats

_HOVER = 13
# Points to a pixel of the art, and the most walkers that each size suits.
_SIZES: dict[Layout, tuple[tuple[float, float], ...]] = {
    "strip": ((2.5, 20), (2, 54), (1.5, 320), (1, np.inf)),
    "arena": ((3, 32), (2.5, 54), (2, 300), (1.5, 800), (1, np.inf)),
}
_SMALLEST_BOSS = 1.75
_SMALLEST_SPOTLIT = 3
_PANEL_ROW = 28


@dataclass(frozen=True, slots=True)
class Stage:
    frame: Frame
    projection: Projection
    looks: LookTable
    now_ms: float
    size: float  # points to a pixel of the art
    x: Floats
    y: Floats  # on the ground
    scale: Floats
    lift: Floats
    head: Floats
    role: NDArray[np.str_]
    alive: NDArray[np.bool_]
    hostile: NDArray[np.bool_]
    defender: NDArray[np.bool_]  # a hero or militia
    half_width: Floats
    spotlit: NDArray[np.bool_]


def set_stage(
    frame: Frame, blend: float, projection: Projection, size: float, spotlit_ids: Sequence[int] = ()
) -> Stage:
    looks = look_table(tuple(frame.looks))
    blend = min(max(blend, 0.0), 1.0)
    now_ms = frame.time_ms - (1 - blend) * TICK_MS
    x, y = projection.to_screen(frame.previous + (frame.position - frame.previous) * blend).T
    role, alive = looks.role[frame.look], frame.pose != Pose.DEAD
    scale = (
        np.where(
            role == "boss", max(size * (0.9 if projection.layout == "strip" else 1.1), _SMALLEST_BOSS), size
        )
        * looks.zoom[frame.look]
    )
    spotlit = np.isin(frame.ids, spotlit_ids) if spotlit_ids else np.zeros(len(x), np.bool_)
    scale[spotlit] = max(size * 1.3, _SMALLEST_SPOTLIT)
    size, scale = size * projection.zoom, scale * projection.zoom
    if projection.layout == "strip":
        # A boss on the far rows is drawn smaller and nearer, or its own bar would hide its head.
        boss, ceiling = role == "boss", projection.top + _PANEL_ROW
        tall = looks.body[frame.look[boss], 0, 3]
        scale[boss] = np.minimum(scale[boss], np.maximum((y[boss] - ceiling) / tall, _SMALLEST_BOSS * 1.2))
        y[boss] = np.maximum(y[boss], ceiling + tall * scale[boss])
    falling = np.where(alive, 1, np.clip(1 - (now_ms - frame.pose_since_ms) / 300, 0, 1))
    height = (looks.body[frame.look, 0, 3] - 1) * scale
    hover = (_HOVER + 1.5 * np.sin(now_ms / 260 + frame.ids)) * size * falling
    # In the strip a tall flyer on the far row would lose its head.
    lift = looks.flying[frame.look] * np.clip(
        y - height - projection.top - _PANEL_ROW * (role == "boss"), 0, hover
    )
    head = np.where(alive, y - lift - height, y - 9 * size)
    hostile = looks.hostile[frame.look]
    return Stage(
        frame,
        projection,
        looks,
        now_ms,
        size,
        x,
        y,
        scale,
        lift,
        head,
        role,
        alive,
        hostile,
        defender=~hostile & (role != "building"),
        half_width=looks.body[frame.look, 0, 2] * scale * 0.4,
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
