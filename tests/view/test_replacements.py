"""A streamer's own PNGs, and the atlas for the web."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from app.config import OverlaySettings
from app.toml_files import InputError
from overlay.art import SPRITES
from overlay.art.export import web_atlas
from overlay.view.display.window import open_window

TEAL = (0, 200, 200, 255)


def cutter(folder):
    png, index = web_atlas(folder)
    pixels = np.asarray(Image.open(io.BytesIO(png)))

    def cut(name):
        x, y, width, height = (part * index["density"] for part in index["cells"][name][:4])
        return pixels[y : y + height, x : x + width]

    return cut


def colours(picture):
    return set(map(tuple, picture[picture[..., 3] > 0].tolist()))


def test_the_web_index_names_only_cells_that_the_png_has():
    png, index = web_atlas()
    assert json.loads(json.dumps(index)) == index
    assert len(png) < 60_000
    assert set(index["sprites"]) == SPRITES
    cut = cutter(None)
    for name, sprite in index["sprites"].items():
        states = ["damaged", "ruined"] if sprite["building"] else ["step", *range(sprite["complexions"])]
        wanted = [name, sprite["weapon"] or name, *(f"{name}.{state}" for state in states)]
        assert all(cut(cell).any() for cell in wanted)


def test_one_png_replaces_every_state_of_its_sprite_and_nothing_else(tmp_path):
    for name in ("Mage.PNG", "gate.png", "staff.png"):
        Image.new("RGBA", (64, 64), TEAL).save(tmp_path / name, "PNG")
    (tmp_path / "notes.txt").write_text("ignored", encoding="utf-8")
    cut, built_in = cutter(tmp_path), cutter(None)
    for name in ("mage", "mage.step", "mage.7", "mage.step.7", "gate", "staff.3"):
        assert colours(cut(name)) == {TEAL}
    assert not cut("mage.cloth").any()
    assert colours(cut("gate.damaged")) == {(0, 144, 144, 255)}
    assert np.array_equal(cut("gate.post")[::4, ::4], built_in("gate.post"))


def test_a_state_and_the_cloth_can_have_pngs_of_their_own(tmp_path):
    for name, colour in (("rogue", "teal"), ("rogue.step", "red"), ("rogue.cloth", "white")):
        Image.new("RGB", (8, 8), colour).save(tmp_path / f"{name}.png")
    cut = cutter(tmp_path)
    assert colours(cut("rogue.step.2")) == {(255, 0, 0, 255)}
    assert colours(cut("rogue.step.cloth")) == {(255, 255, 255, 255)}


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("gobblin.png", lambda file: Image.new("RGB", (8, 8)).save(file), r"did you mean goblin\.png"),
        ("orc.png", lambda file: Image.new("RGB", (8, 8)).save(file, "JPEG"), "not a PNG"),
        ("orc.png", lambda file: file.write_bytes(web_atlas()[0][:900]), "damaged"),
        ("orc.png", lambda file: Image.new("1", (3000, 8)).save(file), "more than 2048 pixels"),
    ],
)
def test_a_bad_png_is_named_with_its_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        open_window(OverlaySettings(sprites=str(tmp_path)))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: the sprite folder cannot be read"):
        open_window(OverlaySettings(sprites=str(tmp_path / "nowhere")))
