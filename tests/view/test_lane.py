"""The lane lies over the streamer's game, so it covers little of it, and each viewer can find their hero."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.picture import Picture
from overlay.frame import Danger
from overlay.view.drawing.lane import WHOLE_FIELD, LaneCamera
from overlay.view.drawing.projection import Projection
from overlay.view.field.lining_up import COLUMNS, WIDTH, X, line_up
from tests.support.programs import require
from tests.support.scenes import NOW_MS, battle, hero, scene
from tests.view.viewer import View, middles


@pytest.fixture(scope="module")
def measured():
    require("Xvfb")
    command = [sys.executable, "-m", "tests.tools.legibility", "lane", "--waves", "1", "--every", "30"]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))["lane"]


@pytest.mark.parametrize(("crowd", "most"), [("nobody", 0.02), ("12 heroes", 0.08)])
def test_it_covers_little_of_the_frame_and_only_the_lowest_fifth(measured, crowd, most):
    assert 0 < measured[crowd]["most"] <= most
    assert measured[crowd]["reach"] <= 0.2


def test_each_of_forty_is_named_in_a_break_and_every_20_s_in_a_wave(measured):
    assert measured["40 heroes"]["named in a break"] == 40
    assert measured["40 heroes"]["longest unnamed in a wave, s"] <= 20


def test_four_in_five_of_forty_are_at_least_half_visible(measured):
    assert measured["40 heroes"]["half visible, mean"] >= 0.8


def test_with_nobody_joined_it_is_an_invitation_and_no_town():
    view = View("lane").show(scene(phase="rest"))
    assert view.says("!join")
    assert not len(view.sprites("keep"))


def test_it_can_hide_until_someone_joins():
    hiding = Picture(hide_when_empty=True)
    assert not len(View("lane").show(scene(phase="rest", picture=hiding)).picture.quads)
    assert len(View("lane").show(scene([hero()], phase="break", picture=hiding)).sprites("mage"))


def test_cells_are_named_only_while_someone_needs_them():
    quake = Danger("Quake", (50, 16), 6, NOW_MS, NOW_MS + 9000)
    assert not View("lane").show(scene([hero()])).says("gate")
    assert View("lane").show(scene([hero()], dangers=[quake])).says("gate")


def test_the_keep_can_stand_on_the_right_inside_the_margins():
    view = View("lane")
    view.projection = Projection.fit("lane", 1280, 720, Picture(keep_side="right", margin_right=20))
    view.show(battle(3, 8))
    keep, boss = (middles(view.sprites(sprite))[0, 0] for sprite in ("keep", "ogre"))
    assert boss < keep < 1280 * 0.8


def test_an_army_is_told_who_is_winning():
    verdicts = "Chat is winning", "Monsters are winning", "Even"
    assert sum(map(View("lane").show(battle(300, 90)).says, verdicts)) == 1
    assert not any(map(View("lane").show(battle(12, 8)).says, verdicts))


def test_the_view_closes_in_on_a_crowd_holds_still_and_opens_for_the_break():
    camera, spans = LaneCamera(), []
    for tenth in range(200):
        camera.follow((40 + tenth % 3, 50, 40), 0.1)
        spans.append(camera.span)
    assert len(set(spans[-80:])) == 1
    assert spans[-1][1] - spans[-1][0] == pytest.approx(48)
    camera.follow(None, 60)
    assert camera.span == WHOLE_FIELD


@pytest.mark.parametrize("seed", range(10))
def test_walkers_line_up_in_their_order_with_room_each(seed):
    chance, line = np.random.default_rng(seed), np.zeros((20, COLUMNS))
    line[:, X], line[:, WIDTH] = np.sort(chance.normal(chance.uniform(0, 1280), 60, 20)), 30
    line_up(line, np.arange(20), 1280, 2000)
    assert np.diff(line[:, X]).min() >= 30 - 1e-6
    assert 15 - 1e-6 <= line[0, X] < line[-1, X] <= 1265 + 1e-6
