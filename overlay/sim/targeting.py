"""Who each unit fights. An order comes first, then a policy, a taunt, its own scan, and its squad's goal."""

from collections.abc import Callable
from typing import get_args

import numpy as np

from app.protocol import Why
from app.rules.commands import Policy
from app.rules.outcomes import Condition
from overlay.sim.arrays import NONE, Slots
from overlay.sim.events import TargetChanged, TargetGained, TargetKilled, TargetLost, WeaponChanged
from overlay.sim.scanning import WHYS, may_engage, nearest_foes, scan
from overlay.sim.world import World

POLICIES: tuple[Policy, ...] = get_args(Policy)
SCAN_EVERY_TICKS = 5
_SCAN_GROUP = 32


def choose_targets(world: World) -> None:
    units = world.units
    # A crowd's scans spread over the ticks. They go in groups, as one unit's costs as much as thirty's.
    group = np.arange(len(units.id)) // _SCAN_GROUP
    due = units.rescan | (group % SCAN_EVERY_TICKS == world.tick % SCAN_EVERY_TICKS)
    slots = np.flatnonzero(
        due & units.alive & world.kinds.armed[units.kind] & ~units.retreating & ~units.unfinished
    )
    units.rescan[:] = False
    if not len(slots):
        return
    chosen, why = units.ordered_target[slots], np.full(len(slots), WHYS.index(Why.ORDER))

    def fall_back_on(reason: Why, choose: Callable[[World, Slots], Slots]) -> None:
        undecided = chosen == NONE
        chosen[undecided], why[undecided] = choose(world, slots[undecided]), WHYS.index(reason)

    fall_back_on(Why.POLICY, _by_policy)
    fall_back_on(Why.TAUNT, _by_taunt)
    storms = world.kinds.buildings_only[units.kind[slots]] | (world.phase.enraged & (units.squad[slots] != 0))
    if (scanning := (chosen == NONE) & ~storms).any():
        chosen[scanning], why[scanning] = scan(world, slots[scanning])
    fall_back_on(Why.SQUAD, _by_squad)
    units.why[slots] = np.where(chosen == NONE, WHYS.index(Why.NO_TARGET), why)
    set_targets(world, slots, chosen)
    _set_own_siege(world, slots)


def set_targets(world: World, slots: Slots, chosen: Slots) -> None:
    units = world.units
    changed = chosen != units.target[slots]
    if not changed.any():
        return
    slots, chosen = slots[changed], chosen[changed]
    old_ids = np.where(units.target[slots] == NONE, 0, units.id[units.target[slots]])
    new_ids = np.where(chosen == NONE, 0, units.id[chosen])
    for unit, old, new in zip(units.id[slots].tolist(), old_ids.tolist(), new_ids.tolist(), strict=True):
        if old and new:
            world.events.append(TargetChanged(unit, old, new))
        else:
            world.events.append(TargetGained(unit, new) if new else TargetLost(unit, old))
    units.target[slots] = chosen

    slots, chosen = slots[chosen != NONE], chosen[chosen != NONE]
    weapons = world.kinds.weapon[units.kind[slots], units.flying[chosen].astype(np.int64)]
    switched = (weapons != units.weapon[slots]) & (weapons != NONE)
    for unit, weapon in zip(units.id[slots[switched]].tolist(), weapons[switched].tolist(), strict=True):
        world.events.append(WeaponChanged(unit, world.catalog.actions[weapon].id))
    units.weapon[slots[switched]] = weapons[switched]


def release_target(world: World, gone: int, *, killed: bool) -> None:
    """Everyone who was after this unit looks again at once."""
    units, gone_id = world.units, int(world.units.id[gone])
    hunters = np.flatnonzero(units.target == gone)
    for unit, ordered in zip(
        units.id[hunters].tolist(), (units.ordered_target[hunters] == gone).tolist(), strict=True
    ):
        world.events.append(TargetKilled(unit, gone_id, ordered) if killed else TargetLost(unit, gone_id))
    units.target[hunters], units.rescan[hunters] = NONE, True


def _by_policy(world: World, slots: Slots) -> Slots:
    units, chosen = world.units, np.full(len(slots), NONE)
    policies = units.policy[slots]
    foes = world.side(world.factions.town, hostile=True)
    if not len(foes) or (policies == NONE).all():
        return chosen
    chosen[policies == POLICIES.index("most-hp")] = foes[units.hp[foes].argmax()]
    chosen[policies == POLICIES.index("least-hp")] = foes[units.hp[foes].argmin()]
    if units.base_damage[foes].any():
        chosen[policies == POLICIES.index("most-dmg")] = foes[units.base_damage[foes].argmax()]
    nearest = policies == POLICIES.index("nearest")
    chosen[nearest] = nearest_foes(world, slots[nearest], 1, units.alive & ~units.building)[:, 0]
    return _engageable(world, slots, chosen)


def _by_taunt(world: World, slots: Slots) -> Slots:
    units = world.units
    taunted = world.suffer(slots, Condition.TAUNT)
    if not taunted.any():
        return np.full(len(slots), NONE)
    return _engageable(world, slots, np.where(taunted, units.taunter[slots], NONE))


def _by_squad(world: World, slots: Slots) -> Slots:
    """The first obstacle, unless the unit can already shoot over it."""
    units = world.units
    objective, obstacle = units.objective[slots], units.obstacle[slots]
    if (obstacle == NONE).all():
        return objective
    longest = world.kinds.reach[units.kind[slots], 0] * world.kinds.siege_range[units.kind[slots]]
    return np.where((obstacle == NONE) | (world.gaps(slots, objective) <= longest), objective, obstacle)


def _engageable(world: World, slots: Slots, targets: Slots) -> Slots:
    gap, reach = world.gaps(slots, targets), world.reach(slots, targets)
    return np.where(may_engage(world, slots, targets, gap, reach), targets, NONE)


def _set_own_siege(world: World, slots: Slots) -> None:
    """A siege monster digs in as soon as that brings its target within range."""
    units = world.units
    slots = slots[world.kinds.sets_own_siege[units.kind[slots]]]
    if len(slots):
        targets = units.target[slots]
        units.siege[slots] = True
        units.siege[slots] = (targets != NONE) & (world.gaps(slots, targets) <= world.reach(slots, targets))
