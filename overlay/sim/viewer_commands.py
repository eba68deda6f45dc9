"""Turn a viewer's command into an order, which skips the GCD, or into an entry in the hero's queue."""

from typing import assert_never

from app.protocol import Fate, Ordered, Report
from app.rules.commands import Source
from app.rules.commands.casts import Cast, CastCommand, CastSkill, UseItem
from app.rules.commands.orders import (
    Attack,
    FieldOrder,
    Gather,
    Goto,
    March,
    OrderCommand,
    Patrol,
    PlainOrder,
)
from app.rules.commands.questions import Ask
from app.rules.commands.table import OVERLAY_COMMAND, OverlayCommand
from app.rules.house_rules import Sender
from overlay.frame import Bubble
from overlay.sim import orders, queue
from overlay.sim.arrays import NONE
from overlay.sim.kernels.considerations import WHYS
from overlay.sim.units import FIRST_ITEM, FIRST_SKILL
from overlay.sim.world import Order, World

_SENDERS: dict[Source, Sender] = {
    Source.AI: "ai",
    Source.TACTIC: "tactic",
    Source.CHAT: "chat",
    Source.WEB: "web",
}


def obey(world: World, ordered: Ordered) -> None:
    units = world.units
    slot = units.slot_of.get(ordered.unit)
    if slot is None:
        return
    units.commanded_ms[slot] = world.now_ms
    command = OVERLAY_COMMAND.validate_python(ordered.command)
    if isinstance(command, FieldOrder):
        units.steered_ms[slot] = world.now_ms
    if isinstance(command, Goto | March | Patrol) and ordered.source is Source.CHAT:
        world.placed_ms = world.now_ms
    if (
        carry_out(world, slot, command, ordered.source, ordered.command_id, ordered.target)
        and world.cues is not None
    ):
        world.cues.append(Bubble(world.now_ms, ordered.unit, command.spelling(), "plain"))


def carry_out(
    world: World, slot: int, command: OverlayCommand, source: Source, command_id: int, target: int = 0
) -> bool:
    """False if it was cancelled."""
    units = world.units
    match command:
        case Cast():
            queue.offer(world, slot, column_of(command), source, command_id)
        case FieldOrder():
            order = _order_for(world, command, _SENDERS[source], target)
            order.command_id = command_id
            return orders.give(world, [slot], order, queued=command.queued)
        case Ask():
            chosen = 0 if units.target[slot] == NONE else int(units.id[units.target[slot]])
            world.reports.append(
                Report(int(units.id[slot]), command_id, Fate.EXPLAINED, chosen, WHYS[units.why[slot]])
            )
        case _:
            assert_never(command)
    return True


def column_of(command: CastCommand) -> int:
    match command:
        case CastSkill():
            return FIRST_SKILL + command.slot - 1
        case UseItem():
            return FIRST_ITEM + command.slot - 1
        case _:
            assert_never(command)


def _order_for(world: World, command: OrderCommand, sender: Sender, target: int) -> Order:
    match command:
        case Goto():
            return Order("move", sender, point=command.point())
        case March():
            return Order("attack_move", sender, point=command.point())
        case Patrol():
            return Order("patrol", sender, point=command.point())
        case Attack() if command.target:
            return Order("attack", sender, target=target)
        case Attack():
            return Order("auto", sender, policy=orders.policy_index(command.policy))
        case Gather():
            stock = world.town.stock
            material = command.material or min(stock, key=stock.__getitem__, default="")
            return Order("gather", sender, material=world.materials.get(material, NONE))
        case PlainOrder():
            return Order(command.type, sender)
        case _:
            assert_never(command)
