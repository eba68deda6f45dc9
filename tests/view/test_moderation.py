"""What moderators change on screen."""

from dataclasses import replace

from app.config import ChatSettings
from overlay.frame import Headline, Retraction
from tests.support.scenes import hero, scene
from tests.view.viewer import View


def with_status(shown, **status):
    return replace(shown, frame=replace(shown.frame, status=replace(shown.frame.status, **status)))


def test_a_retracted_name_leaves_the_feed_at_once_and_other_lines_stay():
    view, shown = View(), scene([hero()])
    lines = [Headline(shown.frame.time_ms, text, "plain") for text in ("Troll: level 3", "Wave 2 paid")]
    assert view.show(replace(shown, cues=lines), frames=3).says("Troll: level 3")
    view.show(replace(shown, cues=[Retraction(shown.frame.time_ms, "Troll")]))
    assert (view.says("Troll: level 3"), view.says("Wave 2 paid")) == (False, True)


def test_a_hidden_game_draws_nothing():
    assert len(View().show(with_status(scene([hero()]), hidden=True)).picture.quads) == 0


def test_the_hint_teaches_the_word_that_works():
    view = View(chat=ChatSettings(aliases={"play": "join"}, disabled=("join",)))
    view.show(with_status(scene([]), phase="rest"), frames=3)
    assert (view.says("!play"), view.says("!join")) == (True, False)
