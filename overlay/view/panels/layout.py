"""Where each part of the HUD goes in the window. A part is drawn again only when it reads differently."""

from collections.abc import Mapping, Sequence
from functools import partial

from app.rules.field import Point
from overlay.hud.style import MOST_CARD_ROWS, PANEL_HEIGHT, SMALL_TEXT
from overlay.hud.widgets import Card, Hud, Panel, Sign, Text
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, boxes, joined
from overlay.view.drawing.stage import Stage
from overlay.view.panels import cards
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.widgets import Still, WidgetPainter, stilled

_MARGIN, _GAP, _PADDING = 6, 4, 8


def top_row(hud: Hud, stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    projection = stage.projection
    if projection.layout == "arena":
        first = line_up([hud.status, *hud.panels], 8, stage, labels, room, cache)
        return joined([first, line_up(hud.threats, 8 + PANEL_HEIGHT + _GAP, stage, labels, room, cache)])
    panels = [shown for shown in (hud.status, *hud.panels, *hud.threats) if not shown.optional]
    return line_up(panels, 2, stage, labels, room, cache)


def line_up(
    panels: Sequence[Panel], below: float, stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache
) -> Quads:
    """From the keep's side, `below` the top. One with no room is left out."""
    projection, painter, parts = stage.projection, WidgetPainter(labels, step=10), []
    inset: float = _MARGIN
    for place, shown in enumerate(panels):
        widgets, name = stilled(shown.widgets, stage.now_ms), f"panel {place} at {below}"
        width = cache.keep(f"width of {name}", widgets, room, partial(painter.width, widgets)) + 2 * _PADDING
        corner = projection.from_the_keep(inset, width), projection.top + below
        if widgets and inset + width <= projection.width and room.is_free(*corner, width, PANEL_HEIGHT):
            draw = partial(panel, widgets, labels, room, corner)
            parts.append(cache.keep(name, (widgets, corner), room, draw)[0])
            inset += width + _GAP
    return joined(parts)


def in_the_corner(shown: Panel, projection: Projection, labels: Labels, room: Occupancy) -> Quads:
    """On the bottom edge, where the keep would stand."""
    widgets = stilled(shown.widgets, 0)
    left = projection.from_the_keep(_MARGIN, WidgetPainter(labels, step=10).width(widgets) + 2 * _PADDING)
    corner = left, projection.floor - PANEL_HEIGHT - _MARGIN
    return panel(widgets, labels, room, corner)[0] if widgets else NO_QUADS


def panel(widgets: Sequence[Still], labels: Labels, room: Occupancy, corner: Point) -> tuple[Quads, float]:
    """As wide as it needs, and its right edge."""
    painter, (left, top) = WidgetPainter(labels, step=10), corner
    box = Box(left, top, painter.width(widgets) + 2 * _PADDING, PANEL_HEIGHT)
    parts = painter.draw(widgets, left + _PADDING, top + PANEL_HEIGHT / 2)
    return joined([cards.panel(room, box), *parts]), left + box.width


def card(shown: Card | None, stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    if shown is None:
        return NO_QUADS
    projection, now_ms = stage.projection, stage.now_ms
    rows = shown.title, *shown.rows[: MOST_CARD_ROWS[projection.layout]]
    if not room.is_free(*cards.box_for(projection, len(rows) - 1, shown)):
        return NO_QUADS
    shows = projection, rows, [stilled(row.left + row.right, now_ms) for row in rows]
    return cache.keep("card", shows, room, lambda: cards.draw(projection, labels, room, rows, now_ms, shown))


def signs(shown: Sequence[Sign], stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    if not shown:
        return NO_QUADS
    projection, lines = (
        stage.projection,
        [(it.at, stilled(it.widgets, stage.now_ms), it.is_a_name) for it in shown],
    )
    return cache.keep(
        "signs",
        (lines, projection, list(room.taken)),
        room,
        lambda: joined(_sign(*line, projection, labels, room) for line in lines),
    )


def _sign(
    at: Point, widgets: list[Still], is_a_name: bool, projection: Projection, labels: Labels, room: Occupancy
) -> Quads:
    painter, fill = WidgetPainter(labels), colours.INK if is_a_name else colours.RED
    width, (x, y) = painter.width(widgets) + 10, projection.to_screen(at)
    left = min(max(x - width / 2, 2), projection.width - width - 2)
    # In the lane it goes along the top, since anywhere lower is on the fighters.
    first, step = (
        (projection.top + 5, 29) if projection.layout == "lane" else (min(y + 4, projection.floor - 26), -28)
    )
    tops = (first + step * tried for tried in range(2 if step > 0 else 4))
    top = next((top for top in tops if room.is_free(left, top, width, 22)), first)
    room.take(left - 2, top - 2, width + 4, 26)
    frame = [boxes(left - 2, top - 2, width + 4, 26, colours.INK), boxes(left, top, width, 22, fill)]
    return joined([*frame, *painter.draw(widgets, left + 5, top + 10)])


def legend(widgets: Sequence[Still], projection: Projection, labels: Labels) -> Quads:
    """It ends before the first zone's name."""
    painter, most = WidgetPainter(labels), projection.width * 0.125 - _PADDING
    left = projection.from_the_keep(_PADDING, min(painter.width(widgets), most))
    return joined(painter.draw(widgets, left, projection.floor + 10, left + most))


def hint(
    widgets: Sequence[Still], projection: Projection, labels: Labels, liveries: Mapping[str, Colour]
) -> Quads:
    """It starts after the last zone's name."""
    widgets = [part for widget in widgets for part in _in_liveries(widget, liveries)]
    most, width = projection.width * 0.385, WidgetPainter(labels).width(widgets)
    painter = WidgetPainter(labels, 1 if width < most else min(SMALL_TEXT, most / width))
    left = projection.from_the_far_side(_PADDING, painter.width(widgets))
    return joined(painter.draw(widgets, left, projection.floor + 10))


def _in_liveries(widget: Still, liveries: Mapping[str, Colour]) -> Sequence[Still]:
    """A list of classes is the key to the colours that they wear in a throng."""
    if not (isinstance(widget, Text) and liveries.keys() & widget.text.split()) or widget.tone != "plain":
        return [widget]
    words = widget.text.split()
    return [Text(word, colour=colours.spelt(liveries.get(word, colours.WHITE))) for word in words]
