"""A streamer's PC: the running game, with Twitch and OBS on loopback, reached through its control routes."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from pathlib import Path

import aiohttp
from aiohttp.test_utils import unused_port

from app.runtime.local.saved_answers import recall
from chat_bot.twitch.auth.tokens import Credentials, save_credentials
from tests.support.obs import LoopbackObs
from tests.support.running import running
from tests.support.twitch import LoopbackTwitch
from tests.support.twitch_oauth import CHAT_SCOPES

ROOT = Path(__file__).parents[2]


class Pc:
    def __init__(self, folder, twitch, obs, http):
        self.folder, self.data_dir, self.twitch, self.obs, self.http = (
            folder,
            folder / "data",
            twitch,
            obs,
            http,
        )
        self.port = unused_port()
        self.server = f"http://127.0.0.1:{self.port}"
        self.game = None

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, folder):
        async with LoopbackTwitch() as twitch, LoopbackObs() as obs, aiohttp.ClientSession() as http:
            yield cls(folder, twitch, obs, http)

    @property
    def token(self):
        return recall(self.data_dir).control_token

    def launch(self, *arguments, **variables):
        own = {
            name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")
        }
        urls = self.twitch.variables() | {"CHATKEEP_OBS__URL": self.obs.url}
        command = [
            sys.executable,
            "-m",
            "app",
            "run",
            "--port",
            self.port,
            "--data-dir",
            self.data_dir,
            *arguments,
        ]
        return running(
            command,
            cwd=self.folder,
            env=own | urls | {"PYTHONPATH": str(ROOT), "BROWSER": "true"} | variables,
        )

    @contextlib.asynccontextmanager
    async def playing(self, *, channel=True, window=False, **variables):
        flags = ["--channel", self.twitch.channel] * channel + ["--headless"] * (not window)
        async with self.launch(*flags, **variables) as self.game:
            await self.game.serving()
            await self.game.says("Your dashboard")
            if channel:
                await self.twitch.wait_for_reader()
            await self.shows(window_connected=True)
            yield self.game

    async def quit(self):
        self.game.signal_all(signal.SIGINT)
        assert await self.game.ends() == 0

    def log_in(self, *scopes, account=None):
        account = account or self.twitch.streamer
        grant = self.twitch.oauth.issue(account, (*CHAT_SCOPES, *scopes))
        tokens = grant.access_token, grant.refresh_token
        save_credentials(
            self.data_dir, Credentials(self.twitch.client_id, account.user_id, account.login, *tokens)
        )

    def write(self, name, text):
        (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    async def call(self, method, path, body=None, **query):
        """The status, and the answer or else the error's message. The status is 0 while nothing listens."""
        url, headers = f"{self.server}/api/v1/control{path}", {"Authorization": f"Bearer {self.token}"}
        try:
            async with self.http.request(method, url, json=body, params=query, headers=headers) as response:
                text = await response.text()
        except aiohttp.ClientError:
            return 0, {}
        answer = json.loads(text) if response.content_type == "application/json" else text
        return response.status, answer if response.ok else answer["error"]["message"]

    async def get(self, path, **query):
        return (await self.call("GET", path, **query))[1]

    async def change(self, **sections):
        status, answer = await self.call("PATCH", "/settings", sections)
        assert status == 200, answer
        return answer

    async def once(self, path, holds):
        """That route's answer, once it holds."""

        async def look():
            status, answer = await self.call("GET", path)
            return status == 200 and holds(answer) and answer

        return await self.game.until(look)

    async def shows(self, **wanted):
        return await self.once("/overview", lambda overview: wanted.items() <= overview.items())

    async def job(self, path, body=None):
        status, started = await self.call("POST", path, body)
        assert status == 200, started
        return (await self.once("/pc", lambda pc: pc["job"] and pc["job"]["id"] == started["job"]))["job"]

    async def join(self, user_id="42", name="Ada"):
        await self.twitch.say(user_id, name, "!join")
        await self.once("/overview", lambda it: user_id in {hero["user_id"] for hero in it["heroes"]})

    @contextlib.asynccontextmanager
    async def listening(self, types=""):
        """A list that fills with the game's events."""
        heard, query = [], {"token": self.token, "types": types}
        async with self.http.ws_connect(f"{self.server}/api/v1/control/events", params=query) as socket:

            async def read():
                async for message in socket:
                    heard.extend([message.json()] if message.type == aiohttp.WSMsgType.TEXT else [])

            reading = asyncio.create_task(read())
            try:
                yield heard
            finally:
                reading.cancel()
