"""Text, rendered once into the atlas below the art. The least recently used makes way."""

from collections import OrderedDict
from functools import lru_cache

import numpy as np

from overlay.art import lettering
from overlay.art.atlas import GUTTER, WIDTH, Cells, bake
from overlay.art.paint import Pixels
from overlay.art.replacements import MOST_DENSITY
from overlay.frame import Nameplate
from overlay.view.drawing import inking
from overlay.view.drawing.colours import WHITE, Colour
from overlay.view.drawing.quads import NO_QUADS, Quads, stamp

# The art lies above this row, with room for a streamer's finer pictures.
TEXT_TOP = len(bake().pixels) * MOST_DENSITY
ATLAS_SIZE = (WIDTH * MOST_DENSITY, TEXT_TOP + 2304)
NAME_WIDTH = 190
NAMES_PER_PICTURE = 4
_LINE_WIDTH = 1018
_ROW_HEIGHT = lettering.LINE_HEIGHT + GUTTER
_NAME_ROWS = 20
_WORD_ROWS = 18
# Text of up to this many characters fits a name's slot in any script.
_WORD_LENGTH = 8

Patch = tuple[int, int, Pixels]


_shortened = lru_cache(maxsize=256)(lettering.shortened)


@lru_cache(maxsize=2048)
def name_width(name: str) -> int:
    """Known without rendering it, so a name that finds no room costs nothing."""
    return lettering.text_width(lettering.shortened(name, NAME_WIDTH))


@lru_cache(maxsize=2048)
def shown_name(plate: Nameplate) -> str:
    return plate.name if plate.name.strip() and lettering.can_write(plate.name) else plate.login


class _Shelves:
    """Slots of one width."""

    def __init__(self, width: int, rows: range) -> None:
        self._width = width
        columns = range(GUTTER, ATLAS_SIZE[0] - width - GUTTER, width + GUTTER)
        self._free = [(x, y) for y in rows for x in columns]
        self._held: OrderedDict[str, Cells] = OrderedDict()

    def find(self, text: str) -> Cells | None:
        if text in self._held:
            self._held.move_to_end(text)
        return self._held.get(text)

    def add(self, text: str, patches: list[Patch]) -> Cells:
        x, y = self._free.pop() if self._free else self._held.popitem(last=False)[1][:2]
        pixels = inking.written(lettering.shortened(text, self._width))
        height, width = len(pixels), pixels.shape[1] - GUTTER
        patches.append((int(x), int(y), pixels))
        self._held[text] = np.array([x, y, width, height, 0, height / 2 - 2], np.float32)
        return self._held[text]


class Labels:
    def __init__(self) -> None:
        lettering.system_fonts()
        rows = range(TEXT_TOP, ATLAS_SIZE[1] - _ROW_HEIGHT, _ROW_HEIGHT)
        self._names = _Shelves(NAME_WIDTH, rows[:_NAME_ROWS])
        self._words = _Shelves(NAME_WIDTH, rows[_NAME_ROWS : _NAME_ROWS + _WORD_ROWS])
        self._lines = _Shelves(_LINE_WIDTH, rows[_NAME_ROWS + _WORD_ROWS :])
        self._patches: list[Patch] = []
        self.asked: list[tuple[str, Cells]] = []  # the lines of this picture so far
        self._names_left = NAMES_PER_PICTURE

    def name(self, text: str) -> Cells | None:
        """None while it waits its turn, so that a raid does not stall a frame."""
        found = self._names.find(text)
        if found is None and self._names_left:
            self._names_left -= 1
            return self._names.add(text, self._patches)
        return found

    def line(self, text: str) -> Cells:
        shelves = self._words if len(text) <= _WORD_LENGTH else self._lines
        found = shelves.find(text)
        if found is None:
            found = shelves.add(text, self._patches)
        self.asked.append((text, found))
        return found

    def fitted(self, text: str, width: float) -> str:
        return _shortened(text, width)

    def width(self, text: str, scale: float = 1) -> float:
        return self.line(text).item(2) * scale

    def write(
        self, text: str, x: float, y: float, *, scale: float = 1, colour: Colour = WHITE, align: float = 0
    ) -> Quads:
        """`y` is the middle of the capitals. `align` runs from 0 (x is the left end) to 1 (the right)."""
        if not text:
            return NO_QUADS
        picture = self.line(text)
        return stamp(picture, x - align * picture.item(2) * scale, y, scale, colour)

    def end_frame(self) -> list[Patch]:
        """What must be copied into the atlas before this frame is drawn."""
        patches, self._patches, self._names_left = self._patches, [], NAMES_PER_PICTURE
        self.asked.clear()
        return patches
