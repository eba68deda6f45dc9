"""The town, the heroes' looks and the moments of a battle, with no window."""

import io
import wave
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from overlay.art.jingles import JINGLES, wav
from overlay.frame import Amount, Credit, Headline, Moment, Pose, Recap
from overlay.view.audio.sound import Sound
from overlay.view.drawing.quads import COLOUR, SOURCE
from overlay.view.field.celebrations import MOST
from overlay.view.field.declutter import MOST_NUDGE
from tests.support.scenes import ECONOMY, NOW_MS, battle, building, hero, monster, scene
from tests.view.viewer import View, middles


def test_heroes_vary_by_user_id_and_each_keeps_its_look():
    def faces(names):
        party = [hero(name, (10 + 2 * place, 16)) for place, name in enumerate(names)]
        return [tuple(quad[SOURCE]) for quad in View().show(scene(party)).sprites("mage")]

    names = [str(user_id) for user_id in range(1000, 1040)]
    assert len(set(faces(names))) >= 10
    assert faces(names[::-1]) == faces(names)[::-1]


@pytest.mark.parametrize(("tier", "shown"), [(1, 1), (3, 3), (9, 5)])
def test_a_hero_shows_the_tier_of_its_gear(tier, shown):
    view = View().show(scene([hero(tiers=(tier, tier)), hero("bob", (60, 16))]))
    assert [len(view.rows(name)) for name in (f"staff.{shown}", f"armour.{shown}", "staff")] == [1, 1, 1]


@pytest.mark.parametrize(("site", "tool"), [("forest", "hatchet"), ("mine", "pickaxe"), ("wall", "hammer")])
def test_a_worker_holds_the_tool_that_suits_the_nearest_building(site, tool):
    units = [
        hero(at=(45, 16), pose=Pose.WORK),
        building(site, (40, 14, 44, 18)),
        building("quarry", (2, 2, 6, 6)),
    ]
    assert len(View().show(scene(units)).sprites(tool)) == 1


def test_a_load_takes_the_weapons_place():
    town = replace(ECONOMY, materials=("jade", "stone"))
    view = View("strip").show(scene([hero(carrying=1), hero("bob", carrying=0)], town=town, phase="rest"))
    # One of each is the stockpile's icon.
    assert [len(view.rows(name)) for name in ("load.stone", "load", "staff")] == [2, 2, 0]
    assert len(view.show(scene([hero(carrying=1)], phase="wave")).rows("staff")) == 1


def test_a_site_rises_inside_its_scaffold():
    for built in (0.25, 0.75):
        view = View().show(scene([building("tower", (40, 4, 44, 8), built=built, health=built)]))
        plan, standing = view.picture.quads[view.rows("tower")[0] + np.arange(2)]
        assert standing[5] == pytest.approx(plan[5] * built)
        assert standing[1] + standing[5] == pytest.approx(plan[1] + plan[5])
        assert len(view.rows("scaffold")) == 1


@pytest.mark.parametrize("layout", ["strip", "arena"])
def test_a_break_shows_the_stock_the_project_the_vote_and_the_next_wave(layout):
    town = replace(ECONOMY, project="Barracks", progress=0.4)
    view = View(layout).show(scene(phase="break", town=town, coming=("lich", "rat"), boss_next="The Lich"))
    assert all(map(view.says, ["35", "120", "Barracks", "!vote blades", "tower", "+3", "The Lich"]))
    assert len(view.rows("lich")) == len(view.rows("rat")) == 1
    affordable, dear = view.text("60")[0, COLOUR], view.text("40")[0, COLOUR]
    assert affordable[1] > dear[1]
    assert not view.show(scene(town=town)).says("!vote blades")


def test_the_recap_credits_those_still_here_then_gives_way_to_the_vote():
    credits = [Credit("damage", 1, 12_345), Credit("healing", 77, 9), Credit("gathering", 1, 20)]
    view = View().show(scene([hero()], [Recap(NOW_MS, 4, credits)], phase="break"))
    assert all(map(view.says, ["Best of wave 4", "12,345 damage", "20 gathering"]))
    assert not view.says("9 healing")
    view.show(scene([hero()], phase="break", time_ms=NOW_MS + 10_000))
    assert (view.says("Best of wave 4"), view.says("!vote blades")) == (False, True)


@pytest.mark.parametrize("layout", ["strip", "arena"])
def test_the_spotlight_lifts_one_hero_out_of_a_thousand(layout):
    raid = battle(1000, 300)
    unit = int(raid.frame.ids[np.argmin(raid.frame.commanded_ms[:1000] + 10**6 * raid.frame.pose[:1000])])
    view = View(layout).show(replace(raid, cues=[Moment(NOW_MS, unit, "spotlight", "Level 3")]), frames=2)
    assert view.says(raid.frame.plates[unit].name)
    assert view.says("Level 3")
    *others, last = view.sprites(raid.frame.looks[raid.frame.look[unit - 1]].sprite)
    assert abs(last[2]) > 2.5 * max(abs(quad[2]) for quad in others)


@pytest.mark.parametrize(("kind", "sprite"), [("loot", "chest"), ("level", "ring"), ("deposit", "load.iron")])
def test_a_moment_plays_within_its_budget_and_ends(kind, sprite):
    party = [hero(f"fan{n}", (10 + 2 * n, 16)) for n in range(40)]
    view = View("strip").show(scene(party, [Moment(NOW_MS, n, kind, "+5 iron", 2) for n in range(1, 41)]))
    assert len(view.rows(sprite)) == MOST[kind]
    assert not len(view.show(scene(party, time_ms=NOW_MS + 3000)).rows(sprite))


@pytest.mark.parametrize("layout", ["strip", "arena"])
def test_names_keep_off_the_fighters_in_a_melee(layout):
    party = [hero(f"adventurer_{n}", (46 + n % 3 * 2.8, 11 + n // 3 * 2.8)) for n in range(12)]
    horde = [monster(at=(55 + n % 2 * 2.8, 11 + n * 1.4), number=n + 1) for n in range(8)]
    view = View(layout).show(scene(party + horde), frames=60)
    plates = np.vstack([view.text(unit.plate.name) for unit in party])
    assert len(plates) >= 8
    for body in middles(np.vstack([view.sprites("mage"), view.sprites("goblin")])):
        assert not (np.abs(middles(plates) - body) < plates[:, [2, 5]] / 2).all(axis=1).any()


def test_a_heap_is_drawn_apart_but_each_figure_stays_near_where_it_stands():
    heap, view = scene([hero(f"fan{n}", (50, 16)) for n in range(6)]), View("strip")
    for frame in range(60):
        view.show(heap, frame / 30)
    feet = middles(view.sprites("shadow"))
    assert pdist(feet).min() > 18
    assert np.abs(view.projection.to_world(feet) - (50, 16)).max() <= MOST_NUDGE + 0.01


def test_a_hail_of_blows_is_one_sound_and_old_cues_are_none():
    played = []
    sound, hit = Sound(played.append), Amount(NOW_MS, 1, (0, 0), (0, 0), 5, "hit")
    sound.hear(scene([], [hit] * 50 + [Headline(NOW_MS, "Won", "good", banner=True)]), 0)
    sound.hear(scene([], [hit]), 0.1)
    sound.hear(scene([], [hit], time_ms=NOW_MS + 10_000), 10)
    assert played == ["hit", "victory"]


@pytest.mark.parametrize("name", JINGLES)
def test_a_jingle_is_audible_and_never_loud(name):
    with wave.open(io.BytesIO(wav(JINGLES[name]))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert 1000 < np.abs(samples).max() < 10_000
    assert samples[0] == samples[-1] == 0
