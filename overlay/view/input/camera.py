"""The arena's camera: how far it is zoomed in, and on what."""

from dataclasses import replace

import numpy as np

from app.rules import field
from app.rules.field import Point
from overlay.view.drawing.projection import Projection

_ZOOMS = (1.0, 1.5, 2.0, 3.0)


class Camera:
    def __init__(self) -> None:
        self._notches = 0.0
        self._centre: Point = (field.WIDTH / 2, field.HEIGHT / 2)

    @property
    def zoom(self) -> float:
        return _ZOOMS[round(self._notches)]

    def over(self, whole: Projection) -> Projection:
        """Only the arena is zoomed by hand."""
        if whole.layout != "arena" or self.zoom == 1:
            return whole
        size = np.array([whole.width, whole.height])
        left, top = np.clip(whole.to_screen(self._centre) - size / self.zoom / 2, 0, size - size / self.zoom)
        return replace(whole, zoom=self.zoom, origin=(round(left), round(top)))

    def look_at(self, point: Point) -> None:
        self._centre = point

    def turn(self, notches: float, pointer: Point, whole: Projection) -> None:
        """Zoom, keeping what is under the pointer there. A touchpad sends parts of a notch."""
        held = whole.to_screen(self.over(whole).to_world(pointer))
        self._notches = min(max(self._notches + notches, 0), len(_ZOOMS) - 1)
        middle = np.array([whole.width, whole.height]) / 2
        x, y = whole.to_world(held + (middle - pointer) / self.zoom)
        self._centre = float(x), float(y)
