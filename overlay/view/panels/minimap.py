"""The whole field in the arena's corner."""

import numpy as np
from numpy.typing import ArrayLike

from app.rules import field
from app.rules.field import Point
from overlay.view.drawing import colours
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import Floats, Quads, Rows, boxes, joined, outline
from overlay.view.drawing.stage import Stage
from overlay.view.panels.cards import panel

_SCALE = 2.75  # points to a world unit
_FIELD = (field.WIDTH, field.HEIGHT)
_GRASS = (0.16, 0.27, 0.18, 1)


def box(projection: Projection) -> Box:
    width, height = field.WIDTH * _SCALE, field.HEIGHT * _SCALE
    return Box(projection.from_the_far_side(10, width), projection.floor - height - 10, width, height)


def _turned(projection: Projection, points: ArrayLike) -> Floats:
    """The map has the keep on the same side as the picture has."""
    points = np.asarray(points, float)
    return np.asarray((field.WIDTH, 0) + points * (-1, 1)) if projection.mirrored else points


def ground_at(projection: Projection, pointer: Point) -> Point:
    point = _turned(projection, np.subtract(pointer, box(projection)[:2]) / _SCALE)
    x, y = np.clip(point, 0.5, np.subtract(_FIELD, 0.5))
    return float(x), float(y)


def draw(stage: Stage, selected: Rows, room: Occupancy) -> Quads:
    frame, projection, area = stage.frame, stage.projection, box(stage.projection)
    colour = np.where(stage.hostile[:, None], colours.RED, colours.ICE)
    colour[stage.building] = colours.STEEL
    colour[selected] = colours.LIME
    half = np.maximum(frame.extent * _SCALE, np.where(stage.boss, 4, 1.5)[:, None])
    corner = np.clip(_turned(projection, frame.position), 0, _FIELD) * _SCALE + area[:2] - half
    seen = projection.to_world([(0, 0), (projection.width, projection.height)])
    near, far = np.clip(_turned(projection, seen), 0, _FIELD) * _SCALE + area[:2]
    return joined(
        [
            panel(room, area.grown(4)),
            boxes(*area, _GRASS),
            boxes(corner[:, 0], corner[:, 1], 2 * half[:, 0], 2 * half[:, 1], colour)[stage.alive],
            outline(near[0], near[1], far[0] - near[0], far[1] - near[1], colours.WHITE),
        ]
    )
