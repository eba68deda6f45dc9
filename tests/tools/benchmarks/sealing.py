"""How long the master's loop is held up while a won wave is sealed, stored, audited and paid."""

import asyncio
import gc
import statistics
import tempfile
import time
from pathlib import Path

from app.config import Settings
from app.rules.readiness import TICK_MS
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers
from app.runtime.wiring import catalog_for, with_room_for
from app.store.database import file_url
from tests.tools.benchmarks.rows import Row

VIEWERS = 1000
WAVES = 3


def measure():
    with tempfile.TemporaryDirectory() as folder:
        waves = asyncio.run(_stalls(file_url(Path(folder) / "store.db")))
    sealing_ms, paying_ms = map(statistics.median, zip(*waves, strict=True))
    return [
        Row(
            f"{what}, {VIEWERS:,} heroes",
            f"{ms:.1f} ms",
            f"a tick: {TICK_MS} ms",
            "under a tick",
            ms < TICK_MS,
        )
        for what, ms in (
            ("The master's tick that seals a wave", sealing_ms),
            ("Longest stall of its loop while that wave is stored, audited and paid", paying_ms),
        )
    ]


async def _stalls(database_url):
    settings = with_room_for(Settings.model_validate({"waves": {"break_seconds": 2}}), VIEWERS)
    crowd, waves = SimulatedViewers(VIEWERS, 1, settings.chat.prefix), []
    async with Rig.open(catalog_for(settings), settings, seed=1, database_url=database_url) as rig:
        gc.freeze()  # As the service does once it has started.
        receive, settle, tick_ms = rig.host.receive, rig.pipeline.settle, []

        def timed_receive(data):
            began = time.thread_time()
            receive(data)
            tick_ms.append((time.thread_time() - began) * 1000)

        async def watched_settle(now):
            is_wave = any(period.wave for period in rig.host.battle.roster.unstored)
            stall_ms = await _longest_stall_ms(settle(now))
            if is_wave:
                waves.append((tick_ms[-1], stall_ms))

        rig.host.receive, rig.pipeline.settle = timed_receive, watched_settle
        while len(waves) < WAVES:
            for viewer, text in crowd.lines(rig.now_ms):
                rig.chat.hear(viewer, text)
            await rig.tick()
    gc.unfreeze()
    return waves


async def _longest_stall_ms(work):
    """In the CPU time of all threads, so that waiting for the GIL counts and other programs do not."""
    task, longest = asyncio.create_task(work), 0
    while not task.done():
        began = time.process_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.process_time() - began)
    await task
    return longest * 1000
