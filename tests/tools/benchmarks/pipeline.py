"""`simulate --viewers N --quiet`: chat, master, overlay, store and audit, joins and breaks included."""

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

# Viewers, the seconds played, and how many of MAgent2's steps a tick may cost.
SIZES = ((1000, 120, 2), (5, 600, 0.25))
TURN_SECONDS = 5


def measure():
    return [_row(*size) for size in SIZES]


def _row(viewers, seconds, most):
    magent = Magent(128)
    tick_ms = asyncio.run(_cpu_seconds(magent, viewers, seconds)) * TICK_MS / seconds
    what = f"Whole pipeline, CPU a tick, {viewers:,} viewers for {seconds} s"
    return at_most(what, f"{tick_ms:.2f} ms", str(magent), tick_ms / magent.step_ms, most)


async def _cpu_seconds(magent, viewers, seconds):
    settings, spent = with_room_for(Settings(), viewers), 0
    crowd = SimulatedViewers(viewers, 1, settings.chat.prefix)
    async with Rig.open(catalog_for(settings), settings, seed=1) as rig:
        simulation = Simulation(rig, lambda _: None, quiet=True)
        for until in range(TURN_SECONDS, seconds + 1, TURN_SECONDS):
            began = time.process_time()
            await simulation.play(until, [], crowd)
            spent += time.process_time() - began
            magent.run(20)
    return spent
