"""What each `Look` is drawn with, as tables that a frame's `look` column indexes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from app.rules.looks.style import PLAIN, Style
from overlay.art import styles
from overlay.art.atlas import Cells, bake
from overlay.art.legibility import CLOTH_BRIGHTNESS
from overlay.art.new_cells import NEW_CELLS
from overlay.art.outfits import (
    BORROWED_BOSS_ZOOM,
    complexion_of,
    grid_of,
    hand_of,
    known_sprite,
    swing_of,
)
from overlay.art.palette import COMPLEXIONS, RARITIES
from overlay.art.sheets import read_sheet
from overlay.compiled import records
from overlay.compiled.kernel import kernel
from overlay.compiled.records import Record, several
from overlay.frame import Frame, Look, Nameplate
from overlay.view.drawing.colours import BONE, Colour, chat_colour, faded, from_palette, parsed
from overlay.view.drawing.quads import Floats, Mask, Quads, Rows, cell

# In a throng no one sprite can be made out, but the classes and the front line must be.
_LIVERY_WASH = 0.7
_HORDE = (1.0, 0.3, 0.22, 0.6)
# The columns of an outfit. A complexion counts from 1, as a tier does; zero is the art as drawn.
DYE, COMPLEXION, WEAPON_TIER, ARMOUR_TIER = slice(0, 4), 4, 5, 6
# Those of a style. A layer is a place in one of the lists below, and each colour takes four columns.
IS_BARE, SKIN, HAIR, HAT, SKIN_COLOUR, HAIR_COLOUR = 7, 8, 9, 10, 11, 15
_SKINS = ("", "skin", "skin.bare")
_HAIRS = ("", "hair", *(f"hair.{cut}{state}" for cut in styles.haircuts() for state in ("", ".hatted")))
HATS = ("", *(f"hat.{name}" for name in read_sheet("hats")))
_NO_STYLE = (0.0,) * 12
_PLAIN_OUTFIT = (*BONE, 0, 0, 0, *_NO_STYLE)


class Art(Record):
    """One look of a `LookTable`, for a kernel."""

    building: bool = False
    hero: bool = False
    boss: bool = False
    hostile: bool = False
    flying: bool = False
    width: float = 0.0
    height: float = 0.0
    swing: float = 0.0
    zoom: float = 0.0
    hand: Floats = several(0.0, 2)
    wash: Quads = several(np.float32(0), 4)
    throng_wash: Quads = several(np.float32(0), 4)
    varied: Cells = several(np.float32(0), 2, len(COMPLEXIONS) + 1, 6)
    cloth: Cells = several(np.float32(0), 2, 6)
    weapon: Cells = several(np.float32(0), len(RARITIES) + 1, 6)
    tool: Cells = several(np.float32(0), 6)
    # For a style. They are empty for a sprite that cannot show one.
    eye: Floats = several(0.0, 2)
    bare: Cells = several(np.float32(0), 2, 6)
    bare_cloth: Cells = several(np.float32(0), 2, 6)
    skins: Cells = several(np.float32(0), len(_SKINS), 6)
    hairs: Cells = several(np.float32(0), len(_HAIRS), 6)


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
    art: records.Rows[Art] = field(init=False)

    def __post_init__(self) -> None:
        columns = _style_columns(self.sprite)
        columns |= {name: getattr(self, name) for name in Art.__annotations__ if name not in columns}
        object.__setattr__(self, "art", Art.rows(len(self.sprite), **columns))


def cells_if_any(names: Iterable[str]) -> Cells:
    return np.array([bake().cells.get(name, cell("nothing")) for name in names]).reshape(-1, 6)


def _style_columns(sprites: Sequence[str]) -> dict[str, NDArray[np.floating]]:
    states = {
        "bare": ("bare", "step.bare"),
        "bare_cloth": ("bare.cloth", "step.bare.cloth"),
        "skins": _SKINS,
        "hairs": _HAIRS,
    }
    columns: dict[str, NDArray[np.floating]] = {
        column: cells_if_any(f"{sprite}.{end}" for sprite in sprites for end in ends).reshape(
            -1, len(ends), 6
        )
        for column, ends in states.items()
    }
    return columns | {
        "eye": np.array([styles.eye_of(sprite) or (0.0, 0.0) for sprite in sprites]).reshape(-1, 2)
    }


def _with_variants(name: str, suffixes: range) -> list[Cells]:
    return [cell(name), *(bake().cells.get(f"{name}.{suffix}", cell(name)) for suffix in suffixes)]


_last_table: list[tuple[Sequence[Look], LookTable]] = []


def look_table(looks: Sequence[Look]) -> LookTable:
    """Every frame of a battle brings the same looks, and hashing them all would take longer than this."""
    if not _last_table or (_last_table[0][0] is not looks and _last_table[0][0] != looks):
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


def forget_looks() -> None:
    """After the streamer's sprites have changed."""
    _look_table.cache_clear()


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
    cells = bake().cells | NEW_CELLS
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
        cloth=np.array([cells.get(f"{n}.cloth", cell("nothing")) for n in steps]).reshape(-1, 2, 6),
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
    rows = np.empty(len(wanted), np.int64)
    if len(rows):
        slots = np.empty(2 << len(ids).bit_length(), np.int32)
        _find_rows(np.ascontiguousarray(wanted, np.int64), np.ascontiguousarray(ids, np.int64), slots, rows)
    return rows


@kernel
def _find_rows(wanted: Rows, ids: Rows, slots: NDArray[np.int32], rows: Rows) -> None:
    """`slots` is a hash table, a power of two long. Ids come in runs, which the multiplier breaks up."""
    last = len(slots) - 1
    for slot in range(len(slots)):
        slots[slot] = -1
    for row in range(len(ids)):
        slot = (ids[row] & last) * 40_503 & last
        while slots[slot] >= 0:
            slot = (slot + 1) & last
        slots[slot] = row
    for at in range(len(wanted)):
        slot = (wanted[at] & last) * 40_503 & last
        while slots[slot] >= 0 and ids[slots[slot]] != wanted[at]:
            slot = (slot + 1) & last
        rows[at] = slots[slot]


def among(ids: Rows, few: Iterable[int]) -> Mask:
    """`np.isin`, without its cost of setting up."""
    wanted = sorted(few)
    if not wanted:
        return np.zeros(len(ids), np.bool_)
    ordered = np.array(wanted)
    return np.asarray(ordered.take(ordered.searchsorted(ids), mode="clip") == ids)


def _outfit(plate: Nameplate) -> tuple[float, ...]:
    tiers = (min(tier, len(RARITIES)) for tier in (plate.weapon_tier, plate.armour_tier))
    dye = parsed(plate.style.dye) or chat_colour(plate.colour, CLOTH_BRIGHTNESS)
    complexion = complexion_of(plate.user_id)
    return *dye, complexion + 1, *tiers, *_style(plate.style, complexion)


def _style(style: Style, complexion: int) -> tuple[float, ...]:
    if style == PLAIN:
        return _NO_STYLE
    layers = styles.layers_of(style, complexion)
    places = _SKINS.index(layers.skin), _HAIRS.index(layers.hair), HATS.index(layers.hat)
    return (
        layers.is_bare,
        *places,
        *(parsed(layers.skin_colour) or BONE),
        *(parsed(layers.hair_colour) or BONE),
    )


class Outfits:
    """Each unit's outfit. Only newcomers and changed nameplates are looked up."""

    def __init__(self) -> None:
        self._ids: Rows = np.zeros(0, np.int64)
        self._outfits: Floats = np.zeros((0, len(_PLAIN_OUTFIT)))
        self._plates: Mapping[int, Nameplate] = {}

    def of(self, frame: Frame) -> Floats:
        if frame.ids.tobytes() != self._ids.tobytes():
            known = rows_of(frame.ids, self._ids)
            self._ids, self._outfits = frame.ids, np.vstack([self._outfits, _PLAIN_OUTFIT]).take(known, 0)
        if frame.plates is not self._plates:
            before, self._plates = self._plates, frame.plates
            changed = [unit for unit, plate in frame.plates.items() if before.get(unit) is not plate]
            for unit, row in zip(changed, rows_of(np.array(changed, np.int64), frame.ids), strict=True):
                if row >= 0:
                    self._outfits[row] = _outfit(frame.plates[unit])
        return self._outfits
