"""How a walker moves through each pose, worked out once as a table."""

from functools import cache
from typing import NamedTuple

import numpy as np

from overlay.frame import Pose
from overlay.view.drawing.quads import Floats, Rows

FALL_MS = 700
TOOL_STROKE_MS = 640
_STRIKE_MS = 260
_WINDUP_MS = 220
_STEP_MS = 10
_STEPS = FALL_MS // _STEP_MS + 1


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
    pose, age = np.arange(len(Pose))[:, None], np.arange(_STEPS) * _STEP_MS
    windup = (pose == Pose.WINDUP) * np.minimum(age / _WINDUP_MS, 1)
    strike = (pose == Pose.STRIKE) * np.clip(1.4 - 1.4 * age / _STRIKE_MS, 0, 1)
    cast = (pose == Pose.CAST) * np.minimum(age / 120, 1)
    fall = (pose == Pose.DEAD) * age / FALL_MS
    working, stroke = pose == Pose.WORK, age / TOOL_STROKE_MS % 1
    windup += working * (stroke < 0.6) * stroke / 0.6
    strike += working * (stroke >= 0.6) * (1 - stroke) * 2.2
    stance = Posture(
        lunge=3 * strike - 1.5 * windup,
        hop=1.5 * cast,
        stretch=1 - 0.08 * windup + 0.06 * cast,
        topple=-np.minimum(fall * 3, 1) * np.pi / 2,
        opacity=np.minimum(2.5 - 2.5 * fall, 1),
        swing=0.2 + 1.6 * strike - 1.2 * windup - 0.2 * cast,
        hand_lift=3 * cast + windup,
    )
    return np.reshape(stance, (len(stance), -1))


def stance_of(pose: Rows, age_ms: Rows) -> Posture:
    """`age_ms` is how long each has held its pose."""
    step = np.minimum(np.maximum(age_ms, 0), FALL_MS) // _STEP_MS
    return Posture(*_table().take(pose * _STEPS + step, axis=1))
