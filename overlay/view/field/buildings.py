"""The town, drawn from each building's position and footprint."""

from functools import lru_cache

import numpy as np

from app.rules.field import TILE
from overlay.art.atlas import bake
from overlay.art.outfits import grid_of, known_sprite
from overlay.hud.style import LANE_TOWN_SIZE
from overlay.view.drawing.colours import BLUE, GREEN, ICE, INK, ORANGE, Colour, faded
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import (
    COLOUR,
    SOURCE,
    WASH,
    Floats,
    Quads,
    Rows,
    bar,
    boxes,
    cell,
    joined,
    stamps,
)
from overlay.view.drawing.stage import Stage

_DAMAGED_BELOW = 0.6
_BURNING_BELOW = 0.35
_FLICKER_MS = 140
# The art's pixels from one piece of a wall to the next: the depth of a battlement.
_PIECE_DEPTH = 5
_LANE_PIECE_DEPTH = 4  # world units

Footprint = tuple[float, ...]  # left, top, right, bottom


@lru_cache(maxsize=512)
def _pieces(
    sprite: str, state: str, footprint: Footprint, wash: tuple[float, ...], projection: Projection
) -> tuple[Quads, Floats]:
    left, top, right, bottom = footprint
    is_lane = projection.layout == "lane"
    if not grid_of(sprite).number("piece"):
        # The picture stands a little inside its footprint, and overhangs it as a roof does.
        x, y = projection.to_screen(((left + right) / 2, bottom - (bottom - top) / 5))
        overhang = 1.0 if projection.layout == "strip" else 1.15
        scale = overhang * (right - left) * projection.across / (cell(sprite)[2] - 2)
        scale = LANE_TOWN_SIZE if is_lane else scale
        return stamps(cell(sprite + state), x, y, scale, wash=wash), np.array([y])
    columns = max(1, round((right - left) / TILE))
    width = (right - left) / columns
    scale = 1.1 * width * projection.across / (cell(sprite)[2] - 2)
    rows = max(1, round((bottom - top) * projection.down / (_PIECE_DEPTH * scale)))
    if is_lane:
        # It runs more across the screen than down it.
        scale, rows = LANE_TOWN_SIZE, max(1, round((bottom - top) / _LANE_PIECE_DEPTH))
    across, down = np.meshgrid(
        left + width * (np.arange(columns) + 0.5), np.linspace(top, bottom, rows + 1)[1:]
    )
    x, y = projection.to_screen(np.column_stack([across.ravel(), down.ravel()])).T
    cells = np.tile(cell(sprite + state), (len(x), 1))
    # Only the farthest pieces keep their top outline, so that the rest join up.
    cells[columns:] += (0, 1, 0, -1, 0, -1)
    if (post := bake().cells.get(f"{sprite}.post{state}")) is not None:
        # In the strip a near post would hide what stands between the two.
        cells[[0, -1] if projection.layout == "arena" else [0]] = post
    return stamps(cells, x, y, scale, wash=wash), y


def pieces_of(stage: Stage, row: int) -> tuple[Quads, Floats]:
    """One building's quads, and the depth of each. They are cached, so copy them before a change."""
    frame, look = stage.frame, stage.frame.look[row]
    x, y = frame.position[row].tolist()
    wide, tall = (max(half, TILE / 4) for half in frame.extent[row].tolist())
    worn = frame.health[row] < _DAMAGED_BELOW and frame.built[row] >= 1
    state = ".ruined" if not stage.alive[row] else ".damaged" if worn else ""
    footprint, wash = (x - wide, y - tall, x + wide, y + tall), tuple(stage.looks.wash[look].tolist())
    return _pieces(stage.looks.sprite[look], state, footprint, wash, stage.projection)


def ghost(sprite: str, footprint: Footprint, colour: Colour, projection: Projection) -> Quads:
    quads = _pieces(known_sprite(sprite, "building"), "", footprint, (*colour[:3], 0.7), projection)[0].copy()
    quads[:, COLOUR] = 1, 1, 1, 0.75
    return quads


def _site(whole: Quads, built: float) -> Quads:
    """A pale plan of the building, as much of it as stands, and scaffolding before both."""
    plan, standing, poles = whole.copy(), whole.copy(), whole.copy()
    plan[:, COLOUR], plan[:, WASH] = (1, 1, 1, 0.35), ICE
    # Rows of the picture and points on screen are cut alike: (top, height) of each.
    for top, height in ((1, 5), (7, 9)):
        standing[:, top] += whole[:, height] * (1 - built)
        standing[:, height] *= built
    poles[:, 1] += whole[:, 5] * 0.4
    poles[:, 5] *= 0.6
    poles[:, SOURCE] = cell("scaffold")[:4]
    return joined([plan, standing, poles])


def condition(stage: Stage, marked: Rows) -> object:
    """All that `town` and `foundations` depend on."""
    frame, rows = stage.frame, stage.building.nonzero()[0]
    columns = frame.ids, frame.look, frame.position, frame.extent, frame.health, frame.built, stage.alive
    burning = any(0 < health < _BURNING_BELOW for health in frame.health[rows].tolist())
    state = [column.take(rows, 0).tobytes() for column in columns]
    flicker = stage.now_ms // _FLICKER_MS if burning else 0
    return state, frame.ids[marked].tobytes(), stage.projection, frame.looks, frame.town, flicker


def town(stage: Stage, marked: Rows) -> tuple[Quads, Floats, Quads]:
    """The buildings, the depth of each of their quads, and the bars to go over everything."""
    frame, parts, depths, gauges = stage.frame, [], [np.zeros(0)], []
    shown = set(marked.tolist())
    for row in np.flatnonzero(stage.building).tolist():
        quads, depth = pieces_of(stage, row)
        middle, health, built = quads[len(quads) // 2], frame.health[row], frame.built[row]
        if built < 1:
            quads, depth = _site(quads, built), np.tile(depth, 3)
        elif stage.alive[row] and health < _BURNING_BELOW:
            quads, depth = joined([quads, _fire(stage, row, middle)]), np.append(depth, [depth[-1]] * 2)
        parts.append(quads)
        depths.append(depth)
        if built < 1 or (frame.town.project and frame.ids[row] == frame.town.site):
            progress = built if built < 1 else frame.town.progress
            gauges.append(bar(stage.x[row] - 18, middle[1] - 12, 36, 4, progress, BLUE))
        if built >= 1 and stage.alive[row] and (health < 1 or row in shown):
            colour = ORANGE if health < _BURNING_BELOW else GREEN
            gauges.append(bar(stage.x[row] - 18, middle[1] - 6, 36, 4, health, colour))
    return joined(parts), np.concatenate(depths), joined(gauges)


def _fire(stage: Stage, row: int, piece: Quads) -> Quads:
    left, top, width, height = piece[[0, 1, 2, 5]]
    flicker = np.where((stage.now_ms // _FLICKER_MS + row + np.arange(2)) % 2, 2.0, -2.0)
    x, y = left + width * np.array([0.3, 0.72]), top + height * np.array([0.45, 0.7])
    return stamps(cell("blaze"), x, y, flicker)


def foundations(stage: Stage) -> Quads:
    """A shadow on each footprint, which shows where nobody can walk."""
    rows = stage.building & stage.alive
    extent = stage.frame.extent[rows]
    left, top = (stage.frame.position[rows] - extent).T
    shade = boxes(left, top, 2 * extent[:, 0] + 0.6, 2 * extent[:, 1], faded(INK, 0.25))
    return stage.projection.laid_flat(shade)
