"""What each `Look` is drawn with, as tables that a frame's `look` column indexes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from overlay.art.atlas import Cells, bake
from overlay.art.outfits import BORROWED_BOSS_ZOOM, STAND_INS, complexion_of, grid_of, hand_of, swing_of
from overlay.art.palette import COMPLEXIONS, RARITIES
from overlay.art.sheets import UNIT_SHEETS, read_sheet
from overlay.frame import Frame, Look, Nameplate
from overlay.view.colours import BONE, chat_colour, parsed
from overlay.view.quads import Floats, Rows, cell

_CLOTH_BRIGHTNESS = 0.36
_RECHECKED_PER_FRAME = 24
# The columns of an outfit. A complexion counts from 1, as a tier does; zero is the art as drawn.
DYE, COMPLEXION, WEAPON_TIER, ARMOUR_TIER = slice(0, 4), 4, 5, 6
_PLAIN_OUTFIT = (*BONE, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class LookTable:
    sprite: tuple[str, ...]
    role: NDArray[np.str_]
    hostile: NDArray[np.bool_]
    flying: NDArray[np.bool_]
    body: Cells  # (looks, 2, 6): standing, then in mid-step
    varied: Cells  # (looks, 2, complexions, 6)
    cloth: Cells
    weapon: Cells  # (looks, tiers, 6)
    tool: Cells  # what work on this building is done with
    hand: Floats  # from the feet, in the art's pixels
    swing: Floats
    zoom: Floats
    wash: Floats


def known_sprite(sprite: str, role: str) -> str:
    sheets = ["buildings"] if role == "building" else [s for s in UNIT_SHEETS if s != "buildings"]
    known = "." not in sprite and any(sprite in read_sheet(sheet) for sheet in sheets)
    return sprite if known else STAND_INS[role]


def _with_variants(name: str, suffixes: range) -> list[Cells]:
    return [cell(name), *(bake().cells.get(f"{name}.{suffix}", cell(name)) for suffix in suffixes)]


@lru_cache(maxsize=4)
def look_table(looks: tuple[Look, ...]) -> LookTable:
    sprites = tuple(known_sprite(look.sprite, look.role) for look in looks)
    grids = [grid_of(sprite) for sprite in sprites]
    steps = [
        name
        for look, sprite in zip(looks, sprites, strict=True)
        for name in (sprite, sprite if look.role == "building" else f"{sprite}.step")
    ]
    varied = np.array([_with_variants(name, range(len(COMPLEXIONS))) for name in steps])
    varied = varied.reshape(-1, 2, len(COMPLEXIONS) + 1, 6)
    tiers = range(1, len(RARITIES) + 1)
    weapons = [_with_variants(grid.options.get("holds", "nothing"), tiers) for grid in grids]
    role = np.array([look.role for look in looks], np.str_)
    zooms = np.where(role == "boss", BORROWED_BOSS_ZOOM, 1)
    tints = [parsed(look.tint) for look in looks]
    return LookTable(
        sprite=sprites,
        role=role,
        hostile=(role == "monster") | (role == "boss"),
        flying=np.array([look.flying for look in looks], np.bool_),
        body=varied[:, :, 0],
        varied=varied,
        cloth=np.array([bake().cells.get(f"{n}.cloth", cell("nothing")) for n in steps]).reshape(-1, 2, 6),
        weapon=np.array(weapons).reshape(-1, len(tiers) + 1, 6),
        tool=np.array([cell(grid.options.get("tool", "hammer")) for grid in grids]).reshape(-1, 6),
        hand=np.array([hand_of(grid) for grid in grids]).reshape(-1, 2),
        swing=np.array([swing_of(grid) for grid in grids]),
        zoom=np.array([grid.number("zoom", zoom) for grid, zoom in zip(grids, zooms, strict=True)]),
        wash=np.array([(*tint[:3], 0.75) if tint else (0, 0, 0, 0) for tint in tints], float).reshape(-1, 4),
    )


def rows_of(wanted: Rows, ids: Rows) -> Rows:
    """The row of `ids` that holds each wanted id, else -1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    order = np.argsort(ids)
    rows = order[np.minimum(np.searchsorted(ids, wanted, sorter=order), len(ids) - 1)]
    return np.where(ids[rows] == wanted, rows, -1)


def among(ids: Rows, few: list[int]) -> NDArray[np.bool_]:
    """`np.isin`, without its cost of setting up."""
    return np.asarray((ids[:, None] == np.array(few, np.int64)).any(axis=1))


def _outfit(plate: Nameplate) -> tuple[float, ...]:
    tiers = (min(tier, len(RARITIES)) for tier in (plate.weapon_tier, plate.armour_tier))
    return *chat_colour(plate.colour, _CLOTH_BRIGHTNESS), complexion_of(plate.user_id) + 1, *tiers


class Wardrobe:
    """Each unit's outfit. Newcomers are looked up at once, the rest a few a frame, for changes."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self._outfits: Floats = np.zeros((0, len(_PLAIN_OUTFIT)))
        self._turn = 0

    def of(self, frame: Frame) -> Floats:
        known = rows_of(frame.ids, self._ids)
        outfits = np.vstack([self._outfits, _PLAIN_OUTFIT])[known]
        self._turn += 1
        rounds = len(known) // _RECHECKED_PER_FRAME + 1
        for row in np.flatnonzero((known < 0) | ((np.arange(len(known)) + self._turn) % rounds == 0)):
            if plate := frame.plates.get(int(frame.ids[row])):
                outfits[row] = _outfit(plate)
        self._ids, self._outfits = frame.ids, outfits
        return outfits
