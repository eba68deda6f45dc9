"""What a sprite holds and where, and how a viewer's hero differs from the next."""

import zlib

from overlay.art.new_cells import NEW_CELLS
from overlay.art.palette import COMPLEXIONS
from overlay.art.sheets import UNIT_SHEETS, Grid, read_sheet

STAND_INS = {
    "hero": "warrior",
    "militia": "militia",
    "monster": "goblin",
    "boss": "ogre",
    "building": "tower",
}
# A boss that borrows a small sprite must still tower over the rest.
BORROWED_BOSS_ZOOM = 2.2
# A streamer's new sprite holds no weapon, and has a hand for tools where a hero has.
_NEW_SPRITE = Grid(("." * 14,) * 16, {"hand": "12,10"})


def known_sprite(sprite: str, role: str) -> str:
    sheets = ["buildings"] if role == "building" else [s for s in UNIT_SHEETS if s != "buildings"]
    known = "." not in sprite and (sprite in NEW_CELLS or any(sprite in read_sheet(s) for s in sheets))
    return sprite if known else STAND_INS[role]


def load_of(material: str) -> str:
    """The cell that shows a material."""
    return name if (name := f"load.{material}") in read_sheet("props") else "load"


def grid_of(sprite: str) -> Grid:
    return next((read_sheet(s)[sprite] for s in UNIT_SHEETS if sprite in read_sheet(s)), _NEW_SPRITE)


def hand_of(grid: Grid) -> tuple[float, float]:
    """From the feet, in the art's pixels."""
    x, y = grid.pixel("hand") if "hand" in grid.options else (0, 0)
    return x - len(grid.rows[0]) / 2, y - len(grid.rows)


def swing_of(grid: Grid) -> float:
    weapon = grid.options.get("holds")
    return read_sheet("weapons")[weapon].number("swing") if weapon else 0


def complexion_of(user_id: str) -> int:
    """The same on every PC and in every run, which `hash` is not."""
    return zlib.crc32(user_id.encode(errors="replace")) % len(COMPLEXIONS)
