"""A streamer's picture, made to suit a cell."""

from collections.abc import Mapping

import numpy as np
from PIL import Image

Size = tuple[int, int]

_WEAR = {"damaged": (0.72, 0.0), "ruined": (0.45, 0.7)}  # brightness, and the share that has fallen


def picture_for(name: str, pictures: Mapping[str, Image.Image], size: Size) -> Image.Image | None:
    """A state with no PNG of its own, such as `mage.step`, follows the nearest one that has."""
    if name in pictures:
        return fitted(pictures[name], size)
    # A style's layers fit only the game's own drawing of a class.
    sprite, *states = name.split(".")
    if sprite in pictures and states[:1] in (["skin"], ["hair"]):
        return Image.new("RGBA", size)
    if sprite in pictures and "bare" in states:
        return picture_for(name.replace(".bare", ""), pictures, size)
    base, _, state = name.rpartition(".")
    if not (state in ("step", "cloth", *_WEAR) or state.isdigit()):
        return None
    if (image := picture_for(base, pictures, size)) is None:
        return None
    if state == "cloth":
        standing = pictures.get(name.replace(".step", ""))
        return fitted(standing, size) if standing else Image.new("RGBA", size)
    return _worn(image, *_WEAR[state]) if state in _WEAR else image


def fitted(image: Image.Image, size: Size) -> Image.Image:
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
