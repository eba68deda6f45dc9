"""Which units are under the pointer, judged by their pictures as they were last drawn."""

import numpy as np

from app.rules import field
from app.rules.field import Point
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.stage import Stage
from overlay.view.field import buildings


def ground_at(projection: Projection, pointer: Point) -> Point:
    """The nearest point of the field."""
    x, y = np.clip(projection.to_world(pointer), 0.5, (field.WIDTH - 0.5, field.HEIGHT - 0.5))
    return float(x), float(y)


def walker_at(stage: Stage, pointer: Point, *, hostile: bool = False) -> int | None:
    """The row of the living walker whose middle is nearest."""
    feet = stage.y - stage.lift
    across, down = np.abs(stage.x - pointer[0]), np.abs((stage.head + feet) / 2 - pointer[1])
    slack = stage.frame.pick_radius
    under = (across <= stage.half_width + slack) & (down <= (feet - stage.head) / 2 + slack)
    rows = np.flatnonzero(under & stage.alive & (stage.hostile if hostile else stage.walker))
    return int(rows[np.argmin(np.hypot(across, down)[rows])]) if len(rows) else None


def building_at(stage: Stage, pointer: Point) -> int | None:
    """The row of the nearest building there, ruins included."""
    rows = np.flatnonzero(stage.building)
    for row in rows[np.argsort(-stage.y[rows])].tolist():
        left, top, width, height = buildings.pieces_of(stage, row)[0][:, [0, 1, 2, 5]].T
        x, y = pointer[0] - left, pointer[1] - top
        if ((x >= 0) & (x <= width) & (y >= 0) & (y <= height)).any():
            return int(row)
    return None


def defenders_in(stage: Stage, box: Box) -> list[int]:
    """The ids of the living heroes and militia whose pictures the box touches."""
    across = np.abs(stage.x - (box.left + box.width / 2)) <= box.width / 2 + stage.half_width / 2
    down = (stage.y - stage.lift >= box.top) & (stage.head <= box.top + box.height)
    return list(stage.frame.ids[across & down & stage.defender & stage.alive].tolist())
