"""Skills and items: first what viewers queued, then what the AI can fit around that.

A cell is one action of one unit: a flat index into the per-action arrays.
"""

import numpy as np

from app.protocol import Fate
from app.rules.catalog import Action
from app.rules.readiness import ready_at
from overlay.frame import Burst, Danger
from overlay.sim import queue
from overlay.sim.aiming import Aim
from overlay.sim.arrays import NONE, Ints, Mask, which
from overlay.sim.bodies import Bodies
from overlay.sim.requests import ask
from overlay.sim.units import COLUMNS
from overlay.sim.world import QueueEntry, Telegraph, World


def cast(world: World) -> None:
    tended: set[int] = set()
    units, for_viewers = world.units, Aim(world, tended, manual=True)
    _land_telegraphs(world)
    _cast_queued(world, for_viewers)
    if units.target.max(initial=NONE) != NONE or (units.alive & (units.hp < units.max_hp)).any():
        _autocast(world, Aim(world, tended, manual=False), for_viewers)


def _ready(world: World, cells: Ints) -> Mask:
    units = world.units
    actions = units.action.take(cells)
    at_ms = ready_at(
        units.ready_at_ms.take(cells), units.gcd_ends_ms[cells // COLUMNS], world.actions.gcd[actions]
    )
    return (at_ms <= world.now_ms) & ~units.pending.take(cells) & (actions != NONE)


def _ready_at(world: World, slot: int, column: int, action: Action) -> int:
    return ready_at(
        world.units.ready_at_ms.item(slot, column), world.units.gcd_ends_ms.item(slot), action.gcd
    )


def _action(world: World, slot: int, column: int) -> Action | None:
    index = world.units.action.item(slot, column)
    return None if index == NONE else world.catalog.actions[index]


def _cast_queued(world: World, aim: Aim) -> None:
    units = world.units
    if not len(cells := which(units.queued_rank != NONE)):
        return
    ready, overdue = cells[_ready(world, cells)], set(cells[queue.overdue(world, cells)].tolist())
    if len(ready):
        ready = ready[aim.worth_a_look(ready // COLUMNS, units.action.take(ready))]
    promising = set(ready.tolist())
    for slot in sorted({cell // COLUMNS for cell in promising | overdue}):
        for column in queue.in_order(world, slot):
            cell = slot * COLUMNS + column
            if cell not in promising and cell not in overdue:
                continue
            action = _action(world, slot, column)
            if action is None or not (targets := aim.targets(slot, action)):
                if cell in overdue:
                    world.report(slot, queue.take(world, slot, column).command_id, Fate.EXPIRED)
            # An entry ahead of this one may have just taken the GCD.
            elif cell in promising and _ready_at(world, slot, column, action) <= world.now_ms:
                _fire(world, aim, slot, column, action, targets, queue.take(world, slot, column))
            else:
                units.queued_since_ms[slot, column] = world.now_ms


def _autocast(world: World, aim: Aim, for_viewers: Aim) -> None:
    units, now_ms = world.units, world.now_ms
    cells = which(units.autocast & (units.action != NONE) & (units.ready_at_ms <= now_ms))
    active = (units.alive & ~units.retreating)[cells // COLUMNS]
    cells = cells[active & _ready(world, cells) & (units.queued_rank.take(cells) == NONE)]
    if not len(cells):
        return
    actions = units.action.take(cells)
    rows = which(aim.worth_a_look(cells // COLUMNS, actions))
    slots, columns = np.divmod(cells[rows], COLUMNS)
    options = slots.tolist(), columns.tolist(), actions[rows].tolist(), units.faction[slots].tolist()
    for slot, column, index, faction in zip(*options, strict=True):
        action = world.catalog.actions[index]
        if action.aim == "ally" and not aim.anyone_waiting(faction):
            continue
        # An earlier column may have just taken the GCD.
        if _ready_at(world, slot, column, action) > now_ms:
            continue
        targets = aim.targets(slot, action)
        if not targets or (action.gcd and _would_delay_queue(world, for_viewers, slot)):
            continue
        if warning_ms := world.actions.warning_ms.item(index):
            _warn(world, slot, column, action, targets[0], warning_ms)
        else:
            _fire(world, aim, slot, column, action, targets, None)


def _would_delay_queue(world: World, aim: Aim, slot: int) -> bool:
    """True if a GCD started now would hold up a queued entry that has a target."""
    for column in queue.in_order(world, slot):
        action = _action(world, slot, column)
        due_soon = world.units.ready_at_ms.item(slot, column) < world.now_ms + world.gcd_ms
        if action and action.gcd and due_soon and aim.targets(slot, action):
            return True
    return False


def _fire(
    world: World,
    aim: Aim,
    slot: int,
    column: int,
    action: Action,
    targets: list[int],
    entry: QueueEntry | None,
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
        if slot == NONE or not units.alive[slot] or not (action := _action(world, slot, column)):
            continue
        if units.pending[slot, column] or _ready_at(world, slot, column, action) > world.now_ms:
            waiting.append(telegraph)
            continue
        foes = which(units.alive & world.factions.hostile[units.faction[slot], units.faction])
        if targets := Bodies(units, foes).caught(action.spec, danger.at):
            ask(world, slot, column, action, targets)
        else:
            units.ready_at_ms[slot, column] = world.now_ms + action.spec.cooldown_ms
        if world.cues is not None:
            world.cues.append(
                Burst(world.now_ms, action.spec.visual, world.point(slot), danger.at, danger.radius)
            )
    world.telegraphs = waiting
