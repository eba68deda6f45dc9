"""Each order, queueing, formations, the idle unit's rules, and the streamer's reach."""

from itertools import combinations

import numpy as np
import pytest

from app.rules.field import cell_centre
from overlay.frame import Headline
from overlay.intents import Rally
from overlay.sim.units import Task

ALL = (1, 2, 3, 4)
E2, G2, G4 = cell_centre("e2"), cell_centre("g2"), cell_centre("g4")


def arrives(arena, who, point, within_ms=15_000):
    arena.run_until(lambda: arena.distance(who, point) < 0.1, within_ms)


def task(arena, who):
    return arena.units.task[arena.slot(who)]


@pytest.mark.parametrize(("place", "point"), [("gate", (30, 16)), ("e2", E2), ("50 25", (48, 8))])
def test_goto_walks_to_a_zone_a_cell_or_a_point_and_stays(arena, place, point):
    arena.join("ada")
    arena.chat("ada", f"!goto {place}")
    arrives(arena, "ada", point)
    arena.run(3000)
    assert arena.distance("ada", point) < 0.1


def test_a_move_ignores_enemies_and_an_attack_move_fights_on_the_way(arena):
    for name, y, line in (("walks", 4, "!goto 80 12.5"), ("fights", 28, "!march 80 87.5")):
        arena.join(name, "warrior", at=(40, y), manual=ALL)
        arena.spawn(at=(55, y), hp=40)
        arena.chat(name, line)
    arrives(arena, "walks", (76.8, 4))
    assert not arena.strikes_by("walks")
    arrives(arena, "fights", (76.8, 28))
    assert len(arena.strikes_by("fights")) >= 2


def test_hold_strikes_only_what_is_in_reach(arena):
    arena.join("ada", "warrior", at=(40, 16), manual=ALL)
    dummy = arena.spawn(at=(46, 16))
    arena.chat("ada", "!hold")
    arena.run(2000)
    assert (arena.distance("ada", (40, 16)), arena.strikes_by("ada")) == (0, [])
    arena.put(dummy, (42, 16))
    arena.run(1000)
    assert arena.strikes_by("ada")
    assert arena.distance("ada", (40, 16)) == 0


def test_a_patrol_goes_to_and_fro_and_fights_what_it_meets(arena):
    arena.join("ada", "warrior", at=E2, manual=ALL)
    arena.chat("ada", "!patrol g2")
    arrives(arena, "ada", G2)
    dummy = arena.spawn(at=(44, 18), hp=20)
    arrives(arena, "ada", E2)
    assert dummy not in arena.units.slot_of or not arena.fighter(dummy).hp
    arrives(arena, "ada", G2)


def test_stop_drops_every_order_where_the_hero_stands(arena):
    arena.join("ada", at=E2)
    arena.chat("ada", "!goto l2 then patrol a1")
    arena.run(1000)
    arena.chat("ada", "!stop")
    here = arena.where("ada")
    arena.run(3000)
    assert arena.distance("ada", here) == 0


def test_a_chain_runs_in_order_and_then_adds_to_it(arena):
    arena.join("ada", at=E2)
    arena.chat("ada", "!goto g2 then goto g4")
    arena.chat("ada", "!then hold")
    arrives(arena, "ada", G2)
    arrives(arena, "ada", G4)
    arena.run(50)
    assert task(arena, "ada") == Task.HOLD


def test_a_new_order_replaces_the_whole_list(arena):
    arena.join("ada", at=E2)
    arena.chat("ada", "!goto g2 then goto g4")
    arena.chat("ada", "!goto gate")
    arena.run(12_000)
    assert arena.distance("ada", (30, 16)) < 0.1


def test_the_list_of_orders_is_bounded_and_the_sender_is_told(arena):
    arena.join("ada", at=E2)
    arena.chat("ada", "!goto l1 then goto l2 then goto l3 then goto l4 then goto k4")
    arena.chat("ada", "!then goto a1")
    arena.run(100)
    assert len(arena.world.plans[arena.unit("ada")]) == 5
    assert arena.told("ada") == ["!then goto a1 dropped: queue full"]


def test_an_ordered_target_is_followed_anywhere_and_the_next_order_comes_after(make_arena):
    arena = make_arena(waves=True, content={"monsters": {name: {"speed": 0.1} for name in ("rat", "goblin")}})
    arena.join("ada", "ranger", xp=10**5)
    arena.run(1100)
    monster = arena.battle.spawner.unit_numbered(1)
    arena.chat("ada", "!attack 1 then goto keep")
    arena.run_until(lambda: not arena.fighter(monster).hp)
    assert arena.where("ada")[0] > 70
    arrives(arena, "ada", (12, 16))


def test_an_unreachable_goal_becomes_the_nearest_open_cell(arena):
    arena.join("ada")
    arena.chat("ada", "!goto 9 50")  # inside the keep
    arena.run(5000)
    assert task(arena, "ada") == Task.IDLE
    assert arena.distance("ada", (11, 16)) < 1.5


def test_heroes_sent_to_one_place_stand_apart(arena):
    names = [f"v{number}" for number in range(12)]
    for name in names:
        arena.join(name)
        arena.chat(name, "!goto front")
    arena.run(14_000)
    assert max(arena.distance(name, (56, 16)) for name in names) < 8
    assert min(arena.distance(a, arena.where(b)) for a, b in combinations(names, 2)) > 1.5


def test_an_idle_unit_goes_home_once_its_target_is_past_the_leash(arena):
    arena.join("ada", "warrior", at=(40, 16), manual=ALL)
    dummy = arena.spawn(at=(50, 16))
    arena.run_until(lambda: arena.strikes_by("ada"))
    arena.put(dummy, (57, 16))
    arena.run(3000)
    assert arena.target_of("ada") is None
    assert arena.distance("ada", (40, 16)) <= 2


def test_an_idle_unit_takes_fighters_then_workers_then_buildings(make_arena):
    arena = make_arena(content={"monsters": {"archer": {"speed": 0, "scan_range": 40, "hp": 10**6}}})
    fighter, worker = arena.join("fighter", at=(60, 16)), arena.join("worker", at=(31, 16))
    arena.set_hp("gate", 1)
    arena.chat("worker", "!repair")
    archer = arena.spawn("archer", at=(29, 16), power=0.001)
    for leaver, wanted in ((None, fighter), ("fighter", worker)):
        if leaver:
            arena.chat(leaver, "!leave")
        arena.run(300)
        assert arena.target_of(archer) == wanted
    arena.kill("worker")
    arena.run(300)
    assert arena.target_of(archer) == arena.unit("gate")


@pytest.mark.parametrize(
    ("relation", "fights"), [({}, True), ({"neutral": ["town"]}, False), ({"allies": ["town"]}, False)]
)
def test_hostility_comes_from_faction_relations(make_arena, relation, fights):
    arena = make_arena(content={"factions": {"pack": relation}, "monsters": {"wolf": {"faction": "pack"}}})
    arena.join("ada", "warrior", at=(50, 16))
    wolf = arena.spawn("wolf", at=(52, 16))
    arena.run(2000)
    assert bool(arena.strikes_by("ada")) == bool(arena.strikes_by(wolf)) == fights


def test_a_group_keeps_its_shape_and_its_slowest_members_pace(arena):
    names = {"nw": (40, 6), "sw": (40, 12), "ne": (46, 6), "se": (46, 12)}
    for (name, spot), hero_class in zip(names.items(), ("rogue", "mage", "rogue", "warrior"), strict=True):
        arena.join(name, hero_class, at=spot)
    arena.command(*names, verb="move", point=(80, 20))
    starts = {name: arena.where(name) for name in names}
    arena.run(2000)
    assert [arena.distance(name, starts[name]) for name in names] == pytest.approx([12] * 4)
    arena.run(6000)
    assert [np.sign(arena.where(name) - (80, 20)).tolist() for name in names] == [
        [-1, -1],
        [-1, 1],
        [1, -1],
        [1, 1],
    ]


def test_a_viewers_order_always_beats_the_streamers(arena):
    arena.world.cues = []
    for name in ("steered", "lurker"):
        arena.join(name)
    arena.chat("steered", "!goto e2")
    arena.command("steered", "lurker", verb="move", point=G4)
    arrives(arena, "lurker", G4)
    assert arena.distance("steered", E2) < 0.1
    arena.command("steered", verb="hold")
    assert [cue.text for cue in arena.world.cues if isinstance(cue, Headline)] == [
        "Those heroes follow their viewers' orders"
    ]

    arena.chat("lurker", "!goto g2")
    arrives(arena, "lurker", G2)
    arena.chat("steered", "!attack")
    arena.command("steered", verb="move", point=G4)
    arrives(arena, "steered", G4)


def test_the_streamer_commands_militia_queues_with_shift_and_hands_back(make_arena):
    arena = make_arena(content={"waves": {"least_defenders": 2}})
    arena.join("ada")
    arena.run(6000)
    (militia,) = arena.battle.town_units.state.stand_ins
    post = arena.where(militia)
    arena.command(militia, point=(70, 4))
    arena.command(militia, point=(70, 28), queued=True)
    arrives(arena, militia, (70, 4))
    arrives(arena, militia, (70, 28))
    arena.command(militia, verb="auto")
    arena.run(9000)
    assert arena.distance(militia, post) < 4.1


def test_a_right_click_does_what_fits_its_target(arena):
    arena.join("ada", "ranger")
    dummy = arena.spawn(at=(90, 16))
    arena.command("ada", point=(90, 16), target=dummy)
    assert arena.target_of("ada") == dummy
    arena.set_hp("gate", 1)
    for target, wanted in (("keep", Task.MOVE), ("gate", Task.REPAIR), ("quarry", Task.GATHER)):
        arena.command("ada", point=(12, 16), target=target)
        assert task(arena, "ada") == wanted
    arena.run_until(lambda: arena.fighter("ada").load)
    arena.command("ada", point=(6, 16), target="keep")
    assert task(arena, "ada") == Task.RETURN


def test_the_keeps_rally_point_draws_those_who_come_out_with_no_order(arena):
    arena.join("early")
    arena.rig.session.send(Rally((arena.unit("keep"),), G4))
    arena.run(50)
    arena.join("ada")
    arrives(arena, "ada", G4)
    assert arena.distance("early", G4) > 5


HOOKS = {
    "march": {"match": {"type": "move"}, "set": {"type": "attack-move"}},
    "back": {"match": {"type": "attack_move"}, "set": {"type": "patrol"}},
    "no_edge": {"match": {"place": ["l1", "front"], "sender": ["chat", "streamer"]}, "cancel": True},
    "no_rally": {"on": "rally", "cancel": True},
    "line_up": {"match": {"type": "hold"}, "set": {"queued": True}},
}


@pytest.fixture
def ruled(make_arena):
    def make(*names):
        arena = make_arena(orders={"hooks": [HOOKS[name] for name in names]})
        arena.world.cues = []
        arena.join("ada", at=E2)
        return arena

    return make


@pytest.mark.parametrize(
    ("names", "wanted"),
    [(("march",), Task.ATTACK_MOVE), (("back", "march"), Task.ATTACK_MOVE), (("march", "back"), Task.PATROL)],
)
def test_house_rules_change_an_order_and_each_runs_once(ruled, names, wanted):
    arena = ruled(*names)
    arena.chat("ada", "!goto l2")
    arena.run(500)
    assert task(arena, "ada") == wanted


def test_a_house_rule_can_queue_an_order(ruled):
    arena = ruled("line_up")
    arena.chat("ada", "!goto g2")
    arena.chat("ada", "!hold")
    arrives(arena, "ada", G2)


def test_a_cancelled_order_changes_nothing_and_its_sender_is_told(ruled):
    arena = ruled("no_edge", "no_rally")
    arena.join("bo")
    arena.join("cy")
    arena.chat("ada", "!goto g2")
    arena.chat("ada", "!goto l1")
    arena.command("bo", "cy", point=(56, 16))
    arena.rig.session.send(Rally((arena.unit("keep"),), G4))
    arrives(arena, "ada", G2)
    assert arena.told("ada") == ["!goto l1 is against a house rule"]
    assert [cue.text for cue in arena.world.cues if isinstance(cue, Headline)] == [
        "A house rule cancelled that order",
        "A house rule cancelled that rally point",
    ]
    assert not arena.world.rallies
    arena.click("ada", type="goto", place="l1")
    arrives(arena, "ada", cell_centre("l1"))


def test_a_fresh_overlay_is_told_whole_chains_and_ordered_targets(make_arena):
    arena = make_arena(waves=True)
    for name in ("ada", "bo"):
        arena.join(name)
    arena.run(1200)
    arena.chat("ada", "!goto front then hold")
    arena.chat("bo", "!attack 1")
    arena.run(100)
    arena.rig.connect()
    arena.run(100)
    assert [order.verb for order in arena.world.plans[arena.unit("ada")]] == ["move", "hold"]
    assert arena.target_of("bo") == arena.battle.spawner.unit_numbered(1)
