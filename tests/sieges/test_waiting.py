"""A siege across a restart, and across a night."""

import time
from random import Random

import pytest

from tests.game.test_saving import HEROES, chatter, fingerprint, quit_and_save


@pytest.fixture
def stream(besiege, tmp_path):
    def start(heroes=0, name="a", **options):
        url = f"sqlite:///{tmp_path / name}.db"
        return besiege(heroes, like={}, database_url=url, save=tmp_path / "battle.save", **options)

    return start


@pytest.mark.parametrize(("wave", "ticks"), [(3, 150), (5, 330), (7, 560), (10, 200)])
def test_a_restart_in_mid_crisis_changes_nothing(stream, tmp_path, wave, ticks):
    def begin(name):
        town, dice = stream(HEROES, name, seed=wave), Random(wave)
        town.skip_to(wave, relics=["storm", "feather"])
        chatter(town, dice, ticks)
        town.chat("v0", f"!{town.noted('crisis')[0]['answer']}")
        chatter(town, dice, 20)
        return town, dice

    straight, dice = begin("straight")
    chatter(straight, dice, 400)
    stopped, dice = begin("a")
    quit_and_save(stopped, tmp_path / "battle.save")
    resumed = stream(seed=999)
    resumed.rig.now_ms = 50
    chatter(resumed, dice, 400)
    assert fingerprint(resumed) == fingerprint(straight)
    assert resumed.battle.crises.state == straight.battle.crises.state


def test_yesterdays_siege_waits_until_someone_speaks_and_has_lost_nothing(stream, tmp_path):
    town = stream(3)
    town.skip_to(7, lives=2, relics=["fangs"])
    town.start_wave()
    town.run(5000)
    quit_and_save(town, tmp_path / "battle.save", time.time() - 86_400)

    today = stream()
    today.run(120_000)
    assert (today.battle.schedule.phase, today.battle.roster.heroes) == ("rest", {})
    today.chat("v1", "hello again")
    today.start_wave()
    siege = today.record.current
    assert (today.battle.wave, siege.lives, siege.relics, list(today.battle.roster.heroes)) == (
        7,
        2,
        ["fangs"],
        ["v1"],
    )


def test_a_wave_saved_in_endless_play_is_fought_out_before_the_first_siege(make_arena, stream, tmp_path):
    endless = make_arena(waves=True, database_url=f"sqlite:///{tmp_path / 'a'}.db")
    endless.join("ada")
    endless.battle.town.wave = 4
    endless.run_until(lambda: endless.battle.spawner)
    quit_and_save(endless, tmp_path / "battle.save")

    town = stream()
    assert [town.finish_wave().wave for _ in range(2)] == [4, 1]
    assert town.battle.town.wave == 5
    assert len(town.noted("siege_start")) == 1
