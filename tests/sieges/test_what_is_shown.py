"""What the HUD says of a siege, to the window and to pages alike."""

import json

import pytest

from app.config import ChatSettings
from overlay.frame import Scene
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter
from tests.support.sieges import STANDOFF
from tests.view.viewer import View

LAYOUTS = "lane", "strip", "arena"


def shown(town, layout, chat=None):
    return View(layout, chat=chat).show(Scene(Snapshotter(town.world).frame(), 1.0, (), ""), frames=2)


def hud(town):
    return HudModel().hud(Snapshotter(town.world).frame(), ChatSettings().words)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_crisis_says_what_to_type_in_the_streamers_words_with_its_meter(besiege, layout):
    town = besiege(25, like=STANDOFF)
    town.skip_to(5)
    town.meet("earthquake")
    town.chat("v0", "!goto gate")
    town.run(500)
    view = shown(town, layout, ChatSettings(prefix="?", aliases={"run": "goto"}, disabled=("goto",)))
    assert all(map(view.says, ["Earthquake!", "?run gate", "1/3"]))
    assert not view.says("?join")


@pytest.mark.parametrize("kind", ["champion", "sapper", "ritualist", "rockfall", "hex"])
def test_the_pages_one_button_answers_the_crisis(besiege, kind):
    town = besiege(25, like=STANDOFF)
    town.meet(kind)
    (button,) = hud(town).choices
    town.click("v0", **json.loads(button.command))
    assert town.battle.crises.open[0].callers == ["v0"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_offer_shows_each_relic_and_what_to_type(besiege, layout):
    town = besiege(break_seconds=20)
    town.finish_wave()
    town.run(500)
    view = shown(town, layout)
    assert all(view.says(f"!pick {n}") and view.says(it.name) for n, it in enumerate(town.news.offer, 1))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_end_shows_lives_the_best_what_was_unlocked_and_what_is_next(besiege, layout):
    town = besiege(break_seconds=20)
    town.skip_to(15, lives=2)
    town.finish_wave()
    town.run(500)
    view = shown(town, layout)
    unlocked = "Forced March, squads arrive closer together"
    assert all(map(view.says, ["The siege is won!", "Best", unlocked, "Next: a siege at peril 1"]))
    assert len(view.rows("heart")) >= 2
