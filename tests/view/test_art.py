import subprocess
import sys

import pytest

from overlay.art import EFFECTS, SPRITES, lettering
from overlay.art.atlas import bake
from overlay.art.sheets import parse_sheet, read_sheet
from overlay.view.drawing.colours import chat_colour
from tests.support.scenes import CLASSES, COLOURS, LONG_LINE, MONSTERS


def picture(name):
    x, y, width, height = bake().cells[name][:4].astype(int)
    return bake().pixels[y : y + height, x : x + width]


def test_the_names_that_content_may_use():
    others = {"militia", "ogre", "lich", "dragon", "keep", "wall", "gate", "tower"}
    others |= {"forest", "quarry", "mine", "barracks"}
    assert {*CLASSES, *MONSTERS, *others} < SPRITES
    assert {"slash", "arrow", "knife", "bolt", "fire", "frost", "holy", "heal"} < EFFECTS
    assert {"shield", "shout", "poison", "shadow", "rock", "buff"} < EFFECTS


def test_the_names_and_the_window_module_load_without_opengl():
    script = "import sys, overlay.art, overlay.view.window; print({'arcade', 'pyglet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_sprite_has_its_own_silhouette():
    assert len({(picture(name).shape, picture(name)[..., 3].tobytes()) for name in SPRITES}) == len(SPRITES)


@pytest.mark.parametrize("name", sorted(SPRITES - set(read_sheet("buildings"))))
def test_a_walker_has_a_second_frame_of_the_same_size(name):
    assert picture(name).shape == picture(f"{name}.step").shape
    assert (picture(name) != picture(f"{name}.step")).any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[imp]\nrr\nr", "differ in length"),
        ("[imp]\nrZ", "Z is not in the palette"),
        ("[imp] big\nr", "write"),
    ],
)
def test_a_mistake_in_a_grid_names_the_file_and_the_sprite(text, cause):
    with pytest.raises(ValueError, match=rf"mine\.txt, \[imp\]: .*{cause}"):
        parse_sheet(text, "mine")


def test_the_own_font_has_all_of_ascii(monkeypatch):
    monkeypatch.setattr(lettering, "system_fonts", tuple)
    characters = list(map(chr, range(32, 127)))
    assert len({lettering.write(character).tobytes() for character in characters}) == len(characters)


def test_a_missing_glyph_is_never_a_box():
    assert not lettering.can_write("a\U0010fffd")
    assert (lettering.write("a\U0010fffd") == lettering.write("a?")).all()


@pytest.mark.parametrize("text", [LONG_LINE, "W" * 200])
def test_wrapping_loses_nothing_and_fits(text):
    lines = lettering.wrapped(text, 300)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(lettering.write(line).shape[1] for line in lines) <= 300


@pytest.mark.parametrize("colour", [*COLOURS, "", "teal", "#010000"])
def test_any_chat_colour_is_bright_enough_to_read(colour):
    red, green, blue, _ = chat_colour(colour)
    assert 0.299 * red + 0.587 * green + 0.114 * blue > 0.6
    assert max(red, green, blue) <= 1.0001
