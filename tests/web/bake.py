"""`python -m tests.web.bake` makes the pages' font and icon again from the overlay's art."""

import re

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from extension_api.pages import FOLDER
from overlay.art.atlas import bake
from overlay.art.sheets import read_font

# Ten dots to the em, so that at 20 px a dot is the two pixels that it is on stream.
DOT = 100
ABOVE_BASELINE = 7


def outline(rows):
    pen = TTGlyphPen(None)
    for number, row in enumerate(rows):
        top = (ABOVE_BASELINE - number) * DOT
        for run in re.finditer(r"[^.]+", row):
            left, right = run.start() * DOT, run.end() * DOT
            pen.moveTo((left, top))
            for corner in (right, top), (right, top - DOT), (left, top - DOT):
                pen.lineTo(corner)
            pen.closePath()
    return pen.glyph()


def write_font():
    letters = {" ": ("..",), **read_font()}
    shapes = {".notdef": letters["?"]} | {f"uni{ord(letter):04X}": rows for letter, rows in letters.items()}
    font = FontBuilder(10 * DOT, isTTF=True)
    font.setupGlyphOrder(list(shapes))
    font.setupCharacterMap({ord(letter): f"uni{ord(letter):04X}" for letter in letters})
    font.setupGlyf({name: outline(rows) for name, rows in shapes.items()})
    glyphs = font.font["glyf"]
    font.setupHorizontalMetrics(
        {name: ((len(rows[0]) + 1) * DOT, glyphs[name].xMin) for name, rows in shapes.items()}
    )
    font.setupHorizontalHeader(ascent=9 * DOT, descent=-2 * DOT)
    font.setupNameTable({"familyName": "Chatkeep", "styleName": "Regular", "psName": "Chatkeep"})
    font.setupOS2(sTypoAscender=9 * DOT, sTypoDescender=-2 * DOT, usWinAscent=9 * DOT, usWinDescent=2 * DOT)
    font.setupPost(keepGlyphNames=False)
    font.font.flavor = "woff"
    font.save(FOLDER / "lettering.woff")


def write_icon():
    x, y, width, height = map(int, bake().cells["keep"][:4])
    icon = Image.new("RGBA", (48, 48))
    icon.paste(
        Image.fromarray(bake().pixels[y : y + height, x : x + width]), (24 - width // 2, 24 - height // 2)
    )
    icon.save(FOLDER / "icon.png", optimize=True)


if __name__ == "__main__":
    write_font()
    write_icon()
