"""Each consideration, alone. The archer is a ranger with only the weights that a test gives it."""

import numpy as np
import pytest

from overlay.sim import targeting

ALL = (1, 2, 3, 4)
STILL = {"hp": 10_000, "speed": 0, "first_wave": 9999}


@pytest.fixture
def archery(make_arena):
    def make(**weights):
        arena = make_arena(
            content={
                "targeting": {"test": weights},
                "classes": {"ranger": {"targeting": "test", "speed": 0}},
                "monsters": {
                    "soldier": {"name": "Soldier", "value": 3, **STILL},
                    "healer": {"name": "Healer", "value": 5, **STILL},
                    "slinger": {"name": "Slinger", "value": 3, "weapons": ["bone_bow"], **STILL},
                },
            }
        )
        arena.join("ada", "ranger", at=(40, 16), manual=ALL)
        return arena

    return make


def choice(arena):
    arena.run(300)
    return arena.target_of("ada")


def why(arena):
    arena.chat("ada", "!why")
    arena.run(100)
    return arena.told("ada")[-1]


def test_the_archer_picks_the_healer_until_the_soldier_is_in_weapon_range(archery):
    arena = archery(bands=[{"within": "weapon", "times": 2, "kinds": ["soldier"]}])
    soldier, healer = arena.spawn("soldier", at=(56, 16)), arena.spawn("healer", at=(58, 20))
    assert choice(arena) == healer
    assert why(arena) == "your hero chose the Healer because it is the most valuable enemy in sight"
    arena.put(soldier, (50, 16))
    assert choice(arena) == soldier
    assert why(arena) == "your hero chose the Soldier because it is within easy reach"


def test_a_class_can_value_a_kind_its_own_way(archery):
    arena = archery(values={"soldier": 9})
    soldier, _ = arena.spawn("soldier", at=(50, 16)), arena.spawn("healer", at=(48, 20))
    assert choice(arena) == soldier


def test_remaining_health_counts(archery):
    arena = archery(wounded=1)
    _, wounded = arena.spawn("soldier", at=(48, 16)), arena.spawn("soldier", at=(50, 20), hp=3000)
    assert choice(arena) == wounded
    assert why(arena).endswith("it is wounded")


def test_who_is_hitting_me_counts(archery):
    arena = archery(attacker=2)
    healer, slinger = arena.spawn("healer", at=(48, 16)), arena.spawn("slinger", at=(50, 20))
    assert choice(arena) == healer
    arena.run(1000)
    assert choice(arena) == slinger
    assert why(arena).endswith("it is hitting you")


def test_self_preservation_starts_below_its_threshold(archery):
    arena = archery(fear=2, fear_below=0.5)
    healer, slinger = arena.spawn("healer", at=(48, 16)), arena.spawn("slinger", at=(50, 20), power=0.01)
    arena.run(1000)
    arena.set_hp("ada", 58)
    assert choice(arena) == healer
    arena.set_hp("ada", 50)
    assert choice(arena) == slinger
    assert why(arena).endswith("you are low on health and it can reach you")


def test_damage_to_the_base_counts_and_is_what_most_dmg_means(archery):
    arena = archery(base_damage=2)
    healer = arena.spawn("healer", at=(48, 16))
    ram = arena.spawn("ram", at=(28, 16), squad=900, hp=9999)
    assert choice(arena) == healer
    arena.run(1000)
    assert choice(arena) == ram
    assert why(arena).endswith("it is damaging the town")
    arena.join("bo", "rogue", at=(47, 16))
    arena.chat("bo", "!attack most-dmg")
    arena.run(50)
    assert arena.target_of("bo") == ram


def test_a_margin_stops_dithering(archery):
    arena = archery(wounded=1, switch_margin=0.15)
    first = arena.spawn("soldier", at=(48, 16))
    assert choice(arena) == first
    other = arena.spawn("soldier", at=(48, 20), hp=9000)
    assert choice(arena) == first
    assert why(arena).endswith("no other is enough better to switch")
    arena.set_hp(other, 8000)
    assert choice(arena) == other


def test_a_policy_beats_the_score_and_stands_until_a_bare_attack(archery):
    arena = archery()
    healer, big = arena.spawn("healer", at=(48, 16)), arena.spawn("soldier", at=(90, 16), hp=20_000)
    near, small = arena.spawn("soldier", at=(44, 16)), arena.spawn("soldier", at=(80, 16), hp=500)
    for line, wanted in (
        ("most-hp", big),
        ("least-hp", small),
        ("nearest", near),
        ("", healer),
        ("most-hp", big),
    ):
        arena.chat("ada", f"!attack {line}")
        assert choice(arena) == wanted
    bigger = arena.spawn("soldier", at=(70, 16), hp=30_000)
    arena.kill(big)
    assert choice(arena) == bigger
    assert why(arena).endswith("it fits your attack policy")


def test_why_with_no_target_says_so(archery):
    assert why(archery()) == "your hero has no target now"


def test_threat_turns_a_brawler_on_whoever_hurts_it_most(make_arena):
    arena = make_arena(content={"monsters": {"goblin": {"speed": 0}}})
    arena.join("gentle", "ranger", at=(42, 14), manual=ALL)
    fierce = arena.join("fierce", "ranger", at=(40, 20), manual=ALL, xp=10**6)
    goblin = arena.spawn("goblin", at=(50, 16), hp=9999)
    arena.run(300)
    assert arena.target_of(goblin) == arena.unit("gentle")
    arena.run(3000)
    assert arena.target_of(goblin) == fierce


def test_a_taunt_outranks_the_score_while_it_lasts(make_arena):
    arena = make_arena(content={"monsters": {"wolf": {"speed": 0}}, "classes": {"warrior": {"speed": 0}}})
    priest = arena.join("priest", "priest", at=(48, 16), manual=ALL)
    warrior = arena.join("warrior", "warrior", at=(44, 20), manual=ALL)
    wolf = arena.spawn("wolf", at=(50, 16), hp=9999, power=0.01)
    arena.run(300)
    assert arena.target_of(wolf) == priest
    arena.chat("warrior", "!skill 2")
    arena.run(100)
    assert arena.target_of(wolf) == warrior
    arena.run(4300)
    assert arena.target_of(wolf) == priest


def test_a_crowds_scans_are_spread_over_the_ticks(arena):
    for number in range(160):
        arena.chat(f"v{number}", "!join")
    arena.spawn(at=(95, 16))
    arena.run(50)
    slots, scans = [arena.slot(f"v{number}") for number in range(160)], []
    for _ in range(targeting.SCAN_EVERY_TICKS):
        arena.units.why[slots] = -1
        arena.run(50)
        scans.append([slot for slot in slots if arena.units.why[slot] != -1])
    assert sorted(np.concatenate(scans)) == sorted(slots)
    assert max(map(len, scans)) <= 40
