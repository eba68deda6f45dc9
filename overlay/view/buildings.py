"""The town, drawn from each building's position and footprint."""

from functools import lru_cache

import numpy as np

from app.rules.field import TILE
from overlay.art.atlas import bake
from overlay.view.colours import GREEN, INK, ORANGE, faded
from overlay.view.looks import grid_of
from overlay.view.projection import Projection
from overlay.view.quads import Floats, Quads, bars, boxes, cell, joined, stamps
from overlay.view.stage import Stage

_DAMAGED_BELOW = 0.6
_BURNING_BELOW = 0.35
# The art's pixels from one piece of a wall to the next: the depth of a battlement.
_PIECE_DEPTH = 5

Footprint = tuple[float, ...]  # left, top, right, bottom


@lru_cache(maxsize=512)
def _pieces(
    sprite: str, state: str, footprint: Footprint, wash: tuple[float, ...], projection: Projection
) -> tuple[Quads, Floats]:
    left, top, right, bottom = footprint
    if not grid_of(sprite).number("piece"):
        # The picture stands a little inside its footprint, and overhangs it as a roof does.
        x, y = projection.to_screen(((left + right) / 2, bottom - (bottom - top) / 5))
        scale = 1.15 * (right - left) * projection.across / (cell(sprite)[2] - 2)
        return stamps(cell(sprite + state), x, y, scale, wash=wash), np.array([y])
    columns = max(1, round((right - left) / TILE))
    width = (right - left) / columns
    scale = 1.1 * width * projection.across / (cell(sprite)[2] - 2)
    rows = max(1, round((bottom - top) * projection.down / (_PIECE_DEPTH * scale)))
    across, down = np.meshgrid(
        left + width * (np.arange(columns) + 0.5), np.linspace(top, bottom, rows + 1)[1:]
    )
    x, y = projection.to_screen(np.column_stack([across.ravel(), down.ravel()])).T
    cells = np.tile(cell(sprite + state), (len(x), 1))
    # Only the farthest pieces keep their top outline, so that the rest join up.
    cells[columns:] += (0, 1, 0, -1, 0, -1)
    if (post := bake().cells.get(f"{sprite}.post{state}")) is not None:
        # In the strip a near post would hide what stands between the two.
        cells[[0] if projection.layout == "strip" else [0, -1]] = post
    return stamps(cells, x, y, scale, wash=wash), y


def town(stage: Stage) -> tuple[Quads, Floats, Quads]:
    """The buildings, the depth of each of their quads, and the health bars to go over everything."""
    frame, parts, depths, roofs = stage.frame, [], [np.zeros(0)], []
    rows = np.flatnonzero(stage.role == "building")
    extent = np.maximum(frame.extent[rows], TILE / 4)
    footprints = np.hstack([frame.position[rows] - extent, frame.position[rows] + extent]).tolist()
    for row, footprint in zip(rows.tolist(), footprints, strict=True):
        look, health = frame.look[row], frame.health[row]
        state = ".ruined" if not stage.alive[row] else ".damaged" if health < _DAMAGED_BELOW else ""
        wash = tuple(stage.looks.wash[look])
        quads, depth = _pieces(stage.looks.sprite[look], state, tuple(footprint), wash, stage.projection)
        parts.append(quads)
        depths.append(depth)
        roofs.append(quads[len(quads) // 2, 1])
        if stage.alive[row] and health < _BURNING_BELOW:
            parts.append(_fire(stage, row, quads[len(quads) // 2]))
            depths.append(np.full(len(parts[-1]), depth[-1]))
    hurt = stage.alive[rows] & (frame.health[rows] < 1)
    health = frame.health[rows][hurt]
    colour = np.where(health[:, None] < _BURNING_BELOW, ORANGE, GREEN)
    gauges = bars(stage.x[rows][hurt] - 18, np.array(roofs)[hurt] - 6, 36, 4, health, colour)
    return joined(parts), np.concatenate(depths), gauges


def _fire(stage: Stage, row: int, piece: Quads) -> Quads:
    left, top, width, height = piece[[0, 1, 2, 5]]
    flicker = np.where((stage.now_ms // 140 + row + np.arange(2)) % 2, 2.0, -2.0)
    x, y = left + width * np.array([0.3, 0.72]), top + height * np.array([0.45, 0.7])
    return stamps(cell("blaze"), x, y, flicker)


def foundations(stage: Stage) -> Quads:
    """A shadow on each footprint, which shows where nobody can walk."""
    rows = (stage.role == "building") & stage.alive
    extent = stage.frame.extent[rows]
    left, top = (stage.frame.position[rows] - extent).T
    shade = boxes(left, top, 2 * extent[:, 0] + 0.6, 2 * extent[:, 1], faded(INK, 0.25))
    return stage.projection.laid_flat(shade)
