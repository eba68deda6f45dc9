"""Where the field is on screen. Screen points count from the top left, 1280 across a 16:9 window."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from app import picture as choices
from app.rules import field
from app.rules.field import Point
from overlay.art.atlas import Cells
from overlay.compiled.kernel import inner
from overlay.hud.style import LANE_FOOT, LANE_HEIGHT, LANE_SLANT, LEAST_WIDTH
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.lane import WHOLE_FIELD, Span, depth_for
from overlay.view.drawing.quads import ACROSS, CORNER, DOWN, Floats, Quad, Quads

Layout = choices.Layout
STRIP_HEIGHT = 240
FOOTER_HEIGHT = 22
_AS_IT_COMES = choices.Picture()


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
    across: float  # negative with the keep on the right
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
    mirrored: bool = False  # the keep is on the right
    left_px: int = 0  # the margin that points are counted from
    span: Span = WHOLE_FIELD  # what fills the lane's width

    @classmethod
    @lru_cache(maxsize=4)
    def fit(
        cls, layout: Layout, width_px: int, height_px: int, picture: choices.Picture = _AS_IT_COMES
    ) -> "Projection":
        """The arena fills the frame, so scale and margins apply only to the others."""
        mirrored, left_px = picture.keep_side == "right", 0
        scale = min(width_px / 1280, height_px / 720)
        if layout != "arena":
            tall = LANE_HEIGHT if layout == "lane" else STRIP_HEIGHT
            # A window this low is not the whole frame.
            if layout == "strip" or width_px >= 3 * height_px:
                scale = min(width_px / 1280, height_px / tall)
            left_px = round(width_px * picture.margin_left / 100)
            width_px -= left_px + round(width_px * picture.margin_right / 100)
            height_px -= round(height_px * picture.margin_bottom / 100)
            scale = min(scale * picture.scale, width_px / LEAST_WIDTH[layout], height_px / tall)
        width, height = width_px / scale, height_px / scale
        bottom = height - FOOTER_HEIGHT - 4
        edges = {
            "lane": (height - LANE_HEIGHT, height - LANE_FOOT - depth_for(2), height - LANE_FOOT, LANE_SLANT),
            "strip": (height - STRIP_HEIGHT, bottom - 146, bottom, 112),
            "arena": (0, 214, bottom - 12, 56),
        }
        return cls(layout, scale, width, height, *edges[layout], mirrored=mirrored, left_px=left_px)

    @property
    def floor(self) -> float:
        """The top of the footer, which the lane does without."""
        return self.height if self.layout == "lane" else self.height - FOOTER_HEIGHT

    def from_the_keep(self, inset: float, width: float) -> float:
        """The left edge of a box that stands this far in from the keep's side."""
        return self.width - inset - width if self.mirrored else inset

    def from_the_far_side(self, inset: float, width: float) -> float:
        return inset if self.mirrored else self.width - inset - width

    @property
    def whole(self) -> "Projection":
        return self if self.zoom == 1 else replace(self, zoom=1, origin=(0, 0))

    @property
    def across(self) -> float:
        """Points to one world unit, from the keep outwards."""
        return (self.width - self.slant) / (self.span[1] - self.span[0]) * self.zoom

    @property
    def down(self) -> float:
        return (self.field_bottom - self.field_top) / field.HEIGHT * self.zoom

    @cached_property
    def _matrix(self) -> Floats:
        way = -1 if self.mirrored else 1
        return np.array([[way * self.across, 0], [-way * self.slant / field.HEIGHT * self.zoom, self.down]])

    @cached_property
    def _inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self._matrix))

    @cached_property
    def _corner(self) -> Floats:
        x = self.from_the_keep(self.slant - self.span[0] * self.across / self.zoom, 0)
        return np.asarray(np.subtract((x, self.field_top), self.origin) * self.zoom)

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
