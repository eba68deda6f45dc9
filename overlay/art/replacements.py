"""A streamer's own PNGs, painted over the atlas. Each is fitted into the cell that it replaces."""

import difflib
import math
from pathlib import Path

import numpy as np
from PIL import Image

from app.toml_files import InputError
from overlay.art.atlas import Atlas, bake

MOST_DENSITY = 4
_LARGEST_SIDE = 2048
# Shapes that the game stretches and tints, and which are no sprites.
_SHAPES = ("nothing", "solid", "disc", "ring")
_WEAR = {"damaged": (0.72, 0.0), "ruined": (0.45, 0.7)}  # brightness, and the share that has fallen


def atlas_with(folder: Path | None) -> Atlas:
    """The built-in art, with the folder's pictures in place. Raises InputError."""
    atlas = bake()
    pictures = _read_folder(folder) if folder else {}
    if not pictures:
        return atlas
    finest = max(max(np.divide(image.size, atlas.cells[name][2:4])) for name, image in pictures.items())
    density = min(math.ceil(finest), MOST_DENSITY)
    pixels = atlas.pixels.repeat(density, axis=0).repeat(density, axis=1)
    for name, cell in atlas.cells.items():
        x, y, width, height = (int(part) * density for part in cell[:4])
        if (image := _picture_for(name, pictures, (width, height))) is not None:
            pixels[y : y + height, x : x + width] = np.asarray(image)
    return Atlas(pixels, atlas.cells, density)


def _read_folder(folder: Path) -> dict[str, Image.Image]:
    try:
        files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".png")
    except OSError as error:
        raise InputError(f"{folder}: the sprite folder cannot be read ({error.strerror}).") from None
    # macOS leaves a hidden twin of each file on other systems' disks.
    return {_cell_name(file): _read_png(file) for file in files if not file.name.startswith(".")}


def _cell_name(file: Path) -> str:
    name, known = file.stem.lower(), [name for name in bake().cells if name not in _SHAPES]
    if name in known:
        return name
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}.png?" if close else "name it after one, such as goblin.png."
    raise InputError(f"{file}: no sprite has this name; {advice}")


def _read_png(file: Path) -> Image.Image:
    try:
        with Image.open(file, formats=["PNG"]) as image:
            if max(image.size) <= _LARGEST_SIDE:
                picture: Image.Image = image.convert("RGBA")
                return picture
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a PNG"
        raise InputError(f"{file}: cannot be read ({cause}).") from None
    raise InputError(f"{file}: it is more than {_LARGEST_SIDE} pixels wide or tall.")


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
