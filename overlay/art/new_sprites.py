"""Sprites that the game's art lacks. Each gets cells of its own, to the right of the baked atlas."""

import io
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from overlay.art.atlas import GUTTER, WIDTH, Atlas, Cells, bake
from overlay.art.fitting import Size, fitted
from overlay.art.new_cells import NEW_CELLS

MOST_NEW = 50
# In the art's pixels: as tall as an orc, and as wide as a wyvern.
LARGEST = (28, 20)
_LEAST_SIDE = 6
# What may follow NAME in a file's name.
STATES = ("", ".step", ".cloth", ".step.cloth", ".damaged", ".ruined")
_LARGEST_SERVED_SIDE = 8192


@dataclass(frozen=True, slots=True)
class NewSprite:
    size: Size  # in the art's pixels
    pictures: Mapping[str, Image.Image]  # by state, all of one size

    @property
    def detail(self) -> float:
        return float(max(np.divide(self.pictures[""].size, self.size)))


def new_sprite(pictures: Mapping[str, Image.Image], most_density: int) -> NewSprite:
    """The margin that all its states share is cut off, or it would hover with its name far above it."""
    alike = {state: fitted(image, pictures[""].size) for state, image in pictures.items()}
    boxes = np.array([box for image in alike.values() if (box := image.getbbox())])
    left, top = map(int, boxes[:, :2].min(axis=0))
    right, bottom = map(int, boxes[:, 2:].max(axis=0))
    drawn = right - left, bottom - top
    scale = min(1, LARGEST[0] / drawn[0], LARGEST[1] / drawn[1])
    width, height = (max(round(side * scale), _LEAST_SIDE) for side in drawn)
    kept = min(drawn[0], width * most_density), min(drawn[1], height * most_density)
    cut = {state: fitted(image.crop((left, top, right, bottom)), kept) for state, image in alike.items()}
    return NewSprite((width, height), cut)


def cells_for(sprites: Mapping[str, NewSprite]) -> dict[str, Cells]:
    """In columns. Each gets a building's states too, since a hosted window has no content to go by."""
    cells: dict[str, Cells] = {}
    x, y = WIDTH, GUTTER
    for name, sprite in sprites.items():
        width, height = sprite.size
        for state in STATES:
            if "cloth" in state and ".cloth" not in sprite.pictures:
                continue
            if y + height + GUTTER > len(bake().pixels):
                x, y = x + LARGEST[0] + GUTTER, GUTTER
            cells[name + state] = np.array([x, y, width, height, width / 2, height], np.float32)
            y += height + GUTTER
    return cells


def new_names(atlas: Atlas) -> list[str]:
    return [name for name in atlas.cells if name not in bake().cells and "." not in name]


def show_in_window(atlas: Atlas) -> None:
    NEW_CELLS.clear()
    NEW_CELLS.update({name: cell for name, cell in atlas.cells.items() if name not in bake().cells})


class _ServedSprite(msgspec.Struct):
    building: bool | None


_Length = Annotated[int, msgspec.Meta(ge=0, le=_LARGEST_SERVED_SIDE)]


class _ServedIndex(msgspec.Struct):
    density: Annotated[int, msgspec.Meta(ge=1, le=8)]
    cells: dict[str, tuple[_Length, _Length, _Length, _Length, float, float]]
    sprites: dict[str, _ServedSprite]


def served_sprites(png: bytes, index_json: bytes) -> dict[str, NewSprite]:
    """The new sprites in what a server's `export.web_atlas` made. Raises ValueError."""
    try:
        index = msgspec.json.decode(index_json, type=_ServedIndex)
        names = [name for name, sprite in index.sprites.items() if sprite.building is None]
        with PngImageFile(io.BytesIO(png)) as atlas:
            if max(atlas.size) > _LARGEST_SERVED_SIDE:
                raise ValueError("too large")
            usable = [name for name in names if name not in bake().cells and "." not in name]
            return {name: _cut_out(name, atlas, index) for name in usable[:MOST_NEW]}
    except (msgspec.DecodeError, OSError, SyntaxError, LookupError, struct.error) as error:
        raise ValueError("not an atlas") from error


def _cut_out(name: str, atlas: Image.Image, index: _ServedIndex) -> NewSprite:
    width, height = index.cells[name][2:4]
    if not (_LEAST_SIDE <= width <= LARGEST[0] and _LEAST_SIDE <= height <= LARGEST[1]):
        raise ValueError("not a new sprite's size")
    pictures = {}
    for state in STATES:
        if cell := index.cells.get(name + state):
            left, top = cell[0] * index.density, cell[1] * index.density
            box = left, top, left + width * index.density, top + height * index.density
            pictures[state] = atlas.crop(box).convert("RGBA")
    return NewSprite((width, height), pictures)
