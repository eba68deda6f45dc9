"""Real servers and a worker on the test's own event loop, with Redis, PostgreSQL and the loopback Twitch."""

import asyncio
import base64
import contextlib
import itertools
import time

import aiohttp
import jwt
import pytest

from app.admin import overlay_keys
from app.cluster import ownership as ownership_queries
from app.config import Settings
from app.runtime.hosted.server import started
from app.runtime.hosted.worker import work
from app.store.database import Database
from tests.support.overlay import PlainOverlay
from tests.support.quick_content import write_quick_content
from tests.support.twitch import LoopbackTwitch, wait_until

SECRET = b"the extension's".ljust(64, b".")


class Service:
    def __init__(self, stack, settings, twitch, http):
        self.settings, self.twitch, self.http = settings, twitch, http
        self.database = stack.enter_context(
            contextlib.closing(Database(settings.server.database_url.get_secret_value()))
        )
        self.channel_ids = {}
        self._stack = stack
        self._stops = {}
        self._command_ids = itertools.count()

    async def server(self, **sections):
        stop, ready = asyncio.Event(), asyncio.get_running_loop().create_future()

        async def run():
            async with started(self.settings.model_copy(update=sections)) as server:
                ready.set_result(server)
                await stop.wait()

        task = self._keep(run(), stop)
        await asyncio.wait([task, ready], return_when=asyncio.FIRST_COMPLETED)
        server = ready.result() if ready.done() else task.result()
        self._stops[server] = stop, task
        await self.until(lambda: self.call(server, "GET", "/readyz"), lambda answer: answer[0] == 200)
        return server

    async def stop(self, server):
        stop, task = self._stops[server]
        stop.set()
        await task

    def worker(self):
        stop = asyncio.Event()
        self._keep(work(self.settings, None, stop), stop)

    def key(self, channel):
        if channel not in self.channel_ids:
            self.channel_ids[channel] = self.twitch.add_channel(channel)
        return overlay_keys.issue(self.settings, channel)[0]

    async def overlay(self, server, channel, key=None, instance="one"):
        overlay = PlainOverlay(self.http, server.port, channel, key or self.key(channel), instance)
        await self._stack.enter_async_context(overlay)
        await wait_until(lambda: server.chat.is_reading(channel))
        return overlay

    async def join(self, server, channel, user_id):
        await self.twitch.say(user_id, f"Viewer{user_id}", "!join", channel=channel)
        await self.until(lambda: self.roster(server, channel), lambda roster: user_id in roster)

    async def token(self, server, channel, user_id):
        """An Extension's, once the service has learnt the channel's id from chat."""
        claims = {"exp": time.time() + 600, "channel_id": self.channel_ids[channel], "role": "viewer"}
        token = jwt.encode({**claims, "user_id": user_id}, SECRET)
        await self.until(
            lambda: self.call(server, "GET", "/api/v1/me", token), lambda answer: answer[0] != 404
        )
        return token

    async def call(self, server, method, path, token=None, **options):
        """The status, and the body or else the error's code."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = f"http://127.0.0.1:{server.port}{path}"
        async with self.http.request(method, url, headers=headers, **options) as response:
            body = await (response.json() if response.content_type == "application/json" else response.text())
            return response.status, body if response.ok else body["error"]["code"]

    async def command(self, server, token, kind, *, command_id=None, **fields):
        body = {"id": command_id or str(next(self._command_ids)), "command": {"type": kind, **fields}}
        return await self.call(server, "POST", "/api/v1/commands", token, json=body)

    async def roster(self, server, channel):
        status, body = await self.call(server, "GET", f"/api/v1/channels/{channel}/roster")
        return {hero["user_id"] for hero in body["heroes"]} if status == 200 else set()

    async def leaders(self, server, channel):
        _, body = await self.call(server, "GET", f"/api/v1/channels/{channel}/leaderboard")
        return {player["user_id"]: player["xp"] for player in body["players"]}

    async def live(self, server, **hello):
        socket = await self._stack.enter_async_context(
            self.http.ws_connect(f"http://127.0.0.1:{server.port}/api/v1/live")
        )
        await socket.send_json({"type": "hello", **hello})
        return socket

    async def until(self, read, holds=bool):
        async with asyncio.timeout(60):
            while not holds(value := await read()):  # noqa: ASYNC110
                await asyncio.sleep(0.03)
        return value

    def _keep(self, job, stop):
        task = asyncio.create_task(job)

        async def end():
            stop.set()
            await task

        self._stack.push_async_callback(end)
        return task


@pytest.fixture
async def service(postgres_url, redis_server, tmp_path, monkeypatch):
    monkeypatch.setattr(ownership_queries, "ROUND_SECONDS", 0.2)
    async with contextlib.AsyncExitStack() as stack:
        twitch = await stack.enter_async_context(LoopbackTwitch())
        settings = {
            "twitch": twitch.urls(),
            "server": {"port": 0, "redis_url": redis_server.url, "database_url": postgres_url},
            "extension": {"secrets": [base64.b64encode(SECRET).decode()]},
            "content": {"folder": str(write_quick_content(tmp_path / "content"))},
            "waves": {"break_seconds": 600},
        }
        http = await stack.enter_async_context(aiohttp.ClientSession())
        yield Service(stack, Settings.model_validate(settings), twitch, http)
