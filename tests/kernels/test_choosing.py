"""The survey and the choice of target, against a reference that looks at every unit."""

import math

import numpy as np
import pytest

from app.protocol import Why
from overlay.sim.arrays import NONE
from overlay.sim.kernels.considerations import WHYS
from overlay.sim.targeting import POLICIES, choose_targets, release_target
from overlay.sim.terrain import tile_of
from overlay.sim.units import AttackState, Task
from tests.kernels import plain


def gap(world, one, other):
    return float(world.gaps(np.array(one), np.array(other)))


def reach(world, unit, foe):
    return world.kinds.reach_by_stance[unit.kind, int(unit.siege), int(foe.flying)]


def may_engage(world, slot, other):
    unit, foe = world.units.rows[slot], world.units.rows[other]
    near, far = gap(world, slot, other), reach(world, unit, foe)
    leashed = (
        math.dist((foe.x, foe.y), (unit.home_x, unit.home_y)) - foe.size - far
        <= world.catalog.content.combat.leash
    )
    chases = {
        Task.IDLE: leashed or not unit.posted,
        Task.ATTACK_MOVE: near <= world.kinds.scan_range[unit.kind],
        Task.PATROL: near <= world.kinds.scan_range[unit.kind],
    }
    return far > 0 and (near <= far or (not unit.building and chases.get(unit.task, False)))


def score(world, slot, other):
    units, kinds, combat = world.units, world.kinds, world.catalog.content.combat
    unit, foe = units.rows[slot], units.rows[other]
    taste = world.catalog.content.targeting[kinds.kinds[unit.kind].spec.targeting]
    near, far = gap(world, slot, other), reach(world, unit, foe)
    scan = max(kinds.scan_range[unit.kind], *kinds.reach_by_stance[unit.kind, int(unit.siege)])
    hitting_me = world.now_ms - unit.attacked_ms < 4000 and (unit.attacker == other or foe.target == slot)

    noticed = near <= scan or hitting_me
    if kinds.defender[unit.kind] and not unit.posted:
        noticed = foe.x <= combat.hunt_line + (
            14 if hitting_me or foe.attack_state != AttackState.IDLE else 0
        )
    regions = world.layer_of(slot).region[tile_of(units.position[[slot, other]])]
    walkable = foe.flying or foe.building or regions[0] == regions[1]
    if not may_engage(world, slot, other) or not (near <= far or (noticed and walkable)):
        return 0

    kind, within = kinds.kinds[foe.kind], {"weapon": far, "half_scan": scan / 2, "scan": scan}
    names = [kind.id, *kind.spec.all_tags]
    values = [taste.values[name] for name in names if name in taste.values]
    fitting = [band for band in taste.bands if not band.kinds or set(names) & set(band.kinds)]
    bands = [band.times for band in fitting if near <= within[band.within]]
    afraid = unit.hp / unit.max_hp < taste.fear_below and (hitting_me or near <= reach(world, foe, unit))
    return math.prod(
        [
            values[0] if values else kind.spec.value,
            bands[0] if bands else 1,
            1 + taste.closeness * scan / (scan + max(near, 0)),
            1 + taste.wounded * (1 - foe.hp / foe.max_hp),
            1 + taste.attacker * hitting_me,
            1 + taste.threat * (other == unit.rival),
            1 + taste.base_damage * foe.base_damage / units.base_damage.max(),
            1 + taste.fear * afraid,
            1 + taste.switch_margin * (other == unit.target),
        ]
    )


def most_valued(world, slot, nearest):
    unit, rows = world.units.rows[slot], world.units.rows
    values, sight = world.kinds.value[unit.kind], world.kinds.scan_range[unit.kind]
    prizes = [
        (-values[foe.kind], foe.kind, gap(world, slot, other), -other)
        for other, foe in plain.walkers(plain.foes(world, unit))
        if values[foe.kind] > values[rows[nearest].kind] and gap(world, slot, other) <= sight
    ]
    return [other for other in [-min(prizes)[-1]] if plain.group(rows[other]) == "fighters"] if prizes else []


def best_target(world, slot):
    unit = world.units.rows[slot]
    remembered = [unit.target, unit.attacker if world.now_ms - unit.attacked_ms < 4000 else NONE, unit.rival]
    for group in ("fighters", "workers", "buildings"):
        foes = [(other, foe) for other, foe in plain.foes(world, unit) if plain.group(foe) == group]
        candidates = [other for other in remembered if other in dict(foes)] + plain.nearest(
            foes, unit.x, unit.y
        )[:6]
        if foes and group == "fighters":
            candidates += most_valued(world, slot, plain.nearest(foes, unit.x, unit.y)[0])
        if scores := {other: points for other in candidates if (points := score(world, slot, other))}:
            return max(scores, key=scores.get)
    return NONE


def choosers(world):
    kinds = world.kinds
    return [
        s for s, unit in plain.living(world) if kinds.armed[unit.kind] and not kinds.buildings_only[unit.kind]
    ]


def test_each_unit_takes_its_best_candidate_and_the_weapon_for_it(world):
    units = world.units
    expected = {slot: best_target(world, slot) for slot in choosers(world)}
    changed = [slot for slot, target in expected.items() if target not in (NONE, units.target[slot])]
    units.rescan[:] = True
    choose_targets(world)

    assert {slot: units.target[slot] for slot in expected} == expected
    assert all(
        (WHYS[units.why[slot]] is Why.NO_TARGET) == (target == NONE) for slot, target in expected.items()
    )
    fitting = world.kinds.weapon[units.kind[changed], units.flying[units.target[changed]].astype(int)]
    assert changed and units.weapon[changed].tolist() == fitting.tolist()


@pytest.mark.parametrize("policy", POLICIES)
def test_a_policy_picks_from_the_whole_field(make_field, policy):
    for world in map(make_field, range(3)):
        units, expected = world.units, {}
        for slot in (slot for slot in choosers(world) if world.kinds.defender[units.kind[slot]]):
            unit = units.rows[slot]
            rank = {
                "most-hp": lambda foe: -foe.hp,
                "least-hp": lambda foe: foe.hp,
                "most-dmg": lambda foe: -foe.base_damage,
                "nearest": lambda foe, unit=unit: plain.distance(foe, unit.x, unit.y),
            }[policy]
            _, wanted = min((rank(foe), other) for other, foe in plain.walkers(plain.foes(world, unit)))
            expected[slot] = wanted if may_engage(world, slot, wanted) else best_target(world, slot)
            unit.policy, unit.rescan = POLICIES.index(policy), True
        choose_targets(world)
        assert {slot: units.target[slot] for slot in expected} == expected


def test_targets_are_measured_from_body_to_body(world):
    for slot, unit in plain.living(world):
        expected = math.inf, 0
        if unit.target != NONE:
            expected = (
                max(gap(world, slot, unit.target), 0),
                reach(world, unit, world.units.rows[unit.target]),
            )
        assert (unit.target_gap, unit.target_reach) == pytest.approx(expected)


def test_there_is_war_only_while_two_enemies_live(world):
    assert world.has_enemies()
    world.units.alive[world.units.faction != world.factions.town] = False
    assert not world.has_enemies()


def test_those_after_a_unit_let_go_of_it(world):
    units = world.units
    gone = int(np.bincount(units.target[units.target != NONE]).argmax())
    hunters, before = np.flatnonzero(units.target == gone), units.target.copy()
    units.ordered_target[hunters[0]] = gone
    assert release_target(world, gone, killed=True) == [hunters[0]]
    assert units.target.tolist() == np.where(before == gone, NONE, before).tolist()
    assert np.flatnonzero(units.rescan).tolist() == hunters.tolist()


def test_nobody_goes_on_naming_a_slot_that_is_free(make_field):
    units, gone = make_field(0).units, 30
    names = "target ordered_target swing_target attacker rival taunter origin objective obstacle site"
    for name in names.split():
        getattr(units, name)[:2] = gone, gone + 1
    units.remove(gone)
    assert {tuple(getattr(units, name)[:2]) for name in names.split()} == {(NONE, gone + 1)}
    assert units.rows[gone].tobytes() == units.rows[-1].tobytes()
