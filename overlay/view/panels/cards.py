"""A panel's frame, and the card: a titled list at the field's far end, where no one stands in a break."""

from collections.abc import Sequence

from app.rules.field import Point
from overlay.hud.style import ARENA_CARD_TOP, CARD_ROW_HEIGHT, CARD_SCALE, CARD_WIDTH
from overlay.hud.widgets import Row
from overlay.view.drawing import colours
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import FOOTER_HEIGHT, Box, Projection
from overlay.view.drawing.quads import Quads, boxes, joined, listed, one_box
from overlay.view.panels.widgets import WidgetPainter, stilled

TEXT_WIDTH = CARD_WIDTH - 44  # before scaling
_EDGE = 6


def panel(room: Occupancy, box: Box) -> Quads:
    room.take(*box)
    edge, wood, inside = box, box.grown(-1), box.grown(-3)
    return listed(
        [one_box(*edge, colours.INK), one_box(*wood, colours.NAMED["wood"]), one_box(*inside, colours.INK)]
    )


def _box(projection: Projection, lines: int) -> Box:
    scale = CARD_SCALE[projection.layout]
    width, height = CARD_WIDTH * scale, (lines + 1) * CARD_ROW_HEIGHT * scale + 2 * _EDGE
    strip = projection.layout == "strip"
    top = projection.height - FOOTER_HEIGHT - height - 4 if strip else ARENA_CARD_TOP
    return Box(projection.width - width - 6, top, width, height)


def row_at(projection: Projection, lines: int, pointer: Point) -> int | None:
    box = _box(projection, lines)
    row = int((pointer[1] - box.top - _EDGE) // (CARD_ROW_HEIGHT * CARD_SCALE[projection.layout])) - 1
    return row if box.holds(pointer) and 0 <= row < lines else None


def draw(
    projection: Projection, labels: Labels, room: Occupancy, rows: Sequence[Row], now_ms: float
) -> Quads:
    """The first row is the title."""
    box, painter = _box(projection, len(rows) - 1), WidgetPainter(labels, CARD_SCALE[projection.layout])
    parts, step = [panel(room, box)], CARD_ROW_HEIGHT * painter.scale
    for place, row in enumerate(rows):
        top, at_the_end = box.top + _EDGE + place * step, stilled(row.right, now_ms)
        right, middle = box.left + box.width - _EDGE - 2 - painter.width(at_the_end), top + step / 2 - 1
        if row.lit:
            parts.append(boxes(box.left + 4, top, box.width - 8, step, colours.SLATE))
        parts += painter.draw(stilled(row.left, now_ms), box.left + _EDGE + 2, middle, right - 4)
        parts += painter.draw(at_the_end, right, middle)
    return joined(parts)
