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
from overlay.view.drawing.projection import FOOTER_HEIGHT, Box, Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, boxes, joined
from overlay.view.drawing.stage import Stage
from overlay.view.panels import cards
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.widgets import Still, WidgetPainter, stilled

_MARGIN, _GAP, _PADDING = 6, 4, 8


def top_row(hud: Hud, stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    projection, strip = stage.projection, stage.projection.layout == "strip"
    top = projection.top + (2 if strip else 8)
    parts: list[Quads] = []

    def line_up(panels: Sequence[Panel], top: float) -> None:
        left: float = _MARGIN
        for shown in panels:
            widgets, corner = stilled(shown.widgets, stage.now_ms), (left, top)
            draw = partial(panel, widgets, labels, room, corner)
            quads, right = cache.keep(f"panel {len(parts)}", (widgets, corner), room, draw)
            parts.append(quads)
            left = right + _GAP

    if not strip:
        line_up([hud.status, *hud.panels], top)
        line_up(hud.threats, top + PANEL_HEIGHT + _GAP)
    elif room.is_free(projection.width / 2 - 4, top + 4, 8, 8):
        line_up([shown for shown in (hud.status, *hud.panels, *hud.threats) if not shown.optional], top)
    else:
        # A banner takes the rest of the row.
        line_up([hud.status], top)
    return joined(parts)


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
    shows = projection, rows, [stilled(row.left + row.right, now_ms) for row in rows]
    return cache.keep("card", shows, room, lambda: cards.draw(projection, labels, room, rows, now_ms))


def signs(shown: Sequence[Sign], stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    if not shown:
        return NO_QUADS
    projection, lines = stage.projection, [(sign.at, stilled(sign.widgets, stage.now_ms)) for sign in shown]
    return cache.keep(
        "signs",
        (lines, projection, list(room.taken)),
        room,
        lambda: joined(_sign(*line, projection, labels, room) for line in lines),
    )


def _sign(at: Point, widgets: list[Still], projection: Projection, labels: Labels, room: Occupancy) -> Quads:
    painter = WidgetPainter(labels)
    width, (x, y) = painter.width(widgets) + 10, projection.to_screen(at)
    left = min(max(x - width / 2, 2), projection.width - width - 2)
    lowest = min(y + 4, projection.height - FOOTER_HEIGHT - 26)
    tops = (lowest - 28 * step for step in range(4))
    top = next((top for top in tops if room.is_free(left, top, width, 22)), lowest)
    room.take(left - 2, top - 2, width + 4, 26)
    frame = [boxes(left - 2, top - 2, width + 4, 26, colours.INK), boxes(left, top, width, 22, colours.RED)]
    return joined([*frame, *painter.draw(widgets, left + 5, top + 10)])


def legend(widgets: Sequence[Still], projection: Projection, labels: Labels) -> Quads:
    """It ends before the first zone's name."""
    middle = projection.height - FOOTER_HEIGHT + 10
    return joined(WidgetPainter(labels).draw(widgets, _PADDING, middle, projection.width * 0.125))


def hint(
    widgets: Sequence[Still], projection: Projection, labels: Labels, liveries: Mapping[str, Colour]
) -> Quads:
    """It starts after the last zone's name."""
    widgets = [part for widget in widgets for part in _in_liveries(widget, liveries)]
    most, width = projection.width * 0.385, WidgetPainter(labels).width(widgets)
    painter = WidgetPainter(labels, 1 if width < most else min(SMALL_TEXT, most / width))
    left = projection.width - _PADDING - painter.width(widgets)
    return joined(painter.draw(widgets, left, projection.height - FOOTER_HEIGHT + 10))


def _in_liveries(widget: Still, liveries: Mapping[str, Colour]) -> Sequence[Still]:
    """A list of classes is the key to the colours that they wear in a throng."""
    if not (isinstance(widget, Text) and liveries.keys() & widget.text.split()) or widget.tone != "plain":
        return [widget]
    words = widget.text.split()
    return [Text(word, colour=colours.spelt(liveries.get(word, colours.WHITE))) for word in words]
