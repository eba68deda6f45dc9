"""The layers that show a viewer's `Style`: a bare head, skin, hair and a hat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.rules.looks.style import NONE, Style
from overlay.art import paint
from overlay.art.palette import COMPLEXIONS
from overlay.art.sheets import Grid, read_sheet

# Multiplied by the chosen colour.
_SKIN = {"f": "#ffffff", "F": "#d6bab0"}
_HAIR = {"h": "#ffffff", "H": "#b0a0a4"}
_BRIM = -2  # rows below the eye
USUAL_HAIRCUT, STAND_IN_HAT = "short", "cap"

Point = tuple[float, float]
Picture = tuple[paint.Pixels, Point]  # and the point that it is placed by


def haircuts() -> list[str]:
    return [name for name in read_sheet("haircuts") if name != "head"]


def _heroes() -> dict[str, Grid]:
    return {**read_sheet("heroes"), **read_sheet("specs")}


def eye_of(sprite: str) -> Point | None:
    """From the feet, in the art's pixels. None for a sprite that can take no hat."""
    if (bare := read_sheet("bare_heads").get(sprite)) is None:
        return None
    (x, y), rows = bare.pixel("eye"), _heroes()[sprite].rows
    return x - len(rows[0]) / 2, y - len(rows)


class Layers(NamedTuple):
    """What to draw over a hero's body, in this order. An empty name draws nothing."""

    is_bare: bool  # the body and its cloth are then the `.bare` cells
    skin: str  # this and `hair` are cells once the sprite's name and a dot are put first
    skin_colour: str
    hair: str
    hair_colour: str
    hat: str  # placed at the eye, with its `.cloth`; the rest are placed at the feet


def layers_of(style: Style, complexion: int) -> Layers:
    """For a sprite that has an eye. `web/field/outfit.js` does the same."""
    if not style.hat:
        return Layers(False, style.skin and "skin", style.skin, style.hair and "hair", style.hair, "")
    hats, born = read_sheet("hats"), COMPLEXIONS[complexion]
    hat = "" if style.hat == NONE else style.hat if style.hat in hats else STAND_IN_HAT
    haircut = style.haircut if style.haircut in haircuts() else USUAL_HAIRCUT
    under = ".hatted" if hat and not hats[hat].number("open") else ""
    return Layers(
        True,
        "skin.bare",
        style.skin or born["f"],
        f"hair.{haircut}{under}",
        style.hair or born["h"],
        hat and f"hat.{hat}",
    )


def pictures() -> Iterator[tuple[str, Picture]]:
    for sprite in read_sheet("bare_heads"):
        yield from _class_pictures(sprite)
    for name, grid in read_sheet("hats").items():
        pixels, eye = _on_the_head(grid, paint.body(grid.rows))
        yield f"hat.{name}", (pixels, eye)
        if (cloth := paint.cloth(grid.rows)).any():
            yield f"hat.{name}.cloth", (cloth, eye)
    for name, grid in read_sheet("emotes").items():
        yield f"emote.{name}", _standing(paint.body(_in_a_bubble(grid.rows)))


def _in_a_bubble(rows: paint.Rows) -> paint.Rows:
    """Bare, a small sign is lost in the streamer's own picture."""
    inside = [row.replace(".", "k") for row in rows]
    edge = "k" * len(inside[0])
    rim = f"..{'w' * len(edge)}.."
    return [rim, f".w{edge}w.", *(f"wk{row}kw" for row in inside), f".w{edge}w.", rim]


def _class_pictures(sprite: str) -> Iterator[tuple[str, Picture]]:
    heroes, (eye_x, eye_y) = _heroes(), eye_of(sprite) or (0, 0)
    rows, feet = heroes[sprite].rows, heroes[f"{sprite}.step"].rows
    bare = _bare(rows, read_sheet("bare_heads")[sprite])
    for name, frame in ((sprite, bare), (f"{sprite}.step", [*bare[: -len(feet)], *feet])):
        yield f"{name}.bare", _standing(paint.body(frame))
        yield f"{name}.bare.cloth", _standing(paint.cloth(frame))
    yield f"{sprite}.skin", _standing(paint.only(rows, _SKIN))
    yield f"{sprite}.skin.bare", _standing(paint.only(bare, _SKIN))
    yield f"{sprite}.hair", _standing(paint.only(rows, _HAIR))
    # Each class has its own copy, so that a streamer's PNG for one class can blank it.
    for haircut in haircuts():
        grid = read_sheet("haircuts")[haircut]
        below_brim = max(1, int(grid.number("down")) - _BRIM + 1)
        for state, cut in (("", grid), (".hatted", Grid(grid.rows[-below_brim:], grid.options))):
            pixels, (x, y) = _on_the_head(cut, paint.body(cut.rows, swaps=_HAIR))
            yield f"{sprite}.hair.{haircut}{state}", (pixels, (x - eye_x, y - eye_y))


def _standing(pixels: paint.Pixels) -> Picture:
    return pixels, (pixels.shape[1] / 2, pixels.shape[0] - 1)


def _head_pixels() -> Iterator[tuple[int, int, str]]:
    """Across and down from the eye, and the letter."""
    head = read_sheet("haircuts")["head"]
    for y, row in enumerate(head.rows, int(head.number("down")) - len(head.rows) + 1):
        yield from ((x, y, letter) for x, letter in enumerate(row, -(len(row) // 2)) if letter != ".")


def _bare(rows: paint.Rows, top: Grid) -> paint.Rows:
    letters = [list(row) for row in (*top.rows, *rows[len(top.rows) :])]
    eye_x, eye_y = map(int, top.pixel("eye"))
    for x, y, letter in _head_pixels():
        if letters[eye_y + y][eye_x + x] == ".":
            letters[eye_y + y][eye_x + x] = letter
    return ["".join(row) for row in letters]


def _on_the_head(grid: Grid, pixels: paint.Pixels) -> Picture:
    """With no outline across the face, and placed by the middle of the eye."""
    drawn: NDArray[np.bool_] = np.pad(np.array([list(row) for row in grid.rows]) != ".", 1)
    eye_x, eye_y = len(grid.rows[0]) // 2 + 1, len(grid.rows) - int(grid.number("down", _BRIM))
    for x, y, _ in _head_pixels():
        if 0 <= eye_y + y < len(drawn) and not drawn[eye_y + y, eye_x + x]:
            pixels[eye_y + y, eye_x + x] = 0
    return pixels, (eye_x + 0.5, eye_y + 0.5)
