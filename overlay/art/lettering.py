"""Text as pixels: the game's own font, and the system's fonts for other scripts."""

import unicodedata
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from overlay.art.paint import Pixels
from overlay.art.palette import PALETTE
from overlay.art.sheets import read_font

# A pixel of the font covers two by two, which leaves other scripts room for their detail.
DOT = 2
LINE_HEIGHT = 24
_BASELINE = 17
_SYSTEM_SIZE = 17
_SYSTEM_FONTS = (
    # Windows
    "segoeuib.ttf", "YuGothB.ttc", "meiryob.ttc", "msyhbd.ttc", "msjhbd.ttc", "malgunbd.ttf",
    # macOS
    "Arial Bold.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf",
    # Linux
    "DejaVuSans-Bold.ttf", "NotoSans-Bold.ttf", "NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc",
    "wqy-microhei.ttc",
)  # fmt: skip
_NEVER_A_CHARACTER = "\U0010ffff"
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u00d7", "''\"\"--x")

Mask = NDArray[np.uint8]


@cache
def _own_glyphs() -> dict[str, Mask]:
    glyphs = {" ": np.zeros((LINE_HEIGHT, 3 * DOT), np.uint8)}
    top = _BASELINE - 7 * DOT
    for character, rows in read_font().items():
        dots = np.array([[255 * (dot != ".") for dot in row] for row in rows], np.uint8)
        mask = dots.repeat(DOT, axis=0).repeat(DOT, axis=1)
        glyphs[character] = np.pad(mask, ((top, LINE_HEIGHT - top - len(mask)), (0, DOT)))
    return glyphs


@cache
def system_fonts() -> tuple[ImageFont.FreeTypeFont, ...]:
    """Searches the system's font folders, so call it once before the first frame."""
    fonts = []
    for name in _SYSTEM_FONTS:
        try:
            fonts.append(ImageFont.truetype(name, _SYSTEM_SIZE, layout_engine=ImageFont.Layout.BASIC))
        except OSError:
            continue
    return tuple(fonts)


def _drawn(font: ImageFont.FreeTypeFont, character: str) -> Mask:
    image = Image.new("L", (round(font.getlength(character)) + 1, LINE_HEIGHT))
    ImageDraw.Draw(image).text((0, _BASELINE), character, fill=255, font=font, anchor="ls")
    return np.asarray(image)


@lru_cache(maxsize=4096)
def _glyph(character: str) -> Mask | None:
    if (own := _own_glyphs().get(character.translate(_PLAIN_PUNCTUATION))) is not None:
        return own
    # Glyphs are set one by one from the left, which would garble joined and right-to-left scripts.
    if unicodedata.category(character)[0] in "CM" or unicodedata.bidirectional(character) in ("R", "AL"):
        return None
    for font in system_fonts():
        mask = _drawn(font, character)
        if mask.any() and not np.array_equal(mask, _drawn(font, _NEVER_A_CHARACTER)):
            return mask
    return None


def _glyphs(text: str) -> list[Mask]:
    return [_own_glyphs()["?"] if mask is None else mask for mask in map(_glyph, text)]


def can_write(text: str) -> bool:
    return all(_glyph(character) is not None for character in text)


def text_width(text: str) -> int:
    return sum(mask.shape[1] for mask in _glyphs(text)) + DOT


def shortened(text: str, width: float) -> str:
    if text_width(text) <= width:
        return text
    return text[: _fitting(text, width - text_width("…"))] + "…"


def _fitting(text: str, width: float) -> int:
    ends = np.cumsum([mask.shape[1] for mask in _glyphs(text)]) + DOT
    return max(1, int(np.searchsorted(ends, width, side="right")))


def wrapped(text: str, width: float) -> list[str]:
    """Lines break at a space where there is one."""
    lines, rest = [], " ".join(text.split())
    while rest:
        end = _fitting(rest, width)
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


@cache
def _shades() -> NDArray[np.uint32]:
    """By how much of a pixel a letter covers, from the outline's ink to white. Alpha is left at zero."""
    ink = np.array(ImageColor.getrgb(PALETTE["k"]))
    shades = np.zeros((256, 4), np.uint8)
    shades[:, :3] = ink + (255 - ink) * (np.arange(256)[:, None] / 255)
    return shades.view(np.uint32).ravel()


def coverage(text: str) -> Mask:
    """How much of each pixel the letters cover."""
    return np.concatenate([np.zeros((LINE_HEIGHT, DOT), np.uint8), *_glyphs(text)], axis=1)


def write(text: str) -> Pixels:
    """White with a dark outline, `text_width` wide. A character that no font has becomes "?"."""
    mask = coverage(text)
    outline = mask.copy()
    for axis in (outline, outline.T):
        for _ in range(DOT):
            axis[1:] = np.maximum(axis[1:], axis[:-1])
            axis[:-1] = np.maximum(axis[1:], axis[:-1])
    pixels = _shades().take(mask).view(np.uint8).reshape(*mask.shape, 4)
    pixels[..., 3] = outline + np.minimum(outline, 255 - outline)
    return pixels
