"""Effects that viewers set off, as rules of the game."""

import time

import pytest

from app.content.loader import load_catalog
from app.master.saves.checkpoints import write_save
from app.protocol import Told
from app.rules.channel_events import AdBreak, Banned, Cheered, Followed, HypeTrain, Raid, Subscribed
from app.rules.inventory import NotPossibleError
from app.rules.viewer import Viewer
from app.store.database import file_url
from app.toml_files import InputError
from overlay.frame import Spectacle
from overlay.hud.model import HudModel
from overlay.hud.widgets import Text
from overlay.sim.snapshot import Snapshotter
from tests.support.arena import built_in
from tests.support.sieges import STANDOFF

ADA = Viewer("ada", "Ada", "ada")
EFFECTS = built_in().content.effects
CALM = {"sieges": {"crisis_waves": []}}


def in_a_wave(besiege, like=STANDOFF, **options):
    game = besiege(like=like, content=CALM, **options)
    game.start_wave()
    game.run(1000)
    return game


def set_off(game, name, by=ADA):
    game.serve(lambda: game.rig.host.set_off(name, by))


def happen(game, *events):
    for event in events:
        game.serve(lambda event=event: game.rig.host.happen(event))


def happened(game):
    return [(note["name"], note["by"]) for note in game.noted("effect")]


def monsters(game):
    return [it for it in game.battle.referee.combat.fighters.values() if it.faction == "horde" and it.hp]


def test_there_are_friendly_hostile_and_show_effects_and_each_has_its_own_picture():
    assert {effect.kind for effect in EFFECTS.values()} == {"friendly", "hostile", "show"}
    assert len({effect.display.visual for effect in EFFECTS.values()}) == len(EFFECTS) >= 10


@pytest.mark.parametrize("name", EFFECTS)
def test_each_is_shown_and_credited_and_its_wave_passes_the_audit(besiege, name):
    game = in_a_wave(besiege, like={})
    game.world.cues = []
    if name == "mend":
        set_off(game, "quake")
        game.run(1500)
    set_off(game, name)

    assert [cue for cue in game.world.cues if isinstance(cue, Spectacle)][-1].sprays
    assert f"Ada {EFFECTS[name].deed}!" in game.headlines()
    game.run_until(lambda: any(reward.gold for reward in game.rewards), 200_000)
    assert {reward.user_id for reward in game.rewards if reward.gold} == {"v0", "v1", "v2"}


def test_a_heal_fills_every_living_hero(besiege):
    game = in_a_wave(besiege)
    game.set_hp("v0", 1)
    set_off(game, "heal")
    assert game.fighter("v0").hp == game.fighter("v0").max_hp


def test_a_meteor_takes_a_third_and_earns_nobody_credit_for_it(besiege):
    game = in_a_wave(besiege)
    before = {it.id: it.hp for it in monsters(game)}
    dealt = sum(tally.damage for tally in game.battle.referee.combat.tallies.values())
    set_off(game, "meteor", Viewer("v0", "v0"))
    assert all(before[it.id] - it.hp == round(0.33 * it.max_hp) for it in monsters(game))
    assert sum(tally.damage for tally in game.battle.referee.combat.tallies.values()) == dealt


def test_monsters_that_an_effect_brings_add_nothing_to_the_waves_pay(besiege):
    def pay(*effects):
        game = in_a_wave(besiege, like={})
        for name in effects:
            set_off(game, name)
            game.run(1000)
        budget = game.battle.referee.terms.budget
        return budget, len(monsters(game))

    (plain, few), (ambushed, many) = pay(), pay("ambush", "boss")
    assert plain == ambushed
    assert many > few


def test_one_friendly_effect_is_a_gift_and_waves_grow_to_meet_a_steady_flow(besiege):
    def toughness_after(waves_helped):
        game = besiege()
        for wave in range(3):
            game.start_wave()
            if wave >= 3 - waves_helped:
                game.battle.effects.state.ready_at_ms.clear()
                game.battle.effects.state.last_ms = -(10**6)
                set_off(game, "meteor")
            game.run_until(lambda: not game.battle.spawner, 100_000)
        game.start_wave()
        return sum(
            squad.toughness * squad.count * game.catalog.content.monsters[squad.kind].cost
            for squad in game.battle.effects.state.plan
        )

    unhelped, once, always = map(toughness_after, (0, 1, 3))
    assert once == pytest.approx(unhelped)
    assert always > 1.1 * unhelped


def test_a_boss_bears_its_callers_name_until_they_are_banned(besiege):
    def names_shown():
        hud = HudModel().hud(Snapshotter(game.world).frame(), game.battle.words)
        return [widget.text for widget in hud.threats[0].widgets if isinstance(widget, Text)]

    game = in_a_wave(besiege)
    set_off(game, "boss")
    assert names_shown() == ["Ada"]
    game.rig.connect()
    assert names_shown() == ["Ada"]
    happen(game, Banned("ada"))
    assert names_shown() == []
    assert not game.world.banners


def test_reinforcements_do_not_make_the_wave_bigger_and_leave_after_it(besiege):
    game = besiege(break_seconds=5)
    game.run(500)
    set_off(game, "reinforce")
    game.start_wave()
    assert game.battle.referee.terms.defenders == 3
    assert len(game.battle.raids_and_subs.state.warbands) == 1
    game.run_until(lambda: not game.battle.spawner, 100_000)
    assert not game.battle.raids_and_subs.state.warbands


def test_nothing_hostile_happens_on_the_last_life(besiege):
    game = besiege(like=STANDOFF)
    game.skip_to(3, lives=1)
    game.start_wave()
    game.run(1000)
    for name in (name for name, effect in EFFECTS.items() if effect.kind == "hostile"):
        with pytest.raises(NotPossibleError, match="last life"):
            set_off(game, name)
    set_off(game, "ward")


def test_an_endless_wave_that_is_lost_to_a_hostile_effect_sets_the_town_back_no_wave(make_arena):
    game = make_arena(waves=True)
    game.battle.town.wave = 8
    game.chat("ada", "!join")
    game.run_until(lambda: game.battle.spawner, 10_000)
    game.run(500)
    set_off(game, "ambush")
    game.battle.town_units.keep.hp = 0
    game.run(200)
    assert (game.battle.spawner, game.battle.town.wave) == (None, 8)


@pytest.mark.parametrize(
    ("before", "name", "reason"),
    [
        ("!keep pause", "fireworks", "paused"),
        ("!keep hide", "fireworks", "hidden"),
        ("!keep end", "fireworks", "ending"),
        ("", "meteor", "only in a wave"),
        ("", "mend", "change nothing"),
    ],
)
def test_one_that_nobody_would_see_or_feel_is_refused_with_the_reason(besiege, before, name, reason):
    game = besiege(break_seconds=60)
    game.run(500)
    game.moderate(before)
    with pytest.raises(NotPossibleError, match=reason):
        set_off(game, name)
    assert not happened(game)


def test_each_has_a_cooldown_and_a_wave_takes_only_so_many(besiege):
    game = in_a_wave(besiege, effects={"friendly_per_wave": 2})
    set_off(game, "ward")
    game.run(2000)
    with pytest.raises(NotPossibleError, match="ready again in 18 s"):
        set_off(game, "ward")
    set_off(game, "storm")
    game.run(30_000)
    with pytest.raises(NotPossibleError, match="all the friendly effects"):
        set_off(game, "ward")
    set_off(game, "fireworks")


@pytest.mark.parametrize(
    ("event", "effect"),
    [
        (Cheered(ADA, 1), "fireworks"),
        (Cheered(ADA, 99), "fireworks"),
        (Cheered(ADA, 100), "heal"),
        (Cheered(ADA, 1000), "meteor"),
        (Subscribed(ADA), "hearts"),
        (Subscribed(ADA, 1), "hearts"),
        (Subscribed(ADA, 5), "reinforce"),
        (Subscribed(ADA, 20), "meteor"),
        (Raid(ADA, 30), "fireworks"),
    ],
)
def test_the_biggest_trigger_that_is_reached_sets_off_one_effect(besiege, event, effect):
    game = in_a_wave(besiege)
    happen(game, event)
    game.run(5000)
    assert happened(game) == [(effect, "Ada")]


def test_a_follow_counts_once_and_a_hype_train_by_its_level(besiege):
    triggers = [{"on": "Follow", "effect": "Hearts"}, {"on": "hype_train", "at_least": 2, "effect": "party"}]
    game = in_a_wave(besiege, triggers=triggers)
    happen(game, Followed(ADA), Followed(ADA), HypeTrain(1), HypeTrain(2), Cheered(ADA, 500))
    game.run(20_000)
    assert happened(game) == [("hearts", "Ada"), ("party", "The hype train")]


def test_a_cheer_in_a_break_is_thanked_at_once_and_its_effect_waits_for_the_wave(besiege):
    game = besiege(like=STANDOFF, break_seconds=10)
    game.run(500)
    happen(game, Cheered(ADA, 1000))
    assert "Ada cheered 1000 Bits!" in game.headlines()
    assert not happened(game)
    game.run(12_000)
    assert happened(game) == [("meteor", "Ada")]


def test_a_flood_of_cheers_is_bounded_and_costs_a_big_cheer_nothing(besiege):
    game = in_a_wave(besiege)
    happen(game, *[Cheered(ADA, 1)] * 500, Cheered(Viewer("bo", "Bo"), 1000))
    assert len(game.battle.effects.state.waiting) == 30
    game.run(3000)
    assert ("meteor", "Bo") in happened(game)


def test_a_barred_cheerer_is_not_named(besiege):
    game = in_a_wave(besiege, chat={"name_blocklist": ["rude"]})
    happen(game, Cheered(Viewer("x", "RudeName"), 5))
    assert happened(game) == [("fireworks", "")]
    assert not any("Rude" in told.text for told in game.seen(Told))


def test_an_ad_break_holds_the_next_wave_and_the_relic_vote_and_leaves_a_whole_break(besiege):
    game = besiege(break_seconds=20)
    game.skip_to(3)
    game.record.current.offer = list(game.catalog.content.relics)[:3]
    game.run(1000)
    happen(game, AdBreak(90))
    game.run(109_000)
    assert not game.battle.spawner
    assert not game.noted("picked")
    game.run(2000)
    assert game.battle.spawner


def test_ads_run_on_while_the_game_is_paused(besiege):
    game = besiege(break_seconds=20)
    game.run(1000)
    happen(game, AdBreak(180))
    game.run(1000)
    game.moderate("!keep pause")
    game.run(200_000)
    game.moderate("!keep resume")
    game.run(1000)
    set_off(game, "fireworks")
    game.run(20_000)
    assert game.battle.spawner


def test_what_viewers_paid_for_outlasts_a_change_of_the_rules(besiege, tmp_path):
    where = {
        "database_url": file_url(tmp_path / "store.db"),
        "save": tmp_path / "battle.save",
        "break_seconds": 30,
    }
    before = besiege(**where)
    for name in ("reinforce", "boon"):
        before.run(2000)
        set_off(before, name)
    before.wait(before.rig.stop())
    write_save(where["save"], before.battle, time.time())

    after = besiege(0, content={"waves": {"points_growth": 0.5}}, **where)
    after.run(500)
    assert [player.name for player in after.world.banners.values()] == ["Ada"]
    assert after.battle.raids_and_subs.state.boon_waits
    assert "ready again in" in after.battle.effects.obstacle("reinforce")


def test_an_effect_that_works_against_the_town_must_say_so(tmp_path):
    (tmp_path / "own.toml").write_text("[effects.heal]\nambush = 0.5\n", encoding="utf-8")
    with pytest.raises(InputError, match=r'own\.toml: effects\.heal: .*kind = "hostile"'):
        load_catalog(tmp_path)
