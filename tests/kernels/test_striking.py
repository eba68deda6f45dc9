"""Casts, blows and the master's answers, against references that take one unit at a time and use no grid."""

from random import Random

import numpy as np

from app.rules.effects import Condition
from app.rules.outcomes import Accepted, Afflicted, Blow, Burned
from overlay.frame import Danger
from overlay.sim import attacks, casting, inbox, queue
from overlay.sim.arrays import NONE
from overlay.sim.kernels.outbox import ROOM
from overlay.sim.units import COLUMNS, FIRST_SKILL, WEAPON, AttackState, Task
from overlay.sim.world import Telegraph
from tests.kernels import plain


def asked(world):
    slot_of = world.units.slot_of
    return [(slot_of[r.actor], r.action, [slot_of[unit] for unit in r.targets]) for r in world.requests]


def casts(world):
    """Every queue, and then every unit's own choice."""
    now_ms, done, tended = world.now_ms, [], set()
    gcd_ends, queued = dict(enumerate(world.units.gcd_ends_ms)), world.units.queued_rank != NONE
    ready_at = world.units.ready_at_ms.copy()

    def action_in(unit, column):
        return None if unit.action[column] == NONE else world.catalog.actions[unit.action[column]]

    def try_to_cast(slot, unit, column, manual):
        action = action_in(unit, column)
        if not action or max(ready_at[slot, column], gcd_ends[slot] * action.gcd) > now_ms:
            return
        targets = plain.aimed_at(world, slot, action, manual=manual, tended=tended)
        if targets and (manual or not getattr(action.spec, "warning_ms", 0)):
            done.append((slot, action.index, targets))
            queued[slot, column], ready_at[slot, column] = False, now_ms + action.spec.cooldown_ms
            gcd_ends[slot] = now_ms + world.gcd_ms if action.gcd else gcd_ends[slot]
            tended.update(targets[:1] if action.aim == "ally" else ())

    def holds_up_the_queue(slot, unit):
        soon = [
            action_in(unit, c)
            for c in np.flatnonzero(queued[slot] & (ready_at[slot] < now_ms + world.gcd_ms))
        ]
        return any(
            action and action.gcd and plain.aimed_at(world, slot, action, manual=True) for action in soon
        )

    for slot, unit in plain.living(world):
        for column in queue.in_order(world, slot):
            try_to_cast(slot, unit, column, True)
    for slot, unit in plain.living(world):
        for column in (
            c for c in range(COLUMNS) if unit.autocast[c] and not queued[slot, c] and action_in(unit, c)
        ):
            if not (action_in(unit, column).gcd and holds_up_the_queue(slot, unit)):
                try_to_cast(slot, unit, column, False)
    return done


def test_skills_and_items_land_on_whom_the_rules_say(world):
    expected = casts(world)
    casting.cast(world)
    assert asked(world) == expected != []
    assert sorted(world.pending) == sorted((request.actor, request.action) for request in world.requests)
    assert world.units.pending.sum() == len(expected)


def test_a_warned_blow_catches_those_still_in_its_circle(world, seed):
    units, dice = world.units, Random(seed)
    slot, unit = next((s, u) for s, u in plain.living(world) if u.faction != world.factions.town)
    action = world.catalog.skills["inferno"]
    units.autocast[:], units.queued_rank[:] = False, NONE
    unit.action[FIRST_SKILL], unit.ready_at_ms[FIRST_SKILL], unit.gcd_ends_ms = action.index, 0, 0
    at = world.point(dice.choice(plain.foes(world, unit))[0])
    world.telegraphs = [Telegraph(unit.id, FIRST_SKILL, Danger("", at, action.spec.radius, 0, 0))]
    casting.cast(world)
    assert asked(world) == [(slot, action.index, plain.caught(plain.foes(world, unit), action.spec, *at))]


def swing(world, slot, unit):
    """Its state after this tick, when its blow lands, and whom it strikes now."""
    now_ms, state, lands_ms, struck = world.now_ms, unit.attack_state, unit.lands_ms, []
    ready_ms, x, y = unit.ready_at_ms[WEAPON], unit.aim_x, unit.aim_y
    swung, target = world.catalog.actions[unit.swing_weapon].spec, world.units.rows[unit.swing_target]
    if state == AttackState.ATTACKING and unit.swing_target == NONE:
        state = AttackState.IDLE
    elif state == AttackState.ATTACKING and unit.release_ms <= now_ms:
        state, lands_ms = AttackState.COOLDOWN, now_ms + swung.flight_ms
        x = np.clip(unit.x, target.x - target.half_width, target.x + target.half_width)
        y = np.clip(unit.y, target.y - target.half_height, target.y + target.half_height)
    if lands_ms != NONE and max(lands_ms, ready_ms) <= now_ms:
        lands_ms, struck = NONE, [] if unit.swing_target == NONE else [unit.swing_target]
        if swung.radius:
            struck = plain.caught(plain.walkers(plain.foes(world, unit)), swung, x, y, unit.swing_target)
        ready_ms = now_ms + swung.cooldown_ms if struck else ready_ms
    if state != AttackState.ATTACKING and lands_ms == NONE and unit.weapon != NONE:
        weapon = world.catalog.actions[unit.weapon].spec
        if now_ms + weapon.windup_ms + weapon.flight_ms >= ready_ms:
            may = unit.target_gap <= unit.target_reach and unit.task not in (Task.MOVE, Task.GATHER)
            state = AttackState.ATTACKING if may else AttackState.IDLE
    return state, lands_ms, struck and (slot, unit.swing_weapon, struck)


def test_every_attack_keeps_its_timers(world):
    expected = [swing(world, slot, unit) for slot, unit in plain.living(world)]
    attacks.attack(world)
    assert [(unit.attack_state, unit.lands_ms) for _, unit in plain.living(world)] == [
        e[:2] for e in expected
    ]
    assert asked(world) == [blow for *_, blow in expected if blow]


def test_more_requests_than_the_outbox_holds_are_all_sent(make_field):
    world = make_field(0, walkers=ROOM + 200)
    units, slots = world.units, np.flatnonzero((world.units.target != NONE) & (world.units.weapon != NONE))
    units.lands_ms[:], units.attack_state[:], units.ready_at_ms[:] = NONE, AttackState.COOLDOWN, 0
    units.lands_ms[slots], units.swing_target[slots], units.swing_weapon[slots] = (
        0,
        units.target[slots],
        units.weapon[slots],
    )
    attacks.attack(world)
    assert [slot for slot, _, _ in asked(world)] == slots.tolist()
    assert len(slots) > ROOM


def answers(world, dice):
    ids = list(world.units.slot_of)[20:32]
    for _ in range(150):
        source, unit = dice.choice(ids), dice.choice(ids)
        impact = unit, dice.choice(list(Blow)), dice.randrange(40), dice.randrange(1, 90)
        until_ms = world.now_ms + dice.randrange(-2, 5) * 500
        afflicted = Afflicted(unit, dice.choice(list(Condition)), until_ms, source, dice.random())
        yield dice.choice([Accepted(source, 0, 0, [impact]), Burned(source, impact), afflicted])


def take_answer(world, event):
    rows, slot_of = world.units.rows, world.units.slot_of
    if isinstance(event, Afflicted):
        unit = rows[slot_of[event.unit]]
        standing_ms = unit.condition_until_ms[event.condition]
        if (
            event.condition == Condition.SLOW
            and standing_ms > world.now_ms
            and event.factor > unit.slow_factor
        ):
            return
        burns = event.condition == Condition.BURN
        unit.condition_until_ms[event.condition] = (
            max(event.until_ms, standing_ms) if burns else event.until_ms
        )
        if event.condition == Condition.SLOW:
            unit.slow_factor = event.factor
        if event.condition == Condition.TAUNT:
            unit.taunter, unit.rescan = slot_of[event.source], True
        return
    hit, blow, amount, hp = event.impact if isinstance(event, Burned) else event.impacts[0]
    unit, source = rows[slot_of[hit]], slot_of[event.source if isinstance(event, Burned) else event.actor]
    unit.hp = hp
    if blow != Blow.HEAL:
        rows[source].base_damage += amount * unit.building
        unit.attacker, unit.attacked_ms, unit.rescan = (
            source,
            world.now_ms,
            unit.rescan or unit.target == NONE,
        )
        threat = amount * world.kinds.kinds[rows[source].kind].spec.threat
        if unit.rival == source:
            unit.threat += threat
        elif unit.rival == NONE or threat > unit.threat:
            unit.rival, unit.threat = source, threat
        else:
            unit.threat -= threat


def test_answers_applied_together_do_what_each_would_in_turn(make_field, seed):
    world, reference = make_field(seed), make_field(seed)
    events = list(answers(world, Random(seed)))
    inbox.apply_all(world, events)
    for event in events:
        take_answer(reference, event)
    assert world.units.rows.tobytes() == reference.units.rows.tobytes()
