"""The HUD teaches an alias in its own script, and never as question marks."""

import logging

import pytest

from app.config import ChatSettings
from overlay.art.lettering import can_write
from overlay.hud.model import HudModel
from tests.support.scenes import scene
from tests.view.viewer import View


def joining_by(*words):
    return ChatSettings(aliases=dict.fromkeys(words, "join"), disabled=("join",))


@pytest.mark.parametrize("word", ["играть", "参加", "kat\u0131l"])
def test_the_window_teaches_a_word_in_another_script(word):
    if not can_write(word):
        pytest.skip("this system has no font for it")
    assert View(chat=joining_by(word.capitalize())).show(scene(phase="rest")).says(f"!{word}")


def test_a_word_that_the_window_cannot_draw_gives_way_to_the_next_and_is_reported_once(caplog):
    view = View(chat=joining_by("العب", "play"))
    for second in range(3):
        view.show(scene(phase="rest"), second)
    assert view.says("!play") and not view.says("!????")
    (warning,) = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert "cannot draw !العب" in warning


def test_pages_are_given_any_word_since_a_browser_can_draw_it():
    hud = HudModel().hud(scene(phase="rest").frame, joining_by("العب", "play").words)
    assert hud.hints[0][0].text == "!العب"
