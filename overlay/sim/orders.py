"""Turn a viewer's command into a change of plan. Orders skip the GCD; skills and items join the queue."""

from app.protocol import Fate, Ordered, Report
from app.rules.commands import COMMAND, Attack, CastSkill, Goto, UseItem
from overlay.frame import Bubble
from overlay.sim import attacks, queue
from overlay.sim.arrays import NONE
from overlay.sim.places import formation_spot
from overlay.sim.scanning import WHYS
from overlay.sim.targeting import POLICIES
from overlay.sim.units import FIRST_ITEM, FIRST_SKILL, Task
from overlay.sim.world import World


def obey(world: World, ordered: Ordered) -> None:
    units = world.units
    slot = units.slot_of.get(ordered.unit)
    if slot is None:
        return
    units.commanded_ms[slot] = world.now_ms
    command = COMMAND.validate_python(ordered.command)
    match command:
        case CastSkill() | UseItem():
            column = (FIRST_SKILL if isinstance(command, CastSkill) else FIRST_ITEM) + command.slot - 1
            queue.offer(world, slot, column, ordered.source, ordered.command_id)
        case Attack():
            if not _attack(world, slot, command, ordered):
                return
        case Goto():
            _goto(world, slot, command)
            world.report(slot, ordered.command_id, Fate.DONE)
        case _:
            target = 0 if units.target[slot] == NONE else int(units.id[units.target[slot]])
            world.reports.append(
                Report(ordered.unit, ordered.command_id, Fate.EXPLAINED, target, WHYS[units.why[slot]])
            )
    if world.cues is not None:
        world.cues.append(Bubble(world.now_ms, ordered.unit, command.spelling(), "plain"))


def _drop_orders(world: World, slot: int) -> None:
    units = world.units
    if units.ordered_target[slot] != NONE:
        world.report(slot, int(units.ordered_by[slot]), Fate.DONE)
    units.ordered_target[slot], units.task[slot], units.posted[slot] = NONE, Task.IDLE, False
    units.rescan[slot] = True


def _attack(world: World, slot: int, command: Attack, ordered: Ordered) -> bool:
    units = world.units
    _drop_orders(world, slot)
    if command.target is None:
        units.policy[slot] = POLICIES.index(command.policy) if command.policy else NONE
        world.report(slot, ordered.command_id, Fate.DONE)
        return True
    target = units.slot_of.get(ordered.target, NONE)
    if target == NONE or not units.alive[target]:
        world.report(slot, ordered.command_id, Fate.TARGET_GONE)
        return False
    if world.kinds.weapon[units.kind[slot], int(units.flying[target])] == NONE:
        world.report(slot, ordered.command_id, Fate.REFUSED)
        return False
    units.ordered_target[slot], units.ordered_by[slot] = target, ordered.command_id
    if units.swing_target[slot] != target:
        attacks.interrupt(world, slot)
    return True


def _goto(world: World, slot: int, command: Goto) -> None:
    units = world.units
    _drop_orders(world, slot)
    attacks.interrupt(world, slot)
    units.home[slot] = formation_spot(world, slot, command.point())
    units.task[slot], units.posted[slot] = Task.MOVE, True
