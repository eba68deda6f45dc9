"""Colours as red, green, blue and alpha from 0 to 1."""

import re
from functools import lru_cache

from overlay.art.palette import PALETTE, RARITIES

Colour = tuple[float, float, float, float]
_LEGIBLE_BRIGHTNESS = 0.68


def parsed(text: str) -> Colour | None:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return None
    red, green, blue = bytes.fromhex(text[1:])
    return red / 255, green / 255, blue / 255, 1.0


def from_palette(letter: str) -> Colour:
    return parsed(PALETTE[letter]) or (1.0, 1.0, 1.0, 1.0)


def faded(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * alpha


WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
INK, SLATE, STEEL, GOLD, ORANGE, RED, LIME, GREEN, ICE, BLUE, BONE = map(from_palette, "kKSyorlgcue")
SALMON: Colour = (1.0, 0.48, 0.44, 1.0)
PANEL = faded(INK, 0.86)
TONES = {"plain": WHITE, "good": LIME, "bad": SALMON}


def rarity_colour(tier: int) -> Colour:
    return parsed(RARITIES[min(max(tier, 1), len(RARITIES)) - 1][0]) or WHITE


@lru_cache(maxsize=4096)
def chat_colour(text: str, brightness: float = _LEGIBLE_BRIGHTNESS) -> Colour:
    """A viewer's colour, made at least this bright so that it stands out from its dark outline."""
    red, green, blue, _ = parsed(text) or STEEL
    now = 0.299 * red + 0.687 * green + 0.114 * blue
    if now >= brightness:
        return red, green, blue, 1.0
    # Brighten before whitening, which keeps more of the hue.
    gain = min(brightness / max(now, 0.01), 1 / max(red, green, blue, 0.01))
    white = max(0.0, (brightness - now * gain) / (1 - now * gain))
    red, green, blue = (part * gain * (1 - white) + white for part in (red, green, blue))
    return red, green, blue, 1.0
