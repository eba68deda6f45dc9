"""A streamer's own PNGs, painted into the atlas. Each replaces the cell of its name, or is a new sprite."""

import contextlib
import difflib
import math
import struct
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from app.toml_files import InputError
from overlay.art.atlas import GUTTER, WIDTH, Atlas, Cells, bake
from overlay.art.fitting import fitted, picture_for
from overlay.art.new_sprites import MOST_NEW, STATES, NewSprite, cells_for, new_sprite

MOST_DENSITY = 4
_LARGEST_SIDE = 2048
# More than the largest picture takes with no compression.
_LARGEST_MEGABYTES = 40
# A few seconds of reading. It lets every sprite be 512 pixels a side.
_MOST_MEGAPIXELS = 128
# Shapes that the game stretches and tints, and which are no sprites.
_SHAPES = ("nothing", "solid", "disc", "ring")


def atlas_with(folder: Path | None, served: Mapping[str, NewSprite] | None = None) -> Atlas:
    """The built-in art, with a host's new sprites and the folder's pictures in place. Raises InputError."""
    atlas = bake()
    files = _files_in(folder) if folder else {}
    if not files and not served:
        return atlas
    # Every file is measured before any is unpacked, so that a refusal is quick.
    sizes = {name: _size_of(file) for name, file in files.items()}
    if (total := sum(map(math.prod, sizes.values())) / 1e6) > _MOST_MEGAPIXELS:
        raise InputError(
            f"{folder}: its {len(files)} pictures come to {math.ceil(total):,} million pixels, and the limit "
            f"is {_MOST_MEGAPIXELS} million. Make them smaller: the game shows under 512 pixels a side."
        )
    new = {**(served or {}), **{name: _new_sprite(name, files) for name in _new_among(files)}}
    replaced = [name for name in files if name in atlas.cells]
    details = [max(np.divide(sizes[name], atlas.cells[name][2:4])) for name in replaced]
    density = min(math.ceil(max([1, *details, *(sprite.detail for sprite in new.values())])), MOST_DENSITY)
    pictures = {name: _shrunk(files[name], atlas.cells[name], density) for name in replaced}
    for name, sprite in new.items():
        pictures |= {name + state: picture for state, picture in sprite.pictures.items()}
    return _painted(atlas.cells | cells_for(new) if new else atlas.cells, pictures, density)


def new_sprite_files(folder: Path) -> dict[str, Path]:
    """By sprite, the PNGs that replace nothing. Raises InputError."""
    files = _files_in(folder)
    return {name: files[name] for name in _new_among(files)}


def replaceable() -> list[str]:
    return [name for name in bake().cells if name not in _SHAPES]


def _painted(cells: dict[str, Cells], pictures: Mapping[str, Image.Image], density: int) -> Atlas:
    wider = max(0, max(int(cell[0] + cell[2]) for cell in cells.values()) + GUTTER - WIDTH)
    pixels = np.pad(bake().pixels, ((0, 0), (0, wider), (0, 0)))
    pixels = pixels.repeat(density, axis=0).repeat(density, axis=1)
    for name, cell in cells.items():
        x, y, width, height = (int(part) * density for part in cell[:4])
        if (image := picture_for(name, pictures, (width, height))) is not None:
            pixels[y : y + height, x : x + width] = np.asarray(image)
    return Atlas(pixels, cells, density)


def _files_in(folder: Path) -> dict[str, Path]:
    try:
        found = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".png")
    except OSError as error:
        raise InputError(f"{folder}: the sprite folder cannot be read ({error.strerror}).") from None
    # macOS leaves a hidden twin of each file on other systems' disks, and may split a name's accents off.
    files = {unicodedata.normalize("NFC", f.stem.lower()): f for f in found if not f.name.startswith(".")}
    new = _new_among(files)
    if len(new) > MOST_NEW:
        raise InputError(f"{folder}: it has {len(new)} new sprites, and the limit is {MOST_NEW}.")
    # Not only the new ones' states: a release may take a name that a folder already uses.
    own = [name for name in files if "." not in name and name not in _SHAPES]
    known = {*replaceable(), *(name + state for name in own for state in STATES)}
    for name, file in files.items():
        if name not in known:
            raise InputError(f"{file}: {_why_unusable(name, known)}")
    return files


def _new_among(names: Collection[str]) -> list[str]:
    return [name for name in names if "." not in name and name not in bake().cells]


def _why_unusable(name: str, known: Collection[str]) -> str:
    if name in _SHAPES:
        return "the game keeps this name for itself; choose another."
    base = name.partition(".")[0]
    if base not in known and name.removeprefix(base) in STATES:
        return f"it needs {base}.png beside it."
    if close := difflib.get_close_matches(name, sorted(known), n=1):
        return f"no sprite has this name; did you mean {close[0]}.png?"
    return "no sprite has this name, and a new sprite's name has no dot, as in mycat.png."


def _new_sprite(name: str, files: Mapping[str, Path]) -> NewSprite:
    pictures = {}
    for state in STATES:
        if file := files.get(name + state):
            with _opened(file) as image:
                pictures[state] = image.convert("RGBA")
    if not pictures[""].getbbox():
        raise InputError(f"{files[name]}: it is wholly transparent, so nothing would show.")
    return new_sprite(pictures, MOST_DENSITY)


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
        return fitted(image.convert("RGBA"), (int(cell[2]) * density, int(cell[3]) * density))
