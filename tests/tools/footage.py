"""A made-up game to put the overlay over: python -m tests.tools.footage OUT.png [OVERLAY.png]

It is bright and dark, of many hues, and at its busiest along the bottom, where the overlay stands.
"""

import sys
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = (1280, 720)
AT_480P = (854, 480)
_MAP, _HORIZON, _SEA = 1024, 250, 0.36
_HAZE = np.array([250, 205, 170])
_LAND = {0: (20, 70, 130), 0.35: (60, 175, 190), 0.37: (225, 205, 150), 0.41: (110, 160, 60),
         0.55: (45, 105, 55), 0.66: (125, 100, 90), 0.78: (140, 130, 140), 0.84: (250, 250, 255)}  # fmt: skip
_LEAVES = ((235, 120, 40), (205, 60, 70), (240, 190, 60), (40, 120, 70), (25, 80, 70), (235, 150, 190))


def _noise(chance, grains, size=(_MAP, _MAP)):
    """From 0 to 1. `grains` gives each octave's cells across."""
    octaves = (Image.fromarray(chance.random((cells, cells), np.float32)) for cells in grains)
    total = sum(np.asarray(it.resize(size, Image.Resampling.BICUBIC)) / it.width for it in octaves)
    return (total - total.min()) / np.ptp(total)


def _sky(chance):
    down = np.clip(np.arange(SIZE[1]) / (_HORIZON + 40), 0, 1)[:, None, None]
    sky = np.array([50, 105, 200]) * (1 - down**1.5) + _HAZE * down**1.5
    clouds = _noise(chance, (8, 16, 32, 64, 128), (SIZE[0] * 2, SIZE[1]))[:, : SIZE[0], None]
    return sky + (255 - sky) * np.clip(clouds * 4 - 2, 0, 0.9)


def _land(chance, pixels):
    """Paints a height map from near to far, and returns how far away each pixel is."""
    valley = np.minimum(np.abs(np.linspace(-2.2, 2.2, _MAP)), 1)
    far = np.linspace(0, 1, _MAP)[:, None]
    height = 0.155 + _noise(chance, (8, 16, 32, 64, 128)) * (0.36 + 0.6 * far * (0.35 + 0.65 * valley))
    colour = np.dstack([np.interp(height, list(_LAND), part) for part in zip(*_LAND.values(), strict=True)])
    height = np.maximum(height, _SEA) * 330
    colour *= np.clip(1 + 0.55 * np.gradient(height, axis=1), 0.45, 1.35)[..., None]
    colour *= chance.uniform(0.88, 1.12, (_MAP, _MAP, 1))
    columns, skyline = np.arange(SIZE[0]), np.full(SIZE[0], SIZE[1])
    depth, rows = np.full(SIZE[::-1], np.inf), np.arange(SIZE[1])[:, None]
    for away in np.geomspace(45, _MAP - 1, 520):
        x = (_MAP / 2 + (columns / SIZE[0] - 0.5) * away * 1.3).astype(int) % _MAP
        top = (_HORIZON + (185 - height[int(away), x]) / away * 800).astype(int)
        first, last = np.clip((top.min(), skyline.max()), 0, SIZE[1])
        y, column = np.nonzero((rows[first:last] >= top) & (rows[first:last] < skyline))
        haze = (away / _MAP) ** 1.5 * 0.6
        pixels[y + first, column] = colour[int(away), x[column]] * (1 - haze) + _HAZE * haze
        depth[y + first, column], skyline = away, np.minimum(skyline, top)
    return depth


def _woods(chance, pen, pixels, depth):
    spots = np.column_stack([chance.integers(0, SIZE[0], 330), chance.integers(_HORIZON, SIZE[1], 330)])
    for x, y in sorted(spots.tolist(), key=lambda spot: spot[1]):
        _, green, blue = pixels[y, x]
        if depth[y, x] > 520 or green < blue + 25:
            continue
        tall, leaves = 6500 / depth[y, x], np.array(_LEAVES[chance.integers(len(_LEAVES))])
        pen.line((x, y, x, y - tall * 0.6), fill=(60, 40, 35), width=max(round(tall / 12), 1))
        for light in np.linspace(0.45, 1.15, 26):
            across, up = chance.normal((0, tall * (0.45 + 0.3 * light)), tall * 0.13)
            pen.circle((x + across, y - up), tall * 0.09, tuple(np.minimum(leaves * light, 255).astype(int)))


def _its_own_hud(pen):
    font, glass = ImageFont.load_default(17), (10, 15, 30, 150)
    pen.rounded_rectangle((24, 22, 284, 84), 10, glass)
    for top, share, colour in ((34, 0.8, (235, 80, 80)), (58, 0.55, (90, 190, 250))):
        pen.rounded_rectangle((36, top, 36 + 236 * share, top + 14), 6, colour)
    pen.text((28, 96), "Find the lighthouse   640 m", "white", font, stroke_width=1, stroke_fill=(30, 40, 70))
    pen.circle((1186, 92), 70, glass, "white", 2)
    pen.line((1140, 130, 1170, 100, 1178, 70, 1225, 52), (90, 190, 250), 7, "curve")
    pen.regular_polygon((1186, 96, 10), 3, fill=(255, 220, 90))
    pen.circle((640, 360), 9, None, "white", 2)


@cache
def _scene():
    chance = np.random.default_rng(7)
    pixels = _sky(chance)
    depth = _land(chance, pixels)
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    pen = ImageDraw.Draw(image, "RGBA")
    _woods(chance, pen, pixels, depth)
    _its_own_hud(pen)
    return image


def footage(size=SIZE):
    return _scene().resize(size, Image.Resampling.LANCZOS)


def over_footage(overlay, size=None):
    """An RGBA picture of the whole frame, as a viewer would see it at `size`."""
    seen = Image.alpha_composite(footage(overlay.size).convert("RGBA"), overlay.convert("RGBA"))
    return seen.convert("RGB").resize(size or overlay.size, Image.Resampling.LANCZOS)


if __name__ == "__main__":
    out, *overlay = sys.argv[1:]
    (over_footage(Image.open(overlay[0]), AT_480P) if overlay else footage()).save(out)
