"""Heroes and monsters: shadows, poses, weapons and marks, for all of them at once."""

import numpy as np

from overlay.frame import Mark, Pose
from overlay.view.colours import GOLD, ICE, INK, faded
from overlay.view.quads import Floats, Quads, cell, interleaved, joined, stamps
from overlay.view.stage import Stage

_STRIKE_MS = 260
_WINDUP_MS = 220
_FALL_MS = 700
_FLASH = (3.0, 3.0, 3.0, 0.7)
_CHILL = (0.45, 0.75, 1.0, 0.6)
# In a huge fight no one sprite can be made out, but the front line must be.
_HORDE = (1.0, 0.3, 0.22, 0.6)
_ICONS = ((Mark.TAUNTED, "anger"), (Mark.SIEGE, "anchor"), (Mark.RETREATING, "white_flag"))


def shadows(stage: Stage) -> Quads:
    rows = stage.alive & (stage.role != "building")
    width = stage.looks.body[stage.frame.look[rows], 0, 2] * stage.scale[rows] / 15
    return stamps(
        cell("shadow"), stage.x[rows], stage.y[rows], width, scale_y=width / 3, colour=faded(INK, 0.38)
    )


def bodies(stage: Stage, cloth_colours: Floats, flashing: Floats) -> tuple[Quads, Floats]:
    """Three quads a walker (body, cloth, weapon), and the depth of each."""
    frame, looks = stage.frame, stage.looks
    rows = np.flatnonzero(stage.role != "building")
    look, pose, facing, scale = frame.look[rows], frame.pose[rows], frame.facing[rows], stage.scale[rows]
    age = np.maximum(stage.now_ms - frame.pose_since_ms[rows], 0)
    # Offset by id, or the whole army marches in step.
    clock = stage.now_ms + frame.ids[rows] * 137 % 1000
    dead = pose == Pose.DEAD
    grave = dead & (stage.role[rows] == "hero") & (age > _FALL_MS / 2)

    stepping = ((pose == Pose.WALK) | looks.flying[look]) & (clock // 170 % 2 == 1) & ~dead
    breath = (pose == Pose.IDLE) * (clock // 600 % 2) * 0.04
    windup = (pose == Pose.WINDUP) * np.minimum(age / _WINDUP_MS, 1)
    strike = (pose == Pose.STRIKE) * np.clip(1.4 - 1.4 * age / _STRIKE_MS, 0, 1)
    cast = (pose == Pose.CAST) * np.minimum(age / 120, 1)
    fall = (dead & ~grave) * np.minimum(age / _FALL_MS, 1)

    x = stage.x[rows] + facing * scale * (3 * strike - 1.5 * windup)
    y = stage.y[rows] - stage.lift[rows] - scale * (stepping + 1.5 * cast)
    tall = scale * (1 - breath - 0.08 * windup + 0.06 * cast)
    topple = -facing * np.minimum(fall * 3, 1) * np.pi / 2
    colour = np.ones((len(rows), 4))
    colour[:, 3] = np.minimum(2.5 - 2.5 * fall, 1)
    wash = looks.wash[look]
    if stage.size < 1.5:
        wash[(stage.role[rows] == "monster") & (wash[:, 3] == 0)] = _HORDE
    wash[frame.marks[rows] & Mark.SLOWED > 0] = _CHILL
    wash[flashing[rows] > 0] = _FLASH
    wash[grave] = 0

    body, cloth = looks.body[look, stepping * 1], looks.cloth[look, stepping * 1]
    body[grave], cloth[grave] = cell("grave"), cell("grave.cloth")
    weapon = looks.weapon[look]
    weapon[dead] = cell("nothing")
    swing = looks.swing[look] * (0.2 + 1.6 * strike - 1.2 * windup - 0.2 * cast)
    hand_x = x + facing * scale * looks.hand[look, 0]
    hand_y = y + tall * (looks.hand[look, 1] - 3 * cast - windup)
    wide, dyed = scale * facing, colour * cloth_colours[rows]
    quads = interleaved(
        stamps(body, x, y, wide, scale_y=tall, turn=topple, colour=colour, wash=wash),
        stamps(cloth, x, y, wide, scale_y=tall, turn=topple, colour=dyed, wash=wash * (wash[:, :1] > 1)),
        stamps(weapon, hand_x, hand_y, wide, turn=swing * facing),
    )
    # Flyers pass over everything, and the fallen lie under the living.
    depth = stage.y[rows] + np.where(dead, -6, 1000 * looks.flying[look])
    return quads, depth.repeat(3)


def marks(stage: Stage) -> Quads:
    frame, size, parts = stage.frame, stage.size, []
    marked = np.where(stage.alive & (stage.role != "building"), frame.marks, 0)
    if size < 1.5:
        marked[stage.role != "boss"] = 0
    feet = stage.y - stage.lift
    middle, height = (feet + stage.head) / 2, feet - stage.head
    beat = (stage.now_ms / 700 + frame.ids * 0.37) % 1
    if (rows := marked & Mark.SHIELDED > 0).any():
        scale = height[rows] / 18
        parts.append(stamps(cell("bubble"), stage.x[rows], middle[rows], scale, colour=faded(ICE, 0.85)))
    if (rows := marked & Mark.BURNING > 0).any():
        flicker = np.where(beat[rows] * 4 % 1 < 0.5, 0.8, -0.8) * size
        parts.append(stamps(cell("blaze"), stage.x[rows] - 3 * size, feet[rows] - 2 * size, flicker))
    if (rows := marked & Mark.BUFFED > 0).any():
        rising = feet[rows] - height[rows] * (0.2 + 0.6 * beat[rows])
        parts.append(stamps(cell("chevron"), stage.x[rows] - 7 * size, rising, size * 0.7, colour=GOLD))
    for place, (mark, icon) in enumerate(_ICONS):
        if (rows := marked & mark > 0).any():
            beside = stage.x[rows] + (8 if place else -8) * size
            parts.append(stamps(cell(icon), beside, stage.head[rows] + 6 * size, size * 0.8))
    return joined(parts)
