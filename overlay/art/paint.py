"""Turns grids into RGBA pixels: colours, outlines, and the wear on buildings."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from overlay.art.palette import CLOTH, PALETTE

Pixels = NDArray[np.uint8]  # (height, width, 4)
Rows = Sequence[str]


def _coloured(rows: Rows, colours: Mapping[str, str]) -> Pixels:
    table = np.zeros((128, 4), np.uint8)
    for letter, colour in colours.items():
        table[ord(letter)] = (*bytes.fromhex(colour[1:]), 255)
    return np.asarray(table[np.pad([list(row.encode("ascii")) for row in rows], 1)])


def body(rows: Rows, *, outline: bool = True, swaps: Mapping[str, str] | None = None) -> Pixels:
    """One pixel larger than the grid on each side, which is where the outline goes."""
    pixels = _coloured(rows, {**PALETTE, **CLOTH, **(swaps or {})})
    if outline:
        solid = np.pad(pixels[..., 3] > 0, 1)
        beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
        pixels[beside & ~solid[1:-1, 1:-1]] = ImageColor.getcolor(PALETTE["k"], "RGBA")
    return pixels


def cloth(rows: Rows) -> Pixels:
    return _coloured(rows, CLOTH)


def only(rows: Rows, colours: Mapping[str, str]) -> Pixels:
    """These letters alone, with no outline: a layer to tint and draw over the body."""
    return _coloured(rows, colours)


def enchanted(rows: Rows, light: str, dark: str) -> Pixels:
    """A weapon whose head is in a rarity's two shades."""
    return body(rows, swaps=dict.fromkeys("wcyN", light) | dict.fromkeys("Ssuo", dark))


def cracked(rows: Rows) -> Rows:
    letters = np.array([list(row) for row in rows])
    height, width = letters.shape
    chance = np.random.default_rng(width)
    for start in range(2, width, 7):
        x, top = start, int(chance.integers(height // 4, height * 2 // 3 + 1))
        for y in range(top, min(top + height // 2, height)):
            x = int(np.clip(x + chance.integers(-1, 2), 0, width - 1))
            if letters[y, x] != ".":
                letters[y, x] = "k"
    soot = chance.random(letters.shape) < 0.3
    for clean, sooty in ("sd", "Ss", "uU", "Nn"):
        letters[soot & (letters == clean)] = sooty
    return ["".join(row) for row in letters]


def ruined(rows: Rows) -> Rows:
    """Only a ragged stump is left."""
    letters = np.array([list(row) for row in cracked(rows)])
    height, width = letters.shape
    stump = np.random.default_rng(height).uniform(0.12, 0.42, width // 3 + 1).repeat(3)[:width] * height
    letters[np.arange(height)[:, None] < height - stump] = "."
    for lit, dark in ("sd", "Ss", "yk", "ok"):
        letters[letters == lit] = dark
    return ["".join(row) for row in letters]
