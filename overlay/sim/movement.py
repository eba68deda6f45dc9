"""Move everyone, and end the walks that are over. `kernels/movement.py` has the rules."""

from overlay.sim import orders
from overlay.sim.kernels import movement
from overlay.sim.units import Task
from overlay.sim.world import World

# This long before a wave, those on a stroll turn back to their posts.
_MUSTER_MS = 2000


def move(world: World, *, at_war: bool = True) -> None:
    units, state, phase = world.units, world.state(), world.phase
    state.now.strolling = not at_war and phase.name == "break" and phase.starts_ms - world.now_ms > _MUSTER_MS
    count, world.at_ease = movement.move(state, world.crowd, units.listed)
    for slot in units.listed[:count].tolist():
        if units.task.item(slot) == Task.PATROL and not orders.has_next(world, slot):
            units.home[slot], units.patrol_end[slot] = units.patrol_end[slot].copy(), units.home[slot].copy()
        else:
            orders.finish(world, slot)
