"""The pixel art. Content may name any of `SPRITES`, `EFFECTS`, `HATS`, `SCENERY` and `HAIRCUTS`."""

from overlay.art.sheets import EFFECT_SHEET, UNIT_SHEETS, read_sheet

__all__ = ["EFFECTS", "HAIRCUTS", "HATS", "SCENERY", "SPRITES"]

SPRITES: frozenset[str] = frozenset(
    name for sheet in UNIT_SHEETS for name in read_sheet(sheet) if "." not in name
)
EFFECTS: frozenset[str] = frozenset(read_sheet(EFFECT_SHEET))
HATS = frozenset(read_sheet("hats"))
SCENERY = frozenset(read_sheet("scenery"))
HAIRCUTS = frozenset(read_sheet("haircuts")) - {"head"}
