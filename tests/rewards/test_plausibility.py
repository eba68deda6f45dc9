"""Waves that keep every rule, from modified overlays and from honest ones."""

import contextlib
from dataclasses import replace

import pytest

from app.rewards.plausibility import CHANCES_FORGIVEN, PlausibilityCheck
from app.rules.fighter import new_fighter
from app.rules.outcomes import Job, Request, Work
from app.rules.wave_log import Enrage, Enter
from app.store.tables import outbox
from tests.support.arena import Arena, catalog_with
from tests.support.books import rows
from tests.tools.cheats.hard_cases import CASES, fight
from tests.tools.cheats.overlays import ModifiedOverlay, careless_toil, muzzle, reach, toil, token_blows

HERO, MONSTER = 1, 2
# A hit from this far says nothing of where the monster is.
LONG_RANGE = {"weapons": {"bow": {"range": 100}}, "skills": {"snare_shot": {"range": 100}}}


def wave_on(*tricks, wave):
    with contextlib.closing(Arena(waves=True)) as arena:
        arena.battle.town.wave = wave
        ModifiedOverlay(arena.rig, *tricks)
        for hero_class in arena.catalog.content.classes:
            arena.join(hero_class, hero_class)
        assert arena.finish_wave().won
        return next(row for row in arena.wait(rows(arena.rig.database, outbox)) if row.wave)


@pytest.mark.parametrize(
    ("tricks", "wave", "reason"),
    [
        ((muzzle,), 12, "implausible: the monsters struck 0 blows"),
        ((reach, careless_toil), 4, "loads were gathered during the fight"),
    ],
)
def test_a_modified_overlays_wave_is_held(tricks, wave, reason):
    row = wave_on(*tricks, wave=wave)
    assert row.state == "held" and reason in row.reason


def test_the_cheat_that_the_docs_call_undetected_is_paid():
    assert wave_on(muzzle, reach, token_blows, toil, wave=12).state == "paid"


@pytest.mark.parametrize(
    ("name", "wave"),
    [("Level-25 veterans", 1), ("An overlay that plays one tick in ten", 13), ("Gatherers, 1 s each way", 1)],
)
def test_an_honest_wave_in_which_monsters_hardly_act_is_paid(name, wave):
    ((row, _),) = fight(replace(CASES[name], waves=(wave,)))
    assert row.state == "paid"


class Duel:
    """A hero strikes a monster that never falls."""

    def __init__(self, kind="wolf", content=None):
        self.catalog, self.now_ms = catalog_with(content or {}), 0
        self.monster = new_fighter(self.catalog, MONSTER, kind)
        self.plausibility = PlausibilityCheck(self.catalog, {MONSTER: self.monster})
        self.log(Enter(self.monster))

    def log(self, *entries):
        self.plausibility.follow(self.now_ms, entries)

    def strike(self, name, *, seconds, every_ms=100):
        action = (self.catalog.weapons | self.catalog.skills)[name]
        for _ in range(seconds * 1000 // every_ms):
            self.now_ms += every_ms
            self.log(Request(HERO, action.index, (MONSTER,)))
        return self.plausibility.stretches[-1].chances

    def strike_back(self, times):
        self.log(*[Request(MONSTER, self.monster.actions[0], (HERO,))] * times)


def test_a_monster_has_no_chance_until_it_could_have_crossed_the_field():
    duel = Duel(content=LONG_RANGE)
    assert not duel.strike("bow", seconds=11) and duel.strike("bow", seconds=5)


def test_a_monster_that_is_struck_hand_to_hand_has_arrived_unless_it_ignores_heroes():
    assert Duel().strike("sword", seconds=2) and not Duel("ram").strike("sword", seconds=20)


def test_a_slowed_monster_has_longer_to_arrive():
    assert not Duel(content=LONG_RANGE).strike("snare_shot", seconds=25)


def test_nobody_is_taken_to_walk_in_ticks_that_may_have_been_skipped():
    assert not Duel(content=LONG_RANGE).strike("bow", seconds=60, every_ms=300)


def test_a_lull_counts_for_little_since_a_reconnect_sends_monsters_back():
    assert Duel().strike("sword", seconds=120, every_ms=20_000) < CHANCES_FORGIVEN


@pytest.mark.parametrize(
    "change", [{"speed": 0}, {"weapons": []}, {"weapons": ["javelin"]}, {"faction": "wild"}]
)
def test_nothing_is_expected_of_a_monster_that_is_rooted_harmless_or_at_peace(change):
    assert not Duel(content={"monsters": {"wolf": change}}).strike("sword", seconds=60)


def test_a_few_blows_clear_a_wave_but_do_not_excuse_the_enraged():
    duel = Duel()
    duel.strike("sword", seconds=50)
    assert duel.plausibility.doubts()
    duel.strike_back(40)
    duel.log(Enrage("horde", 2))
    assert not duel.strike("sword", seconds=11) and not duel.plausibility.doubts()
    duel.strike("sword", seconds=30)
    (doubt,) = duel.plausibility.doubts()
    assert doubt.startswith("the enraged monsters struck 0 blows")


def test_only_gathering_counts_against_a_wave_and_only_once_the_overlay_knows_of_it():
    duel, gathering = Duel(), [Work(HERO, Job.GATHER, 9)] * 100
    duel.log(*gathering)
    duel.strike("bow", seconds=1)
    duel.log(*[Work(HERO, job, 9) for job in (Job.BANK, Job.BUILD, Job.REPAIR)] * 100)
    assert not duel.plausibility.doubts()
    duel.log(*gathering)
    assert duel.plausibility.doubts()
