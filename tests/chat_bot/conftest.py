import asyncio
import logging

import pytest

from app.config import Settings
from chat_bot.bot import ChatBot
from chat_bot.twitch import timing
from chat_bot.twitch.auth.tokens import Credentials, save_credentials
from tests.support.twitch import LoopbackTwitch, wait_until


class Stream:
    """A ChatBot on the loopback Twitch, with what the game heard and what the streamer was told."""

    def __init__(self, twitch, data_dir, caplog):
        self.twitch = twitch
        self.data_dir = data_dir
        self.messages = []
        self.events = []
        self.task = None
        self._caplog = caplog

    def settings(self, chat=None, **twitch):
        values = {"channel": self.twitch.channel, **self.twitch.urls(), **twitch}
        return Settings.model_validate({"twitch": values, "chat": chat or {}})

    def log_in(self, account=None, **grant_options):
        account = account or self.twitch.streamer
        grant = self.twitch.oauth.issue(account, **grant_options)
        tokens = (grant.access_token, grant.refresh_token)
        save_credentials(
            self.data_dir, Credentials(self.twitch.client_id, account.user_id, account.login, *tokens)
        )

    def launch(self, on_message=None, **settings):
        self.bot = ChatBot(
            self.settings(**settings), self.data_dir, on_message or self.record, self.events.append
        )
        self.task = asyncio.create_task(self.bot.run())

    async def start(self, on_message=None, **settings):
        self.launch(on_message, **settings)
        await self.told("Reading #")

    async def stop(self):
        self.task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await self.task

    def record(self, viewer, text):
        self.messages.append((viewer, text))

    async def heard(self):
        """Every text since the last call. Lines keep their order, so a marker shows where they end."""
        await self.twitch.wait_for_reader(timeout_s=20)
        await self.twitch.say("9", "Marker", "marker")
        await wait_until(lambda: self.messages and self.messages[-1][1] == "marker")
        texts = [text for _, text in self.messages[:-1]]
        self.messages.clear()
        return texts

    def console(self, level=logging.INFO):
        records = self._caplog.records
        return [
            one.getMessage() for one in records if one.levelno >= level and one.name.startswith("chat_bot")
        ]

    async def told(self, words, level=logging.INFO):
        await wait_until(lambda: any(words in line for line in self.console(level)))


@pytest.fixture
async def twitch():
    async with LoopbackTwitch() as loopback:
        yield loopback


@pytest.fixture
async def stream(twitch, tmp_path, caplog, monkeypatch):
    """Any test that uses it also fails if a secret reaches a log, or if the bot breaks a chat limit."""
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(timing, "RETRY_DELAYS_S", (0.01, 0.05))
    monkeypatch.setattr(timing, "DRAIN_S", 0.3)
    # On a busy machine, a guest must not turn up in the middle of a test that is about the login.
    monkeypatch.setattr(timing, "STANDBY_AFTER_S", 3600)
    monkeypatch.setattr(timing, "GUEST_AFTER_S", 3600)
    stream = Stream(twitch, tmp_path, caplog)
    yield stream
    if stream.task:
        await stream.stop()
    logged = "\n".join(map(logging.Formatter().format, caplog.get_records("call") + caplog.records))
    assert [secret for secret in twitch.oauth.secrets if secret in logged] == []
    assert twitch.helix.broken_rules == []


@pytest.fixture(params=["guest", "logged in"])
def service(request, stream, twitch):
    """Runs a test both ways, and gives the part of the loopback that is being read."""
    if request.param == "guest":
        return twitch.irc
    stream.log_in()
    return twitch.eventsub
