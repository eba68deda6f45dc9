"""Walkers and buildings from back to front. A walker's quads stand at rest, and the shader poses them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overlay.art.outfits import load_of
from overlay.art.palette import RARITIES
from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.frame import Mark, Pose
from overlay.view.drawing import writing
from overlay.view.drawing.colours import rarity_colour
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.looks import (
    ARMOUR_TIER,
    COMPLEXION,
    HAIR,
    HAIR_COLOUR,
    HAT,
    HATS,
    IS_BARE,
    SKIN,
    SKIN_COLOUR,
    WEAPON_TIER,
    Art,
    cells_if_any,
)
from overlay.view.drawing.quads import Floats, Mask, Quads, Rows, cell
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import CellRows, FloatRows, Numbers, Quad, QuadRows
from overlay.view.field.poses import BODY, CYCLE_MS, EMOTE_BEAT_MS, FALL_MS, HELD, STILL, WORN, Rig, Rigs
from overlay.view.field.units import SPOTLIT_DEPTH

_FLASH = (3.0, 3.0, 3.0, 0.45)
_CHILL = (0.45, 0.75, 1.0, 0.6)
_SILHOUETTE = (99.0, 99.0, 99.0, 1.0)
_AROUND = ((-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0))
# A boss in a throng has its outline, and a hero has as many layers of style.
_MOST_QUADS_EACH = len(_AROUND) + 4
_HATS, _HAT_CLOTHS = cells_if_any(HATS), cells_if_any(f"{hat}.cloth" for hat in HATS)
_GRAVE, _GRAVE_CLOTH, _HAMMER = cell("grave"), cell("grave.cloth"), cell("hammer")
_NO_LOADS = np.zeros((0, 6), np.float32)
_ARMOUR = np.array([cell(f"armour.{tier + 1}") for tier in range(len(RARITIES))])
_ARMOUR_SHADES = np.array([rarity_colour(tier + 1) for tier in range(len(RARITIES))])
_WALK, _WORK, _SLOWED = Pose.WALK.value, Pose.WORK.value, Mark.SLOWED.value


class Drawn(NamedTuple):
    quads: Quads
    rigs: Rigs  # one for each quad
    unlit: int  # the quads from here on are seen over everything


class _Crowd(NamedTuple):
    figures: records.Rows[Figure]
    art: records.Rows[Art]
    outfits: FloatRows
    flashing: Mask
    emotes: Rows  # the pose that each acts out, else zero
    tools: CellRows  # by row; only a worker's is set
    carrying: Rows
    loads: CellRows
    now_ms: int
    is_throng: bool


def figures(
    stage: Stage,
    outfits: Floats,
    flashing: Mask,
    walls: Quads,
    wall_depth: Floats,
    emotes: Rows | None = None,
) -> Drawn:
    frame, units, art = stage.frame, stage.figures, stage.looks.art
    # Small whole numbers sort fastest.
    depth, tools = np.empty(len(walls) + len(units), np.int16), np.empty((len(units), 6), np.float32)
    depth[: len(walls)] = wall_depth
    _find_depths(units, art, stage.is_throng, depth[len(walls) :])
    position, extent = np.ascontiguousarray(frame.position), np.ascontiguousarray(frame.extent)
    _find_tools(units, art, position, extent, np.empty(len(units), np.int64), tools)
    # In a wave a worker takes up arms, whatever it carries.
    loads, carrying = _NO_LOADS, np.ascontiguousarray(frame.carrying, np.int64)
    if frame.status.phase != "wave":
        loads = np.array([cell(load_of(material)) for material in (*frame.town.materials, "")])
    emotes = np.zeros(len(units), np.int64) if emotes is None else emotes
    crowd = _Crowd(
        units, art, outfits, flashing, emotes, tools, carrying, loads, round(stage.now_ms), stage.is_throng
    )
    quads = writing.room_for(len(walls) + _MOST_QUADS_EACH * len(units))
    rigs = np.empty(len(quads), Rig.DTYPE)
    count, unlit = _draw(crowd, writing.by_name(walls), depth, depth.argsort(kind="stable"), quads, rigs)
    return Drawn(writing.written(quads, count), rigs[:count], unlit)


@kernel
def _find_depths(
    figures: records.Rows[Figure], art: records.Rows[Art], is_throng: bool, depths: NDArray[np.int16]
) -> None:
    """Flyers pass over everything, the fallen lie under the living, and no crowd hides a boss."""
    for row in range(len(figures)):
        unit = figures[row]
        depth = unit.y + (1000 * art[unit.look].flying if unit.alive else -6)
        if unit.spotlit:
            depth += SPOTLIT_DEPTH + 1000
        if unit.boss and unit.alive:
            depth += SPOTLIT_DEPTH - 1000 if is_throng else 12 * unit.scale
        depths[row] = int(depth)


@kernel
def _find_tools(
    figures: records.Rows[Figure],
    art: records.Rows[Art],
    position: FloatRows,
    extent: FloatRows,
    sites: Rows,
    tools: CellRows,
) -> None:
    """A worker swings the tool that suits the nearest building."""
    buildings = 0
    for row in range(len(figures)):
        if figures[row].building:
            sites[buildings] = row
            buildings += 1
    for row in range(len(figures)):
        if figures[row].pose != _WORK:
            continue
        nearest, least = -1, np.inf
        for site in sites[:buildings]:
            across = abs(position[row, 0] - position[site, 0]) - extent[site, 0]
            gap = max(across, abs(position[row, 1] - position[site, 1]) - extent[site, 1])
            if gap < least:
                nearest, least = site, gap
        for part in range(6):
            tools[row, part] = _HAMMER[part] if nearest < 0 else art[figures[nearest].look].tool[part]


@kernel
def _draw(
    crowd: _Crowd,
    walls: QuadRows,
    depths: NDArray[np.int16],
    order: Rows,
    quads: QuadRows,
    rigs: records.Rows[Rig],
) -> tuple[int, int]:
    """`order` counts the walls' quads first, and then the units."""
    at = unlit = 0
    for item in order:
        row = item - len(walls)
        if row < 0:
            quads[at], rigs[at].part = walls[item], STILL  # type: ignore[index]
            at += 1
        elif crowd.figures[row].walker:
            unit, first = crowd.figures[row], at
            art, outfit = crowd.art[unit.look], crowd.outfits[row]
            # A throng wears its classes' colours, so only a hero in the spotlight has its own.
            in_livery = crowd.is_throng and not unit.spotlit
            if unit.hero and not unit.alive and crowd.now_ms - unit.pose_since_ms > FALL_MS // 2:
                at = _grave(unit, outfit, in_livery, quads, rigs, at)
            else:
                at = _body(unit, art, outfit, crowd.flashing[row], crowd.is_throng, quads, rigs, at)
                if art.bare[0, 2] and not in_livery:
                    at = _style(unit, art, outfit, crowd.flashing[row], quads, rigs, at)
            if unit.alive and unit.pose != _WORK and len(crowd.loads) and crowd.carrying[row] >= 0:
                load = crowd.loads[min(crowd.carrying[row], len(crowd.loads) - 1)]
                _put(unit, quads[at], rigs[at], WORN, load, 4.0, -3.0, 1.0)
                at += 1
            elif unit.alive:
                held = crowd.tools[row] if unit.pose == _WORK else art.weapon[int(outfit[WEAPON_TIER])]
                at = _gear(unit, art, held, 0 if in_livery else int(outfit[ARMOUR_TIER]), quads, rigs, at)
            for part in range(first, at):
                _time(rigs[part], unit, art, crowd.now_ms)
                if crowd.emotes[row] and unit.alive:
                    rig = rigs[part]
                    rig.pose, rig.age_ms, rig.swing = crowd.emotes[row], crowd.now_ms % EMOTE_BEAT_MS, 1
        if depths[item] < SPOTLIT_DEPTH // 2:
            unlit = at
    return at, unlit


@inner
def _grave(
    unit: Figure, outfit: Floats, in_livery: bool, quads: QuadRows, rigs: records.Rows[Rig], at: int
) -> int:
    _put(unit, quads[at], rigs[at], STILL, _GRAVE, 0.0, 0.0, 1.0)
    if in_livery:
        return at + 1
    _put(unit, quads[at + 1], rigs[at + 1], STILL, _GRAVE_CLOTH, 0.0, 0.0, 1.0)
    writing.tint(quads[at + 1], outfit, 1.0)
    return at + 2


@inner
def _body(
    unit: Figure,
    art: Art,
    outfit: Floats,
    is_struck: bool,
    is_throng: bool,
    quads: QuadRows,
    rigs: records.Rows[Rig],
    at: int,
) -> int:
    standing, stepping = art.varied[0, int(outfit[COMPLEXION])], art.varied[1, int(outfit[COMPLEXION])]
    cloth = art.cloth
    if outfit[IS_BARE] and art.bare[0, 2] and (unit.spotlit or not is_throng):
        standing, stepping, cloth = art.bare[0], art.bare[1], art.bare_cloth
    if is_throng and unit.boss and unit.alive:
        for across, down in _AROUND:
            beside, below = across / unit.scale * unit.facing, down / unit.scale
            _put(unit, quads[at], rigs[at], BODY, standing, beside, below, 1.0)
            rigs[at].step_x, rigs[at].step_y = stepping[0], stepping[1]
            writing.wash(quads[at], _SILHOUETTE, 1.0)
            at += 1
    _put(unit, quads[at], rigs[at], BODY, standing, 0.0, 0.0, 1.0)
    rigs[at].step_x, rigs[at].step_y = stepping[0], stepping[1]
    # A boss is slowed and hit all the time, and must keep its colours.
    share = 0.3 if unit.boss else 1.0
    if is_struck or unit.marks & _SLOWED:
        writing.wash(quads[at], _FLASH if is_struck else _CHILL, share)
    elif not (is_throng and unit.spotlit):
        writing.wash(quads[at], art.throng_wash if is_throng else art.wash, 1.0)
    if unit.spotlit or not is_throng:
        at += 1
        _put(unit, quads[at], rigs[at], BODY, cloth[0], 0.0, 0.0, 1.0)
        rigs[at].step_x, rigs[at].step_y = cloth[1, 0], cloth[1, 1]
        writing.tint(quads[at], outfit, 1.0)
        if is_struck:
            writing.wash(quads[at], _FLASH, share)
    return at + 1


@inner
def _style(
    unit: Figure, art: Art, outfit: Floats, is_struck: bool, quads: QuadRows, rigs: records.Rows[Rig], at: int
) -> int:
    first, hat = at, int(outfit[HAT])
    for picture, colour in (
        (art.skins[int(outfit[SKIN])], SKIN_COLOUR),
        (art.hairs[int(outfit[HAIR])], HAIR_COLOUR),
    ):
        if picture[2]:
            _put(unit, quads[at], rigs[at], BODY, picture, 0.0, 0.0, 1.0)
            writing.tint(quads[at], outfit[colour:], 1.0)
            at += 1
    if hat:
        at = _hat(unit, art, _HATS[hat], quads, rigs, at)
    if _HAT_CLOTHS[hat, 2]:
        at = _hat(unit, art, _HAT_CLOTHS[hat], quads, rigs, at)
        writing.tint(quads[at - 1], outfit, 1.0)
    if is_struck or unit.marks & _SLOWED:
        for layer in range(first, at):
            writing.wash(quads[layer], _FLASH if is_struck else _CHILL, 1.0)
    return at


@inner
def _hat(unit: Figure, art: Art, picture: Numbers, quads: QuadRows, rigs: records.Rows[Rig], at: int) -> int:
    _put(unit, quads[at], rigs[at], BODY, picture, art.eye[0], art.eye[1], 1.0)
    # It bends and falls with the body, and so about the feet.
    rigs[at].x, rigs[at].y = unit.x, unit.y - unit.lift
    return at + 1


@inner
def _gear(
    unit: Figure, art: Art, held: Numbers, armour: int, quads: QuadRows, rigs: records.Rows[Rig], at: int
) -> int:
    if held[2]:
        _put(unit, quads[at], rigs[at], HELD, held, art.hand[0], art.hand[1], 1.0)
        rigs[at].height, rigs[at].swing = art.hand[1], 1.0 if unit.pose == _WORK else art.swing
        at += 1
    if armour:
        _put(unit, quads[at], rigs[at], WORN, _ARMOUR[armour - 1], 0.0, -3.0, 0.8)
        writing.tint(quads[at], _ARMOUR_SHADES[armour - 1], 1.0)
        rigs[at].height = -3
        at += 1
    return at


@inner
def _put(
    unit: Figure, quad: Quad, rig: Rig, part: int, picture: Numbers, ahead: float, below: float, zoom: float
) -> None:
    """`ahead` and `below` are from the feet, in the art's pixels."""
    wide = unit.scale * unit.facing
    x, y = unit.x + ahead * wide, unit.y - unit.lift + below * unit.scale
    writing.stamp(quad, picture, x, y, wide * zoom, unit.scale * zoom)
    writing.drift(quad, unit.drift[0], unit.drift[1])
    rig.part, rig.x, rig.y, rig.scale = part, x, y, wide
    rig.step_x, rig.step_y, rig.height, rig.swing = picture[0], picture[1], 0, 0


@inner
def _time(rig: Rig, unit: Figure, art: Art, now_ms: int) -> None:
    rig.pose, rig.age_ms = unit.pose, min(now_ms - unit.pose_since_ms, FALL_MS)
    # Offset by id, or the whole army marches in step.
    rig.clock_ms = (now_ms + (unit.id * 137 & 1023)) % CYCLE_MS
    rig.steps = unit.alive and (unit.pose == _WALK or art.flying)
