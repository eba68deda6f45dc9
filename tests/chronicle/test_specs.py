"""Specs, mastery and rested XP."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.protocol import Cheer
from app.rules.advancement import specs
from app.rules.advancement.claims import Claim, Gains, settle
from app.rules.advancement.content import MasteryRules
from app.rules.looks import wardrobe
from app.rules.profile import Profile
from app.runtime.api import presenters
from tests.support.chronicle import CONTENT, at_level, next_stream

OTHERS = [name for name, spec in CONTENT.specs.items() if not spec.default]
TODAY = 740_000


def play_on(profile, day, xp=0):
    return settle(CONTENT.levels, profile, Claim("mage", day, 2, 10), xp, Gains())


def test_each_class_has_three_and_each_new_one_swaps_two_skills_its_weapon_and_its_sprite():
    assert [len(specs.of_class(CONTENT, name)) for name in CONTENT.classes] == [3] * 5
    for spec, unit in (
        (CONTENT.specs[name], CONTENT.heroes[CONTENT.specs[name].kind(name)]) for name in OTHERS
    ):
        own = CONTENT.classes[spec.of]
        assert len(set(unit.skills) - set(own.skills)) == 2 and unit.weapons != own.weapons
        assert unit.sprite != spec.of and (unit.speed, unit.normal) != (own.speed, own.normal)


def test_a_spec_waits_for_level_ten_and_is_free(arena):
    arena.join("ada", "warrior", xp=at_level(9), gold=50)
    arena.chat("ada", "!spec berserker")
    assert arena.told("ada") == ["Berserker comes at level 10"]
    arena.give("ada", xp=at_level(10))
    arena.chat("ada", "!spec beserker")
    assert (arena.fighter("ada").kind, arena.profile("ada").gold) == ("warrior_berserker", 50)
    arena.chat("ada", "!spec guardian")
    assert arena.fighter("ada").kind == "warrior"


def test_a_change_in_a_wave_waits_for_its_end_and_each_class_keeps_its_own(besiege):
    town = besiege(0)
    town.join("ada", "mage", xp=at_level(10))
    town.chat("ada", "!spec pyro")
    town.start_wave()
    town.chat("ada", "!spec monk")
    assert town.fighter("ada").kind == "mage_pyromancer"
    assert town.told("ada")[-1] == "Monk: a priest after this wave"
    shown = presenters.hero(town.battle, town.profile("ada"))
    assert (shown.hero_class, shown.next_class, shown.progress.spec) == ("mage", "priest", "monk")
    town.finish_wave()
    assert town.fighter("ada").kind == "priest_monk"
    town.chat("ada", "!class mage")
    assert town.fighter("ada").kind == "mage_pyromancer"


def test_an_unknown_spec_or_a_question_lists_ones_own_and_a_change_of_class_is_said(arena):
    for number, line in enumerate(("!spec 2", "!spec Fire Mage", "!mastery monk", "!spec monk info")):
        arena.join(name := f"v{number}", "mage", xp=at_level(12))
        arena.chat(name, line)
        assert arena.told(name)[-1].startswith("You are Wizard, mastery 0. !spec pyromancer")
    arena.chat("v0", "!spec berserker")
    assert arena.told("v0")[-1] == "Berserker: now a warrior"


def test_a_spec_in_place_of_a_class_is_taken_from_its_level_and_gives_the_class_before(arena):
    def kinds_after(*lines):
        return [(arena.chat("ada", line), arena.fighter("ada").kind)[1] for line in lines]

    arena.join("ada", "mage")
    assert kinds_after("!class paladin", "!join sniper", "!join berserker") == [
        "warrior",
        "ranger",
        "warrior",
    ]
    arena.give("ada", xp=at_level(12))
    assert kinds_after("!join berserker", "!class paladin") == ["warrior_berserker", "warrior_paladin"]
    assert kinds_after("!join pyro", "!class mage") == ["mage_pyromancer"] * 2
    assert kinds_after("!class wizard") == ["mage"]
    arena.chat("ada", "!leave")
    assert kinds_after("!join sniper") == ["ranger_sniper"]


@pytest.mark.parametrize("name", OTHERS)
def test_a_spec_fights_with_its_own_weapon_and_casts_a_new_skill_by_name(arena, name):
    spec = CONTENT.specs[name]
    arena.join("ada", spec.of, xp=at_level(10), at=(50, 16), manual=(1, 2, 3, 4))
    arena.chat("ada", f"!spec {name}")
    arena.spawn(at=(53, 16))
    arena.set_hp("ada", 90)
    for skill in spec.swaps.values():
        arena.chat("ada", f"!skill {CONTENT.skills[skill].name}")
    arena.run(5000)
    assert {skill for _, skill in arena.casts_by("ada")} == set(spec.swaps.values())
    assert {weapon for _, weapon in arena.strikes_by("ada")} == {spec.weapons[0]}


def test_a_paladin_smites_only_the_undead_harder(make_arena):
    def dealt(tags):
        arena = make_arena()
        arena.join("ada", "warrior", xp=at_level(10), at=(50, 16))
        arena.chat("ada", "!spec paladin")
        dummy = arena.spawn(at=(53, 16), tags=tags)
        arena.run(8000)
        return arena.fighter(dummy).max_hp - arena.fighter(dummy).hp

    assert dealt(("undead",)) / dealt(("beast",)) == pytest.approx(1.9, abs=0.03)


def test_a_newcomer_takes_the_rarest_class_whatever_the_specs(arena):
    for name in ("warrior", "rogue", "ranger", "mage"):
        arena.join(name, name, xp=at_level(10))
    arena.chat("warrior", "!spec paladin")
    arena.chat("new", "!join")
    assert arena.fighter("new").kind == "priest"


def test_level_ten_tells_of_specs_and_a_bare_spec_lists_them(besiege):
    town = besiege(0)
    town.join("ada", "ranger", xp=at_level(10) - 1)
    town.finish_wave()
    assert "New spec: !spec sniper" in [cheer.text for cheer in town.seen(Cheer)]
    town.chat("ada", "!spec")
    assert town.told("ada")[-1].startswith("You are Hunter, mastery 0. !spec sniper: stands far back")


def test_mastery_goes_on_past_the_highest_level_for_the_spec_that_fought_and_earns_a_title(besiege):
    town = besiege(0, content={"mastery": {"first_xp": 4, "step_xp": 0}})
    town.join("ada", "priest", xp=at_level(60))
    town.chat("ada", "!spec druid")
    town.chat("ada", "!look title druid")
    assert town.told("ada")[-1] == "to earn the Druid, earn 4 mastery ranks as druid"
    town.finish_wave()
    profile = town.profile("ada")
    assert profile.progress.mastery == {"priest_druid": town.rewards[-1].xp}
    titles = wardrobe.owned(town.catalog.content, profile, "title")
    assert {"adept", "druid"} <= set(titles) and "monk" not in titles


@given(st.integers(1, 50), st.integers(0, 20), st.integers(1, 200), st.integers(0, 3000))
@settings(derandomize=True, max_examples=150)
def test_a_rank_is_what_paying_for_each_in_turn_gives(first, step, most, xp):
    rank, left = 0, xp
    while left >= (needed := min(first + step * rank, most)):
        rank, left = rank + 1, left - needed
    assert specs.rank_at(MasteryRules(first_xp=first, step_xp=step, most_xp=most), xp) == (rank, left, needed)


def test_days_away_double_xp_until_they_are_spent_and_playing_daily_earns_none():
    profile = Profile("1", "ada", "mage", xp=at_level(20))
    a_day = 2 * (at_level(21) - at_level(20))
    assert [play_on(profile, TODAY + day, 100) for day in (0, 1, 4)] == [100, 100, 200]
    assert profile.progress.rested == 2 * a_day - 100
    assert play_on(profile, TODAY + 4, 10_000) == 10_000 + 2 * a_day - 100
    play_on(profile, TODAY + 400)
    assert profile.progress.rested == 10 * a_day


@given(st.lists(st.integers(0, 25), min_size=1, max_size=14))
@settings(derandomize=True, max_examples=150)
def test_however_the_clock_is_moved_no_date_earns_rest_twice(days):
    profile, a_day = Profile("1", "ada", "mage"), 2 * at_level(2)
    earned = sum(play_on(profile, TODAY + day, 10**6) - 10**6 for day in days)
    assert earned <= a_day * max(max(days) - min(days) - 1, 0)
    assert sum(play_on(profile, TODAY + day, 10**6) - 10**6 for day in days * 2) + earned <= a_day * 25


def test_a_clock_that_was_years_ahead_does_not_stop_rest_once_it_is_right():
    profile = Profile("1", "ada", "mage")
    for day in (0, 4000, 1):
        play_on(profile, TODAY + day, 10**6)
    assert play_on(profile, TODAY + 3, 1000) > 1000


def test_rested_xp_is_paid_through_the_ledger(besiege):
    town = besiege(1)
    town.finish_wave()
    next_stream(town, days=3)
    town.finish_wave()
    reward = town.rewards[-1]
    assert reward.xp == 2 * reward.gains.rested > 0
    assert town.profile("v0").xp == sum(it.xp for it in town.rewards)
