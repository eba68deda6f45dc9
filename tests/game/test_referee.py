"""What the master accepts, and what a modified overlay gains by asking for more: nothing."""

from random import Random

import msgspec
import pytest

from app import protocol
from app.protocol import Batch, Fate, Ordered, Report
from app.rules.outcomes import Accepted, Blow, Reason, Refused, Request
from app.rules.profile import Piece


class Cheat:
    """Talks to the master in place of the honest overlay."""

    def __init__(self, arena):
        self.arena = arena
        self.tick = arena.battle.clock.tick

    def send(self, *requests, tick=None, wait_ms=50, reports=()):
        self.tick = self.tick + wait_ms // 50 if tick is None else tick
        self.arena.rig.now_ms += wait_ms
        seen = len(self.arena.events)
        self.arena.rig.host.receive(protocol.encode(Batch(self.tick, list(requests), list(reports))))
        self.arena.rig.deliver_to_overlay()
        return [e for e in self.arena.events[seen:] if isinstance(e, Accepted | Refused)]

    def request(self, who, action, *targets, cites=0):
        index = next(a.index for a in self.arena.catalog.actions if a.id == action)
        return Request(self.arena.unit(who), index, tuple(map(self.arena.unit, targets)), cites)

    def ask(self, who, action, *targets, cites=0, wait_ms=50):
        return self.send(self.request(who, action, *targets, cites=cites), wait_ms=wait_ms)[0]


@pytest.fixture
def cheat(arena):
    arena.join("ada", "mage")
    arena.join("bo", "priest")
    arena.join("cy", "warrior")
    return Cheat(arena)


@pytest.fixture
def dummy(arena):
    return arena.spawn(at=(50, 16))


def test_a_cooldown_is_refused_with_the_moment_it_ends(cheat, dummy):
    first = cheat.ask("ada", "frostbolt", dummy)
    again, on_gcd = cheat.ask("ada", "frostbolt", dummy), cheat.ask("ada", "fireball", dummy)
    assert (again.reason, again.retry_at_ms) == (Reason.NOT_READY, first.time_ms + 6000)
    assert (on_gcd.reason, on_gcd.retry_at_ms) == (Reason.NOT_READY, first.time_ms + 1500)


def test_asking_every_tick_lands_no_more_blows_than_the_weapon_allows(arena, cheat, dummy):
    for _ in range(140):
        cheat.send(*[cheat.request("ada", "wand", dummy)] * 3)
    assert len(arena.strikes_by("ada")) == 7000 // 1400


def test_racing_the_tick_counter_gains_nothing(arena, cheat, dummy):
    for step in range(1, 141):
        cheat.send(cheat.request("ada", "wand", dummy), tick=step * 28)
    assert len(arena.strikes_by("ada")) == 7000 // 1400


def test_tick_time_leads_the_masters_clock_by_150_ms_at_most(arena, cheat):
    cheat.send(tick=4, wait_ms=0)
    assert arena.battle.clock.tick == -1
    arena.rig.now_ms += 50
    arena.flush()
    assert arena.battle.clock.tick == 4


def test_silence_pauses_the_battle_so_no_time_is_banked(arena, cheat):
    cheat.send(tick=1)
    arena.rig.now_ms += 60_000
    arena.flush()
    assert arena.battle.clock.clock_ms == 2050


def test_a_batch_sent_twice_is_applied_once(arena, cheat, dummy):
    request = cheat.request("ada", "wand", dummy)
    assert len(cheat.send(request, tick=1)) == 1
    hp = arena.fighter(dummy).hp
    assert cheat.send(request, tick=1, wait_ms=1900) == []
    assert arena.fighter(dummy).hp == hp


def test_the_dead_cannot_act_or_be_struck_or_healed(arena, cheat, dummy):
    arena.kill("ada")
    assert cheat.ask("ada", "wand", dummy).reason == Reason.DEAD
    assert cheat.ask("bo", "mend", "ada").reason == Reason.TARGET_DEAD
    arena.kill(dummy)
    assert cheat.ask("bo", "smite", dummy).reason == Reason.TARGET_DEAD


def test_each_wrong_request_gets_its_own_rejection(arena, cheat, dummy):
    others = [arena.spawn(at=(50, 16)) for _ in range(3)]
    bat = arena.spawn("bat", at=(50, 16))
    cases = [
        (("ada", "wand", "bo"), Reason.WRONG_SIDE),
        (("bo", "mend", dummy), Reason.WRONG_SIDE),
        (("bo", "mend", "gate"), Reason.CANNOT_HIT),
        (("cy", "sword", bat), Reason.CANNOT_HIT),
        (("ada", "wand", dummy, others[0]), Reason.TOO_MANY_TARGETS),
        (("ada", "fireball", dummy, *others), Reason.TOO_MANY_TARGETS),
        (("ada", "fireball", dummy, dummy), Reason.TOO_MANY_TARGETS),
        (("ada", "smite", dummy), Reason.UNKNOWN),
        (("ada", "meteor", dummy), Reason.UNKNOWN),
        (("ada", "wand", 987), Reason.UNKNOWN),
        (("ada", "wand"), Reason.UNKNOWN),
        ((987, "wand", dummy), Reason.UNKNOWN),
    ]
    assert [cheat.ask(*request).reason for request, _ in cases] == [reason for _, reason in cases]
    assert isinstance(cheat.ask("ada", "fireball", dummy), Accepted), "a refusal starts no cooldown"


def test_switching_weapon_gains_no_extra_blow(arena, cheat, dummy):
    bat = arena.spawn("bat", at=(50, 16))
    cheat.ask("cy", "sword", dummy)
    assert cheat.ask("cy", "javelin", bat).reason == Reason.NOT_READY


def test_an_item_needs_the_viewers_own_command_and_that_is_good_once(arena, cheat):
    assert cheat.ask("ada", "potion", "ada").reason == Reason.NO_ITEM
    arena.chat("ada", "!use 1")
    command = arena.seen(Ordered)[-1].command_id
    assert cheat.ask("bo", "potion", "bo", cites=command).reason == Reason.NO_ITEM
    assert cheat.ask("ada", "tonic", "ada", cites=command).reason == Reason.NO_ITEM
    assert cheat.ask("ada", "potion", "bo", cites=command).reason == Reason.WRONG_SIDE
    assert isinstance(cheat.ask("ada", "potion", "ada", cites=command), Accepted)
    for _ in range(11):
        cheat.send(wait_ms=1000)
    assert cheat.ask("ada", "potion", "ada", cites=command).reason == Reason.NO_ITEM
    assert arena.fighter("ada").items["potion"] == 2


def test_an_overlay_cannot_make_the_bot_speak_unasked(arena, cheat):
    arena.chat("ada", "!skill 1")
    command = arena.seen(Ordered)[-1].command_id
    forged = [Report(arena.unit("bo"), command, Fate.EXPIRED), Report(arena.unit("bo"), 555, Fate.EXPIRED)]
    cheat.send(reports=forged + [Report(arena.unit("ada"), command, Fate.EXPIRED)] * 3)
    assert [reply.text for reply in arena.replies] == ["!skill 1 found no target"]


def test_overkill_and_overheal_count_for_nothing(arena, cheat, dummy):
    arena.set_hp(dummy, 3)
    arena.set_hp("ada", arena.fighter("ada").max_hp - 2)
    cheat.ask("ada", "frostbolt", dummy)
    cheat.ask("bo", "mend", "ada")
    tallies = arena.battle.referee.combat.tallies
    assert (tallies["ada"].damage, tallies["bo"].healing) == (3, 2)


def test_damage_crits_and_blocks_come_from_stats_and_equipment(arena, cheat):
    arena.give("ada", xp=30, bag=[Piece("steel_arms", "legendary", True), Piece("charm", "legendary", True)])
    wary = arena.spawn(at=(50, 16), block=0.3)
    blows = {kind: [] for kind in Blow}
    for _ in range(600):
        _, kind, amount, _ = cheat.ask("ada", "wand", wary, wait_ms=1400).impacts[0]
        blows[kind].append(amount)
    power = 1 + 0.04 + 0.16 * 3
    for kind, times in ((Blow.HIT, 1), (Blow.CRIT, 1.8), (Blow.BLOCKED, 0.4)):
        assert (min(blows[kind]), max(blows[kind])) == (round(7 * power * times), round(10 * power * times))
    assert len(blows[Blow.CRIT]) / 600 == pytest.approx(0.1 + 0.04 * 3, abs=0.05)
    assert len(blows[Blow.BLOCKED]) / 600 == pytest.approx(0.3, abs=0.05)


def test_leaving_and_joining_again_neither_heals_nor_resets_a_cooldown(arena, cheat, dummy):
    cheat.ask("ada", "frostbolt", dummy)
    arena.set_hp("ada", 5)
    arena.chat("ada", "!leave")
    arena.chat("ada", "!join")
    assert arena.fighter("ada").hp == 5
    assert cheat.ask("ada", "frostbolt", dummy, wait_ms=1900).reason == Reason.NOT_READY


def test_nonsense_requests_change_nothing_and_crash_nothing(arena, cheat):
    dice, before = Random(3), arena.battle.referee.combat.digest()
    numbers = [-(2**63), -1, 0, 1, 2, 9, 10, 11, 53, 54, 2**62]
    for _ in range(300):
        actor, action, cites, *targets = dice.choices(numbers, k=dice.randint(3, 6))
        cheat.send(Request(actor, action, tuple(targets), cites))
    assert arena.battle.referee.combat.digest() == before
    with pytest.raises(msgspec.DecodeError):
        arena.rig.host.receive(b'["Batch", -5, [], []]')


def test_no_message_to_the_overlay_holds_the_waves_seed(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.run(6000)
    sent = protocol.encode([arena.events, arena.battle.connect(arena.now_ms)])
    assert str(arena.battle.referee.seed).encode() not in sent


def slow_link(stall_ms):
    """300 ms there and back, and nothing at all gets through for a while in every 7 s."""

    def arrival_ms(sent_ms):
        into_cycle = (sent_ms + 150) % 7000
        return sent_ms + 150 + (7000 - into_cycle if into_cycle >= 7000 - stall_ms else 0)

    return arrival_ms


@pytest.mark.parametrize("stall_ms", [2000, 3500])
def test_an_honest_overlay_on_a_slow_stalling_link_is_never_refused_for_cooldown(make_arena, stall_ms):
    arena, dice = make_arena(waves=True), Random(stall_ms)
    arena.rig.arrival_ms = slow_link(stall_ms)
    for number, hero_class in enumerate(2 * list(arena.catalog.content.classes)):
        arena.chat(f"v{number}", f"!join {hero_class}")
        arena.give(f"v{number}", xp=400)
    arena.battle.town.wave = 4
    lines = [
        "!skill 1",
        "!skill 2",
        "!skill 3",
        "!use 2",
        "!use 1",
        "!attack most-hp",
        "!leave",
        "!join",
        "!join",
    ]
    while arena.now_ms < 90_000:
        arena.chat(f"v{dice.randrange(1, 10)}", dice.choice(lines))
        arena.run(300)
    assert len(arena.casts) > 250
    assert arena.rewards
    assert not arena.refusals(Reason.NOT_READY)


def test_a_slow_link_costs_no_honest_attack(make_arena):
    fights = []
    for delay_ms in (0, 150):
        arena = make_arena()
        arena.join("ada", "rogue", at=(43, 16))
        arena.spawn(at=(45, 16))
        arena.rig.arrival_ms = lambda sent_ms, delay_ms=delay_ms: sent_ms + delay_ms
        arena.run(15_000)
        fights.append((arena.strikes_by("ada")[:20], arena.casts_by("ada")[:5]))
    assert fights[0] == fights[1]
    assert len(fights[0][0]) == 20


def test_the_overlay_stops_after_two_seconds_of_silence_and_never_bursts(arena):
    arena.join("ada")
    arena.run(1000)
    session = arena.rig.session
    assert len(session.advance(arena.now_ms + 60_000)) == 1
    assert arena.world.now_ms == 950 + 2000
    assert session.advance(arena.now_ms + 70_000) == []


def test_a_batch_from_far_beyond_the_last_one_comes_due_in_real_time(arena, cheat):
    cheat.send(tick=1)
    for _ in range(3):
        cheat.send(tick=1, wait_ms=1900)
    cheat.send(tick=100)
    assert arena.battle.clock.tick == 1
    cheat.send(tick=101, wait_ms=1000)
    assert arena.battle.clock.tick == 101
