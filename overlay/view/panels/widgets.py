"""Draws a line of the HUD's widgets, from left to right."""

import math
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from overlay.art.atlas import Cells
from overlay.art.lettering import can_write
from overlay.hud.style import SMALL_TEXT
from overlay.hud.widgets import Countdown, Icon, Meter, Text, Widgets
from overlay.view.drawing import colours
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.quads import COLOUR, Quads, bar, cell, stamp

Still = Text | Icon | Meter
_GAP, _GAP_AFTER_ICON = 8, 2
_METER_HEIGHT = 16


def stilled(widgets: Widgets, now_ms: float) -> list[Still]:
    """As they read at this moment."""
    return [widget.at(now_ms) if isinstance(widget, Countdown) else widget for widget in widgets]


def icon(picture: Cells, x: float, y: float, size: float, *, facing: int = 1) -> Quads:
    """Any picture, centred and fitted into a square."""
    return _centred(picture, x, y, size / max(picture.item(2), picture.item(3)), facing)


def _centred(picture: Cells, x: float, y: float, scale: float, facing: int) -> Quads:
    width, height, anchor_x, anchor_y = picture[2:].tolist()
    across, down = (anchor_x - width / 2) * scale, (anchor_y - height / 2) * scale
    return stamp(picture, x + across * facing, y + down, scale * facing)


class WidgetPainter(NamedTuple):
    labels: Labels
    scale: float = 1
    step: int = 1  # a text's width is rounded up to this, so that a panel does not twitch with every digit

    def width(self, widgets: Sequence[Still]) -> float:
        return sum(map(self._width, widgets)) + sum(map(self._gap_after, widgets[:-1]))

    def draw(
        self, widgets: Sequence[Still], left: float, middle: float, right: float = math.inf
    ) -> list[Quads]:
        """Text that would pass `right` is shortened."""
        parts = []
        for widget in widgets:
            if left > right - _GAP:
                break
            match widget:
                case Text():
                    parts.append(self._text(widget, left, middle, right - left))
                case Icon():
                    parts.append(self._icon(widget, left, middle))
                case Meter():
                    parts += self._meter(widget, left, middle)
                case _:
                    assert_never(widget)
            left += self._width(widget) + self._gap_after(widget)
        return parts

    def _gap_after(self, widget: Still) -> float:
        return (_GAP_AFTER_ICON if isinstance(widget, Icon) else _GAP) * self.scale

    def _text_scale(self, widget: Text | Meter) -> float:
        """Never smaller than small, which is the least that can be read on stream."""
        return min(self.scale, SMALL_TEXT) if widget.small else self.scale

    def _width(self, widget: Still) -> float:
        match widget:
            case Text():
                width = self.labels.width(writable(widget), self._text_scale(widget))
                return math.ceil(width / self.step) * self.step
            case Icon():
                return widget.size * self.scale
            case Meter():
                return widget.width * self.scale

    def _text(self, text: Text, left: float, middle: float, room: float) -> Quads:
        words, scale = writable(text), self._text_scale(text)
        if self.labels.width(words, scale) > room:
            words = self.labels.fitted(words, room / scale)
        colour = colours.parsed(text.colour) or colours.TONES[text.tone]
        return self.labels.write(words, left, middle, scale=scale, colour=colour)

    def _icon(self, widget: Icon, left: float, middle: float) -> Quads:
        picture, size = cell(widget.cell), widget.size * self.scale
        fitting = size / max(picture.item(2), picture.item(3), 1)
        # Small pictures grow by whole steps, which keeps them crisp.
        scale = math.floor(fitting) if fitting >= 2 else fitting
        return _centred(picture, left + size / 2, middle, scale, -1 if widget.mirrored else 1)

    def _meter(self, meter: Meter, left: float, middle: float) -> list[Quads]:
        width, height, scale = self._width(meter), _METER_HEIGHT * self.scale, self._text_scale(meter)
        words = self.labels.fitted(meter.text, width / scale)
        gauge = bar(left, middle - height / 2, width, height, meter.share, colours.NAMED[meter.fill])
        if meter.rest:
            gauge[1, COLOUR] = colours.NAMED[meter.rest]
        return [gauge, self.labels.write(words, left + width / 2, middle, scale=scale, align=0.5)]


def writable(text: Text) -> str:
    return text.fallback if text.fallback and not can_write(text.text) else text.text
