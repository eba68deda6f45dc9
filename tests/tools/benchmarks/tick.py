"""The overlay's tick against MAgent2's step, a second of each in turn."""

import asyncio

import numpy as np

from tests.tools.benchmarks.fight import TICKS_A_SECOND, Fight
from tests.tools.benchmarks.magent import Magent
from tests.tools.benchmarks.rows import Row, at_most

# Heroes, monsters, MAgent2's map, and how many of its steps a tick may cost.
SIZES = ((1000, 300, 128, 1.5), (5000, 1000, 275, 1), (10_000, 3000, 275, 2.5))
SMALL = 50, 20


def measure():
    rows = []
    for heroes, monsters, map_size, most in SIZES:
        magent = Magent(map_size)
        ticks = asyncio.run(_fought(heroes, monsters, magent))
        median, p99, slowest = np.percentile([tick.overlay_ms for tick in ticks], (50, 99, 100))
        size, fallen = (
            f"{heroes:,} heroes and {monsters:,} monsters",
            ticks[0].buildings - ticks[-1].buildings,
        )
        alive = np.mean([tick.heroes + tick.monsters for tick in ticks])
        rows += [
            at_most(
                f"Tick, median, {size} ({alive:,.0f} alive on average)",
                f"{median:.2f} ms",
                str(magent),
                median / magent.step_ms,
                most,
            ),
            at_most(
                f"Tick, p99, {size}, with a retreat through the gate (buildings lost: {fallen})",
                f"{p99:.2f} ms",
                f"the median: {median:.2f} ms",
                p99 / median,
                3,
            ),
            Row(f"Tick, slowest, {size}", f"{slowest:.1f} ms"),
        ]
    median = np.median([tick.overlay_ms for tick in asyncio.run(_fought(*SMALL))])
    return [*rows, Row("Tick, median, {} heroes and {} monsters".format(*SMALL), f"{median:.2f} ms")]


async def _fought(heroes, monsters, magent=None):
    ticks = []
    async with Fight.open(heroes, monsters) as fight:
        async for second in fight.each_second():
            ticks += second
            if magent:
                magent.run(TICKS_A_SECOND)
    return ticks
