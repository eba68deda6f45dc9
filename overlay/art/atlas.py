"""Bakes all the art into one image."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from overlay.art import lettering, paint, styles
from overlay.art.palette import COMPLEXIONS, RARITIES
from overlay.art.sheets import EFFECT_SHEET, UNIT_SHEETS, Grid, read_sheet

WIDTH = 512
# Keeps a neighbour from bleeding in when a cell is filtered.
GUTTER = 2

# Where a picture is in the atlas (x, y, width, height), then the point that it is placed by (x, y).
Cells = NDArray[np.float32]
Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Atlas:
    pixels: paint.Pixels
    cells: dict[str, Cells]
    density: int = 1  # how many of `pixels` lie along one pixel of `cells`


def _standing(pixels: paint.Pixels) -> tuple[paint.Pixels, Point]:
    return pixels, (pixels.shape[1] / 2, pixels.shape[0] - 1)


def _centred(pixels: paint.Pixels) -> tuple[paint.Pixels, Point]:
    return pixels, (pixels.shape[1] / 2, pixels.shape[0] / 2)


def _white(alpha: NDArray[np.bool_]) -> paint.Pixels:
    return np.asarray(alpha[..., None] * np.full(4, 255), np.uint8)


def _radii(size: int) -> NDArray[np.float64]:
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    return np.asarray(np.hypot(steps[:, None], steps))


def _states(name: str, sheet: str) -> dict[str, paint.Rows]:
    grids = read_sheet(sheet)
    rows = grids[name].rows
    if sheet == "buildings":
        return {name: rows, f"{name}.damaged": paint.cracked(rows), f"{name}.ruined": paint.ruined(rows)}
    if name.endswith(".step"):
        return {}
    feet = grids.get(f"{name}.step", Grid(rows, {})).rows
    return {name: rows, f"{name}.step": rows[: -len(feet)] + feet}


def _pictures() -> dict[str, tuple[paint.Pixels, Point]]:
    pictures = dict(styles.pictures())
    for sheet in UNIT_SHEETS:
        for name, grid in read_sheet(sheet).items():
            for state, rows in _states(name, sheet).items():
                pictures[state] = _standing(paint.body(rows))
                if sheet != "buildings":
                    pictures[f"{state}.cloth"] = _standing(paint.cloth(rows))
                for number, swaps in enumerate(COMPLEXIONS if grid.number("varies") else ()):
                    pictures[f"{state}.{number}"] = _standing(paint.body(rows, swaps=swaps))
    for name, grid in {**read_sheet("props"), **read_sheet("scenery")}.items():
        pictures[name] = _standing(paint.body(grid.rows, outline=bool(grid.number("outline", 1))))
    for name, grid in read_sheet("pieces").items():
        pictures[f"piece.{name}"] = _centred(paint.body(grid.rows))
    pictures["grave.cloth"] = _standing(paint.cloth(read_sheet("props")["grave"].rows))
    for name, grid in read_sheet("weapons").items():
        x, y = grid.pixel("at")
        pictures[name] = paint.body(grid.rows), (x + 1, y + 1)
        for tier, shades in enumerate(RARITIES, 1):
            pictures[f"{name}.{tier}"] = paint.enchanted(grid.rows, *shades), (x + 1, y + 1)
    for name, grid in read_sheet(EFFECT_SHEET).items():
        pictures[f"effect.{name}"] = _centred(paint.body(grid.rows))
    for digit in "0123456789+":
        pictures[f"digit.{digit}"] = _centred(lettering.write(digit))
    pictures["shadow"] = _centred(_white(_radii(12) < 1))
    pictures["disc"] = _centred(_white(_radii(96) < 1))
    pictures["ring"] = _centred(_white((_radii(64) < 1) & (_radii(64) > 0.9)))
    pictures["bubble"] = _centred(_white((_radii(22) < 1) & (_radii(22) > 0.9)))
    pictures["halo"] = _centred(_white((_radii(24) < 1) & (_radii(24) > 0.74)))
    pictures["solid"] = _centred(_white(np.ones((8, 8), np.bool_)))
    return pictures


@cache
def bake() -> Atlas:
    pixels = np.zeros((4 * WIDTH, WIDTH, 4), np.uint8)
    cells = {"nothing": np.zeros(6, np.float32)}
    x, y, bottom = GUTTER, GUTTER, 0
    for name, (picture, anchor) in sorted(_pictures().items(), key=lambda item: -len(item[1][0])):
        height, width = picture.shape[:2]
        if x + width + GUTTER > WIDTH:
            x, y = GUTTER, bottom
        pixels[y : y + height, x : x + width] = picture
        cells[name] = np.array([x, y, width, height, *anchor], np.float32)
        x, bottom = x + width + GUTTER, max(bottom, y + height + GUTTER)
    # The middle of the block, so that a stretched rectangle keeps hard edges.
    cells["solid"] = np.array([*cells["solid"][:2] + 4, 1, 1, 0, 0], np.float32)
    return Atlas(pixels[:bottom].copy(), cells)
