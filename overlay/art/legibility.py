"""A viewer's chat colour, made bright enough to see. `web/field/colours.js` does the same sum."""

import re
from functools import lru_cache

from overlay.art.palette import COLOURS

# How bright red, green and blue each look (ITU-R BT.601).
LUMA_WEIGHTS = (0.299, 0.587, 0.114)
LEGIBLE_BRIGHTNESS = 0.68  # text, which must stand out from its dark outline
CLOTH_BRIGHTNESS = 0.36


@lru_cache(maxsize=4096)
def brightened(colour: str, least: float) -> str:
    """At least this bright, from 0 to 1. Anything that is not "#rrggbb" counts as steel."""
    colour = colour.lower() if re.fullmatch(r"#[0-9a-fA-F]{6}", colour) else COLOURS["steel"]
    parts = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    now = sum(weight * part for weight, part in zip(LUMA_WEIGHTS, parts, strict=True))
    if now >= least:
        return colour
    # Brighten before whitening, which keeps more of the hue.
    gain = min(least / max(now, 0.01), 1 / max(*parts, 0.01))
    white = max(0.0, (least - now * gain) / (1 - now * gain))
    return "#" + bytes(int(255 * (part * gain * (1 - white) + white) + 0.5) for part in parts).hex()
