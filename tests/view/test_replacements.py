"""A streamer's own PNGs, and the atlas for the web."""

import io
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.config import OverlaySettings
from app.toml_files import InputError
from overlay.art import SPRITES
from overlay.art.atlas import bake
from overlay.art.export import web_atlas
from overlay.art.replacements import atlas_with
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
    assert len(png) < 110_000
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
        ("goblin.stp.png", lambda file: Image.new("RGB", (8, 8)).save(file), r"mean goblin\.step\.png"),
        ("mycat.step.png", lambda file: Image.new("RGB", (8, 8)).save(file), r"needs mycat\.png beside it"),
        ("photo 1.2.3.png", lambda file: Image.new("RGB", (8, 8)).save(file), "name has no dot"),
        ("ring.png", lambda file: Image.new("RGB", (8, 8)).save(file), "keeps this name for itself"),
        ("mycat.png", lambda file: Image.new("RGBA", (8, 8)).save(file), "wholly transparent"),
        ("orc.png", lambda file: Image.new("RGB", (8, 8)).save(file, "JPEG"), "not a PNG"),
        ("orc.png", lambda file: file.write_bytes(web_atlas()[0][:900]), "damaged"),
        ("orc.png", lambda file: Image.new("1", (3000, 8)).save(file), "more than 2048 pixels"),
        ("orc.png", lambda file: file.write_bytes(bytes(40_000_001)), "larger than 40 MB"),
    ],
)
def test_a_bad_png_is_named_with_its_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        open_window(OverlaySettings(sprites=str(tmp_path)))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: the sprite folder cannot be read"):
        open_window(OverlaySettings(sprites=str(tmp_path / "nowhere")))


def fill(folder, png, count):
    names = [name for name in bake().cells if name not in ("nothing", "solid", "disc", "ring")]
    for name in names[:count]:
        (folder / f"{name}.png").write_bytes(png)


def png_of(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def test_too_many_pixels_are_refused_before_any_is_unpacked(tmp_path):
    # Cut short, so that unpacking one would give another message.
    fill(tmp_path, png_of(Image.new("1", (2048, 2048)))[:60], 375)
    with pytest.raises(InputError, match="375 pictures come to 1,573 million pixels, and the limit is 128"):
        web_atlas(tmp_path)


def test_a_folder_at_the_limit_takes_the_memory_of_a_few_pictures(tmp_path):
    fill(tmp_path, png_of(Image.new("L", (2048, 2048), 200)), 30)
    script = """
import pathlib, re, sys
from overlay.art.replacements import atlas_with
atlas_with(pathlib.Path(sys.argv[1]))
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
    peak_kb = subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[2])
    # Held all at once, the pictures alone take 500 MB.
    assert int(peak_kb) < 200_000


def test_any_damage_to_a_png_gives_a_picture_or_a_refusal(tmp_path):
    chance, refusals = random.Random(1), []
    art = Image.fromarray(bake().pixels[:20, :20])
    for _ in range(150):
        png = bytearray(png_of(art.convert(chance.choice(["RGBA", "P", "LA", "1"]))))
        at = chance.randrange(len(png))
        png[at : at + chance.choice([0, 1, 4, 999])] = chance.randbytes(chance.choice([0, 1, 4]))
        (tmp_path / "orc.png").write_bytes(png)
        try:
            assert atlas_with(tmp_path).cells is bake().cells
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 50 and all("orc.png" in refusal for refusal in refusals)
