"""Move everyone, and end the walks that are over. `kernels/movement.py` has the rules."""

from overlay.sim import orders
from overlay.sim.kernels import movement
from overlay.sim.units import Task
from overlay.sim.world import World


def move(world: World) -> None:
    units = world.units
    count, world.at_ease = movement.move(world.state(), world.crowd, units.listed)
    for slot in units.listed[:count].tolist():
        if units.task.item(slot) == Task.PATROL and not orders.has_next(world, slot):
            units.home[slot], units.patrol_end[slot] = units.patrol_end[slot].copy(), units.home[slot].copy()
        else:
            orders.finish(world, slot)
