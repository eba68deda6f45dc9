"""The baked art for a web page's canvas."""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from overlay.art import SPRITES
from overlay.art.new_sprites import new_names
from overlay.art.outfits import BORROWED_BOSS_ZOOM, STAND_INS, grid_of, hand_of, swing_of
from overlay.art.palette import COMPLEXIONS, PALETTE, RARITIES
from overlay.art.replacements import atlas_with
from overlay.art.sheets import EFFECT_SHEET, read_sheet
from overlay.art.styles import eye_of


def web_atlas(sprite_folder: Path | None = None) -> tuple[bytes, dict[str, Any]]:
    """A PNG, and its index. Raises `app.toml_files.InputError` for a bad folder or file.

    Lengths are in the art's pixels, and every picture faces right. The index holds:

    `density`: the PNG's pixels to one of the art's. Multiply a cell's rectangle by it to cut the cell out.
    `cells`: name -> [x, y, width, height, anchor_x, anchor_y]. The anchor is measured from the cell's top
        left, and goes on the unit's feet (for a weapon the hand; for an effect its middle).
    `sprites`: name -> {
        `building`: if true, it has the cells NAME, NAME.damaged and NAME.ruined; scale it to the width of
            its footprint. Otherwise it has NAME and NAME.step, the two frames of a walk, each with a grey
            `.cloth` cell to multiply by the chat colour and draw over it. Null is a streamer's new sprite,
            which can be either, and may lack `.cloth`.
        `piece`: a building that repeats along its footprint, as a wall does.
        `complexions`: if not zero, NAME.K and NAME.step.K also exist for each K below it. A hero's K is
            `overlay.art.outfits.complexion_of(user_id)`.
        `weapon`: its cell, or null. WEAPON.T is the same at gear tier T, from 1.
        `hand`: [x, y] from the feet. `swing`: how far a blow turns the weapon, 0 to 1.
        `eye`: [x, y] from the feet, or null. With one it can show a style: see `overlay.art.styles`.
        `zoom`: draw it this much larger than the rest.
    }
    `stand_ins`: role -> the sprite to use when a unit's own is not in `sprites`.
    `boss_zoom`: the zoom of a boss whose sprite has a zoom of 1.
    `effects`: name -> {`cell`, `colour`}.
    `born_with`: each complexion's skin and hair colours. `open_hats`: those that hide no hair.
    `rarities`: the colour of each gear tier, from 1. The white cell armour.T is worn in it.

    Other cells include `grave`, `flag`, `scaffold`, `chest`, `load.MATERIAL` and `load`.
    """
    atlas, file = atlas_with(sprite_folder), io.BytesIO()
    Image.fromarray(atlas.pixels).save(file, "PNG", optimize=True)
    index = {
        "density": atlas.density,
        "cells": {name: [*map(int, cell[:4]), *map(float, cell[4:])] for name, cell in atlas.cells.items()},
        "sprites": {name: _sprite(name) for name in sorted([*SPRITES, *new_names(atlas)])},
        "stand_ins": dict(STAND_INS),
        "boss_zoom": BORROWED_BOSS_ZOOM,
        "effects": {
            name: {"cell": f"effect.{name}", "colour": PALETTE[grid.options["colour"]]}
            for name, grid in read_sheet(EFFECT_SHEET).items()
        },
        "born_with": [[colours["f"], colours["h"]] for colours in COMPLEXIONS],
        "open_hats": [name for name, grid in read_sheet("hats").items() if grid.number("open")],
        "rarities": [light for light, _ in RARITIES],
    }
    return file.getvalue(), index


def _sprite(name: str) -> dict[str, Any]:
    grid = grid_of(name)
    return {
        "building": name in read_sheet("buildings") if name in SPRITES else None,
        "piece": bool(grid.number("piece")),
        "complexions": len(COMPLEXIONS) if grid.number("varies") else 0,
        "weapon": grid.options.get("holds"),
        "hand": list(hand_of(grid)),
        "eye": list(eye) if (eye := eye_of(name)) else None,
        "swing": swing_of(grid),
        "zoom": grid.number("zoom", 1),
    }
