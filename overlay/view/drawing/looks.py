"""What each `Look` is drawn with, as tables that a frame's `look` column indexes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from overlay.art.atlas import Cells, bake
from overlay.art.legibility import CLOTH_BRIGHTNESS
from overlay.art.outfits import (
    BORROWED_BOSS_ZOOM,
    complexion_of,
    grid_of,
    hand_of,
    known_sprite,
    swing_of,
)
from overlay.art.palette import COMPLEXIONS, RARITIES
from overlay.frame import Frame, Look, Nameplate
from overlay.view.drawing.colours import BONE, Colour, chat_colour, faded, from_palette, parsed
from overlay.view.drawing.quads import Floats, Mask, Quads, Rows, cell

# In a throng no one sprite can be made out, but the classes and the front line must be.
_LIVERY_WASH = 0.7
_HORDE = (1.0, 0.3, 0.22, 0.6)
# The columns of an outfit. A complexion counts from 1, as a tier does; zero is the art as drawn.
DYE, COMPLEXION, WEAPON_TIER, ARMOUR_TIER = slice(0, 4), 4, 5, 6
_PLAIN_OUTFIT = (*BONE, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class LookTable:
    sprite: tuple[str, ...]
    building: Mask
    hero: Mask
    boss: Mask
    hostile: Mask
    flying: Mask
    width: Floats  # in the art's pixels
    height: Floats
    varied: Cells  # (looks, 2, complexions, 6): standing, then in mid-step
    cloth: Cells
    weapon: Cells  # (looks, tiers, 6)
    tool: Cells  # what work on this building is done with
    hand: Floats  # from the feet, in the art's pixels
    swing: Floats
    zoom: Floats
    wash: Quads
    throng_wash: Quads
    liveries: dict[str, Colour]  # by the name of a class, in lower case


def _with_variants(name: str, suffixes: range) -> list[Cells]:
    return [cell(name), *(bake().cells.get(f"{name}.{suffix}", cell(name)) for suffix in suffixes)]


_last_table: list[tuple[Sequence[Look], LookTable]] = []


def look_table(looks: Sequence[Look]) -> LookTable:
    """Every frame of a battle brings the same looks, and hashing them all would take longer than this."""
    if not _last_table or _last_table[0][0] != looks:
        _last_table[:] = [(looks, _look_table(tuple(looks)))]
    return _last_table[0][1]


def _livery(look: Look, sprite: str) -> Colour:
    """The colour that a class wears in a throng."""
    return parsed(look.tint) or from_palette(grid_of(sprite).options.get("livery", "e"))


def _throng_wash(look: Look, sprite: str) -> Colour:
    if look.role == "hero":
        return faded(_livery(look, sprite), _LIVERY_WASH)
    return _HORDE if look.role == "monster" and not look.tint else _tint(look)


def _tint(look: Look) -> Colour:
    return faded(tint, 0.75) if (tint := parsed(look.tint)) else (0, 0, 0, 0)


@lru_cache(maxsize=4)
def _look_table(looks: tuple[Look, ...]) -> LookTable:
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
    return LookTable(
        sprite=sprites,
        building=role == "building",
        hero=role == "hero",
        boss=role == "boss",
        hostile=(role == "monster") | (role == "boss"),
        flying=np.array([look.flying for look in looks], np.bool_),
        width=varied[:, 0, 0, 2].astype(float),
        height=varied[:, 0, 0, 3].astype(float),
        varied=varied,
        cloth=np.array([bake().cells.get(f"{n}.cloth", cell("nothing")) for n in steps]).reshape(-1, 2, 6),
        weapon=np.array(weapons).reshape(-1, len(tiers) + 1, 6),
        tool=np.array([cell(grid.options.get("tool", "hammer")) for grid in grids]).reshape(-1, 6),
        hand=np.array([hand_of(grid) for grid in grids]).reshape(-1, 2),
        swing=np.array([swing_of(grid) for grid in grids]),
        zoom=np.array([grid.number("zoom", zoom) for grid, zoom in zip(grids, zooms, strict=True)]),
        wash=np.array([_tint(look) for look in looks], np.float32).reshape(-1, 4),
        liveries={
            k.name.lower(): _livery(k, s) for k, s in zip(looks, sprites, strict=True) if k.role == "hero"
        },
        throng_wash=np.array(list(map(_throng_wash, looks, sprites)), np.float32).reshape(-1, 4),
    )


def rows_of(wanted: Rows, ids: Rows) -> Rows:
    """The row of `ids` that holds each wanted id, else -1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    # The ids are nearly in order already, which the stable sort is quickest at.
    order = ids.argsort(kind="stable")
    rows = order.take(ids.searchsorted(wanted, sorter=order), mode="clip")
    return np.where(ids[rows] == wanted, rows, -1)


def among(ids: Rows, few: Iterable[int]) -> Mask:
    """`np.isin`, without its cost of setting up."""
    wanted = sorted(few)
    if not wanted:
        return np.zeros(len(ids), np.bool_)
    ordered = np.array(wanted)
    return np.asarray(ordered.take(ordered.searchsorted(ids), mode="clip") == ids)


def _outfit(plate: Nameplate) -> tuple[float, ...]:
    tiers = (min(tier, len(RARITIES)) for tier in (plate.weapon_tier, plate.armour_tier))
    return *chat_colour(plate.colour, CLOTH_BRIGHTNESS), complexion_of(plate.user_id) + 1, *tiers


class Outfits:
    """Each unit's outfit. Only newcomers and changed nameplates are looked up."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self._outfits: Floats = np.zeros((0, len(_PLAIN_OUTFIT)))
        self._plates: Mapping[int, Nameplate] = {}

    def of(self, frame: Frame) -> Floats:
        if not np.array_equal(frame.ids, self._ids):
            known = rows_of(frame.ids, self._ids)
            self._ids, self._outfits = frame.ids, np.vstack([self._outfits, _PLAIN_OUTFIT]).take(known, 0)
        if frame.plates is not self._plates:
            before, self._plates = self._plates, frame.plates
            changed = [unit for unit, plate in frame.plates.items() if before.get(unit) is not plate]
            for unit, row in zip(changed, rows_of(np.array(changed, np.int64), frame.ids), strict=True):
                if row >= 0:
                    self._outfits[row] = _outfit(frame.plates[unit])
        return self._outfits
