"""Draws every hat and haircut into docs/images/looks.png: python -m tests.tools.hat_sheet"""

from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from app.content.loader import load_catalog
from app.rules.looks.style import NONE, Style
from overlay.art import lettering
from overlay.art.atlas import bake
from overlay.art.styles import eye_of, layers_of

FILE = Path(__file__).parents[2] / "docs/images/looks.png"
COLUMNS, SCALE, (WIDE, TALL) = 8, 3, (100, 92)


def stamp(sheet, name, x, y, tint="white"):
    if name in bake().cells:
        left, top, width, height, anchor_x, anchor_y = bake().cells[name].tolist()
        pixels = bake().pixels[int(top) : int(top + height), int(left) : int(left + width)]
        tinted = (pixels * (np.array(ImageColor.getcolor(tint, "RGBA")) / 255)).astype(np.uint8)
        picture = Image.fromarray(tinted.repeat(SCALE, 0).repeat(SCALE, 1))
        sheet.alpha_composite(picture, (int(x - anchor_x * SCALE), int(y - anchor_y * SCALE)))


def main():
    content = load_catalog().content
    looks = content.looks
    shown = [(hat, hat, "short") for hat in looks.hats] + [(cut, NONE, cut) for cut in looks.haircuts]
    sheet = Image.new("RGBA", (COLUMNS * WIDE, -(-len(shown) // COLUMNS) * TALL + 6), "#5b7a8c")
    skins, hairs, dyes = (list(table.values()) for table in (looks.skins, looks.hairs, looks.colours))
    wearers = zip(cycle(content.classes), cycle(skins[:6]), cycle(hairs), cycle(dyes[7::-1]))
    for place, ((name, hat, cut), (sprite, skin, hair, dye)) in enumerate(zip(shown, wearers, strict=False)):
        x, y = place % COLUMNS * WIDE + WIDE // 2, place // COLUMNS * TALL + 70
        layers, (eye_x, eye_y) = layers_of(Style(skin, hair, cut, dye, hat), 0), eye_of(sprite)
        for cell, tint in (("bare", "white"), ("bare.cloth", dye), (layers.skin, skin), (layers.hair, hair)):
            stamp(sheet, f"{sprite}.{cell}", x, y, tint)
        for cell, tint in ((layers.hat, "white"), (f"{layers.hat}.cloth", dye)):
            stamp(sheet, cell, x + eye_x * SCALE, y + eye_y * SCALE, tint)
        label = Image.fromarray(lettering.write(name))
        sheet.alpha_composite(label, (x - label.width // 2, y + 2))
    sheet.convert("RGB").quantize(255, dither=Image.Dither.NONE).save(FILE, optimize=True)


if __name__ == "__main__":
    main()
