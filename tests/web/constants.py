"""`python -m tests.web.constants` writes the pages' copy of the constants that they share with the window."""

import json
from typing import get_args

import msgspec

from app.picture import LAYOUTS, Picture
from app.rules import field
from extension_api.pages import FOLDER
from overlay import broadcast
from overlay.art import SPRITES, jingles, legibility
from overlay.art.outfits import grid_of
from overlay.art.palette import COLOURS, PALETTE
from overlay.art.sheets import EFFECT_SHEET, read_font, read_sheet
from overlay.frame import Mark, Pose
from overlay.hud import style
from overlay.hud.widgets import Widget
from overlay.view.drawing import colours, labels, looks, occupancy, projection, stage
from overlay.view.field import (
    buildings,
    celebrations,
    combat_text,
    declutter,
    effects,
    figures,
    ground,
    poses,
    telegraphs,
)
from overlay.view.nameplates import placement, rota, shelves, tags
from overlay.view.panels import feed, hud_painter

COMMAND = "python -m tests.web.constants"
_TABLES = ("COLOURS", "EFFECT_STYLES", "LIVERIES", "TOOLS", "JINGLES")
_NOTE = f"Generated from the overlay's own constants by `{COMMAND}`."


def _public(module):
    return {name: value for name, value in vars(module).items() if name.isupper() and name[0] != "_"}


def _some(module, *names):
    return {name: getattr(module, name) for name in names}


def _figures(module, names):
    """A painter's own numbers, for the script that does its job in a browser."""
    return {name: vars(module)[name if name in vars(module) else f"_{name}"] for name in names.split()}


def _art():
    options = {name: grid_of(name).options for name in sorted(SPRITES)}
    styles = {
        name: {"sparks": grid.options["sparks"], "colour": PALETTE[grid.options["colour"]]}
        | {key: grid.number(key) for key in ("rise", "arc", "spin", "upright")}
        for name, grid in read_sheet(EFFECT_SHEET).items()
    }
    return {
        "EFFECT_STYLES": styles,
        "OWN_SIGNS": " " + "".join(read_font()),
        "LIVERIES": {name: PALETTE[its["livery"]] for name, its in options.items() if "livery" in its},
        "TOOLS": {name: its["tool"] for name, its in options.items() if "tool" in its},
    }


def _field():
    return {
        "BUILDINGS": _figures(
            buildings, "DAMAGED_BELOW BURNING_BELOW FLICKER_MS PIECE_DEPTH LANE_PIECE_DEPTH"
        ),
        "CELEBRATIONS": _figures(celebrations, "LASTS_MS MOST"),
        "COMBAT_TEXT": _figures(
            combat_text, "LIFE_MS MOST_AMOUNTS MERGE_MS FLASH_MS LARGEST MERGE_ACROSS MERGE_DOWN"
        ),
        "EFFECTS": _figures(effects, "MOST_SHOTS MOST_BURSTS MOST_AREAS BURST_MS SPARKS CHEST"),
        "FIGURES": _figures(figures, "FLASH CHILL SILHOUETTE AROUND"),
        "LOOKS": _figures(looks, "LIVERY_WASH HORDE"),
        "POSES": _figures(poses, "FALL_MS TOOL_STROKE_MS STRIKE_MS WINDUP_MS STEP_MS STRIDE_MS BREATH_MS"),
        "STAGE": _figures(
            stage, "HOVER THRONG_BELOW SMALLEST_BOSS BOSS_IN_A_THRONG SMALLEST_SPOTLIT PANEL_ROW"
        ),
        "TELEGRAPHS": _figures(telegraphs, "URGENT_MS STRIPES LARGEST_FILLED"),
    }


def _stream():
    reaches = {
        name: {"spots": reach.spots[: reach.length].round(4).tolist()}
        | {key: reach[key].item() for key in ("most_hidden", "eager", "shyness")}
        for name, reach in zip(placement.REACH, placement.REACHES, strict=True)
    }
    return {
        "LAYOUTS": LAYOUTS,
        "PANEL": colours.spelt(colours.PANEL) + f"{round(255 * colours.PANEL[3]):02x}",
        "REACHES": reaches,
        **_some(labels, "NAME_WIDTH"),
        "DECLUTTER": _figures(declutter, "MOST_NUDGE MOST_WALKERS OWN_SPACE PULL_BACK SETTLES_PER_S FASTEST"),
        "FEED": _figures(feed, "STALE_MS MOST_WAITING MOST_LINES FEED_WIDTH FEED_SCALE LINE_STEP"),
        "FIELD": _figures(field, "WIDTH HEIGHT ZONES"),
        "GROUND": _figures(ground, "BLOCK TURF_SHADE VERGE_GAP"),
        "SCENERY": ground.PLAIN_SCENERY.model_dump(),
        "HUD_PAINTER": _figures(hud_painter, "CHALK CHALK_IN_A_WAVE"),
        "OCCUPANCY": _figures(occupancy, "SLACK BODY_STEP"),
        "PLACEMENT": _figures(placement, "LINE_HEIGHT BUBBLE_HEIGHT LEVEL_HEIGHT GLIDE STILL_ASIDE")
        | _figures(placement, "TURN_MS REVIEW_TURNS RETRY_TURNS COST_OF_MOVING COST_OF_HOPPING"),
        "ROTA": _figures(
            rota, "UNNAMED WAITING HAD_ITS_TURN OVERDUE IN_ITS_TURN LONG_OVERDUE SPEAKING IN_THE_SPOTLIGHT"
        ),
        "SHELVES": _figures(shelves, "OVERLAP"),
        "TAGS": _figures(tags, "BUBBLE_MS BUBBLE_WIDTH MOST_BUBBLES MOST_NUMBERS SMALL_PARTY PARTY")
        | _figures(tags, "LAID_OUT_EACH_TIME_FROM HOLDS_MS"),
    }


def _declared(name, value):
    """A table that is looked up by any name is typed so."""
    line = f"export const {name} = {json.dumps(value)};"
    return f"/** @type {{Record<string, any>}} */\n{line}" if name in _TABLES else line


def _script():
    record = broadcast.RECORD
    constants = {
        **{name.upper(): colour for name, colour in COLOURS.items()},
        **_some(legibility, "LUMA_WEIGHTS", "LEGIBLE_BRIGHTNESS", "CLOTH_BRIGHTNESS"),
        **_public(style),
        "TONES": {tone: COLOURS[name] for tone, name in style.TONES.items()},
        **_some(projection, "STRIP_HEIGHT", "FOOTER_HEIGHT"),
        **_some(field, "COLUMNS", "ROWS", "TILE"),
        **_art(),
        **_field(),
        **_stream(),
        "COLOURS": dict(COLOURS),
        "JINGLES": {name: jingle._asdict() for name, jingle in jingles.JINGLES.items()},
        "PLAIN_PICTURE": msgspec.to_builtins(Picture()),
        "Pose": {pose.name: pose.value for pose in Pose},
        "Mark": {mark.name: mark.value for mark in Mark},
        **_some(broadcast, "POSITION_STEPS", "SHARE_STEPS", "FACES_LEFT"),
        "WIDGET_FIELDS": {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(Widget)},
        "RECORD_BYTES": record.itemsize,
        "RECORD": {
            name: {"offset": offset, "type": kind.name} for name, (kind, offset) in record.fields.items()
        },
    }
    lines = [_declared(name, value) for name, value in constants.items()]
    return "\n".join([f"// biome-ignore-all format: {_NOTE}", "", *lines, ""])


def _stylesheet():
    lines = [f"  --{name}: {colour};" for name, colour in COLOURS.items()]
    lines += [f"  --tone-{tone}: var(--{name});" for tone, name in style.TONES.items()]
    tones = [f'\n[data-tone="{tone}"] {{\n  color: var(--tone-{tone});\n}}' for tone in style.TONES]
    return "\n".join([f"/* {_NOTE} */", "", ":root {", *lines, "}", *tones, ""])


def files():
    return {FOLDER / "constants.js": _script(), FOLDER / "style/palette.css": _stylesheet()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
