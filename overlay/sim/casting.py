"""Skills and items: first what viewers queued, then what the AI can fit around that."""

import numpy as np

from app.protocol import Fate
from app.rules.catalog import Action
from app.rules.readiness import ready_at
from overlay.frame import Burst, Danger
from overlay.sim import queue
from overlay.sim.aiming import Aim, within
from overlay.sim.arrays import NONE, Mask, Slots
from overlay.sim.asking import ask
from overlay.sim.units import FIRST_SKILL
from overlay.sim.world import Entry, Telegraph, World


def cast(world: World) -> None:
    aim = Aim(world)
    _land_telegraphs(world)
    _cast_queued(world, aim)
    units = world.units
    if units.target.max(initial=NONE) != NONE or (units.alive & (units.hp < units.max_hp)).any():
        _autocast(world, aim)


def _ready(world: World, slots: Slots) -> Mask:
    units = world.units
    actions = units.action[slots]
    at_ms = ready_at(units.ready_at_ms[slots], units.gcd_ends_ms[slots, None], world.actions.gcd[actions])
    ready: Mask = (at_ms <= world.now_ms) & ~units.pending[slots] & (actions != NONE)
    return ready


def _ready_at(world: World, slot: int, column: int, action: Action) -> int:
    return ready_at(
        int(world.units.ready_at_ms[slot, column]), int(world.units.gcd_ends_ms[slot]), action.gcd
    )


def _action(world: World, slot: int, column: int) -> Action | None:
    index = int(world.units.action[slot, column])
    return None if index == NONE else world.catalog.actions[index]


def _cast_queued(world: World, aim: Aim) -> None:
    units = world.units
    if units.queued_rank.max(initial=NONE) == NONE:
        return
    slots = np.flatnonzero(units.queued_rank.max(axis=1) != NONE)
    ready, overdue = _ready(world, slots) & (units.queued_rank[slots] != NONE), queue.overdue(world, slots)
    for row in np.flatnonzero((ready | overdue).any(axis=1)).tolist():
        slot = int(slots[row])
        for column in queue.in_order(world, slot):
            if not (ready[row, column] or overdue[row, column]):
                continue
            action = _action(world, slot, column)
            if action is None or not (targets := aim.targets(slot, action, manual=True)):
                if overdue[row, column]:
                    world.report(slot, queue.take(world, slot, column).command_id, Fate.EXPIRED)
            # An entry ahead of this one may have just taken the GCD.
            elif ready[row, column] and _ready_at(world, slot, column, action) <= world.now_ms:
                _fire(world, aim, slot, column, action, targets, queue.take(world, slot, column))
            else:
                units.queued_since_ms[slot, column] = world.now_ms


def _autocast(world: World, aim: Aim) -> None:
    units, table = world.units, world.actions
    slots = np.flatnonzero(units.alive & ~units.retreating & (units.action[:, FIRST_SKILL] != NONE))
    usable = _ready(world, slots) & units.autocast[slots] & (units.queued_rank[slots] == NONE)
    if not usable.any():
        return
    actions = units.action[slots]
    worth_a_look = world.target_gap[slots, None] <= table.near[actions] * world.range_factor(slots)[:, None]
    wounded = np.array([aim.anyone_wounded(faction) for faction in range(len(world.factions.index))])
    for_allies = table.on_allies[actions] | table.only_heals[actions]
    worth_a_look = np.where(
        for_allies, wounded[units.faction[slots], None], worth_a_look & (units.target[slots, None] != NONE)
    )
    rows, columns = np.nonzero(usable & worth_a_look)
    for slot, column in zip(slots[rows].tolist(), columns.tolist(), strict=True):
        action = world.catalog.actions[units.action[slot, column]]
        if _ready_at(world, slot, column, action) > world.now_ms:
            continue
        targets = aim.targets(slot, action, manual=False)
        if not targets or (action.gcd and _would_delay_queue(world, aim, slot)):
            continue
        if warning_ms := int(table.warning_ms[action.index]):
            _warn(world, slot, column, action, targets[0], warning_ms)
        else:
            _fire(world, aim, slot, column, action, targets, None)


def _would_delay_queue(world: World, aim: Aim, slot: int) -> bool:
    """True if a GCD started now would hold up a queued entry that has a target."""
    for column in queue.in_order(world, slot):
        action = _action(world, slot, column)
        due_soon = world.units.ready_at_ms[slot, column] < world.now_ms + world.gcd_ms
        if action and action.gcd and due_soon and aim.targets(slot, action, manual=True):
            return True
    return False


def _fire(
    world: World, aim: Aim, slot: int, column: int, action: Action, targets: list[int], entry: Entry | None
) -> None:
    ask(world, slot, column, action, targets, entry)
    world.units.cast_ms[slot] = world.now_ms
    if action.aim == "ally":
        aim.tend(targets[0])
    if world.cues is not None:
        at = world.point(slot if action.aim == "around" else targets[0])
        world.cues.append(Burst(world.now_ms, action.spec.visual, world.point(slot), at, action.spec.radius))


def _warn(world: World, slot: int, column: int, action: Action, target: int, warning_ms: int) -> None:
    units, lands_ms = world.units, world.now_ms + warning_ms
    at = world.point(slot if action.aim == "around" else target)
    danger = Danger(action.spec.name, at, action.spec.radius, world.now_ms, lands_ms)
    world.telegraphs.append(Telegraph(int(units.id[slot]), column, danger))
    units.ready_at_ms[slot, column], units.cast_ms[slot] = lands_ms, world.now_ms


def _land_telegraphs(world: World) -> None:
    """Only those still in the circle are hit. The caster's death calls it off."""
    units, waiting = world.units, []
    for telegraph in world.telegraphs:
        slot, column, danger = units.slot_of.get(telegraph.unit, NONE), telegraph.column, telegraph.danger
        if slot == NONE or not units.alive[slot]:
            continue
        if not _ready(world, np.array([slot]))[0, column]:
            waiting.append(telegraph)
            continue
        action = world.catalog.actions[units.action[slot, column]]
        foes = np.flatnonzero(units.alive & world.factions.hostile[units.faction[slot], units.faction])
        if targets := within(world, foes, action, np.array(danger.at)):
            ask(world, slot, column, action, targets)
        else:
            units.ready_at_ms[slot, column] = world.now_ms + action.spec.cooldown_ms
        if world.cues is not None:
            world.cues.append(
                Burst(world.now_ms, action.spec.visual, world.point(slot), danger.at, danger.radius)
            )
    world.telegraphs = waiting
