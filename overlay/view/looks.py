"""What each `Look` is drawn with, as tables that a frame's `look` column indexes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from overlay.art.atlas import Cells, bake
from overlay.art.sheets import UNIT_SHEETS, Grid, read_sheet
from overlay.frame import Frame, Look
from overlay.view.colours import BONE, chat_colour, parsed
from overlay.view.quads import Floats, Rows, cell

_STAND_INS = {
    "hero": "warrior",
    "militia": "militia",
    "monster": "goblin",
    "boss": "ogre",
    "building": "tower",
}
_CLOTH_BRIGHTNESS = 0.36
_RECHECKED_PER_FRAME = 24


@dataclass(frozen=True, slots=True)
class LookTable:
    sprite: tuple[str, ...]
    role: NDArray[np.str_]
    flying: NDArray[np.bool_]
    body: Cells  # (looks, 2, 6): standing, then in mid-step
    cloth: Cells
    weapon: Cells
    hand: Floats  # from the feet, in the art's pixels
    swing: Floats
    zoom: Floats
    wash: Floats


def grid_of(sprite: str) -> Grid:
    return next(read_sheet(sheet)[sprite] for sheet in UNIT_SHEETS if sprite in read_sheet(sheet))


def _sprite(look: Look) -> str:
    sheets = ["buildings"] if look.role == "building" else [s for s in UNIT_SHEETS if s != "buildings"]
    known = "." not in look.sprite and any(look.sprite in read_sheet(sheet) for sheet in sheets)
    return look.sprite if known else _STAND_INS[look.role]


def _hand(grid: Grid) -> tuple[float, float]:
    x, y = grid.pixel("hand") if "hand" in grid.options else (0, 0)
    return x - len(grid.rows[0]) / 2, y - len(grid.rows)


def _zoom(look: Look, grid: Grid) -> float:
    # A boss that borrows a small sprite must still tower over the rest.
    return grid.number("zoom", 2.2 if look.role == "boss" else 1)


@lru_cache(maxsize=4)
def look_table(looks: tuple[Look, ...]) -> LookTable:
    sprites = tuple(map(_sprite, looks))
    grids = [grid_of(sprite) for sprite in sprites]
    weapons = [grid.options.get("holds") for grid in grids]
    steps = [
        name
        for look, sprite in zip(looks, sprites, strict=True)
        for name in (sprite, sprite if look.role == "building" else f"{sprite}.step")
    ]
    tints = [parsed(look.tint) for look in looks]
    return LookTable(
        sprite=sprites,
        role=np.array([look.role for look in looks], np.str_),
        flying=np.array([look.flying for look in looks], np.bool_),
        body=np.array([cell(name) for name in steps]).reshape(-1, 2, 6),
        cloth=np.array([bake().cells.get(f"{name}.cloth", cell("nothing")) for name in steps]).reshape(
            -1, 2, 6
        ),
        weapon=np.array([cell(weapon or "nothing") for weapon in weapons]).reshape(-1, 6),
        hand=np.array([_hand(grid) for grid in grids]).reshape(-1, 2),
        swing=np.array([read_sheet("weapons")[name].number("swing") if name else 0 for name in weapons]),
        zoom=np.array([_zoom(look, grid) for look, grid in zip(looks, grids, strict=True)]),
        wash=np.array([(*tint[:3], 0.75) if tint else (0, 0, 0, 0) for tint in tints], float).reshape(-1, 4),
    )


def rows_of(wanted: Rows, ids: Rows) -> Rows:
    """The row of `ids` that holds each wanted id, else -1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    order = np.argsort(ids)
    rows = order[np.minimum(np.searchsorted(ids, wanted, sorter=order), len(ids) - 1)]
    return np.where(ids[rows] == wanted, rows, -1)


class ClothColours:
    """Each unit's chat colour. Newcomers are looked up at once, the rest a few a frame, for changes."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self._colours: Floats = np.zeros((0, 4))
        self._turn = 0

    def of(self, frame: Frame) -> Floats:
        known = rows_of(frame.ids, self._ids)
        colours = np.vstack([self._colours, BONE])[known]
        self._turn += 1
        rounds = len(known) // _RECHECKED_PER_FRAME + 1
        for row in np.flatnonzero((known < 0) | ((np.arange(len(known)) + self._turn) % rounds == 0)):
            plate = frame.plates.get(int(frame.ids[row]))
            colours[row] = chat_colour(plate.colour, _CLOTH_BRIGHTNESS) if plate else BONE
        self._ids, self._colours = frame.ids, colours
        return colours
