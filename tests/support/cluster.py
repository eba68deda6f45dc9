"""A hosted service as real processes on loopback: servers, workers and headless overlays."""

import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path

from app.admin import overlay_keys
from app.config import Settings
from tests.support.ports import free_port
from tests.support.running import running

ROOT = Path(__file__).parents[2]


class Part:
    """One `chatkeep` command, which can be killed and started again."""

    def __init__(self, cluster, arguments, variables):
        self.run = None
        self.earlier_output = ""
        self._cluster, self._arguments, self._variables = cluster, arguments, variables

    async def start(self):
        cluster = self._cluster
        self.earlier_output += self.run.output if self.run else ""
        command = [
            sys.executable,
            "-m",
            cluster.module,
            *self._arguments,
            "--data-dir",
            cluster.folder / "data",
        ]
        started = running(command, cwd=cluster.folder, env=cluster.variables | self._variables)
        self.run = await cluster.stack.enter_async_context(started)
        return self

    @property
    def is_running(self):
        return self.run.process.returncode is None

    @property
    def output(self):
        return self.earlier_output + self.run.output

    def signal(self, number):
        if self.is_running:
            with contextlib.suppress(ProcessLookupError):
                self.run.signal_all(number)

    async def kill(self):
        self.signal(signal.SIGKILL)
        await self.run.process.wait()


class Cluster:
    """`folder` may hold a config.toml. Leaving `stack` ends every process."""

    def __init__(self, stack, folder, twitch, redis_url, database_url):
        self.stack, self.folder, self.twitch = stack, folder, twitch
        self.parts, self.channel_ids, self.module = [], {}, "app"
        self._settings = Settings.model_validate({"server": {"database_url": database_url}})
        self._shared = {
            "CHATKEEP_SERVER__REDIS_URL": redis_url,
            "CHATKEEP_SERVER__DATABASE_URL": database_url,
        }
        unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "CHATKEEP_")
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        self.variables |= twitch.variables() | {"PYTHONPATH": str(ROOT)}

    async def start(self, *arguments, shared=True, **variables):
        self.parts.append(Part(self, arguments, (self._shared if shared else {}) | variables))
        return await self.parts[-1].start()

    async def server(self, **variables):
        port = free_port()
        part = await self.start("server", "--port", port, **variables)
        part.port, part.url = port, f"http://127.0.0.1:{port}"
        return part

    async def key(self, channel):
        if channel not in self.channel_ids:
            self.channel_ids[channel] = self.twitch.add_channel(channel)
        return (await asyncio.to_thread(overlay_keys.issue, self._settings, channel))[0]

    async def overlay(self, key, *servers):
        addresses = [word for server in servers for word in ("--server", server.url)]
        return await self.start("overlay", "--headless", *addresses, shared=False, CHATKEEP_OVERLAY__KEY=key)
