"""Which building a worker should be at. `kernels/sites.py` has the rules."""

from overlay.sim.arrays import NONE
from overlay.sim.kernels import sites
from overlay.sim.world import World


def take_site(world: World, slot: int) -> bool:
    """Send the worker to the best site that it can walk up to. False if its task has none."""
    units, town = world.units, world.town
    named = units.slot_of.get(world.plans[units.id.item(slot)][0].target, NONE)
    return sites.take_site(world.state(), int(slot), named, town.site if town.progress < 1 else 0)
