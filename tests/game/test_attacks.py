"""Wind-ups, ranges, weapons and stances."""

import pytest

from app.rules.outcomes import Blow, Burned
from overlay.frame import Amount, Shot
from overlay.sim import inbox
from overlay.sim.events import TargetChanged, TargetGained, TargetKilled, TargetLost, WeaponChanged
from overlay.sim.units import AttackState
from overlay.sim.world import MOST_EFFECT_CUES

ALL = (1, 2, 3, 4)


def hurt(arena, who):
    return arena.fighter(who).max_hp - arena.fighter(who).hp


def test_an_attack_winds_up_lands_at_its_moment_cools_down_and_goes_idle(arena):
    arena.join("ada", "warrior", at=(43, 16), manual=ALL)
    dummy = arena.spawn(at=(45, 16))
    states = []
    for _ in range(10):
        arena.run(50)
        states.append((int(arena.units.attack_state[arena.slot("ada")]), hurt(arena, dummy) > 0))
    assert states == [(AttackState.ATTACKING, False)] * 6 + [(AttackState.COOLDOWN, True)] * 4
    arena.kill(dummy)
    arena.run(1000)
    assert arena.units.attack_state[arena.slot("ada")] == AttackState.IDLE


def test_a_wind_up_roots_the_attacker(arena):
    arena.join("ada", "warrior", at=(43, 16), manual=ALL)
    dummy = arena.spawn(at=(45, 16))
    arena.run(50)
    arena.put(dummy, (50, 16))
    arena.run(250)
    assert arena.distance("ada", (43, 16)) == 0
    arena.run(200)
    assert arena.where("ada")[0] > 43


@pytest.mark.parametrize(
    ("x", "chases", "strikes"), [(43, False, True), (52, True, False), (60, False, False)]
)
def test_scan_range_starts_a_chase_and_weapon_range_a_strike(arena, x, chases, strikes):
    arena.join("ada", "priest", at=(x, 16), manual=ALL)
    goblin = arena.spawn("goblin", at=(40, 16))
    arena.run(450)
    assert (arena.where(goblin)[0] > 41, bool(arena.strikes_by(goblin))) == (chases, strikes)


def test_an_unsteered_hero_paths_to_the_nearest_enemy_through_the_gate(arena):
    arena.join("ada", "warrior")
    arena.put("ada", (14, 2))
    near, far = arena.spawn(at=(40, 2)), arena.spawn(at=(58, 30))
    arena.run_until(lambda: arena.strikes_by("ada"))
    assert hurt(arena, near) > 0 == hurt(arena, far)


def test_a_unit_changes_to_the_weapon_that_can_hit_its_target(make_arena):
    arena = make_arena(content={"monsters": {"bat": {"speed": 0, "hp": 999}}})
    ada = arena.join("ada", "warrior", at=(43, 16), manual=ALL)
    bat = arena.spawn("bat", at=(50, 16))
    arena.run(1000)
    arena.kill(bat)
    arena.spawn(at=(45, 16))
    arena.run(2000)
    assert [name for _, name in arena.strikes_by("ada")] == ["javelin", "sword"]
    changes = [e for e in arena.attack_events if isinstance(e, WeaponChanged)]
    assert changes == [WeaponChanged(ada, "javelin"), WeaponChanged(ada, "sword")]


def test_a_projectile_hurts_when_it_lands_and_says_where_it_came_from(arena):
    arena.world.cues = []
    arena.join("ada", "ranger", at=(40, 16), manual=ALL)
    dummy = arena.spawn(at=(50, 16))
    arena.run(700)
    assert [cue for cue in arena.world.cues if isinstance(cue, Shot)] == [
        Shot(350, "arrow", (40, 16), (50, 16), 350)
    ]
    assert not hurt(arena, dummy)
    arena.run(50)
    (blow,) = [cue for cue in arena.world.cues if isinstance(cue, Amount)]
    assert (blow.unit, blow.source, blow.amount) == (dummy, (40, 16), hurt(arena, dummy))


def test_an_area_weapon_hits_those_beside_its_target_and_no_others(arena):
    for name, y in (("ada", 16), ("bo", 18.9), ("cy", 23)):
        arena.join(name, "ranger", at=(40, y), manual=ALL)
    catapult = arena.spawn("catapult", at=(50, 14), hp=9999)
    arena.run_until(lambda: arena.strikes_by(catapult))
    assert [hurt(arena, name) > 0 for name in ("ada", "bo", "cy")] == [True, True, False]


def test_a_victim_strikes_back_at_an_attacker_it_could_not_see(arena):
    ada = arena.join("ada", "ranger", at=(40, 16), manual=ALL)
    arena.chat("ada", "!stance siege")
    goblin = arena.spawn("goblin", at=(59, 16))
    arena.run(500)
    assert arena.target_of(goblin) is None
    arena.run(500)
    assert arena.target_of(goblin) == ada


def test_siege_trades_movement_for_range(arena):
    for name, y in (("normal", 4), ("dug_in", 28)):
        arena.join(name, "ranger", at=(40, y), manual=ALL)
        arena.spawn(at=(59, y))
    arena.chat("dug_in", "!stance")
    arena.run(800)
    assert arena.strikes_by("dug_in")
    assert not arena.strikes_by("normal")
    starts = {name: arena.where(name) for name in ("normal", "dug_in")}
    for name in starts:
        arena.chat(name, "!goto gate")
    arena.run(1000)
    assert arena.distance("dug_in", starts["dug_in"]) == pytest.approx(
        0.4 * arena.distance("normal", starts["normal"])
    )


def test_a_class_with_no_siege_stance_is_told_so(arena):
    arena.join("ada", "rogue")
    arena.chat("ada", "!stance siege")
    assert arena.told("ada") == ["siege is for ranger, mage, priest"]


def test_a_catapult_digs_in_beyond_its_plain_range(arena):
    arena.join("ada", at=(1, 1))
    catapult = arena.spawn("catapult", at=(60, 8), squad=900)
    arena.run_until(lambda: arena.strikes_by(catapult))
    assert arena.units.siege[arena.slot(catapult)]
    assert arena.where(catapult)[0] > 24 + 20
    assert hurt(arena, "gate")


def test_targets_gained_changed_lost_and_killed_are_typed_events(arena):
    ada = arena.join("ada", "ranger", at=(40, 16), manual=ALL)
    first, second = arena.spawn(at=(45, 16)), arena.spawn(at=(75, 16), hp=10**7)
    arena.run(250)
    arena.put(first, (90, 16))
    arena.run(250)
    arena.put(first, (45, 16))
    arena.run(250)
    arena.chat("ada", "!attack most-hp")
    arena.run(250)
    arena.set_hp(second, 1)
    arena.set_hp(first, 0)
    arena.put(second, (50, 16))
    arena.units.alive[arena.slot(first)] = False
    arena.run(3000)
    assert [event for event in arena.attack_events if event.unit == ada] == [
        TargetGained(ada, first),
        TargetLost(ada, first),
        TargetGained(ada, first),
        TargetChanged(ada, first, second),
        TargetKilled(ada, second, ordered=False),
    ]


def test_the_kill_of_an_ordered_target_is_marked_as_ordered(make_arena):
    arena = make_arena(waves=True)
    ada = arena.join("ada", "ranger")
    arena.run(1100)
    arena.chat("ada", "!attack 2")
    ordered = arena.battle.spawner.unit_numbered(2)
    arena.run_until(lambda: any(isinstance(e, TargetKilled) and e.unit == ada for e in arena.attack_events))
    assert TargetKilled(ada, ordered, ordered=True) in arena.attack_events


def test_a_priest_heals_the_ally_with_the_lowest_share_of_health(arena):
    arena.join("priest", "priest", at=(40, 16))
    arena.join("tank", "warrior", at=(44, 12))
    arena.join("mage", "mage", at=(44, 20))
    arena.set_hp("tank", 70)  # 37%
    arena.set_hp("mage", 50)  # 53%
    arena.run(50)
    assert (arena.fighter("tank").hp > 70, arena.fighter("mage").hp) == (True, 50)


def test_a_shield_takes_blows_until_it_is_spent(arena):
    arena.join("ada", "priest", at=(40, 16), manual=ALL, holdings={"ward": 1})
    orc = arena.spawn("orc", at=(43, 16), hp=9999, crit=0)
    arena.chat("ada", "!use 3")
    arena.run_until(lambda: hurt(arena, "ada"))
    assert len(arena.strikes_by(orc)) >= 4


def test_a_slow_holds_a_monster_back_for_its_duration(arena):
    arena.join("ada", "ranger", at=(50, 16), manual=ALL)
    orc = arena.spawn("orc", at=(63, 16), hp=9999)
    arena.chat("ada", "!skill 2")
    arena.run(100)
    start = arena.where(orc)
    arena.run(1000)
    assert arena.distance(orc, start) == pytest.approx(4.5 * 0.4)


def test_a_burn_bites_each_second_and_is_credited_to_its_caster(arena):
    ada = arena.join("ada", "rogue", at=(40, 16), manual=ALL)
    dummy = arena.spawn(at=(47, 16))
    arena.chat("ada", "!skill 2")
    arena.run(8000)
    assert [burn.source for burn in arena.seen(Burned)] == [ada] * 5
    assert arena.battle.referee.combat.tallies["ada"].damage == hurt(arena, dummy)


def test_a_buff_multiplies_damage_until_it_ends(make_arena):
    steady = {"weapons": {"bow": {"effects": [{"kind": "damage", "amount": [10, 10]}]}}}
    arena = make_arena(content={**steady, "classes": {"ranger": {"crit": 0}}})
    arena.join("ada", "ranger", at=(40, 16), manual=ALL)
    arena.spawn(at=(47, 16))
    arena.chat("ada", "!use 2")
    arena.run(23_000)
    assert [cast.impacts[0][2] for cast in arena.casts if cast.impacts] == [16] * 17 + [10] * 2


@pytest.mark.parametrize("boss", ["ogre", "lich", "dragon"])
def test_a_boss_telegraph_can_be_dodged_through_ten_seconds_of_video_delay(make_arena, boss):
    arena = make_arena(content={"monsters": {boss: {"speed": 0, "hp": 10**6}}})
    for name in ("stays", "dodges"):
        arena.join(name, "ranger", at=(44, 16), manual=ALL, xp=10**6)
    monster = arena.spawn(boss, at=(58, 16), power=0.3)
    arena.run_until(lambda: arena.world.telegraphs)
    arena.run(10_000 + 3000)  # the delay, and time to type
    arena.chat("dodges", "!goto d1")
    arena.run(3100)
    (blast,) = [
        cast for cast in arena.casts if cast.actor == monster and cast.time_ms == 16_000 and cast.impacts
    ]
    assert [impact[0] for impact in blast.impacts] == [arena.unit("stays")]


def test_killing_the_boss_calls_its_telegraph_off(arena):
    arena.join("ada", "ranger", at=(44, 16))
    ogre = arena.spawn("ogre", at=(58, 16))
    arena.run_until(lambda: arena.world.telegraphs)
    arena.kill(ogre)
    arena.run(50)
    assert not arena.world.telegraphs


def test_a_tick_shows_only_so_many_blows_but_every_one_lands(arena):
    arena.join("ada", at=(43, 16))
    dummies = [arena.spawn(at=(60, 16)) for _ in range(MOST_EFFECT_CUES + 10)]
    arena.world.cues = []
    inbox.apply_all(arena.world, [Burned(arena.unit("ada"), (unit, Blow.HIT, 5, 70)) for unit in dummies])
    assert len(arena.world.cues) == MOST_EFFECT_CUES
    assert {arena.units.hp[arena.slot(unit)] for unit in dummies} == {70}
