"""The game's two real processes, on a store on disk, with a loopback Twitch for their chat. Linux only."""

import asyncio
import contextlib
import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import psutil

from app.runtime.headless.simulated_viewers import SimulatedViewers
from tests.support.display import any_display
from tests.support.running import PATIENCE_S, running
from tests.support.twitch import LoopbackTwitch

ROOT = Path(__file__).parents[3]
PROBED = ("tests.tools.benchmarks.probe", "notes.json")
UNCHANGED = ("app",)
UNTIL_TOLD_SECONDS = 600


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
