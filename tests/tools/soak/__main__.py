"""Twelve hours, or the hours given. Prints a row an hour, and exits 1 if anything keeps growing."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.tools.soak.stream import outgrown, stream


async def main(hours):
    rows = []
    print(
        "| Hour | Waves | Viewers seen | Python objects | Memory, MB | Queued | Disk, MB |\n"
        + "|---" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        async for minute, waves, seen, now in stream(
            Path(folder), minutes=hours * 60, readings_every_minutes=60
        ):
            rows.append(now)
            figures = f"{now['objects']} | {now['resident_mb']:.0f} | {now['queued']} | {now['disk_mb']:.1f}"
            print(f"| {minute // 60} | {waves} | {seen} | {figures} |", flush=True)
    if grown := outgrown(rows):
        sys.exit(f"Still growing: {', '.join(grown)}")


asyncio.run(main(max(2, int(sys.argv[1])) if sys.argv[1:] else 12))
