"""`simulate --viewers 1000 --quiet`: chat, master, overlay, store and audit, joins and breaks included."""

import asyncio
import time

from app.config import Settings
from app.rules.readiness import TICK_MS
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulate import Simulation
from app.runtime.headless.simulated_viewers import SimulatedViewers
from app.runtime.wiring import catalog_for, with_room_for
from tests.tools.benchmarks.magent import Magent
from tests.tools.benchmarks.rows import at_most

VIEWERS = 1000
SECONDS, TURN_SECONDS = 120, 5


def measure():
    magent = Magent(128)
    tick_ms = asyncio.run(_cpu_seconds(magent)) * TICK_MS / SECONDS
    what = f"Whole pipeline, CPU a tick, {VIEWERS:,} viewers for {SECONDS} s"
    return [at_most(what, f"{tick_ms:.2f} ms", str(magent), tick_ms / magent.step_ms, 5)]


async def _cpu_seconds(magent):
    settings, spent = with_room_for(Settings(), VIEWERS), 0
    crowd = SimulatedViewers(VIEWERS, 1, settings.chat.prefix)
    async with Rig.open(catalog_for(settings), settings, seed=1) as rig:
        simulation = Simulation(rig, lambda _: None, quiet=True)
        for until in range(TURN_SECONDS, SECONDS + 1, TURN_SECONDS):
            began = time.process_time()
            await simulation.play(until, [], crowd)
            spent += time.process_time() - began
            magent.run(20)
    return spent
