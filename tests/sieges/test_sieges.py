"""Fifteen waves, three lives, an end and the next peril."""

import pytest

from app.protocol import Spawned
from app.rules.combat import Tally
from app.rules.payout import Reward
from app.rules.profile import xp_for
from app.rules.sieges.record import Siege, SiegeRecord, fitting_peril, note_result
from app.rules.sieges.terms import add_bonuses
from tests.support.arena import built_in

CONTENT = built_in().content


def test_a_siege_is_fifteen_waves_with_three_bosses_and_three_relics_and_then_another_starts(besiege):
    town = besiege()
    bosses = []
    for wave in range(1, 16):
        town.events.clear()
        assert (town.finish_wave().wave, town.noted("siege_end") != []) == (wave, wave == 15)
        kinds = {it.kind for it in town.seen(Spawned)}
        bosses += [wave for kind in kinds if kind in CONTENT.monsters and CONTENT.monsters[kind].boss]
    assert bosses == [5, 10, 15]
    assert len({note["relic"] for note in town.noted("picked")}) == 3
    assert (town.record.won, town.record.unlocked) == (1, 1)
    assert town.finish_wave().wave == 1
    assert [note["peril"] for note in town.noted("siege_start")] == [0, 1]
    assert town.record.current.relics == []
    assert len(town.rewards) >= 15 * 3


def test_a_lost_wave_costs_a_life_and_the_siege_moves_on(besiege):
    town = besiege()
    assert not town.lose_wave().won
    town.run(500)
    assert (town.news.lives, town.news.results, town.battle.wave) == (2, (False,), 2)
    assert town.health("keep") == 1


def test_the_third_loss_ends_it_and_takes_nothing_that_was_unlocked(besiege):
    town = besiege()
    town.record.unlocked, town.battle.town.wave = 4, 9
    for _ in range(3):
        town.lose_wave()
    town.run(500)
    assert (town.news.ending.won, town.news.ending.results) == (False, (False,) * 3)
    assert (town.record.unlocked, town.record.fought, town.battle.town.wave) == (4, 1, 9)
    assert town.finish_wave().wave == 1


def test_a_victory_names_the_best_opens_a_peril_and_gives_everyone_a_chest(besiege):
    town = besiege(4)
    town.skip_to(15, lives=2)
    town.finish_wave()
    town.run(500)
    ending = town.news.ending
    assert (ending.won, ending.lives, ending.unlocked.name, len(ending.best)) == (True, 2, "Forced March", 3)
    assert len(town.rewards) == 4
    assert all(reward.gear and reward.gold > CONTENT.sieges.chest_gold for reward in town.rewards)


@pytest.mark.parametrize(("lives", "won"), [(2, True), (1, False)])
def test_the_last_wave_may_be_lost_if_a_life_is_left(besiege, lives, won):
    town = besiege()
    town.skip_to(15, lives=lives)
    town.lose_wave()
    assert town.noted("siege_end")[0]["won"] == won


def test_there_are_thirty_perils_and_each_keeps_the_rules_before_it(besiege):
    town = besiege()
    town.skip_to(1, peril=3)
    assert len({rule.name for rule in CONTENT.perils.values()}) == 30
    assert [rule.name for rule in town.battle.sieges.in_force()] == [
        "Forced March",
        "Dry Rot",
        "Loose Cliffs",
    ]


def test_a_moderator_sets_any_peril_that_is_open_and_can_hand_it_back(besiege):
    town = besiege()
    town.record.unlocked = 5
    town.moderate("!keep peril 6")
    assert town.told("mod") == ["the highest peril that is open is 5"]
    town.moderate("!keep peril 5")
    town.finish_wave()
    assert town.record.current.peril == 5
    town.moderate("!keep peril auto")
    town.finish_wave()
    assert town.record.current.peril == 0


def test_an_old_towns_best_wave_opens_perils_that_veterans_meet_and_a_newcomer_does_not(besiege):
    def peril_at(level):
        town = besiege(1)
        town.battle.town.best_wave = 29
        town.give("v0", xp=xp_for(CONTENT.levels, level))
        town.start_wave()
        return town.record.current.peril

    assert peril_at(1) == 0
    assert 3 <= peril_at(60) <= 14


def test_the_peril_rises_with_wins_and_falls_with_losses():
    def after(*results):
        record = SiegeRecord(unlocked=30)
        for won in results:
            peril = round(fitting_peril(record, 1, 5))
            note_result(CONTENT.sieges, record, Siege(peril, 1, peril, [False]), 1, 5, won=won)
        return round(fitting_peril(record, 1, 5))

    assert (after(), after(True, True, True), after(False, False)) == (5, 7, 3)


def test_a_win_at_a_peril_that_was_too_easy_does_not_lower_the_next():
    record = SiegeRecord()
    note_result(CONTENT.sieges, record, Siege(0, 3, 0, [True]), 1, 5, won=True)
    assert fitting_peril(record, 1, 5) == 5


def test_endless_play_keeps_its_ladder_and_knows_no_siege(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.battle.town.wave = 3
    assert arena.finish_wave().wave == 3
    assert (arena.battle.town.sieges, arena.world.town.siege) == (SiegeRecord(), None)
    assert {note["type"] for note in arena.notes} == {"first_seen"}


def test_a_monster_written_for_a_later_wave_than_a_siege_has_still_comes(besiege):
    late = {"name": "Titan", "hp": 1, "speed": 20, "first_wave": 20, "boss": True, "sprite": "ogre"}
    town = besiege(content={"monsters": {"titan": late}})
    town.skip_to(15)
    town.start_wave()
    assert town.battle.referee.terms.kinds[0] == "titan"


@pytest.mark.parametrize(("length_ms", "pay"), [(10_000, 100), (36_000, 120), (90_000, 140)])
def test_a_long_wave_pays_more_up_to_a_limit(besiege, length_ms, pay):
    reward = Reward("ada", 100, 100)
    add_bonuses(besiege().battle.sieges.terms(), [reward], {"ada": Tally()}, length_ms)
    assert (reward.xp, reward.gold) == (pay, pay)
