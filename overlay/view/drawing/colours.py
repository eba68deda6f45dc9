"""Colours as red, green, blue and alpha from 0 to 1."""

import re
from functools import lru_cache

from overlay.art.legibility import LEGIBLE_BRIGHTNESS, brightened
from overlay.art.palette import COLOURS, PALETTE, RARITIES
from overlay.hud import style

Colour = tuple[float, float, float, float]


def parsed(text: str) -> Colour | None:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return None
    red, green, blue = bytes.fromhex(text[1:])
    return red / 255, green / 255, blue / 255, 1.0


def spelt(colour: Colour) -> str:
    """As "#rrggbb"."""
    return "#" + bytes(round(255 * part) for part in colour[:3]).hex()


def from_palette(letter: str) -> Colour:
    return parsed(PALETTE[letter]) or (1.0, 1.0, 1.0, 1.0)


def faded(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * alpha


NAMED: dict[str, Colour] = {name: colour for name, text in COLOURS.items() if (colour := parsed(text))}
WHITE, INK, SLATE, STEEL, BONE = (NAMED[name] for name in ("white", "ink", "slate", "steel", "bone"))
GOLD, ORANGE, RED, SALMON = (NAMED[name] for name in ("gold", "orange", "red", "salmon"))
LIME, GREEN, ICE, BLUE = (NAMED[name] for name in ("lime", "green", "ice", "blue"))
PANEL = faded(INK, 0.86)
TONES = {tone: NAMED[name] for tone, name in style.TONES.items()}


def rarity_colour(tier: int) -> Colour:
    return parsed(RARITIES[min(max(tier, 1), len(RARITIES)) - 1][0]) or WHITE


@lru_cache(maxsize=4096)
def chat_colour(text: str, brightness: float = LEGIBLE_BRIGHTNESS) -> Colour:
    """A viewer's colour, made at least this bright so that it stands out from its dark outline."""
    return parsed(brightened(text, brightness)) or STEEL
