"""A panel's frame, and the card: a titled list at the field's far end, where no one stands in a break."""

from collections.abc import Sequence

from app.rules.field import Point
from overlay.art.lettering import wrapped
from overlay.hud.style import (
    ARENA_CARD_TOP,
    BOARD_BOX,
    BOARD_SCALE,
    CARD_ROW_HEIGHT,
    CARD_SCALE,
    CARD_WIDTH,
    MESSAGE_BOX,
)
from overlay.hud.widgets import Card, Row
from overlay.view.drawing import colours
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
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


def box_for(projection: Projection, lines: int, card: Card | None = None) -> Box:
    scale = CARD_SCALE[projection.layout]
    width = min((card.width if card else CARD_WIDTH) * scale, projection.width - 12)
    height = (lines + 1) * CARD_ROW_HEIGHT * scale + 2 * _EDGE
    if card and projection.layout == "lane":
        return Box(projection.from_the_keep(6, width), projection.top + 2, width, height)
    top = ARENA_CARD_TOP if projection.layout == "arena" else projection.floor - height - 4
    return Box(projection.from_the_far_side(6, width), top, width, height)


def row_at(projection: Projection, lines: int, pointer: Point) -> int | None:
    box = box_for(projection, lines)
    row = int((pointer[1] - box.top - _EDGE) // (CARD_ROW_HEIGHT * CARD_SCALE[projection.layout])) - 1
    return row if box.holds(pointer) and 0 <= row < lines else None


def draw(
    projection: Projection,
    labels: Labels,
    room: Occupancy,
    rows: Sequence[Row],
    now_ms: float,
    card: Card | None = None,
) -> Quads:
    """The first row is the title."""
    painter = WidgetPainter(labels, CARD_SCALE[projection.layout])
    return _rows_in(box_for(projection, len(rows) - 1, card), painter, room, rows, now_ms)


def board(projection: Projection, labels: Labels, room: Occupancy, card: Card) -> Quads:
    """The arena's leaderboard."""
    (inset, top, width), rows = BOARD_BOX, (card.title, *card.rows)
    height = len(rows) * CARD_ROW_HEIGHT * BOARD_SCALE + 2 * _EDGE
    box = Box(projection.from_the_keep(inset, width), top, width, height)
    return _rows_in(box, WidgetPainter(labels, BOARD_SCALE), room, rows, 0)


def message(projection: Projection, labels: Labels, room: Occupancy, text: str) -> Quads:
    """The streamer's own words, as large as fit beside the leaderboard."""
    inset, top, most = MESSAGE_BOX
    for scale, most_lines in ((2, 1), (1.5, 2), (1, 4)):
        if len(lines := wrapped(text, (most - 24) / scale)) <= most_lines:
            break
    lines, step = lines[:most_lines], 20 * scale
    width = max(labels.width(line, scale) for line in lines) + 24
    box = Box(projection.from_the_keep(inset + (most - width) / 2, width), top, width, len(lines) * step + 14)
    written = (
        labels.write(line, box.left + width / 2, top + 6 + (place + 0.5) * step, scale=scale, align=0.5)
        for place, line in enumerate(lines)
    )
    return joined([panel(room, box), *written])


def _rows_in(box: Box, painter: WidgetPainter, room: Occupancy, rows: Sequence[Row], now_ms: float) -> Quads:
    parts, step = [panel(room, box)], CARD_ROW_HEIGHT * painter.scale
    for place, row in enumerate(rows):
        top, at_the_end = box.top + _EDGE + place * step, stilled(row.right, now_ms)
        right, middle = box.left + box.width - _EDGE - 2 - painter.width(at_the_end), top + step / 2 - 1
        if row.lit:
            parts.append(boxes(box.left + 4, top, box.width - 8, step, colours.SLATE))
        parts += painter.draw(stilled(row.left, now_ms), box.left + _EDGE + 2, middle, right - 4)
        parts += painter.draw(at_the_end, right, middle)
    return joined(parts)
