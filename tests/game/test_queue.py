"""The command queue's rules, one test each. The mage knows fireball, frostbolt, frost nova and meteor."""

import pytest

from app.protocol import Ordered
from app.rules.commands import Source
from overlay.sim import queue
from overlay.sim.units import FIRST_ITEM

VETERAN = 1000
ALL = (1, 2, 3, 4)


def duel(arena, *, manual=(), dummy=True, **profile):
    arena.join("ada", "mage", at=(40, 16), manual=manual, xp=VETERAN, **profile)
    return arena.spawn(at=(45, 16)) if dummy else None


def names(casts):
    return [name for _, name in casts]


def test_the_ai_casts_each_skill_as_the_gcd_and_its_cooldown_allow(arena):
    duel(arena, manual=(3, 4))
    arena.run_to(7600)
    assert arena.casts_by("ada") == [
        (0, "fireball"),
        (1500, "frostbolt"),
        (4500, "fireball"),
        (7500, "frostbolt"),
    ]


def test_a_queued_skill_takes_the_next_gcd_ahead_of_the_ai(arena):
    duel(arena)
    arena.run_to(200)
    arena.chat("ada", "!skill 3")
    arena.run_to(3100)
    assert arena.casts_by("ada") == [(0, "fireball"), (1500, "frost_nova"), (3000, "frostbolt")]


def test_the_gcd_is_a_setting(make_arena):
    arena = make_arena(combat={"gcd_ms": 600})
    duel(arena)
    arena.run_to(1300)
    assert [time_ms for time_ms, _ in arena.casts_by("ada")] == [0, 600, 1200]


def test_basic_attacks_keep_their_own_timer_through_the_gcd(arena):
    duel(arena)
    arena.run_to(5000)
    assert [time_ms for time_ms, _ in arena.strikes_by("ada")] == [700, 2100, 3500, 4900]


def test_a_move_skips_the_gcd_and_applies_on_the_next_tick(arena):
    duel(arena)
    arena.run_to(100)
    arena.chat("ada", "!goto gate")
    arena.run(50)
    assert arena.where("ada")[0] < 40


def test_a_target_order_skips_the_gcd_and_applies_on_the_next_tick(arena):
    duel(arena)
    weakling = arena.spawn(at=(80, 16), hp=500)
    arena.run_to(100)
    arena.chat("ada", "!attack least-hp")
    arena.run(50)
    assert arena.target_of("ada") == weakling


def test_the_web_outranks_chat(arena):
    duel(arena, manual=ALL)
    arena.chat("ada", "!skill 1")
    arena.click("ada", type="skill", slot=2)
    arena.run(2000)
    assert names(arena.casts_by("ada")) == ["frostbolt", "fireball"]


def test_within_a_rank_items_come_first_and_then_the_oldest(arena):
    duel(arena, manual=ALL)
    for line in ("!skill 3", "!skill 1", "!use 2"):
        arena.chat("ada", line)
    arena.run(3500)
    assert names(arena.casts_by("ada")) == ["tonic", "frost_nova", "fireball"]


def test_a_repeat_merges_with_its_twin_and_keeps_the_higher_rank(arena):
    duel(arena, manual=ALL)
    arena.chat("ada", "!skill 1")
    arena.click("ada", type="skill", slot=2)
    arena.chat("ada", "!skill 2")
    arena.run(15_000)
    assert names(arena.casts_by("ada")) == ["frostbolt", "fireball"]


def test_a_repeated_item_is_used_once(arena):
    duel(arena, manual=ALL)
    for _ in range(30):
        arena.chat("ada", "!use 2")
    arena.run(25_000)
    assert names(arena.casts_by("ada")) == ["tonic"]


def test_a_repeat_restarts_the_expiry(arena):
    duel(arena, manual=ALL, dummy=False)
    arena.chat("ada", "!skill 1")
    arena.run(8000)
    arena.chat("ada", "!skill 1")
    arena.run(8000)
    arena.spawn(at=(45, 16))
    arena.run(100)
    assert names(arena.casts_by("ada")) == ["fireball"]


def test_a_full_queue_drops_its_lowest_entry_and_tells_the_sender(arena):
    duel(arena, manual=ALL)
    for line in ("!skill 1", "!skill 2", "!skill 3", "!skill 4", "!use 2"):
        arena.chat("ada", line)
    arena.run(9000)
    assert names(arena.casts_by("ada")) == ["tonic", "fireball", "frostbolt", "frost_nova"]
    assert arena.told("ada")[-1] == "!skill 4 dropped: queue full"


def test_a_waiting_entry_does_not_block_a_ready_one(arena):
    duel(arena, manual=ALL)
    arena.chat("ada", "!skill 4")
    arena.run_to(2000)
    arena.click("ada", type="skill", slot=4)
    arena.chat("ada", "!skill 1")
    arena.run(100)
    assert arena.casts_by("ada") == [(0, "meteor"), (2000, "fireball")]


def test_an_entry_waits_out_its_cooldown_however_long_and_the_ai_never_delays_it(arena):
    duel(arena)
    arena.chat("ada", "!skill 4")
    arena.run_to(500)
    arena.chat("ada", "!skill 4")
    arena.run_to(24_100)
    casts = arena.casts_by("ada")
    assert [time_ms for time_ms, name in casts if name == "meteor"] == [0, 24_000]
    assert len(casts) > 8


def test_the_ai_holds_a_gcd_that_would_delay_a_queued_skill(arena):
    duel(arena, manual=(1, 2, 3, 4))
    arena.chat("ada", "!skill 1")
    arena.run_to(3500)
    arena.chat("ada", "!skill 1")
    arena.chat("ada", "!auto 2 on")
    arena.run_to(6100)
    assert arena.casts_by("ada") == [(0, "fireball"), (4500, "fireball"), (6000, "frostbolt")]


def test_a_queued_entry_with_no_target_does_not_hold_the_ai_back(arena):
    duel(arena, manual=(3, 4))
    arena.chat("ada", "!use 1")  # a healing potion, at full health
    arena.run_to(1600)
    assert names(arena.casts_by("ada")) == ["fireball", "frostbolt"]


def test_the_ai_never_uses_an_item(arena):
    duel(arena)
    arena.set_hp("ada", 1)
    arena.run(15_000)
    assert arena.fighter("ada").items["potion"] == 3
    assert not set(names(arena.casts_by("ada"))) & set(arena.catalog.items)


@pytest.mark.parametrize(("wait_ms", "fires"), [(9900, True), (10_100, False)])
def test_an_entry_expires_after_ten_seconds_ready_without_a_target(arena, wait_ms, fires):
    duel(arena, manual=ALL, dummy=False)
    arena.run(50)
    arena.chat("ada", "!skill 1")
    arena.run(wait_ms)
    arena.spawn(at=(45, 16))
    arena.run(500)
    assert bool(arena.casts_by("ada")) == fires
    assert ("!skill 1 found no target" in arena.told("ada")) != fires


def test_an_entry_survives_a_death(arena):
    duel(arena, manual=ALL, dummy=False)
    arena.kill("ada")
    arena.run(5000)
    arena.chat("ada", "!skill 1")
    arena.spawn(at=(19, 16))
    arena.run(8000)
    assert names(arena.casts_by("ada")) == ["fireball"]


def test_an_entry_typed_in_a_break_fires_in_the_wave(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "mage", at=(80, 16), manual=ALL)
    arena.chat("ada", "!skill 2")
    arena.run(10_000)
    assert names(arena.casts_by("ada")) == ["frostbolt"]


def test_an_order_on_a_dead_monster_falls_back_to_the_ai_with_a_notice(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "ranger")
    arena.run_until(lambda: arena.battle.spawner and not arena.battle.spawner.unit_numbered(1))
    arena.chat("ada", "!attack 1")
    arena.run(100)
    assert arena.told("ada")[-1] == "!attack 1 is gone: back to automatic"
    strikes = len(arena.strikes_by("ada"))
    arena.run_until(lambda: len(arena.strikes_by("ada")) > strikes)


def test_a_cast_whose_target_died_on_the_way_goes_back_in_the_queue(arena):
    first = duel(arena, manual=ALL)
    arena.spawn(at=(50, 16))
    arena.run(250)
    arena.rig.arrival_ms = lambda sent_ms: sent_ms + 150
    arena.chat("ada", "!skill 2")
    arena.run_until(lambda: arena.units.pending[arena.slot("ada"), 2])
    arena.kill(first)
    arena.run(1000)
    assert arena.refusals("target_dead")
    assert names(arena.casts_by("ada")) == ["frostbolt"]


def test_an_empty_slot_or_an_unlearnt_skill_is_declined_with_the_reason(arena):
    arena.join("ada", "mage")
    arena.chat("ada", "!use 4")
    arena.chat("ada", "!skill 4")
    assert arena.told("ada") == ["no Fire Bomb left: !buy bomb", "Meteor comes at level 5"]
    assert not arena.seen(Ordered)


def test_ranks_are_web_then_chat_then_tactic_then_ai(arena):
    duel(arena, dummy=False)
    slot = arena.slot("ada")
    for column, rank in ((FIRST_ITEM, Source.TACTIC), (1, Source.CHAT), (2, Source.WEB)):
        queue.offer(arena.world, slot, column, rank, 0)
    assert queue.in_order(arena.world, slot) == [2, 1, FIRST_ITEM]
