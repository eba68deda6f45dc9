"""Real mouse and key events, sent through the X server to a real window."""

import contextlib

import pytest

from app.config import OverlaySettings
from overlay.frame import Scene
from overlay.intents import GroupOrder, Overrule, Selected
from overlay.sim.snapshot import Snapshotter
from tests.support.arena import Arena
from tests.support.display import xvfb
from tests.support.scenes import hero, militia, monster, scene
from tests.view.remote import remote_window

FIELD = scene([hero("ada", (30, 10)), hero("bob", (36, 10)), militia((42, 24)), monster("orc", (60, 20))])


@pytest.fixture(scope="module")
def window():
    # A server of its own, since keys go to whichever window has the focus.
    with xvfb() as display, remote_window(display, OverlaySettings(keys={"hold": "f2"})) as remote:
        yield remote


@pytest.fixture
def desk(window):
    window.layout = "strip"
    window.tell("strip")
    window.tell(FIELD)
    return window


def near(*point):
    return pytest.approx(point, abs=0.3)


def test_clicks_select_and_a_right_click_orders(desk):
    desk.xdotool(*desk.to((30, 10), above=15), "click", 1)
    desk.xdotool("keydown", "shift", *desk.to((42, 24), above=15), "click", 1, "keyup", "shift")
    desk.xdotool(*desk.to((70, 8)), "click", 3)
    desk.xdotool("keydown", "shift", *desk.to((60, 20), above=15), "click", 3, "keyup", "shift")
    walk, attack = desk.tell(FIELD)
    assert walk == GroupOrder((1, 3), "fitting", near(70, 8))
    assert (attack.target, attack.queued) == (4, True)


def test_a_box_a_control_group_and_the_keys(desk):
    desk.xdotool(*desk.to((26, 8)), "mousedown", 1, *desk.to((39, 12)), "mouseup", 1)
    desk.xdotool("key", "ctrl+2", "z", "s", "2", "F2", "p", *desk.to((70, 8)), "click", 1)
    assert desk.tell(FIELD) == [
        GroupOrder((1, 2, 3), "stop"),
        GroupOrder((1, 2), "hold"),
        GroupOrder((1, 2), "patrol", near(70, 8)),
    ]
    assert desk.selections[0] == Selected((1, 2)) and Selected((1, 2), 2) in desk.selections


def test_escape_disarms_and_never_closes_the_window(desk):
    desk.xdotool("key", "z", "m", "Escape", *desk.to((70, 8)), "click", 1, "key", "Escape", "Escape")
    desk.xdotool("key", "b", "1", *desk.to((40, 6)), "click", 1)
    assert desk.tell(FIELD) == [Overrule("tower", (19, 2))]


def test_the_layout_switches_by_key_and_by_call_and_the_wheel_zooms(desk):
    desk.xdotool("key", "z", "l")
    desk.tell(FIELD)
    desk.layout = "arena"
    desk.xdotool(*desk.to((60, 8)), "click", 3, *desk.to((50, 8)), "click", "--repeat", 2, 4)
    assert desk.tell(FIELD)[0].point == near(60, 8)
    desk.xdotool(*desk.to((60, 8)), "click", 3)
    assert desk.tell("strip")[0].point == near(55, 8)
    desk.layout = "strip"
    desk.xdotool(*desk.to((60, 8)), "click", 3)
    assert desk.tell(FIELD)[0].point == near(60, 8)


def test_the_streamer_marches_heroes_in_the_real_game_but_a_viewers_order_wins(desk):
    with contextlib.closing(Arena()) as game:
        for name in ("ada", "bob", "cy"):
            game.join(name)
        game.chat("cy", "!goto d1")
        game.run(8000)
        shown, post = Scene(Snapshotter(game.world).frame(), 1, (), ""), game.where("cy")
        desk.tell(shown)
        desk.xdotool(*desk.to((2, 0), above=40), "mousedown", 1, *desk.to((70, 31)), "mouseup", 1)
        desk.xdotool(*desk.to((52, 26)), "click", 3)
        (order,) = desk.tell(shown)
        assert game.unit("cy") in order.units
        game.rig.session.send(order)
        game.run_until(lambda: max(game.distance(name, (52, 26)) for name in ("ada", "bob")) < 4)
        assert game.distance("cy", post) < 2
