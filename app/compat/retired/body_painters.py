"""The released painter of walkers, whose quads come posed. The window now poses them in its shader."""

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.outfits import load_of
from overlay.art.palette import RARITIES
from overlay.frame import Mark, Pose
from overlay.view.drawing.colours import rarity_colour
from overlay.view.drawing.looks import ARMOUR_TIER, COMPLEXION, DYE, WEAPON_TIER
from overlay.view.drawing.quads import (
    COLOUR,
    CORNER,
    NO_QUADS,
    OPACITY,
    SOURCE,
    WASH,
    Floats,
    Mask,
    Quads,
    Rows,
    cell,
    interleaved,
    stamps,
    turn_some,
)
from overlay.view.drawing.stage import Stage
from overlay.view.field.poses import FALL_MS, TOOL_STROKE_MS, stance_of
from overlay.view.field.units import SPOTLIT_DEPTH

_FLASH = (3.0, 3.0, 3.0, 0.45)
_CHILL = (0.45, 0.75, 1.0, 0.6)
_SILHOUETTE = (99, 99, 99, 1)
_AROUND = np.array([(-2, -2), (2, -2), (-2, 2), (2, 2)])


def bodies(stage: Stage, outfits: Floats, flashing: Mask) -> tuple[list[Quads], Floats]:
    """Each walker's body, cloth, what it holds and armour, and the depth of each quad."""
    frame, looks, rows = stage.frame, stage.looks, stage.walker.nonzero()[0]
    look, pose, facing, scale = frame.look[rows], frame.pose[rows], frame.facing[rows], stage.scale[rows]
    outfit, drift, alive = outfits.take(rows, 0), stage.drift.take(rows, 0), stage.alive[rows]
    age = round(stage.now_ms) - frame.pose_since_ms[rows]
    # Offset by id, or the whole army marches in step.
    clock = round(stage.now_ms) + (frame.ids[rows] * 137 & 1023)
    graves = (~alive & stage.hero[rows] & (age > FALL_MS // 2)).nonzero()[0]
    workers = (pose == Pose.WORK.value).nonzero()[0]
    age[graves], age[workers] = 0, clock[workers] % TOOL_STROKE_MS
    stance = stance_of(pose, age)
    stepping = clock // 170 & (((pose == Pose.WALK.value) | looks.flying[look]) & alive)
    breath = (clock // 600 & (pose == Pose.IDLE.value)) * 0.04

    wide, tall = scale * facing, scale * (stance.stretch - breath)
    x, y = stage.x[rows] + wide * stance.lunge, (stage.y - stage.lift)[rows] - scale * (stepping + stance.hop)
    picture = _pick(looks.varied, look, stepping, outfit[:, COMPLEXION].astype(int))
    picture[graves] = cell("grave")
    wash = _washes(stage, rows, flashing[rows])
    wash[graves] = 0
    body = stamps(picture, x, y, wide, scale_y=tall, wash=wash, drift=drift)
    if len(falling := stance.topple.nonzero()[0]):
        turn_some(body, falling, x[falling] + 1j * y[falling], (stance.topple * facing)[falling])
    body[:, OPACITY] = stance.opacity

    # A throng wears its classes' colours, so only a hero in the spotlight has cloth of its own.
    dyed = stage.spotlit[rows].nonzero()[0] if stage.is_throng else slice(None)
    cloth = body[dyed].copy()
    if len(cloth):
        cloths = _pick(looks.cloth, look, stepping)
        cloths[graves] = cell("grave.cloth")
        cloth[:, SOURCE], cloth[:, COLOUR] = cloths[dyed, :4], outfit[dyed, DYE]
        cloth[:, OPACITY] = stance.opacity[dyed]
        cloth[:, WASH.stop - 1] *= wash[dyed, 0] > 1

    held = _pick(looks.weapon, look, outfit[:, WEAPON_TIER].astype(int) * alive)
    held[(~alive).nonzero()[0]] = cell("nothing")
    swing, (hand_across, hand_down) = looks.swing[look] * stance.swing, looks.hand.take(look, 0).T
    hand_x, hand_y = x + wide * hand_across, y + tall * (hand_down - stance.hand_lift)
    if len(workers):
        held[workers], swing[workers] = _tools(stage, rows[workers]), stance.swing[workers]
    clad = (outfit[:, ARMOUR_TIER] > 0) & alive
    # In a wave a worker takes up arms, whatever it carries.
    if frame.status.phase != "wave":
        laden = ((frame.carrying[rows] >= 0) & (pose != Pose.WORK.value) & alive).nonzero()[0]
        loads = np.array([cell(load_of(material)) for material in (*frame.town.materials, "")])
        held[laden] = loads[np.minimum(frame.carrying[rows[laden]], len(loads) - 1)]
        hand_x[laden], hand_y[laden] = (x + 4 * wide)[laden], (y - 3 * scale)[laden]
        swing[laden], clad[laden] = 0, False
    weapon = stamps(held, hand_x, hand_y, wide, scale_y=scale, turn=swing * facing, drift=drift)

    depth = _depths(stage)[rows]
    if not stage.is_throng:
        parts, depths = [interleaved(body, cloth, weapon)], [depth.repeat(3)]
    else:
        bosses = (stage.boss[rows] & alive).nonzero()[0]
        parts = [interleaved(body, weapon), interleaved(cloth, weapon[dyed]), _outlines(body.take(bosses, 0))]
        depths = [depth.repeat(2), depth[dyed].repeat(2), depth[bosses].repeat(len(_AROUND)) - 1]
        clad &= stage.spotlit[rows]
    if clad.any():
        tier = outfit[clad, ARMOUR_TIER].astype(int)
        parts.append(_armour(tier, x[clad], (y - 3 * tall)[clad], wide[clad], drift[clad]))
        depths.append(depth[clad])
    return parts, np.concatenate(depths)


def _pick(table: Cells, *indices: Rows) -> Cells:
    """`table[indices]`, several times as fast."""
    flat = indices[0]
    for length, index in zip(table.shape[1:-1], indices[1:], strict=True):
        flat = flat * length + index
    return np.asarray(table.reshape(-1, table.shape[-1]).take(flat, 0))


def _washes(stage: Stage, rows: Rows, struck: Mask) -> Quads:
    looks, chilled = stage.looks, stage.frame.marks[rows] & Mark.SLOWED.value > 0
    wash = (looks.throng_wash if stage.is_throng else looks.wash).take(stage.frame.look[rows], 0)
    wash[(stage.spotlit[rows] & stage.is_throng).nonzero()[0]] = 0
    wash[chilled.nonzero()[0]], wash[struck.nonzero()[0]] = _CHILL, _FLASH
    # A boss is slowed and hit all the time, and must keep its colours.
    wash[(stage.boss[rows] & (chilled | struck)).nonzero()[0], 3] *= 0.3
    return wash


def _depths(stage: Stage) -> Floats:
    """Flyers pass over everything, the fallen lie under the living, and no crowd hides a boss."""
    depth: Floats = stage.y + np.where(stage.alive, (1000 * stage.looks.flying)[stage.frame.look], -6)
    depth[stage.spotlit] += SPOTLIT_DEPTH + 1000
    bosses = (stage.boss & stage.alive).nonzero()[0]
    depth[bosses] += SPOTLIT_DEPTH - 1000 if stage.is_throng else 12 * stage.scale[bosses]
    return depth


def _outlines(bodies: Quads) -> Quads:
    if not len(bodies):
        return NO_QUADS
    around = bodies[:, None].repeat(len(_AROUND), axis=1)
    around[..., CORNER] += _AROUND
    around[..., WASH] = _SILHOUETTE
    return around.reshape(-1, bodies.shape[1])


def _tools(stage: Stage, workers: Rows) -> Cells:
    """The tool that suits the nearest building."""
    frame, sites = stage.frame, np.flatnonzero(stage.building)
    if not len(sites):
        return cell("hammer")
    across, down = (
        np.abs(frame.position[workers, axis, None] - frame.position[sites, axis]) - frame.extent[sites, axis]
        for axis in (0, 1)
    )
    return _pick(stage.looks.tool, frame.look[sites[np.maximum(across, down).argmin(axis=1)]])


def _armour(tier: Rows, x: Floats, y: Floats, scale: Floats, drift: Floats) -> Quads:
    tiers = range(1, len(RARITIES) + 1)
    pieces = np.array([cell(f"armour.{number}") for number in tiers])
    shades = np.array([rarity_colour(number) for number in tiers])
    return stamps(pieces[tier - 1], x, y, scale * 0.8, colour=shades[tier - 1], drift=drift)
