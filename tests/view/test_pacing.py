"""The frames between two pictures, and what is kept from one picture to the next."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest

from overlay.frame import Bubble, Headline, Moment
from overlay.sim.snapshot import Snapshotter
from overlay.view.drawing.quads import CORNER, DRIFT, WASH
from tests.support.arena import Arena
from tests.support.scenes import CLASSES, NOW_MS, hero, monster, scene
from tests.view.viewer import View, middles

STRIDE = 0.4


def throng(*extra, cues=(), ticks=0, blend=0.0):
    """`extra` comes first. A runner, who commanded last, crosses the empty half of the field."""
    x = 70 + STRIDE * ticks
    runner = hero("runner", (x, 16), previous=(x - STRIDE, 16), sprite="rogue", commanded_ms=NOW_MS)
    others = [name for name in CLASSES if name != "rogue"]
    crowd = [hero(f"fan{n}", (10 + n % 40, n // 40 * 1.4), sprite=others[n % 4]) for n in range(900)]
    return scene([*extra, runner, *crowd], cues, blend=blend, time_ms=NOW_MS + 50 * ticks)


def drawn_at(view, quads):
    return quads[0, CORNER] + quads[0, DRIFT] * view.picture.age_s


@pytest.mark.parametrize("find", [lambda view: view.sprites("rogue"), lambda view: view.text("runner")])
def test_a_hero_and_its_name_move_evenly_through_the_frames_between_pictures(find):
    view, places, ages = View(), [], []
    for number in range(8):
        ticks, blend = divmod(number * 2 / 3, 1)
        view.show(throng(ticks=int(ticks), blend=blend), clock_s=number / 30)
        places.append(drawn_at(view, find(view))[0])
        ages.append(view.picture.age_s)
    assert [age == 0 for age in ages] == [True, False, False] * 2 + [True, False]
    assert np.diff(places) == pytest.approx(STRIDE * 2 / 3 * view.projection.across, abs=0.01)


def test_a_late_tick_stops_nothing_and_a_stopped_battle_stops_everything():
    view = View().show(throng()).show(throng(ticks=1, blend=1), clock_s=0.1)
    assert view.picture.quads[:, DRIFT].any()
    assert not view.show(throng(ticks=1, blend=1), clock_s=0.2).picture.quads[:, DRIFT].any()


def test_what_is_said_between_pictures_shows_in_the_next():
    view = View().show(throng()).show(throng(cues=[Headline(NOW_MS, "Hello", "plain")]), clock_s=0.03)
    assert view.show(throng(), clock_s=0.1).says("Hello")


def test_every_frame_is_new_for_a_party_and_for_a_commanding_streamer():
    assert View().show(scene([hero()])).show(scene([hero()]), clock_s=1 / 30).picture.age_s == 0
    view = View().show(throng())
    view.commander.move((9, 9))
    assert view.show(throng(), clock_s=1 / 30).picture.age_s == 0


def test_a_name_leaves_with_its_hero():
    view = View().show(throng(hero("troll", (80, 5), commanded_ms=NOW_MS)))
    assert view.says("troll")
    later = throng(ticks=2)
    later = replace(later, frame=replace(later.frame, ids=later.frame.ids + 1, plates={}))
    assert not view.show(later, clock_s=0.1).says("troll")


def test_a_kept_panel_outlasts_a_flood_of_other_text():
    view = View().show(scene([hero()]))
    for number in range(400):
        view.show(scene([hero()], [Bubble(NOW_MS, 1, str(10_000 + number), "plain")]))
    assert all(map(view.says, ["WAVE 5", "82%", "gate"]))


def test_in_a_throng_each_class_has_a_colour_but_a_spotlit_hero_keeps_its_own():
    view = View().show(throng(hero("star", (80, 5)), cues=[Moment(NOW_MS, 1, "spotlight", "star")]))
    *_, star = view.sprites("mage")
    assert star[WASH][3] == 0 and len(view.sprites("mage.cloth")) == 1
    colours = {name: tuple(view.sprites(name)[0, WASH][:3]) for name in CLASSES}
    assert len(set(colours.values())) == len(CLASSES)
    assert all(tuple(view.text(name)[0, 10:13]) == colour for name, colour in colours.items())


def test_no_hero_or_name_hides_the_boss_in_a_throng():
    view = View().show(throng(monster("ogre", (69, 17), role="boss", number=1)))
    assert view.rows("ogre").min() > max(view.rows(name).max() for name in CLASSES)
    (boss,), (name,) = view.sprites("ogre")[-1:], view.text("runner")
    gap = np.abs(np.diff(middles(np.array([boss, name])), axis=0))[0]
    assert gap[0] > abs(boss[2]) * 0.4 + name[2] / 2 or gap[1] > boss[5] / 2


def test_a_throngs_bubbles_stay_long_enough_to_read():
    def chatter(word, first, ticks):
        return throng(
            cues=[Bubble(NOW_MS + 50 * ticks, first + 50 * n, word, "plain") for n in range(9)], ticks=ticks
        )

    view = View().show(chatter("first", 2, 0)).show(chatter("second", 9, 10), clock_s=0.5)
    assert view.says("first") and not view.says("second")
    assert view.show(chatter("third", 20, 40), clock_s=2).says("third")


def test_nameplates_follow_joins_and_leaves_and_leave_earlier_frames_alone():
    with contextlib.closing(Arena()) as arena:
        camera, frames = Snapshotter(arena.world), []
        for lines in (["ada !join"], ["ada !when hp<30 use 1"], ["ada !leave", "bo !join"], ["bo !leave"]):
            for line in lines:
                arena.chat(*line.split(" ", 1))
            arena.run(100)
            frames.append(camera.frame())
    assert [[plate.name for plate in frame.plates.values()] for frame in frames] == [
        ["ada"],
        ["ada"],
        ["bo"],
        [],
    ]
    assert frames[0].plates is frames[1].plates
