"""The game's two real processes, on a store on disk, with a loopback Twitch for their chat. Linux only.

As a section, it measures what one player's page takes of the streamer's upload.
"""

import asyncio
import base64
import contextlib
import json
import os
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

import jwt
import psutil

from app.runtime.headless.simulated_viewers import SimulatedViewers
from tests.support.display import any_display
from tests.support.running import PATIENCE_S, running
from tests.support.twitch import LoopbackTwitch
from tests.tools.benchmarks.bare_socket import BareSocket
from tests.tools.benchmarks.rows import Row

ROOT = Path(__file__).parents[3]
PROBED = ("tests.tools.benchmarks.probe", "notes.json")
UNCHANGED = ("app",)
UNTIL_TOLD_SECONDS = 600
SECRET = b"benchmark".ljust(64, b".")
MOST_KILOBYTES = {12: 3, 300: 20}  # a second, by heroes
WATCHED_SECONDS, BUSIEST_SECONDS = 45, 5


class Live:
    def __init__(self, game, twitch, folder):
        self.game, self.twitch, self._folder = game, twitch, folder

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, *flags, module=PROBED, break_seconds=3, content=""):
        with tempfile.TemporaryDirectory() as name, any_display():
            folder = Path(name)
            (folder / "content").mkdir()
            (folder / "content" / "benchmark.toml").write_text(content, encoding="utf-8")
            config = f'[content]\nfolder = "content"\n[waves]\nbreak_seconds = {break_seconds}\n'
            config += f'[extension]\nsecrets = ["{base64.b64encode(SECRET).decode()}"]\n'
            (folder / "config.toml").write_text(config + "[field]\ncap = 2000\n", encoding="utf-8")
            async with LoopbackTwitch() as twitch:
                options = ["--channel", twitch.channel, "--port", 0, "--data-dir", folder / "data", *flags]
                env = os.environ | twitch.variables() | {"PYTHONPATH": str(ROOT)}
                command = [sys.executable, "-m", *module, "run", *options]
                async with running(command, cwd=folder, env=env) as game:
                    await game.serving()
                    await twitch.wait_for_reader()
                    yield cls(game, twitch, folder)

    async def say(self, lines, *, a_second):
        """Each line is a user id and a text. Returns when each was sent."""
        began, sent = time.perf_counter(), []
        for place, (user_id, text) in enumerate(lines):
            await asyncio.sleep(began + place / a_second - time.perf_counter())
            sent.append(time.perf_counter())
            await self.twitch.say(user_id, f"Viewer{user_id}", text)
        return sent

    async def chatter(self, viewers):
        """Until it is cancelled, they join and play as the simulated viewers do."""
        crowd, began = SimulatedViewers(viewers, 1, "!"), time.perf_counter()
        while True:
            for viewer, text in crowd.lines(int((time.perf_counter() - began) * 1000)):
                user_id = viewer.user_id.removeprefix("sim-")
                await self.twitch.say(user_id, viewer.name, text, colour=viewer.colour)
            await asyncio.sleep(0.05)

    async def heroes(self):
        return len(await self.game.listed(self.twitch.channel, "roster"))

    async def begin_wave(self, heroes):
        """Once that many have joined, however long the store takes over them."""
        async with asyncio.timeout(PATIENCE_S):
            while await self.heroes() < heroes:  # noqa: ASYNC110
                await asyncio.sleep(1)

        async def begun():
            # Again and again, since it is declined until the overlay has linked and a break has begun.
            await self.twitch.say("999999", "Moderator", "!keep wave", badges=["moderator"])
            await asyncio.sleep(0.2)
            return "Wave 1 begins" in self.game.output

        await self.game.until(begun)

    def processes(self):
        """The overlay, the service, and the helper that multiprocessing starts."""
        return [psutil.Process(pid) for pid in sorted(self.game.processes())]

    async def notes(self):
        """Stops the game, and returns what the probe noted."""
        self.game.signal_all(signal.SIGINT)
        assert await self.game.ends() == 0, self.game.output
        return json.loads((self._folder / PROBED[1]).read_text(encoding="utf-8"))


def measure() -> list[Row]:
    return [asyncio.run(_upload(heroes, most)) for heroes, most in MOST_KILOBYTES.items()]


async def _upload(heroes, most):
    async with Live.open("--headless", module=UNCHANGED, break_seconds=UNTIL_TOLD_SECONDS) as live:
        chat = asyncio.create_task(live.chatter(heroes))
        await live.begin_wave(heroes)
        claims = {"exp": time.time() + 3600, "channel_id": live.twitch.channel_id, "role": "viewer"}
        hello = {"type": "hello", "token": jwt.encode({**claims, "user_id": "1"}, SECRET)}
        pages = [await BareSocket.open(live.game.port, "/api/v1/live", {}) for _ in range(2)]
        for view, page in enumerate(pages, 1):
            page.send(json.dumps({**hello, "view": view}).encode())
        readings = []
        for _ in range(WATCHED_SECONDS + 1):
            await asyncio.sleep(1)
            readings.append([page.received / 1000 for page in pages])
            # No breaks, which cost less.
            if re.findall(r"Wave \d+ (begins|won|lost)", live.game.output)[-1] != "begins":
                await live.twitch.say("999999", "Moderator", "!keep wave", badges=["moderator"])
        assert not any(page.is_closed for page in pages)
        chat.cancel()
        for page in pages:
            page.close()
    whole, changes = zip(*readings, strict=True)
    spans = zip(changes, changes[BUSIEST_SECONDS:], strict=False)
    busiest = max(end - start for start, end in spans) / BUSIEST_SECONDS
    before, mean = ((each[-1] - each[0]) / WATCHED_SECONDS for each in (whole, changes))
    return Row(
        f"To one player's page, {heroes} heroes",
        f"{mean:.1f} kB/s, {busiest:.1f} in the busiest {BUSIEST_SECONDS} s; "
        f"{changes[0]:.0f} kB in its first second",
        f"{before:.0f} kB/s in view 1",
        f"{most} kB/s",
        busiest <= most,
    )
