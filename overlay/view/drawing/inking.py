"""`lettering.write`, and premultiplying, as kernels: a fight renders some new text for most pictures."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from overlay.art import lettering
from overlay.art.atlas import GUTTER
from overlay.art.lettering import DOT, LINE_HEIGHT
from overlay.art.paint import Pixels
from overlay.art.palette import PALETTE
from overlay.compiled.kernel import kernel

_Coverage = Annotated[NDArray[np.uint8], 2]
_Pixels = Annotated[NDArray[np.uint8], 3]
_INK = tuple(bytes.fromhex(PALETTE["k"][1:]))


def written(text: str) -> Pixels:
    """With a blank GUTTER on the right, which wipes the end of a longer text that was in its place."""
    letters = lettering.coverage(text)
    pixels = np.zeros((LINE_HEIGHT, letters.shape[1] + GUTTER, 4), np.uint8)
    _outline(letters, np.empty_like(letters), pixels)
    return pixels


@kernel
def _outline(letters: _Coverage, widened: _Coverage, pixels: _Pixels) -> None:
    height, width = letters.shape
    for y in range(height):
        for x in range(width):
            most = 0
            for beside in range(-DOT, DOT + 1):
                most = max(most, int(letters[y, min(max(x + beside, 0), width - 1)]))
            widened[y, x] = most
    for y in range(height):
        for x in range(width):
            most = 0
            for beside in range(-DOT, DOT + 1):
                most = max(most, int(widened[min(max(y + beside, 0), height - 1), x]))
            for part in range(3):
                pixels[y, x, part] = _INK[part] + (255 - _INK[part]) * int(letters[y, x]) // 255
            pixels[y, x, 3] = min(2 * most, 255)


def premultiplied(pixels: Pixels) -> Pixels:
    result = np.array(pixels, np.uint8, order="C")
    _premultiply(result)
    return result


@kernel
def _premultiply(pixels: _Pixels) -> None:
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            for part in range(3):
                pixels[y, x, part] = int(pixels[y, x, part]) * int(pixels[y, x, 3]) // 255
