"""Where the field is on screen. Screen points count from the top left, 1280 across a 16:9 window."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from app.rules import field
from overlay.view.quads import ACROSS, CORNER, DOWN, Floats, Quads

Layout = Literal["strip", "arena"]
STRIP_HEIGHT = 240
FOOTER_HEIGHT = 22


@dataclass(frozen=True, slots=True)
class Projection:
    layout: Layout
    pixels_per_point: float
    width: float
    height: float
    top: float  # nothing is drawn above this line
    field_top: float
    field_bottom: float
    slant: float  # how far right the far edge lies of the near one, which shows the wall's face

    @classmethod
    def fit(cls, layout: Layout, width_px: int, height_px: int) -> "Projection":
        scale = min(width_px / 1280, height_px / (STRIP_HEIGHT if layout == "strip" else 720))
        width, height = width_px / scale, height_px / scale
        bottom = height - FOOTER_HEIGHT - 4
        if layout == "strip":
            return cls(layout, scale, width, height, height - STRIP_HEIGHT, bottom - 128, bottom, 112)
        return cls(layout, scale, width, height, 0, 214, bottom - 12, 56)

    @property
    def across(self) -> float:
        """Points to one world unit, left to right."""
        return (self.width - self.slant) / field.WIDTH

    @property
    def down(self) -> float:
        return (self.field_bottom - self.field_top) / field.HEIGHT

    @property
    def _matrix(self) -> Floats:
        return np.array([[self.across, 0], [-self.slant / field.HEIGHT, self.down]])

    def to_screen(self, world: ArrayLike) -> Floats:
        return np.asarray(np.asarray(world) @ self._matrix + (self.slant, self.field_top))

    def to_world(self, screen: ArrayLike) -> Floats:
        """The inverse of `to_screen`."""
        return np.asarray(np.subtract(screen, (self.slant, self.field_top)) @ np.linalg.inv(self._matrix))

    def laid_flat(self, quads: Quads) -> Quads:
        """Move quads that were measured in world units onto the ground, in place."""
        quads[:, CORNER] = self.to_screen(quads[:, CORNER])
        quads[:, ACROSS] = quads[:, ACROSS] @ self._matrix
        quads[:, DOWN] = quads[:, DOWN] @ self._matrix
        return quads
