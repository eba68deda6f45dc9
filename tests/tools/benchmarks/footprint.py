"""What the game's processes take together, as the system counts it."""

import asyncio
import os
import re
import time
from pathlib import Path
from unittest import mock

from tests.support.display import any_display
from tests.tools.benchmarks.live import UNCHANGED, UNTIL_TOLD_SECONDS, Live
from tests.tools.benchmarks.rows import Row

SETTLE_SECONDS, REST_SECONDS, PARTY_SECONDS = 4, 10, 30
PARTY, CROWD = 50, 1000
MOST_AT_REST, MOST_WITH_A_PARTY, MOST_MEGABYTES = 0.03, 0.06, 400


async def _cores(live, seconds):
    """The share of a core that each process takes."""
    processes, began = live.processes(), time.perf_counter()
    before = [sum(process.cpu_times()[:2]) for process in processes]
    await asyncio.sleep(seconds)
    used = [sum(process.cpu_times()[:2]) - was for process, was in zip(processes, before, strict=True)]
    return [cpu_s / (time.perf_counter() - began) for cpu_s in used]


async def _cpu(*flags, **how):
    """At rest, and then with a party."""
    async with Live.open(*flags, **how) as live:
        await asyncio.sleep(SETTLE_SECONDS)
        resting = await _cores(live, REST_SECONDS)
        chat = asyncio.create_task(live.chatter(PARTY))
        await live.game.says("Wave 1 begins")
        fighting = await _cores(live, PARTY_SECONDS)
        chat.cancel()
        assert await live.heroes() == PARTY
    return resting, fighting


def _cpu_row(what, prepared, headless, most):
    figure = (
        f"{sum(prepared):.1%} of a core, of which the overlay {prepared[0]:.1%}; {sum(headless):.1%} headless"
    )
    what = f"CPU {what}, with frames prepared but not drawn"
    return Row(what, figure, target=f"under {most:.0%}", met=sum(prepared) < most)


async def _megabytes(*flags):
    """The sum of each process's peak resident size, so a library that two of them load counts twice."""
    async with Live.open(*flags, module=UNCHANGED, break_seconds=UNTIL_TOLD_SECONDS) as live:
        chat = asyncio.create_task(live.chatter(CROWD))
        await live.begin_wave(CROWD)
        await live.game.says("Wave 1 paid")
        chat.cancel()
        return [_peak_megabytes(process.pid) for process in live.processes()]


def _peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


def _memory_row(how, megabytes, *, judged):
    figure = f"{sum(megabytes):.0f} MB, of which the overlay {megabytes[0]:.0f}"
    what = f"Peak memory with {CROWD:,} heroes through a wave and its pay, {how}"
    if not judged:
        return Row(what, figure)
    return Row(what, figure, "", f"under {MOST_MEGABYTES} MB", sum(megabytes) < MOST_MEGABYTES)


async def _measure():
    resting, fighting = zip(*await asyncio.gather(_cpu(), _cpu("--headless", module=UNCHANGED)), strict=True)
    headless, windowed = await asyncio.gather(_megabytes("--headless"), _megabytes())
    return [
        _cpu_row("at rest", *resting, MOST_AT_REST),
        _cpu_row(f"with {PARTY} heroes and breaks of 3 s", *fighting, MOST_WITH_A_PARTY),
        _memory_row("headless", headless, judged=True),
        _memory_row("with the window drawn in software", windowed, judged=False),
    ]


def measure() -> list[Row]:
    with any_display(), mock.patch.dict(os.environ, PROBE_FRAMES_ONLY="1"):
        return asyncio.run(_measure())
