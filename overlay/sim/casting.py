"""Skills and items, and the warnings that come before some. `kernels/casting.py` has the rules."""

from overlay.sim import outbox
from overlay.sim.arrays import NONE
from overlay.sim.kernels import casting
from overlay.sim.world import Telegraph, World


def cast(world: World) -> None:
    if world.telegraphs:
        world.telegraphs = [telegraph for telegraph in world.telegraphs if not _is_over(world, telegraph)]
    outbox.run(world, casting.cast)


def _is_over(world: World, telegraph: Telegraph) -> bool:
    """It lands once it is due. The caster's death calls it off."""
    units, column = world.units, telegraph.column
    slot = units.slot_of.get(telegraph.unit, NONE)
    if slot == NONE or not units.alive[slot] or units.action[slot, column] == NONE:
        return True
    state, (x, y) = world.surveyed(), telegraph.danger.at
    landed = casting.land_telegraph(state, slot, column, x, y)
    outbox.collect(world, state.outbox)
    return landed
