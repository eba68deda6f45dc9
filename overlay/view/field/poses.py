"""How a walker moves through each pose, worked out once as a table that the vertex shader reads."""

import math
from functools import cache
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from app.rules.looks.style import EmoteKind
from overlay.compiled.records import Record
from overlay.frame import Pose
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.writing import ZERO

FALL_MS = 700
TOOL_STROKE_MS = 640
_STRIKE_MS = 260
_WINDUP_MS = 220
STEP_MS = 10  # from one posture of the table to the next
_STEPS = FALL_MS // STEP_MS + 1
STRIDE_MS, BREATH_MS = 170, 600
# All that repeats comes round in this time, so a clock that wraps at it fits a shader's floats.
CYCLE_MS = math.lcm(2 * STRIDE_MS, 2 * BREATH_MS, TOOL_STROKE_MS)

STILL, BODY, HELD, WORN = range(4)
# An emote is a pose that comes after those of the simulation, and repeats.
EMOTE_POSES = {kind: number for number, kind in enumerate(get_args(EmoteKind), len(Pose))}
EMOTE_BEAT_MS = 600


class Rig(Record):
    """How the shader makes one quad follow its walker."""

    part: float = ZERO  # STILL, BODY, HELD or WORN
    # The point that it turns about.
    x: float = ZERO
    y: float = ZERO
    scale: float = ZERO  # the walker's, negative if it faces left
    pose: float = ZERO
    age_ms: float = ZERO
    clock_ms: float = ZERO
    steps: float = ZERO  # whether it walks or beats its wings
    # Its picture's corner in mid-step.
    step_x: float = ZERO
    step_y: float = ZERO
    height: float = ZERO  # how far below the feet it is fixed to the body, in the art's pixels
    swing: float = ZERO


Rigs = NDArray[np.void]


class Posture(NamedTuple):
    """For a walker who faces right. Lengths are in the art's pixels, and angles in radians."""

    lunge: Floats
    hop: Floats
    stretch: Floats
    topple: Floats
    opacity: Floats
    swing: Floats
    hand_lift: Floats


@cache
def _table() -> Floats:
    pose, age = np.arange(len(Pose) + len(EMOTE_POSES))[:, None], np.arange(_STEPS) * STEP_MS
    windup = (pose == Pose.WINDUP) * np.minimum(age / _WINDUP_MS, 1)
    strike = (pose == Pose.STRIKE) * np.clip(1.4 - 1.4 * age / _STRIKE_MS, 0, 1)
    cast = (pose == Pose.CAST) * np.minimum(age / 120, 1)
    fall = (pose == Pose.DEAD) * age / FALL_MS
    working, stroke = pose == Pose.WORK, age / TOOL_STROKE_MS % 1
    windup += working * (stroke < 0.6) * stroke / 0.6
    strike += working * (stroke >= 0.6) * (1 - stroke) * 2.2
    wave, dance, clap = (pose == EMOTE_POSES[kind] for kind in ("wave", "dance", "clap"))
    sway = np.sin(age / EMOTE_BEAT_MS * 2 * np.pi)
    stance = Posture(
        lunge=3 * strike - 1.5 * windup + 2 * dance * sway,
        hop=1.5 * cast + (3 * dance + clap) * abs(sway),
        stretch=1 - 0.08 * windup + 0.06 * cast + 0.04 * wave - 0.1 * clap * (1 - abs(sway)),
        topple=-np.minimum(fall * 3, 1) * np.pi / 2 + (0.2 * dance + 0.06 * wave) * sway,
        opacity=np.minimum(2.5 - 2.5 * fall, 1),
        swing=0.2 + 1.6 * strike - 1.2 * windup - 0.2 * cast + 0.6 * (wave + dance) * sway,
        hand_lift=3 * cast + windup + 3 * (wave + dance),
    )
    return np.reshape(stance, (len(stance), -1))


def postures() -> NDArray[np.float32]:
    """By pose, then by STEP_MS of age: a `Posture`, padded to two RGBA texels."""
    return np.pad(_table().T, ((0, 0), (0, 1))).reshape(-1, _STEPS, 8).astype(np.float32, order="C")


def stance_of(pose: Rows, age_ms: Rows) -> Posture:
    """`age_ms` is how long each has held its pose."""
    step = np.minimum(np.maximum(age_ms, 0), FALL_MS) // STEP_MS
    return Posture(*_table().take(pose * _STEPS + step, axis=1))
