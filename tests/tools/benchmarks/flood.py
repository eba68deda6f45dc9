"""Many connections that each ask again as soon as they are answered, in a process of their own.

It reads a port, the requests and `together` as one line of JSON.
When its input closes, it prints a count of each status.
"""

import asyncio
import contextlib
import itertools
import json
import re
import sys
from collections import Counter

from app.open_files import most_connections

CONNECTIONS = 1500


def request(method, path, token=None):
    """Each `{n}` in it becomes a number that is new each time."""
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", "Content-Length: 0"]
    return "\r\n".join([*lines, *([f"Authorization: Bearer {token}"] if token else []), "", ""])


@contextlib.asynccontextmanager
async def flooding(port, requests, *, together=False):
    """With `together`, all ask at one moment, round after round. The counter is filled on the way out."""
    pipe, statuses = asyncio.subprocess.PIPE, Counter()
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", __name__, stdin=pipe, stdout=pipe)
    try:
        process.stdin.write(json.dumps([port, requests, together]).encode() + b"\n")
        await process.stdout.readline()
        yield statuses
    finally:
        process.stdin.close()
        statuses.update(json.loads(await process.stdout.read()))
        await process.wait()


async def _keep_asking(port, text, numbers, statuses, barrier):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer):
        while True:
            if barrier:
                await barrier.wait()
            writer.write(text.replace("{n}", str(next(numbers))).encode())
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            statuses[head.split()[1].decode()] += 1


async def _flood():
    most_connections()
    port, requests, together = json.loads(sys.stdin.readline())
    numbers, statuses = itertools.count(), Counter()
    barrier = asyncio.Barrier(CONNECTIONS) if together else None
    print(flush=True)
    asking = [
        asyncio.create_task(_keep_asking(port, text, numbers, statuses, barrier))
        for text in itertools.islice(itertools.cycle(requests), CONNECTIONS)
    ]
    await asyncio.to_thread(sys.stdin.read)
    statuses["dropped"] = sum(task.done() and bool(task.exception()) for task in asking)
    print(json.dumps(+statuses))


if __name__ == "__main__":
    asyncio.run(_flood())
