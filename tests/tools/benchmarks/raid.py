"""A raid in the middle of a wave: each newcomer joins and at once gives an order."""

import asyncio

import numpy as np

from app.config import OverlaySettings
from tests.tools.benchmarks.live import Live
from tests.tools.benchmarks.rows import Row

REGULARS, RAIDERS, SECONDS, PATIENCE_SECONDS = 20, 1000, 10, 30
# Half a frame, which leaves the other half for drawing. So twice the budget is a frame missed.
BUDGET_MS = 1000 / OverlaySettings().fps / 2
# The wave was sized for the regulars, and must outlast the raid.
STURDY_MONSTERS = "[monsters.rat]\nhp = 100000\n[monsters.goblin]\nhp = 100000\n"


async def _raid():
    raiders = [str(10_000 + number) for number in range(RAIDERS)]
    async with Live.open(break_seconds=1, content=STURDY_MONSTERS) as live:
        await live.say([(str(number + 1), "!join") for number in range(REGULARS)], a_second=100)
        await live.game.says("Wave 1 begins")
        await asyncio.sleep(3)
        await live.twitch.raid("999", "Raider", RAIDERS)
        lines = [(raider, text) for raider in raiders for text in ("!join", "!goto front")]
        sent = await live.say(lines, a_second=len(lines) / SECONDS)
        for _ in range(PATIENCE_SECONDS):
            if await live.heroes() == REGULARS + RAIDERS:
                break
            await asyncio.sleep(1)
        await asyncio.sleep(1)
        return dict(zip(raiders, sent[::2], strict=True)), await live.notes()


def measure() -> list[Row]:
    joined_at, notes = asyncio.run(_raid())
    waits = [notes["heroes"][raider] - at for raider, at in joined_at.items() if raider in notes["heroes"]]
    orders, began = len(set(notes["orders"]) & set(joined_at)), min(joined_at.values())
    _, waited_ms, cpu_ms = np.array([frame for frame in notes["frames"] if frame[0] >= began]).T * 1000
    return [
        Row(
            f"A raid of {RAIDERS:,} in {SECONDS} s: joins and orders that reached the field",
            f"{len(waits):,} and {orders:,}; the slowest join took {max(waits, default=0) * 1000:.0f} ms",
            target="none lost",
            met=len(waits) == orders == RAIDERS,
        ),
        Row(
            f"The slowest preparation of that raid's {len(cpu_ms)} frames",
            f"{waited_ms.max():.1f} ms by the clock (p99 {np.percentile(waited_ms, 99):.1f}); "
            f"{cpu_ms.max():.1f} ms of CPU",
            f"a budget of {BUDGET_MS:.1f} ms, half a frame",
            "at most twice the budget",
            waited_ms.max() <= 2 * BUDGET_MS,
        ),
    ]
