"""Frame preparation, with no window."""

import copy
from itertools import combinations

import numpy as np
import pytest

from overlay.art import EFFECTS, lettering
from overlay.frame import Amount, Bubble, Burst, Danger, Headline, Mark, Pose, Scene, Shot
from overlay.view.drawing.labels import NAMES_PER_PICTURE
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import COLOUR, WASH
from overlay.view.field.combat_text import MOST_AMOUNTS
from overlay.view.field.effects import MOST_SHOTS
from tests.support.scenes import LONG_LINE, NOW_MS, battle, building, hero, monster, scene
from tests.view.viewer import View, middles


@pytest.mark.parametrize("layout", ["strip", "arena"])
@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160), (320, 180), (1920, 360), (800, 1200)])
def test_the_field_fits_any_window_and_a_point_maps_back(layout, size):
    projection = Projection.fit(layout, *size)
    corners = np.array([(0, 0), (96, 0), (0, 32), (96, 32)])
    on_screen = projection.to_screen(corners)
    assert ((on_screen >= -1e-6) & (on_screen * projection.pixels_per_point <= np.add(size, 1e-6))).all()
    assert np.allclose(projection.to_world(on_screen), corners)


def test_nearer_units_cover_farther_ones_and_buildings():
    units = [hero(at=(22, 14)), building("tower", (20, 6, 24, 10)), monster("orc", (22, 3))]
    view = View().show(scene(units))
    assert view.rows("orc") < view.rows("tower") < view.rows("mage")


def test_sprites_shrink_with_the_crowd():
    heights = [
        View().show(battle(*crowd)).sprites("shadow")[0, 5] for crowd in ((3, 8), (50, 40), (1000, 300))
    ]
    assert heights[0] > heights[1] > heights[2]


@pytest.mark.parametrize("boss", ["ogre", "lich", "dragon"])
def test_a_boss_on_the_strips_far_edge_keeps_its_head_below_its_bar(boss):
    view = View("strip").show(scene([monster(boss, (45, 0), role="boss", number=1)]))
    (body,) = np.vstack([view.sprites(boss), view.sprites(f"{boss}.step")])
    assert body[1] > middles(view.text(f"{boss.title()} #1"))[0, 1] + 6


def test_a_flyer_is_above_its_shadow():
    view = View().show(scene([monster("bat")]))
    (bat,) = np.vstack([view.sprites("bat"), view.sprites("bat.step")])
    assert bat[1] + bat[5] < view.sprites("shadow")[0, 1] - 15


def test_every_mark_looks_different():
    unseen = Mark.OWN_ORDER | Mark.HOLDING | Mark.WORKER
    states = [{}, *({"marks": mark} for mark in Mark if mark not in unseen)]
    pictures = {View().show(scene([hero(**state)])).picture.quads.tobytes() for state in states}
    assert len(pictures) == len(states)


@pytest.mark.parametrize(
    ("state", "sprite"),
    [({}, "keep"), ({"health": 0.4}, "keep.damaged"), ({"health": 0, "pose": Pose.DEAD}, "keep.ruined")],
)
def test_a_building_shows_its_damage_on_its_footprint(state, sprite):
    view = View().show(scene([building("keep", (40, 4, 48, 12), **state)]))
    assert middles(view.sprites(sprite))[0, 0] == pytest.approx(view.projection.to_screen((44, 10))[0], abs=3)


def test_a_tint_and_a_slow_recolour_the_sprite():
    view = View().show(scene([monster("wolf", tint="#ff0000")]))
    assert view.sprites("wolf")[0, WASH].tolist() == [1, 0, 0, 0.75]
    assert View().show(scene([monster("wolf", marks=Mark.SLOWED)])).sprites("wolf")[0, WASH][3] > 0.5


def test_a_changed_chat_colour_reaches_the_hero():
    view = View().show(scene([hero(colour="#ffff00")])).show(scene([hero(colour="#00ffff")]))
    assert view.sprites("mage.cloth")[0, COLOUR].tolist() == [0, 1, 1, 1]


def test_unknown_art_gets_a_stand_in():
    units = [monster("kraken", tint="mauve"), monster("keep"), building("mill", (4, 4, 8, 8))]
    view = View().show(scene(units, [Shot(NOW_MS, "laser", (1, 1), (1, 1), 0)]))
    assert [len(view.rows(name)) for name in ("goblin", "tower", "effect.bolt")] == [2, 1, 1]


@pytest.mark.parametrize("effect", sorted(EFFECTS))
def test_an_effect_flies_in_an_arc_and_bursts_then_ends(effect):
    view = View().show(scene([], [Shot(NOW_MS - 250, effect, (30, 16), (60, 16), 500)]))
    x, y = middles(view.sprites(f"effect.{effect}"))[0]
    ground_x, ground_y = view.projection.to_screen((45, 16))
    assert x == pytest.approx(ground_x, abs=1)
    assert y < ground_y - 30
    view.show(scene([], [Burst(NOW_MS + 900, effect, (0, 0), (9, 9), 4)], time_ms=NOW_MS + 1000))
    assert len(view.rows(f"effect.{effect}")) == len(view.rows("ring")) == 1
    assert not len(view.show(scene(time_ms=NOW_MS + 3000)).rows(f"effect.{effect}"))


def test_blows_on_one_monster_add_up_and_heals_stay_apart():
    hits = [Amount(NOW_MS, 1, (50, 16), (48, 16), amount, "hit") for amount in (100, 20, 3)]
    heal = Amount(NOW_MS, 2, (70, 16), (68, 16), 45, "heal")
    assert View().show(scene([monster(), monster(at=(70, 16))], [*hits, heal])).digits() == "123+45"


def test_numbers_and_shots_have_a_budget_and_stale_ones_never_show():
    spots = [(x, y) for x in range(0, 96, 4) for y in range(0, 32, 2)]
    cues = [Amount(NOW_MS, unit, at, at, 1, "hit") for unit, at in enumerate(spots, 9)]
    cues += [Shot(NOW_MS, "arrow", (0, 0), at, 400) for at in spots]
    view = View().show(scene([monster()], cues))
    assert (len(view.digits()), len(view.rows("effect.arrow"))) == (MOST_AMOUNTS["arena"], MOST_SHOTS)
    late = View().show(scene([monster()], cues, time_ms=NOW_MS + 10_000))
    assert (late.digits(), len(late.rows("effect.arrow"))) == ("", 0)


def test_only_a_living_monster_shows_its_number():
    units = [monster(number=407), monster(at=(70, 3), number=5, pose=Pose.DEAD)]
    assert View().show(scene(units)).digits() == "407"


@pytest.mark.parametrize("layout", ["strip", "arena"])
def test_in_a_crowd_names_go_to_the_last_to_command_and_never_overlap(layout):
    crowd = [hero(f"fan{n}", (30 + n % 25, n // 25 * 1.6), commanded_ms=n * 7 % 500) for n in range(500)]
    view = View(layout).show(scene(crowd), frames=20)
    names = [unit.plate.name for unit in sorted(crowd, key=lambda unit: -unit.commanded_ms)]
    assert all(map(view.says, names[:4]))
    assert not any(map(view.says, names[-20:]))
    plates = np.vstack([view.text(name) for name in names[:60]])
    for one, other in combinations(plates, 2):
        gap = np.abs(np.diff(middles(np.array([one, other])), axis=0))[0]
        assert gap[0] >= (one[2] + other[2]) / 2 - 2 or gap[1] >= one[5] * 0.7


@pytest.mark.parametrize("layout", ["strip", "arena"])
def test_a_huddled_party_keeps_every_name(layout):
    party = [hero(f"adventurer_{n}", (30 + n % 2 * 1.6, 13 + n // 2 * 1.6)) for n in range(5)]
    view = View(layout).show(scene(party), frames=3)
    assert all(view.says(unit.plate.name) for unit in party)


def test_names_are_rendered_once_a_few_a_frame_and_evicted():
    view = View().show(scene())
    for raid in range(50):
        raiders = [hero(f"r{raid}_{n}", (10 + n * 8, 16)) for n in range(6)]
        counts = [len(view.show(scene(raiders, first_id=raid * 10)).picture.patches) for _ in range(4)]
        assert raid == 0 or counts == [NAMES_PER_PICTURE, 2, 0, 0]
        assert all(view.says(unit.plate.name) for unit in raiders)
    assert len(view.rendered) < 300


def test_a_bubble_shows_for_a_moment():
    view = View().show(
        scene([hero()], [Bubble(NOW_MS, 1, "Level 2", "good"), Bubble(NOW_MS, 9, "Gone", "bad")])
    )
    assert view.says("Level 2")
    assert not view.says("Gone")
    assert not view.show(scene([hero()], time_ms=NOW_MS + 5000)).says("Level 2")


def test_a_long_line_wraps_and_is_read_before_the_next_pushes_it_out():
    lines = lettering.wrapped(LONG_LINE, 520)
    cues = [Headline(NOW_MS, text, "plain") for text in (LONG_LINE, "one", "two", "three")]
    view = View("strip").show(scene([], cues)).show(scene(), clock_s=3)
    assert all(map(view.says, lines))
    assert not view.says("three")
    assert view.show(scene(), clock_s=9).says("three")
    assert not view.show(scene(), clock_s=60).says("three")


def test_the_feed_swaps_an_unwritable_name_for_the_login():
    unit = hero("\U0010fffd", login="mochi")
    assert View().show(scene([unit], [Headline(NOW_MS, "\U0010fffd fell", "bad")])).says("mochi fell")


def test_a_banner_passes_and_a_notice_stays():
    view = View().show(scene([], [Headline(NOW_MS, "Wave 5", "plain", banner=True)]))
    assert view.says("Wave 5")
    assert not view.show(scene(), clock_s=10).says("Wave 5")
    assert view.show(Scene(None, 0, (), "Reconnecting"), clock_s=500).says("Reconnecting")


def test_the_hud_tells_the_state_of_the_battle():
    view = View().show(battle(3, 8))
    assert all(map(view.says, ["WAVE 5", "9 left", "82%", "Ogre #1", "keep", "back", "gate", "front"]))
    assert view.show(scene(phase="break")).says("in 12s")
    danger = Danger("Meteor", (36, 4), 5, NOW_MS - 500, NOW_MS + 14_500)
    assert view.show(scene(dangers=[danger])).says("Meteor on e1: 15")


def test_hints_use_the_prefix_and_teach_only_join_at_rest():
    view, taught = View(prefix="?"), set()
    commands = {"?join [class]", "warrior mage ranger priest rogue", "?attack 3", "?goto gate", "?skill 1"}
    commands |= {"?use 1", "?stats", "?help", "?gather wood", "or stone or iron", "?build", "?repair", "?me"}
    commands |= {"?vote blades", "?when hp<30 use 1", "?why", "?shop", "?spec", "?forge weapon"}
    for clock_s in range(0, 105, 7):
        for phase in ("wave", "break"):
            taught |= set(filter(view.show(scene(phase=phase), clock_s).says, commands - taught))
        assert view.show(scene(phase="rest"), clock_s).says("?join")
    assert taught == commands


def test_drawing_leaves_the_frame_unchanged():
    shown = battle(50, 40)
    before = copy.deepcopy(shown.frame)
    assert np.isfinite(View().show(shown, frames=2).picture.quads).all()
    for name in before.__slots__:
        np.testing.assert_equal(getattr(shown.frame, name), getattr(before, name))
