"""What ten times the units costs the overlay, in the time of a tick and in memory."""

import asyncio
import contextlib
import statistics
import tracemalloc
from itertools import pairwise

from tests.tools.benchmarks.fight import Fight
from tests.tools.benchmarks.rows import at_most

SIZES = ((100, 30), (1000, 300), (10_000, 3000))
SECONDS = 10
MOST = 12


def measure():
    rows = []
    for (few, few_ms, few_mb), (many, many_ms, many_mb) in pairwise(asyncio.run(_costs())):
        step = f"{few:,} to {many:,} heroes"
        rows += [
            at_most(
                f"Growth in tick, {step}", f"{many_ms:.2f} ms", f"{few_ms:.2f} ms", many_ms / few_ms, MOST
            ),
            at_most(
                f"Growth in memory, {step}", f"{many_mb:.1f} MB", f"{few_mb:.1f} MB", many_mb / few_mb, MOST
            ),
        ]
    return rows


async def _costs():
    async with contextlib.AsyncExitStack() as stack:
        fights = {await stack.enter_async_context(Fight.open(*size)): [] for size in SIZES}
        for _ in range(SECONDS):
            for fight, spent_ms in fights.items():
                spent_ms += [tick.overlay_ms for tick in await fight.play(1)]
        return [
            (heroes, statistics.median(spent_ms), await _peak_megabytes(fight))
            for (heroes, _), (fight, spent_ms) in zip(SIZES, fights.items(), strict=True)
        ]


async def _peak_megabytes(fight):
    """A fresh overlay takes the fight over, positions and all, and plays a second of it."""
    fight.rig.part()
    tracemalloc.start()
    try:
        fight.connect()
        await fight.play(1)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
