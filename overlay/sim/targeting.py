"""Who each unit fights. An order comes first, then a policy, a taunt, its own scan, and its squad's goal."""

from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

import numpy as np

from app.protocol import Why
from app.rules.commands import Policy
from app.rules.effects import Condition
from overlay.sim.arrays import NONE, Ints, Mask, Slots, which
from overlay.sim.events import (
    AttackEvent,
    TargetChanged,
    TargetGained,
    TargetKilled,
    TargetLost,
    WeaponChanged,
)
from overlay.sim.scanning import WHYS, may_engage, nearest_foes, scan
from overlay.sim.world import World

POLICIES: tuple[Policy, ...] = get_args(Policy)
SCAN_EVERY_TICKS = 5
_SCAN_GROUP = 32
_NO_TARGET, _ORDER, _POLICY, _TAUNT, _SQUAD = map(
    WHYS.index, (Why.NO_TARGET, Why.ORDER, Why.POLICY, Why.TAUNT, Why.SQUAD)
)


def choose_targets(world: World) -> None:
    units = world.units
    due = units.rescan | _turn_to_scan(len(units.id), world.tick % SCAN_EVERY_TICKS)
    slots = which(due & units.alive & world.kinds.armed[units.kind] & ~(units.retreating | units.unfinished))
    units.rescan[:] = False
    if not len(slots):
        return
    chosen, why = units.ordered_target[slots], np.full(len(slots), _ORDER)
    taunter = np.where(world.suffer(slots, Condition.TAUNT), units.taunter[slots], NONE)
    if len(rows := which((chosen == NONE) & ((units.policy[slots] != NONE) | (taunter != NONE)))):
        chosen[rows], why[rows] = _by_policy_or_taunt(world, slots[rows], taunter[rows])
    storms = world.kinds.buildings_only[units.kind[slots]]
    if world.phase.enraged:
        storms |= units.squad[slots] != 0
    if len(rows := which((chosen == NONE) & ~storms)):
        chosen[rows], why[rows] = scan(world, slots[rows])
    if len(rows := which(chosen == NONE)):
        chosen[rows] = by_squad = _by_squad(world, slots[rows])
        why[rows] = np.where(by_squad == NONE, _NO_TARGET, _SQUAD)
    units.why[slots] = why
    set_targets(world, slots, chosen)
    _set_own_siege(world, slots)


def set_targets(world: World, slots: Slots, chosen: Slots) -> None:
    units = world.units
    if not len(changed := which(chosen != units.target[slots])):
        return
    slots, chosen = slots[changed], chosen[changed]
    weapons = world.kinds.weapon.take(2 * units.kind[slots] + units.flying[chosen])
    switched = which((chosen != NONE) & (weapons != units.weapon[slots]) & (weapons != NONE))
    if world.notes_events:
        world.events += _changes(world, slots, chosen)
        for unit, weapon in zip(units.id[slots[switched]].tolist(), weapons[switched].tolist(), strict=True):
            world.events.append(WeaponChanged(unit, world.catalog.actions[weapon].id))
    units.target[slots], units.weapon[slots[switched]] = chosen, weapons[switched]


def release_target(world: World, gone: int, *, killed: bool) -> None:
    """Everyone who was after this unit looks again at once."""
    units, gone_id = world.units, int(world.units.id[gone])
    hunters = which(units.target == gone)
    if world.notes_events:
        for unit, ordered in zip(
            units.id[hunters].tolist(), (units.ordered_target[hunters] == gone).tolist(), strict=True
        ):
            world.events.append(TargetKilled(unit, gone_id, ordered) if killed else TargetLost(unit, gone_id))
    units.target[hunters], units.rescan[hunters] = NONE, True


def _changes(world: World, slots: Slots, chosen: Slots) -> Iterator[AttackEvent]:
    ids, before = world.units.id, world.units.target[slots]
    old_ids, new_ids = ids[before] * (before != NONE), ids[chosen] * (chosen != NONE)
    for unit, old, new in zip(ids[slots].tolist(), old_ids.tolist(), new_ids.tolist(), strict=True):
        if old and new:
            yield TargetChanged(unit, old, new)
        else:
            yield TargetGained(unit, new) if new else TargetLost(unit, old)


@lru_cache(maxsize=SCAN_EVERY_TICKS)
def _turn_to_scan(rows: int, turn: int) -> Mask:
    """A crowd's scans spread over the ticks. They go in groups, as one unit's costs as much as thirty's."""
    return np.arange(rows) // _SCAN_GROUP % SCAN_EVERY_TICKS == turn


def _by_policy_or_taunt(world: World, slots: Slots, taunter: Slots) -> tuple[Slots, Ints]:
    wanted = np.array([_by_policy(world, slots), taunter])
    by_policy, by_taunt = may_engage(
        world, slots, wanted, world.gaps(slots, wanted), world.reach(slots, wanted)
    )
    chosen = np.where(by_policy, wanted[0], np.where(by_taunt, taunter, NONE))
    return chosen, np.where(by_policy, _POLICY, _TAUNT)


def _by_policy(world: World, slots: Slots) -> Slots:
    units = world.units
    policies, foes = units.policy[slots], world.side(world.factions.town, hostile=True).slots
    if not len(foes):
        return np.full(len(slots), NONE)
    hp, damage = units.hp[foes], units.base_damage[foes]
    picks = {"most-hp": foes[hp.argmax()], "least-hp": foes[hp.argmin()]}
    if damage[worst := damage.argmax()]:
        picks["most-dmg"] = foes[worst]
    # The last is for those with no policy.
    chosen = np.array([*(picks.get(policy, NONE) for policy in POLICIES), NONE])[policies]
    if len(rows := which(policies == POLICIES.index("nearest"))):
        chosen[rows] = nearest_foes(world, slots[rows], 1, units.alive & ~units.building)[0]
    return chosen


def _by_squad(world: World, slots: Slots) -> Slots:
    """The first obstacle, unless the unit can already shoot over it."""
    units = world.units
    objective, obstacle = units.objective[slots], units.obstacle[slots]
    if (obstacle == NONE).all():
        return objective
    longest = world.kinds.reach_by_stance[:, 1, 0][units.kind[slots]]
    return np.where((obstacle == NONE) | (world.gaps(slots, objective) <= longest), objective, obstacle)


def _set_own_siege(world: World, slots: Slots) -> None:
    """A siege monster digs in as soon as that brings its target within range."""
    units = world.units
    slots = slots[world.kinds.sets_own_siege[units.kind[slots]]]
    if len(slots):
        targets = units.target[slots]
        units.siege[slots] = True
        units.siege[slots] = (targets != NONE) & (world.gaps(slots, targets) <= world.reach(slots, targets))
