"""What each boss does, and elites."""

import pytest

from app.master.saves import checkpoints
from app.rules.inventory import piece_name
from app.rules.outcomes import Request
from app.rules.wave_log import Sweep
from app.toml_files import merged
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter
from tests.support.chronicle import CONTENT, firsts, held, monsters
from tests.support.sieges import STANDOFF

STILL = merged(STANDOFF, {"sieges": {"crisis_waves": []}, "buildings": {"tower": {"weapons": []}}})
WHERE = {
    name: (region, spec.monsters.get(name, CONTENT.monsters[name].first_wave))
    for region, spec in CONTENT.regions.items()
    for name in (*spec.only_here, *spec.monsters)
    if CONTENT.monsters[name].boss
}


@pytest.fixture
def face(besiege):
    """The boss stands still at the far edge, where no hero goes."""

    def make(boss, heroes=5):
        town, (region, wave) = besiege(heroes, like=STILL), WHERE[boss]
        town.skip_to(wave, region=region)
        town.start_wave()
        town.run(500)
        return town, monsters(town, boss)[0]

    return make


def wound(town, monster, to):
    town.battle.referee.record(Sweep("monsters", "harm", monster.hp / monster.max_hp - to, only=monster.id))
    town.run(500)


def strike(town, monster):
    """What one of the warrior's blows takes from it."""
    hero, before = town.fighter("v0"), monster.hp
    hero.ready_at_ms.clear()
    hero.crit = 0
    town.battle.referee.combat.act(Request(hero.id, hero.actions[0], (monster.id,)))
    return before - monster.hp


def test_no_two_bosses_share_a_mechanic_or_a_crisis():
    def mechanic(boss):
        moves = [
            (it.on, bool(it.summons), it.summons == "self", [(a.who, a.do) for a in it.acts])
            for it in boss.moves
        ]
        return str([moves, [(it.on, it.do) for it in boss.triggers]])

    assert len({mechanic(CONTENT.monsters[name]) for name in WHERE}) == len(WHERE) == 12
    assert sorted(boss for crisis in CONTENT.crises.values() for boss in crisis.bosses) == sorted(WHERE)


def test_the_ogre_rages_when_wounded(face):
    town, ogre = face("ogre")
    assert ogre.buff == 1
    wound(town, ogre, 0.3)
    assert ogre.buff == 1.5 and "The Ogre King flies into a rage!" in town.headlines()


def test_the_lich_raises_the_dead_at_its_side(face):
    town, lich = face("lich")
    town.run(15_000)
    before = {it.id for it in monsters(town, "archer")}
    town.run_until(lambda: "The Lich raises the dead!" in town.headlines())
    raised = [it for it in monsters(town, "archer") if it.id not in before]
    assert len(raised) == 2 and all(town.distance(it.id, town.where(lich.id)) < 7 for it in raised)


def test_the_dragon_burns_the_walls_and_not_the_keep(face):
    town, _ = face("dragon")
    town.run(19_000)
    assert (town.health("gate"), town.health("keep")) == (pytest.approx(0.88, abs=0.01), 1)


@pytest.mark.parametrize("heroes", [5, 20])
def test_the_toad_king_gulps_down_a_fifth_of_any_crowd(face, heroes):
    town, _ = face("fen_toad_king", heroes)
    town.run_until(lambda: "The Toad King gulps down a hero!" in town.headlines())
    hurt = [name for name in town.battle.roster.heroes if town.health(name) < 0.5]
    assert len(hurt) == heroes // 5


def test_the_hag_drains_the_heroes_to_heal_herself(face):
    town, hag = face("fen_hag")
    wound(town, hag, 0.5)
    town.run(7500)
    assert (town.health("v1"), hag.hp / hag.max_hp) == pytest.approx((0.94, 0.53), abs=0.01)


def test_the_hydra_regrows_unless_it_burns(face):
    town, hydra = face("fen_hydra")
    wound(town, hydra, 0.5)
    town.run(4000)
    assert hydra.hp / hydra.max_hp == pytest.approx(0.54, abs=0.001)
    town.battle.referee.record(Sweep("monsters", "burn", 0.0001, (), hydra.id, 9000))
    town.run(8000)
    assert hydra.hp / hydra.max_hp < 0.54


def test_the_yetis_roar_holds_back_every_blow_and_no_stun_holds_a_boss(face):
    town, yeti = face("peak_yeti")
    town.run_until(lambda: "The Yeti's roar freezes everyone!" in town.headlines())
    town.battle.referee.record(Sweep("bosses", "stun", 1))
    hero = town.fighter("v0")
    answer = town.battle.referee.combat.act(Request(hero.id, hero.actions[0], (yeti.id,)))
    assert (answer.reason, yeti.gcd_ends_ms) == ("not_ready", 0)


def test_the_golems_shell_closes_and_opens(face):
    town, golem = face("peak_golem")
    town.run(12_000)
    shelled = strike(town, golem)
    town.run(4000)
    assert strike(town, golem) > 3 * shelled > 0


def test_the_queen_splits_once(face):
    town, queen = face("peak_queen")
    wound(town, queen, 0.5)
    for twin in monsters(town, "peak_queen"):
        wound(town, twin, 0.2)
    assert len(monsters(town, "peak_queen")) == 3


def test_the_imp_lord_is_safe_while_his_imps_live(face):
    town, lord = face("ash_imp_lord")
    before = {it.id for it in monsters(town, "ash_imp")}
    wound(town, lord, 0.5)
    guarded = strike(town, lord)
    for imp in [it for it in monsters(town, "ash_imp") if it.id not in before]:
        town.kill(imp.id)
    town.run(500)
    assert strike(town, lord) > 2 * guarded > 0


def test_the_worm_scalds_whoever_hits_it(face):
    town, worm = face("ash_worm")
    dealt = strike(town, worm)
    assert town.fighter("v0").max_hp - town.fighter("v0").hp == round(0.18 * dealt) > 0


def test_the_phoenix_is_born_again_once(face):
    town, first = face("ash_phoenix")
    town.kill(first.id)
    town.run(500)
    (second,) = monsters(town, "ash_phoenix")
    assert second.max_hp == pytest.approx(0.3 * first.max_hp, abs=1)
    town.kill(second.id)
    town.run(500)
    assert monsters(town, "ash_phoenix") == []


def test_a_boss_makes_no_move_in_endless_play(make_arena):
    arena = make_arena(waves=True, content=STILL)
    arena.join("ada")
    arena.battle.town.wave = 15
    arena.run(20_000)
    assert monsters(arena, "dragon") and arena.fighter("gate").hp == arena.fighter("gate").max_hp


def test_an_elite_is_announced_a_break_ahead_and_its_loot_is_shown_on_the_kill_and_paid(besiege):
    town = besiege(content={"elites": {"health": 150}, "buildings": {"tower": {"weapons": []}}})
    town.record.fought = 1
    town.finish_wave()
    town.run(500)
    assert "Next wave: Vampiric elite, its blows heal it" in town.headlines()
    town.run_until(lambda: firsts(town, "affix"))
    signs = HudModel().hud(Snapshotter(town.world).frame(), town.battle.words).signs
    assert signs[0].widgets[0].text.startswith("Vampiric ")
    town.run_until(lambda: any(" slew the Vampiric " in line for line in town.headlines()))
    killer, _, shown = next(line for line in town.headlines() if " slew " in line).partition(" slew ")
    town.run_until(lambda: any(it.gains and it.gains.elite for it in town.rewards))
    (reward,) = [it for it in town.rewards if it.gains and it.gains.elite]
    assert reward.user_id == killer and shown.endswith(
        f": {piece_name(CONTENT, reward.gear)}, 40 gold, 3 iron"
    )
    assert reward.gold > 40 and reward.goods["iron"] >= 3


def test_a_towns_first_siege_has_no_elite_and_later_affixes_wait_their_turn(besiege):
    town = besiege()
    town.finish_wave()
    assert town.record.current.elite == ""
    town.record.fought, town.battle.town.chronicle.seen["affix"] = 4, ["vampiric", "splitting"]
    town.skip_to(3)
    town.finish_wave()
    assert town.record.current.elite == "thorny"


def test_the_audit_replays_an_elite_of_every_affix(besiege):
    town = besiege(content={"elites": {"health": 200, "power": 0.3}})
    for affix in CONTENT.affixes:
        town.skip_to(2, elite=affix)
        assert town.finish_wave().won
    assert (firsts(town, "affix"), held(town)) == (list(CONTENT.affixes), [])


def test_a_wave_that_is_saved_amid_a_bosss_moves_ends_as_it_would_have(besiege, tmp_path):
    def play(name, stop):
        options = {"like": {}, "database_url": f"sqlite:///{tmp_path / name}.db", "save": tmp_path / name}
        town = besiege(**options)
        town.skip_to(10, region="meadow")
        town.run(20_000)
        if stop:
            town.rig.part()
            checkpoints.write_save(tmp_path / name, town.battle, 10**10)
            town.battle.wind_down = lambda: None
            town.close()
            town = besiege(0, **options)
        town.finish_wave()
        return town.rewards, held(town)

    assert play("stopped", True) == (play("whole", False)[0], [])
