"""The round of rest, break and wave, and what it pays."""

from collections import Counter

import pytest

from app.protocol import Retreat, Spawned, WaveEnded
from app.rules.outcomes import Removed
from app.rules.wave_plan import plan_wave
from tests.support.arena import built_in


def kinds_alive(arena):
    return Counter(f.kind for f in arena.battle.referee.combat.fighters.values() if f.hp)


def in_wave(arena):
    return lambda: arena.world.phase.name == "wave"


@pytest.mark.parametrize("seed", range(4))
def test_five_new_heroes_win_the_first_wave_within_25_seconds(make_arena, seed):
    arena = make_arena(waves=True, seed=seed)
    for number in range(5):
        arena.chat(f"v{number}", "!join")
    arena.run_until(in_wave(arena))
    arena.run_until(lambda: arena.seen(WaveEnded), 25_000)
    assert arena.seen(WaveEnded) == [WaveEnded(1, True)]
    assert all(arena.profile(f"v{n}").xp > 0 and arena.profile(f"v{n}").gold > 0 for n in range(5))


def test_the_game_rests_until_someone_joins_and_the_break_counts_from_then(make_arena):
    arena = make_arena(waves=True)
    arena.run(30_000)
    assert arena.world.phase.name == "rest"
    arena.join("ada")
    arena.run_until(in_wave(arena))
    assert arena.world.now_ms == 31_000


def test_a_bare_join_takes_the_rarest_class_and_later_keeps_the_stored_one(arena):
    for name, hero_class in (("a", "warrior"), ("b", "rogue"), ("c", "mage"), ("d", "priest")):
        arena.join(name, hero_class)
    arena.chat("e", "!join")
    assert arena.fighter("e").kind == "ranger"
    arena.join("f", "mage")
    arena.chat("c", "!leave")
    arena.chat("e", "!leave")
    arena.chat("c", "!join")
    assert arena.fighter("c").kind == "mage"


def test_a_command_before_joining_says_how_to_join(arena):
    for line in ("!skill 1", "!stats", "!buy potion", "!leave"):
        arena.chat("ada", line)
    assert arena.told("ada") == [*["type !join first"] * 3, "you are not on the field. !join puts you on it"]


@pytest.mark.parametrize(("viewers", "militia"), [(0, 0), (1, 2), (2, 1), (3, 0)])
def test_militia_fill_in_for_one_or_two_viewers(make_arena, viewers, militia):
    arena = make_arena(waves=True)
    for number in range(viewers):
        arena.join(f"v{number}")
    arena.run(2000)
    assert kinds_alive(arena)["militia"] == militia


def test_waves_grow_with_the_crowd_but_never_past_the_cap():
    content = built_in().content
    plans = {heroes: plan_wave(content, 9, heroes, seed=1) for heroes in (5, 50, 500, 5000)}
    counts = [sum(squad.count for squad in plan) for plan in plans.values()]
    assert counts == sorted(counts)
    assert counts[-1] <= content.waves.most_monsters + content.waves.most_kinds
    per_hero = [
        sum(squad.count * squad.toughness * content.monsters[squad.kind].cost for squad in plan) / heroes
        for heroes, plan in plans.items()
    ]
    assert per_hero == pytest.approx([per_hero[0]] * 4)


def test_every_home_monster_is_met_by_wave_fifteen_and_a_boss_leads_every_fifth():
    content = built_in().content
    met = [{squad.kind for squad in plan_wave(content, wave, 3, seed=wave)} for wave in range(1, 31)]
    assert set().union(*met[:15]) == set(content.regions["meadow"].only_here)
    bosses = {n: kinds & {"ogre", "lich", "dragon"} for n, kinds in enumerate(met, 1)}
    assert [(n, *kinds) for n, kinds in bosses.items() if kinds] == list(
        zip(range(5, 31, 5), ["ogre", "lich", "dragon"] * 2, strict=True)
    )


def test_a_fallen_hero_revives_at_the_keep(arena):
    arena.join("ada", at=(60, 16))
    arena.kill("ada")
    arena.run(arena.catalog.content.combat.revive_ms - 100)
    assert arena.fighter("ada").hp == 0
    arena.run(200)
    assert arena.fighter("ada").hp == arena.fighter("ada").max_hp
    assert arena.where("ada")[0] < 20


def test_a_corpse_stays_for_a_set_time(arena):
    arena.join("ada")
    monster = arena.spawn(at=(90, 16))
    arena.kill(monster)
    arena.run(arena.catalog.content.combat.corpse_ms - 100)
    assert monster in arena.units.slot_of
    arena.run(200)
    assert monster not in arena.units.slot_of


def test_the_keep_can_fall_for_a_smaller_reward_and_a_setback_and_play_goes_on(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.battle.town.wave = 24
    assert arena.finish_wave() == WaveEnded(24, False)
    full = arena.catalog.content.rewards.xp + 23 * arena.catalog.content.rewards.xp_per_wave
    assert 0 < arena.rewards[0].xp < full / 2
    arena.run_until(in_wave(arena))
    assert arena.world.phase.wave == 18
    assert arena.fighter("keep").hp == arena.fighter("keep").max_hp


def test_enraged_monsters_ignore_heroes_and_storm_the_town(make_arena):
    arena = make_arena(
        waves=True, content={"waves": {"enrage_after_ms": 100}, "monsters": {"rat": {"hp": 9999}}}
    )
    arena.join("ada", "ranger")
    arena.run_until(lambda: arena.fighter("gate").hp < arena.fighter("gate").max_hp)
    assert arena.fighter("ada").hp == arena.fighter("ada").max_hp


def test_a_broken_squad_retreats_and_is_gone(make_arena):
    arena = make_arena(waves=True, content={"monsters": {"rat": {"first_wave": 99}, "goblin": {"squad": 9}}})
    for number in range(4):
        arena.join(f"v{number}")
    arena.run_until(in_wave(arena))
    last, *others = [event.unit for event in arena.seen(Spawned) if event.kind == "goblin"]
    arena.put(last, (70, 16))
    for goblin in others:
        arena.kill(goblin)
    arena.run(1000)
    assert arena.seen(Retreat)
    assert arena.where(last)[0] > 74
    assert arena.finish_wave().won
    assert Removed(last) in arena.events


def test_a_used_potion_is_debited_when_the_wave_is_sealed(make_arena):
    arena = make_arena(waves=True, content={"items": {"tonic": {"drop_chance": 0}}})
    arena.join("ada")
    arena.run_until(in_wave(arena))
    arena.chat("ada", "!use 2")
    arena.run(500)
    assert (arena.fighter("ada").items["tonic"], arena.profile("ada").holdings["tonic"]) == (1, 2)
    arena.finish_wave()
    assert (arena.fighter("ada").items["tonic"], arena.profile("ada").holdings["tonic"]) == (1, 1)


def test_an_abandoned_wave_pays_nothing_and_releases_the_potion(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.run_until(in_wave(arena))
    arena.chat("ada", "!use 2")
    arena.run(500)
    arena.chat("ada", "!leave")
    arena.run(500)
    assert arena.world.phase.name == "rest"
    assert not kinds_alive(arena).keys() & arena.catalog.content.monsters.keys()
    arena.chat("ada", "!join")
    assert (arena.fighter("ada").items["tonic"], arena.rewards) == (2, [])


def test_a_potion_drunk_in_a_break_is_sealed_within_a_minute(arena):
    arena.join("ada")
    arena.set_hp("ada", 5)
    arena.battle.referee.open_period(1, None)
    arena.chat("ada", "!use 1")
    arena.run(60_100)
    assert arena.profile("ada").holdings["potion"] == 2


def test_everyone_on_the_field_earns_and_a_latecomer_earns_less(make_arena):
    arena = make_arena(waves=True)
    for name in ("ada", "bo", "cy"):
        arena.join(name, "ranger")
    arena.join("lurker", at=(1, 1))
    arena.run(9000)
    arena.join("late", at=(1, 31))
    arena.finish_wave()
    xp = {reward.user_id: reward.xp for reward in arena.rewards}
    assert 0 < xp["late"] < xp["lurker"] < xp["ada"]


def test_past_the_cap_the_longest_idle_hero_sleeps(make_arena):
    arena = make_arena(field={"cap": 2})
    arena.join("ada")
    arena.join("bo")
    arena.chat("ada", "!attack")
    arena.join("cy")
    assert set(arena.battle.roster.heroes) == {"ada", "cy"}


def test_an_overlay_that_reconnects_in_mid_wave_carries_on(make_arena):
    arena = make_arena(waves=True)
    for name in ("ada", "bo", "cy"):
        arena.join(name)
    arena.chat("ada", "!goto gate")
    arena.run(8000)
    arena.rig.connect()
    assert arena.finish_wave().won
    assert not arena.refusals("not_ready")
    arena.run(3000)
    assert arena.distance("ada", (30, 16)) < 3
