"""`python -m tests.web.constants` writes the pages' copy of the constants that they share with the window."""

import json
from typing import get_args

from app.rules import field
from extension_api.pages import FOLDER
from overlay import broadcast
from overlay.art import legibility
from overlay.art.palette import COLOURS
from overlay.frame import Mark, Pose
from overlay.hud import style
from overlay.hud.widgets import Widget
from overlay.view.drawing import projection

COMMAND = "python -m tests.web.constants"
_NOTE = f"Generated from the overlay's own constants by `{COMMAND}`."


def _public(module):
    return {name: value for name, value in vars(module).items() if name.isupper() and name[0] != "_"}


def _some(module, *names):
    return {name: getattr(module, name) for name in names}


def _script():
    record = broadcast.RECORD
    constants = {
        **{name.upper(): colour for name, colour in COLOURS.items()},
        **_some(legibility, "LUMA_WEIGHTS", "LEGIBLE_BRIGHTNESS", "CLOTH_BRIGHTNESS"),
        **_public(style),
        "TONES": {tone: COLOURS[name] for tone, name in style.TONES.items()},
        **_some(projection, "STRIP_HEIGHT", "FOOTER_HEIGHT"),
        **_some(field, "COLUMNS", "ROWS"),
        "Pose": {pose.name: pose.value for pose in Pose},
        "Mark": {mark.name: mark.value for mark in Mark},
        **_some(broadcast, "POSITION_STEPS", "SHARE_STEPS", "FACES_LEFT"),
        "WIDGET_FIELDS": {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(Widget)},
        "RECORD_BYTES": record.itemsize,
        "RECORD": {
            name: {"offset": offset, "type": kind.name} for name, (kind, offset) in record.fields.items()
        },
    }
    lines = [f"export const {name} = {json.dumps(value)};" for name, value in constants.items()]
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
