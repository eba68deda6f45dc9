"""The referee against plain JSON, and the audit against the referee, over one wave."""

import asyncio
import json
import statistics
import time

from app.rewards.audit import audit
from tests.tools.benchmarks.fight import Fight
from tests.tools.benchmarks.rows import at_most

SIZE = 1000, 300
AUDITS = 3


def measure():
    referee_ms, plain_ms, again_ms, requests, wave_ms, audit_ms = asyncio.run(_judged())
    return [
        at_most(
            f"Referee, decode to encoded reply, median, {requests:.0f} requests a batch",
            f"{referee_ms:.3f} ms",
            f"`json.loads` and `json.dumps`: {plain_ms:.3f} ms ({again_ms:.3f} if repeated at once)",
            referee_ms / plain_ms,
            10,
        ),
        at_most(
            "Audit of that wave",
            f"{audit_ms:.0f} ms",
            f"the referee: {wave_ms:.0f} ms",
            audit_ms / wave_ms,
            1,
        ),
    ]


async def _judged():
    async with Fight.open(*SIZE) as fight:
        logs, host, ticks, plain_ms, again_ms = [], fight.rig.host, [], [], []
        host.on_sealed = lambda: logs.extend(period.log for period in host.battle.roster.unstored)
        while host.battle.spawner:
            ticks.append(await fight.tick())
            # The first runs as the referee does, on caches that the rest of the tick has emptied.
            for spent_ms in (plain_ms, again_ms):
                spent_ms.append(_cpu_ms(lambda: json.dumps(json.loads(ticks[-1].batch))))
        return (
            statistics.median(tick.referee_ms for tick in ticks),
            statistics.median(plain_ms),
            statistics.median(again_ms),
            statistics.median(tick.requests for tick in ticks),
            sum(tick.referee_ms for tick in fight.approach + ticks),
            statistics.median(_cpu_ms(lambda: audit(logs[-1], fight.rig.catalog)) for _ in range(AUDITS)),
        )


def _cpu_ms(work):
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 1000
