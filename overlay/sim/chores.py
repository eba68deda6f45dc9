"""In a siege's breaks, some of the idle heroes gather and build unasked. The rest stroll."""

from overlay.sim import orders
from overlay.sim.arrays import NONE, which
from overlay.sim.units import Task
from overlay.sim.world import Order, World

_EVERY_TICKS = 20
_ONE_IN, _MOST_AT_ONCE = 3, 20
# How long before the wave they last set out, and turn back.
_SETS_OUT_MS, _TURNS_BACK_MS = 12_000, 3000


def do_chores(world: World) -> None:
    if world.tick % _EVERY_TICKS or world.phase.name != "break" or not world.town.siege:
        return
    left_ms = world.phase.starts_ms - world.now_ms
    if left_ms <= _TURNS_BACK_MS:
        drop_chores(world)
    elif left_ms >= _SETS_OUT_MS:
        _hand_out(world)


def drop_chores(world: World) -> None:
    units = world.units
    for slot in which(units.task >= Task.GATHER).tolist():
        if world.plans[units.id.item(slot)][0].sender == "ai":
            orders.finish(world, slot)


def _hand_out(world: World) -> None:
    units, town, heroes = world.units, world.town, list(world.players)
    step = max(min(_ONE_IN, len(heroes)), len(heroes) // _MOST_AT_ONCE, 1)
    scarcest = sorted(town.stock, key=town.stock.__getitem__)
    for place, unit in enumerate(heroes[world.phase.wave % step :: step]):
        slot = units.slot_of[unit]
        if units.task[slot] != Task.IDLE or units.posted[slot] or not units.alive[slot]:
            continue
        if town.project and town.progress < 1 and units.carrying[slot] == NONE:
            orders.give(world, [slot], Order("build", "ai"))
        elif scarcest:
            orders.give(
                world,
                [slot],
                Order("gather", "ai", material=world.materials[scarcest[place % len(scarcest)]]),
            )
