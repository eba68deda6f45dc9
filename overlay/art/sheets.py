"""Reads the text grids in `grids/`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from overlay.art.palette import CLOTH, PALETTE

UNIT_SHEETS = ("heroes", "specs", "monsters", "bosses", "fen", "peaks", "wastes", "buildings")
EFFECT_SHEET = "effects"


@dataclass(frozen=True, slots=True)
class Grid:
    rows: tuple[str, ...]
    options: Mapping[str, str]

    def number(self, option: str, default: float = 0) -> float:
        return float(self.options.get(option, default))

    def pixel(self, option: str) -> tuple[float, float]:
        """The middle of the pixel that an option such as `hand=3,4` names."""
        x, y = self.options[option].split(",")
        return int(x) + 0.5, int(y) + 0.5


def _blocks(text: str) -> list[list[str]]:
    blocks: list[list[str]] = [[]]
    for line in map(str.strip, text.splitlines()):
        if not line:
            blocks.append([])
        elif not line.startswith("#"):
            blocks[-1].append(line)
    return [block for block in blocks if block]


def _text(sheet: str) -> str:
    return (files("overlay.art") / "grids" / f"{sheet}.txt").read_text(encoding="utf-8")


def parse_sheet(text: str, sheet: str) -> dict[str, Grid]:
    """Raises ValueError, naming the sheet and sprite, for a grid that cannot be drawn."""
    grids = {}
    for header, *rows in _blocks(text):
        name, *settings = header.split()
        where = f"{sheet}.txt, {name}"
        if not (name.startswith("[") and name.endswith("]") and rows and all("=" in s for s in settings)):
            raise ValueError(f"{where}: write a line such as [name] option=1, then the rows")
        if len({len(row) for row in rows}) > 1:
            raise ValueError(f"{where}: the rows differ in length")
        if strangers := set("".join(rows)) - {".", *PALETTE, *CLOTH}:
            raise ValueError(f"{where}: {', '.join(sorted(strangers))} is not in the palette")
        options = dict(setting.split("=", 1) for setting in settings)
        whole = tuple(row + row[::-1] if "mirror" in options else row for row in rows)
        grids[name[1:-1]] = Grid(whole, options)
    return grids


@cache
def read_sheet(sheet: str) -> Mapping[str, Grid]:
    return parse_sheet(_text(sheet), sheet)


def read_font() -> dict[str, tuple[str, ...]]:
    """The rows of each character of the pixel font."""
    glyphs: dict[str, tuple[str, ...]] = {}
    for characters, *rows in _blocks(_text("font")):
        columns = zip(*(row.split() for row in rows), strict=True)
        glyphs.update(zip(characters.split(), columns, strict=True))
    return glyphs
