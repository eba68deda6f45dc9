"""Hats, hair, skins and emotes, as the window and the pages draw them."""

import itertools
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.rules.looks.style import Style
from overlay.art import HAIRCUTS, HATS
from overlay.art.atlas import bake
from overlay.art.export import web_atlas
from overlay.art.replacements import atlas_with
from overlay.art.styles import eye_of
from overlay.frame import Emote, Pose
from overlay.view.drawing.colours import spelt
from overlay.view.drawing.looks import Outfits
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import COLOUR, NO_QUADS, SOURCE
from overlay.view.drawing.stage import set_stage
from overlay.view.field.emotes import LASTS_MS
from overlay.view.field.figures import figures
from overlay.view.field.poses import BODY, EMOTE_POSES
from tests.support.arena import built_in
from tests.support.programs import require
from tests.support.scenes import CLASSES, NOW_MS, hero, scene
from tests.view.viewer import View

NAMES = {tuple(cell[:4]): name for name, cell in bake().cells.items()}
_PAGES_LAYERS = """
import { readFileSync } from "node:fs";
import { complexionOf } from "./field/colours.js";
import { layersOf, styleOf } from "./field/outfit.js";
const [index, heroes] = JSON.parse(readFileSync(0, "utf8"));
const layers = heroes.map(([sprite, row]) =>
  layersOf(index, sprite, false, { complexion: complexionOf("ada"), dye: "#ffffff", style: styleOf(row) }));
console.log(JSON.stringify(layers.map((each) => each.map(({ cell, dye }) => [cell, dye || "#ffffff"]))));
"""


def dressed(sprite, style, **state):
    unit = hero(sprite=sprite, colour="#ffffff", **state)
    unit.plate = replace(unit.plate, style=style)
    return unit


def layers(sprite, style):
    """Each cell of a hero's body in the window, with its tint."""
    frame = scene([dressed(sprite, style)]).frame
    projection, still = Projection.fit("arena", 1280, 720), np.zeros((1, 2))
    stage = set_stage(frame, 1, projection, 2, spotlit_ids=[], nudging=still, is_running=False)
    quads, rigs, _ = figures(stage, Outfits().of(frame), np.zeros(1, bool), NO_QUADS, np.zeros(0))
    return [
        [NAMES[tuple(quad[SOURCE])], spelt(quad[COLOUR].tolist())] for quad in quads[rigs["part"] == BODY]
    ]


def pixels(name, atlas=None):
    atlas = atlas or bake()
    x, y, width, height = atlas.cells[name][:4].astype(int) * atlas.density
    return atlas.pixels[y : y + height, x : x + width]


def test_the_content_and_the_art_have_the_same_hats_and_haircuts():
    looks = built_in().content.looks
    assert (set(looks.hats), set(looks.haircuts)) == (HATS, HAIRCUTS) and len(HATS) >= 12
    assert len({pixels(f"hat.{hat}")[..., 3].tobytes() for hat in HATS}) == len(HATS)


@pytest.mark.parametrize("sprite", CLASSES)
def test_every_hat_touches_the_head_and_nothing_hides_the_eyes(sprite):
    def covered(name, at=(0, 0)):
        down, across = pixels(name)[..., 3].nonzero()
        left, top = np.subtract(at, bake().cells[name][4:]) + 0.5
        return set(zip((across + left).tolist(), (down + top).tolist(), strict=True))

    x, y = eye_of(sprite)
    eyes, body = {(x, y), (x + 2, y)}, covered(f"{sprite}.bare")
    hats = {hat: covered(f"hat.{hat}", (x, y)) for hat in HATS}

    assert eyes < body and [hat for hat, spots in hats.items() if not spots & body] == ["halo"]
    assert not eyes & set().union(*hats.values(), *(covered(f"{sprite}.hair.{cut}") for cut in HAIRCUTS))


def test_a_hero_who_chose_nothing_is_a_body_and_its_cloth():
    (body, _), (cloth, _) = layers("mage", Style())
    assert (body.rstrip("0123456789"), cloth) == ("mage.", "mage.cloth")


def test_the_window_and_the_pages_choose_the_same_layers():
    require("node")
    parts = ("", "#96603c"), ("", "#d83838"), ("", "long", "unknown"), ("", "#4888f4")
    styles = [Style(*row) for row in itertools.product(*parts, ("", "none", "cap", "crown", "unknown"))]
    heroes = [*zip(itertools.cycle(CLASSES[:3]), styles), ("militia", styles[-1])]
    rows = [[sprite, [s.skin, s.hair, s.haircut, s.dye, s.hat]] for sprite, s in heroes]

    pages = subprocess.check_output(
        ["node", "--input-type=module", "-e", _PAGES_LAYERS],
        input=json.dumps([web_atlas()[1], rows]).encode(),
        cwd=Path(__file__).parents[2] / "extension_api/web",
    )

    assert json.loads(pages) == [layers(*each) for each in heroes]
    assert layers(*heroes[-2])[2:4] == [
        ["ranger.skin.bare", "#96603c"],
        ["ranger.hair.short.hatted", "#d83838"],
    ]


def test_a_streamers_picture_for_a_class_takes_a_hat_but_no_hair(tmp_path):
    Image.new("RGBA", (16, 20), "teal").save(tmp_path / "mage.png")
    atlas = atlas_with(tmp_path)

    assert np.array_equal(pixels("mage.step.bare", atlas), pixels("mage", atlas))
    assert not any(pixels(name, atlas).any() for name in ("mage.hair.long", "mage.skin", "mage.bare.cloth"))
    assert pixels("rogue.hair.long", atlas).any()


@pytest.mark.parametrize("kind", EMOTE_POSES)
def test_an_emote_poses_a_living_hero_and_shows_its_sign_for_a_while(kind):
    def shows(view):
        posed = any(EMOTE_POSES[kind] in rigs["pose"][rigs["part"] == BODY] for _, rigs in view.picture.rigs)
        return posed, len(view.sprites(f"emote.{kind}")) + len(view.sprites(f"emote.{kind}.step"))

    cues, view = [Emote(NOW_MS, 1, kind), Emote(NOW_MS, 99, kind)], View()

    assert shows(view.show(scene([hero()], cues))) == (True, 1)
    assert shows(view.show(scene([hero()], time_ms=NOW_MS + LASTS_MS), clock_s=4)) == (False, 0)
    assert shows(View().show(scene([hero(pose=Pose.DEAD)], cues))) == (False, 0)
