"""Let a crowd's work onto the event loop a little at a time."""

import asyncio
import gc
import sys
import time

_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.002, 0.05


def tune_for_serving() -> None:
    """Call it once a process that runs battles has loaded."""
    # The libraries' objects live for good, and walking them all would stall every battle.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    # A store's thread waits this long for the GIL at each step of a statement, while the loop is busy.
    sys.setswitchinterval(0.0005)


async def pause() -> None:
    """Let what was just started run, then wait twice as long as that took.

    Yielding alone would keep the loop busy, and the store's threads then wait for the GIL at each statement.
    """
    began = time.perf_counter()
    await asyncio.sleep(0)
    await asyncio.sleep(min(max(2 * (time.perf_counter() - began), _SHORTEST_SECONDS), _LONGEST_SECONDS))
