"""Where the field is on screen. Screen points count from the top left, 1280 across a 16:9 window."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from app.rules import field
from app.rules.field import Point
from overlay.art.atlas import Cells
from overlay.compiled.kernel import inner
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.quads import ACROSS, CORNER, DOWN, Floats, Quad, Quads

Layout = Literal["strip", "arena"]
STRIP_HEIGHT = 240
FOOTER_HEIGHT = 22


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.left <= self.width and 0 <= point[1] - self.top <= self.height

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


class Plane(NamedTuple):
    """A `Projection`, for a kernel: where the field's corner is, and the points to one world unit."""

    left: float
    top: float
    across: float
    lean: float  # across, for a step down the field
    down: float


@inner
def on_screen(plane: Plane, x: float, y: float) -> Point:
    return plane.left + x * plane.across + y * plane.lean, plane.top + y * plane.down


@dataclass(frozen=True)
class Projection:
    layout: Layout
    pixels_per_point: float
    width: float
    height: float
    top: float  # nothing is drawn above this line
    field_top: float
    field_bottom: float
    slant: float  # how far right the far edge lies of the near one, which shows the wall's face
    zoom: float = 1
    origin: Point = (0, 0)  # the point of the whole picture that is at the top left when zoomed in

    @classmethod
    @lru_cache(maxsize=4)
    def fit(cls, layout: Layout, width_px: int, height_px: int) -> "Projection":
        scale = min(width_px / 1280, height_px / (STRIP_HEIGHT if layout == "strip" else 720))
        width, height = width_px / scale, height_px / scale
        bottom = height - FOOTER_HEIGHT - 4
        if layout == "strip":
            return cls(layout, scale, width, height, height - STRIP_HEIGHT, bottom - 146, bottom, 112)
        return cls(layout, scale, width, height, 0, 214, bottom - 12, 56)

    @property
    def whole(self) -> "Projection":
        return self if self.zoom == 1 else replace(self, zoom=1, origin=(0, 0))

    @property
    def across(self) -> float:
        """Points to one world unit, left to right."""
        return (self.width - self.slant) / field.WIDTH * self.zoom

    @property
    def down(self) -> float:
        return (self.field_bottom - self.field_top) / field.HEIGHT * self.zoom

    @cached_property
    def _matrix(self) -> Floats:
        return np.array([[self.across, 0], [-self.slant / field.HEIGHT * self.zoom, self.down]])

    @cached_property
    def _inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self._matrix))

    @cached_property
    def _corner(self) -> Floats:
        return np.asarray(np.subtract((self.slant, self.field_top), self.origin) * self.zoom)

    @cached_property
    def plane(self) -> Plane:
        (left, top), ((across, _), (lean, down)) = self._corner.astype(float).tolist(), self._matrix.tolist()
        return Plane(left, top, across, lean, down)

    def to_screen(self, world: ArrayLike) -> Floats:
        points: Floats = np.asarray(world) @ self._matrix
        # Adding a pair to many rows is slow, and adding one number is not.
        points.view(complex)[...] += complex(*self._corner)
        return points

    def to_world(self, screen: ArrayLike) -> Floats:
        """The inverse of `to_screen`."""
        return np.asarray(np.subtract(screen, self._corner) @ self._inverse)

    def to_screen_gaps(self, gaps: Floats) -> Floats:
        return gaps @ self._matrix

    def to_world_gaps(self, gaps: Floats) -> Floats:
        return gaps @ self._inverse

    def magnified(self, quads: Quads) -> Quads:
        """Quads that were placed in the `whole` picture, as this zoom shows them."""
        if self.zoom == 1:
            return quads
        quads = quads.copy()
        quads[:, CORNER] -= self.origin
        quads[:, : DOWN.stop] *= self.zoom
        return quads

    def circle(self, picture: Cells, x: float, y: float, radius: float, colour: Colour) -> Quad:
        """A round picture lying on the ground, measured in world units."""
        left, top, across, lean, down = self.plane
        x, y, side = x - radius, y - radius, 2 * radius
        place = left + x * across + y * lean, top + y * down, side * across, 0, side * lean, side * down
        return *place, *picture[:4].tolist(), *colour, 0, 0, 0, 0, 0, 0

    def laid_flat(self, quads: Quads) -> Quads:
        """Move quads that were measured in world units onto the ground, in place."""
        quads[:, CORNER] = self.to_screen(quads[:, CORNER])
        quads[:, ACROSS] = quads[:, ACROSS] @ self._matrix
        quads[:, DOWN] = quads[:, DOWN] @ self._matrix
        return quads
