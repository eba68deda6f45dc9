"""Heroes and monsters: shadows, poses, weapons and marks, for all of them at once."""

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.palette import RARITIES
from overlay.frame import Mark, Pose
from overlay.view.cards import material_cell
from overlay.view.colours import GOLD, ICE, INK, faded, rarity_colour
from overlay.view.looks import ARMOUR_TIER, COMPLEXION, DYE, WEAPON_TIER
from overlay.view.quads import Floats, Quads, Rows, cell, interleaved, joined, stamps
from overlay.view.stage import Stage

_STRIKE_MS = 260
_WINDUP_MS = 220
_FALL_MS = 700
_TOOL_STROKE_MS = 640
# Added to the depth of a hero who must be seen over everyone.
SPOTLIT_DEPTH = 10_000
_FLASH = (3.0, 3.0, 3.0, 0.45)
_CHILL = (0.45, 0.75, 1.0, 0.6)
# In a huge fight no one sprite can be made out, but the front line must be.
_HORDE = (1.0, 0.3, 0.22, 0.6)
_ICONS = ((Mark.TAUNTED, "anger"), (Mark.SIEGE | Mark.HOLDING, "anchor"), (Mark.RETREATING, "white_flag"))


def shadows(stage: Stage) -> Quads:
    rows = stage.alive & (stage.role != "building")
    width = stage.looks.body[stage.frame.look[rows], 0, 2] * stage.scale[rows] / 15
    return stamps(
        cell("shadow"), stage.x[rows], stage.y[rows], width, scale_y=width / 3, colour=faded(INK, 0.38)
    )


def bodies(stage: Stage, outfits: Floats, flashing: Floats) -> tuple[Quads, Floats]:
    """Three quads a walker (body, cloth, what it holds) and one for armour, and the depth of each."""
    frame, looks = stage.frame, stage.looks
    rows = np.flatnonzero(stage.role != "building")
    look, pose, facing, scale = frame.look[rows], frame.pose[rows], frame.facing[rows], stage.scale[rows]
    outfit = outfits[rows]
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
    working, laden = pose == Pose.WORK, (frame.carrying[rows] >= 0) & (pose != Pose.WORK) & ~dead
    # In a wave a worker takes up arms, whatever it carries.
    laden &= frame.status.phase != "wave"
    stroke = clock / _TOOL_STROKE_MS % 1
    windup += working * (stroke < 0.6) * stroke / 0.6
    strike += working * (stroke >= 0.6) * (1 - stroke) * 2.2

    x = stage.x[rows] + facing * scale * (3 * strike - 1.5 * windup)
    y = stage.y[rows] - stage.lift[rows] - scale * (stepping + 1.5 * cast)
    tall = scale * (1 - breath - 0.08 * windup + 0.06 * cast)
    topple = -facing * np.minimum(fall * 3, 1) * np.pi / 2
    colour = np.ones((len(rows), 4))
    colour[:, 3] = np.minimum(2.5 - 2.5 * fall, 1)
    wash = looks.wash[look]
    if stage.size < 1.5:
        wash[(stage.role[rows] == "monster") & (wash[:, 3] == 0)] = _HORDE
    boss, chilled, struck = (
        stage.role[rows] == "boss",
        frame.marks[rows] & Mark.SLOWED > 0,
        flashing[rows] > 0,
    )
    wash[chilled], wash[struck] = _CHILL, _FLASH
    # A boss is slowed and hit all the time, and must keep its colours.
    wash[boss & (chilled | struck), 3] *= 0.3
    wash[grave] = 0

    body = looks.varied[look, stepping * 1, outfit[:, COMPLEXION].astype(int)]
    cloth = looks.cloth[look, stepping * 1]
    body[grave], cloth[grave] = cell("grave"), cell("grave.cloth")
    weapon = looks.weapon[look, outfit[:, WEAPON_TIER].astype(int)]
    weapon[dead] = cell("nothing")
    swing = np.where(working, 1, looks.swing[look]) * (0.2 + 1.6 * strike - 1.2 * windup - 0.2 * cast)
    hand_x = x + facing * scale * looks.hand[look, 0]
    hand_y = y + tall * (looks.hand[look, 1] - 3 * cast - windup)
    if working.any():
        weapon[working] = _tools(stage, rows[working])
    if laden.any():
        loads = np.array([material_cell(material) for material in (*frame.town.materials, "")])
        weapon[laden] = loads[np.minimum(frame.carrying[rows[laden]], len(loads) - 1)]
        hand_x[laden], hand_y[laden] = (x + 4 * facing * scale)[laden], (y - 3 * scale)[laden]
        swing[laden] = 0
    wide, dyed = scale * facing, colour * outfit[:, DYE]
    quads = interleaved(
        stamps(body, x, y, wide, scale_y=tall, turn=topple, colour=colour, wash=wash),
        stamps(cloth, x, y, wide, scale_y=tall, turn=topple, colour=dyed, wash=wash * (wash[:, :1] > 1)),
        stamps(weapon, hand_x, hand_y, wide, turn=swing * facing),
    )
    # Flyers pass over everything, the fallen lie under the living, and no crowd hides a boss.
    depth = (
        stage.y[rows] + np.where(dead, -6, 1000 * looks.flying[look]) + SPOTLIT_DEPTH * stage.spotlit[rows]
    )
    depth += (boss & ~dead) * 12 * scale
    tier = outfit[:, ARMOUR_TIER].astype(int)
    if not (clad := (tier > 0) & ~dead & ~laden).any():
        return quads, depth.repeat(3)
    armour = _armour(tier[clad], x[clad], (y - 3 * tall)[clad], wide[clad])
    return joined([quads, armour]), np.concatenate([depth.repeat(3), depth[clad]])


def _tools(stage: Stage, workers: Rows) -> Cells:
    """The tool that suits the nearest building."""
    frame, sites = stage.frame, np.flatnonzero(stage.role == "building")
    if not len(sites):
        return cell("hammer")
    gaps = np.abs(frame.position[workers, None] - frame.position[sites]) - frame.extent[sites]
    return np.asarray(stage.looks.tool[frame.look[sites[gaps.max(axis=2).argmin(axis=1)]]])


def _armour(tier: Rows, x: Floats, y: Floats, scale: Floats) -> Quads:
    tiers = range(1, len(RARITIES) + 1)
    pieces = np.array([cell(f"armour.{number}") for number in tiers])
    shades = np.array([rarity_colour(number) for number in tiers])
    return stamps(pieces[tier - 1], x, y, scale * 0.8, colour=shades[tier - 1])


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
        parts.append(stamps(cell("bubble"), stage.x[rows], middle[rows], scale, colour=faded(ICE, 0.6)))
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
