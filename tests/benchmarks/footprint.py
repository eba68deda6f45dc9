"""What the game's processes take together, as the system counts it."""

import asyncio
import re
import time
from pathlib import Path

from tests.benchmarks.live import UNCHANGED, Live
from tests.benchmarks.rows import Row

SETTLE_SECONDS, REST_SECONDS, PARTY_SECONDS = 4, 10, 30
PARTY, CROWD = 50, 1000
MOST_AT_REST, MOST_WITH_A_PARTY, MOST_MEGABYTES = 0.03, 0.1, 400


async def _cores(live, seconds):
    """The share of a core that each process takes."""
    processes, began = live.processes(), time.perf_counter()
    before = [sum(process.cpu_times()[:2]) for process in processes]
    await asyncio.sleep(seconds)
    used = [sum(process.cpu_times()[:2]) - was for process, was in zip(processes, before, strict=True)]
    return [cpu_s / (time.perf_counter() - began) for cpu_s in used]


def _cpu_row(what, cores, most):
    figure = f"{sum(cores):.1%} of a core, of which the overlay {cores[0]:.1%}"
    return Row(
        f"CPU {what}, frames prepared but not drawn", figure, "", f"under {most:.0%}", sum(cores) < most
    )


async def _cpu():
    async with Live.open() as live:
        await asyncio.sleep(SETTLE_SECONDS)
        resting = await _cores(live, REST_SECONDS)
        chat = asyncio.create_task(live.chatter(PARTY))
        await live.game.says("Wave 1 begins")
        fighting = await _cores(live, PARTY_SECONDS)
        chat.cancel()
        assert await live.heroes() == PARTY
    return [
        _cpu_row("at rest", resting, MOST_AT_REST),
        _cpu_row(f"with {PARTY} heroes and 3 s breaks", fighting, MOST_WITH_A_PARTY),
    ]


async def _megabytes(*flags):
    """The sum of each process's peak resident size, so a library that two of them load counts twice."""
    async with Live.open(*flags, module=UNCHANGED, break_seconds=5) as live:
        chat = asyncio.create_task(live.chatter(CROWD))
        await live.game.says("Wave 1 paid")
        chat.cancel()
        assert await live.heroes() == CROWD
        return [_peak_megabytes(process.pid) for process in live.processes()]


def _peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


def _memory_row(how, megabytes):
    figure = f"{sum(megabytes):.0f} MB, of which the overlay {megabytes[0]:.0f}"
    what = f"Peak memory with {CROWD:,} heroes through a wave and its pay, {how}"
    return Row(what, figure, "", f"under {MOST_MEGABYTES} MB", sum(megabytes) < MOST_MEGABYTES)


def measure() -> list[Row]:
    return [
        *asyncio.run(_cpu()),
        _memory_row("headless", asyncio.run(_megabytes("--headless"))),
        _memory_row("with the window and a software renderer", asyncio.run(_megabytes())),
    ]
