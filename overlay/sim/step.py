"""One tick, with the order of the systems in one place."""

import hashlib

import numpy as np

from app.protocol import Batch
from overlay.sim import attacks, casting, chores, crises, movement, places, squads, tactics, targeting, work
from overlay.sim.arrays import NONE
from overlay.sim.world import World


def step(world: World, tick: int) -> Batch:
    world.begin_tick(tick)
    if world.town_changed:
        places.step_out_of_walls(world, np.flatnonzero(world.units.alive & ~world.units.building))
        # The way to a site may have changed with it.
        world.units.site[world.units.at_site_ms == NONE] = NONE
        world.town_changed = False
    tactics.follow_tactics(world)
    crises.attend(world)
    chores.do_chores(world)
    # Much of a stream is spent between waves, and that should cost next to nothing.
    at_war = world.has_enemies()
    if at_war:
        squads.update_squads(world)
        targeting.choose_targets(world)
    world.measure_targets()
    # Skills go before the weapon, so that a viewer's cast gets the kill.
    casting.cast(world)
    attacks.attack(world)
    work.work(world)
    if at_war or not world.at_ease:
        movement.move(world, at_war=at_war)
    batch = Batch(tick, world.requests, world.reports, world.works, world.decrees)
    world.requests, world.reports, world.works, world.decrees = [], [], [], []
    if world.unit_news:
        batch.unit_news, world.unit_news = world.unit_news, []
    return batch


def state_hash(world: World) -> str:
    digest = hashlib.sha256(str(world.tick).encode())
    for _, array in world.units.arrays():
        digest.update(array[world.units.id != 0].tobytes())
    return digest.hexdigest()
