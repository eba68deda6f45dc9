"""Turn a viewer's command into an order, which skips the GCD, or into an entry in the hero's queue."""

from app.protocol import Fate, Ordered, Report
from app.rules.commands import (
    COMMAND,
    Attack,
    CastSkill,
    Command,
    FieldOrder,
    Gather,
    Placed,
    PlainOrder,
    Source,
    UseItem,
)
from app.rules.house_rules import Sender, Walk
from overlay.frame import Bubble
from overlay.sim import orders, queue
from overlay.sim.arrays import NONE
from overlay.sim.scanning import WHYS
from overlay.sim.units import FIRST_ITEM, FIRST_SKILL
from overlay.sim.world import Order, World

_SENDERS: dict[Source, Sender] = {
    Source.AI: "ai",
    Source.TACTIC: "tactic",
    Source.CHAT: "chat",
    Source.WEB: "web",
}
_WALKS: dict[str, Walk] = {"goto": "move", "march": "attack_move", "patrol": "patrol"}


def obey(world: World, ordered: Ordered) -> None:
    units = world.units
    slot = units.slot_of.get(ordered.unit)
    if slot is None:
        return
    units.commanded_ms[slot] = world.now_ms
    command = COMMAND.validate_python(ordered.command)
    if isinstance(command, FieldOrder):
        units.steered_ms[slot] = world.now_ms
    if (
        carry_out(world, slot, command, ordered.source, ordered.command_id, ordered.target)
        and world.cues is not None
    ):
        world.cues.append(Bubble(world.now_ms, ordered.unit, command.spelling(), "plain"))


def carry_out(
    world: World, slot: int, command: Command, source: Source, command_id: int, target: int = 0
) -> bool:
    """False if it was cancelled."""
    units = world.units
    if isinstance(command, CastSkill | UseItem):
        queue.offer(world, slot, column_of(command), source, command_id)
    elif isinstance(command, FieldOrder):
        order = _order_for(world, command, _SENDERS[source], target)
        order.command_id = command_id
        return orders.give(world, [slot], order, queued=command.queued)
    else:
        chosen = 0 if units.target[slot] == NONE else int(units.id[units.target[slot]])
        world.reports.append(
            Report(int(units.id[slot]), command_id, Fate.EXPLAINED, chosen, WHYS[units.why[slot]])
        )
    return True


def column_of(command: CastSkill | UseItem) -> int:
    return (FIRST_SKILL if isinstance(command, CastSkill) else FIRST_ITEM) + command.slot - 1


def _order_for(world: World, command: FieldOrder, sender: Sender, target: int) -> Order:
    if isinstance(command, Placed):
        return Order(_WALKS[command.type], sender, point=command.point())
    if isinstance(command, Attack) and command.target:
        return Order("attack", sender, target=target)
    if isinstance(command, Attack):
        return Order("auto", sender, policy=orders.policy_index(command.policy))
    if isinstance(command, Gather):
        stock = world.town.stock
        material = command.material or min(stock, key=stock.__getitem__, default="")
        return Order("gather", sender, material=world.materials.get(material, NONE))
    assert isinstance(command, PlainOrder)
    return Order(command.type, sender)
