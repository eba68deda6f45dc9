"""A streamer's own PNGs, painted over the atlas. Each is fitted into the cell that it replaces."""

import contextlib
import difflib
import math
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from app.toml_files import InputError
from overlay.art.atlas import Atlas, Cells, bake

MOST_DENSITY = 4
_LARGEST_SIDE = 2048
# More than the largest picture takes with no compression.
_LARGEST_MEGABYTES = 40
# A few seconds of reading. It lets every sprite be 512 pixels a side.
_MOST_MEGAPIXELS = 128
# Shapes that the game stretches and tints, and which are no sprites.
_SHAPES = ("nothing", "solid", "disc", "ring")
_WEAR = {"damaged": (0.72, 0.0), "ruined": (0.45, 0.7)}  # brightness, and the share that has fallen


def atlas_with(folder: Path | None) -> Atlas:
    """The built-in art, with the folder's pictures in place. Raises InputError."""
    atlas = bake()
    files = _files_in(folder) if folder else {}
    if not files:
        return atlas
    # Every file is measured before any is unpacked, so that a refusal is quick.
    sizes = {name: _size_of(file) for name, file in files.items()}
    if (total := sum(map(math.prod, sizes.values())) / 1e6) > _MOST_MEGAPIXELS:
        raise InputError(
            f"{folder}: its {len(files)} pictures come to {math.ceil(total):,} million pixels, and the limit "
            f"is {_MOST_MEGAPIXELS} million. Make them smaller: the game shows under 512 pixels a side."
        )
    finest = max(max(np.divide(size, atlas.cells[name][2:4])) for name, size in sizes.items())
    density = min(math.ceil(finest), MOST_DENSITY)
    pictures = {name: _shrunk(file, atlas.cells[name], density) for name, file in files.items()}
    pixels = atlas.pixels.repeat(density, axis=0).repeat(density, axis=1)
    for name, cell in atlas.cells.items():
        x, y, width, height = (int(part) * density for part in cell[:4])
        if (image := _picture_for(name, pictures, (width, height))) is not None:
            pixels[y : y + height, x : x + width] = np.asarray(image)
    return Atlas(pixels, atlas.cells, density)


def _files_in(folder: Path) -> dict[str, Path]:
    try:
        files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".png")
    except OSError as error:
        raise InputError(f"{folder}: the sprite folder cannot be read ({error.strerror}).") from None
    # macOS leaves a hidden twin of each file on other systems' disks.
    return {_cell_name(file): file for file in files if not file.name.startswith(".")}


def _cell_name(file: Path) -> str:
    name, known = file.stem.lower(), [name for name in bake().cells if name not in _SHAPES]
    if name in known:
        return name
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}.png?" if close else "name it after one, such as goblin.png."
    raise InputError(f"{file}: no sprite has this name; {advice}")


@contextlib.contextmanager
def _opened(file: Path) -> Iterator[Image.Image]:
    try:
        if file.stat().st_size > _LARGEST_MEGABYTES * 1e6:
            raise InputError(f"{file}: it is larger than {_LARGEST_MEGABYTES} MB.")
        with PngImageFile(file) as image:
            if max(image.size) > _LARGEST_SIDE:
                raise InputError(f"{file}: it is more than {_LARGEST_SIDE} pixels wide or tall.")
            yield image
    except (OSError, SyntaxError, ValueError, IndexError, struct.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a PNG"
        raise InputError(f"{file}: cannot be read ({cause}).") from None


def _size_of(file: Path) -> tuple[int, int]:
    with _opened(file) as image:
        return image.size


def _shrunk(file: Path, cell: Cells, density: int) -> Image.Image:
    """Fitted at once, so that only one picture is ever held at its full size."""
    with _opened(file) as image:
        return _fitted(image.convert("RGBA"), (int(cell[2]) * density, int(cell[3]) * density))


def _picture_for(name: str, pictures: dict[str, Image.Image], size: tuple[int, int]) -> Image.Image | None:
    """A state with no PNG of its own, such as `mage.step`, follows the nearest one that has."""
    if name in pictures:
        return _fitted(pictures[name], size)
    base, _, state = name.rpartition(".")
    if not (state in ("step", "cloth", *_WEAR) or state.isdigit()):
        return None
    if (image := _picture_for(base, pictures, size)) is None:
        return None
    if state == "cloth":
        standing = pictures.get(name.replace(".step", ""))
        return _fitted(standing, size) if standing else Image.new("RGBA", size)
    return _worn(image, *_WEAR[state]) if state in _WEAR else image


def _fitted(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """In proportion, and standing on the middle of the bottom edge."""
    scale = min(size[0] / image.width, size[1] / image.height)
    width, height = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    method = Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX
    canvas = Image.new("RGBA", size)
    canvas.paste(image.resize((width, height), method), ((size[0] - width) // 2, size[1] - height))
    return canvas


def _worn(image: Image.Image, brightness: float, fallen: float) -> Image.Image:
    pixels = (np.asarray(image) * (brightness, brightness, brightness, 1)).astype(np.uint8)
    pixels[: int(len(pixels) * fallen)] = 0
    return Image.fromarray(pixels)
