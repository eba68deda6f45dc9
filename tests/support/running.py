"""A `chatkeep` in a process group of its own, watched as a streamer and a viewer would. Linux only."""

import asyncio
import contextlib
import os
import re
import signal
from pathlib import Path

import aiohttp

PATIENCE_S = 60


class Running:
    def __init__(self, process):
        self.process = process
        self.output = ""  # stdout and stderr together
        self.port = None
        self._reader = asyncio.create_task(self._read(process.stdout or process.stderr))

    async def _read(self, stream):
        async for line in stream:
            self.output += line.decode()

    async def until(self, condition):
        """Waits for `condition`, which may be a coroutine function, and returns its value."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    ended, value = self._reader.done() and not self.processes(), condition()
                    if value := await value if asyncio.iscoroutine(value) else value:
                        return value
                    assert not ended, f"It ended, having printed:\n{self.output}"
                    await asyncio.sleep(0.05)
        raise AssertionError(f"It never happened. Printed so far:\n{self.output}")

    async def says(self, pattern):
        return await self.until(lambda: re.search(pattern, self.output))

    async def serving(self):
        self.port = int((await self.says(r"Serving on http://127\.0\.0\.1:(\d+)"))[1])

    async def get(self, path):
        """The JSON answer, or nothing while no service listens."""
        with contextlib.suppress(aiohttp.ClientConnectionError):
            async with aiohttp.request("GET", f"http://127.0.0.1:{self.port}{path}") as response:
                return await response.json()
        return {}

    async def listed(self, channel, route):
        """The roster or the leaderboard, by user id."""
        body = await self.get(f"/api/v1/channels/{channel}/{route}")
        return {entry["user_id"]: entry for entries in body.values() for entry in entries}

    def processes(self):
        """The command line of each living process in the group, by its id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                state, _, group = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:3]
                if int(group) == self.process.pid and state != b"Z":
                    found[int(folder.name)] = (folder / "cmdline").read_bytes()
        return found

    def service(self):
        return next((pid for pid, command in self.processes().items() if b"spawn_main" in command), None)

    def signal_all(self, number):
        os.killpg(self.process.pid, number)

    async def ends(self):
        """The exit code, once every process has gone without a crash."""
        await self.until(lambda: self._reader.done() and not self.processes())
        assert not re.search("Traceback|Fatal|Warning", self.output), self.output
        return await self.process.wait()


@contextlib.asynccontextmanager
async def running(command, *, cwd, env, stdout=None):
    """With a `stdout` of the caller's, `output` is stderr alone."""
    pipe = asyncio.subprocess.PIPE
    streams = (
        {"stdout": stdout, "stderr": pipe}
        if stdout
        else {"stdout": pipe, "stderr": asyncio.subprocess.STDOUT}
    )
    process = await asyncio.create_subprocess_exec(
        *map(str, command), cwd=cwd, env=env, start_new_session=True, **streams
    )
    game = Running(process)
    try:
        yield game
    finally:
        if game.processes():
            game.signal_all(signal.SIGKILL)
        await process.wait()
