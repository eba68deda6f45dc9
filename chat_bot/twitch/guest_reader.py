"""The guest's connection on one PC: the only reader without a login, and a standby with one."""

import asyncio

from app.config import TwitchSettings
from chat_bot.twitch import timing
from chat_bot.twitch.irc.guest import read_as_guest
from chat_bot.twitch.reconnect import Reconnector
from chat_bot.twitch.two_readers import TwoReaderInbox


class GuestReader:
    """Twitch replays nothing, so only a connection that is already open can hear what the login misses."""

    def __init__(self, twitch: TwitchSettings, inbox: TwoReaderInbox) -> None:
        self.is_only_reader = False
        self.reconnector = Reconnector(quiet=True)
        self._twitch = twitch
        self._inbox = inbox
        self._reading: asyncio.Task[None] | None = None
        self._opening: asyncio.TimerHandle | None = None
        self._handing_over: asyncio.TimerHandle | None = None

    def read_alone(self) -> None:
        self.is_only_reader = True
        self.take_over()
        self.open()
        self.reconnector.speak_up()

    def take_over(self) -> None:
        """The login has stopped hearing chat."""
        if self._handing_over:
            self._handing_over.cancel()
        self._inbox.release_guest()

    def hand_over(self) -> None:
        """The login hears chat. Lines from just before may still be on their way to the guest."""
        loop = asyncio.get_running_loop()
        self._handing_over = loop.call_later(timing.DRAIN_S, self._step_back, self.is_only_reader)
        self.is_only_reader, self.reconnector.quiet = False, True

    def open(self) -> None:
        if self._reading is None:
            self.reconnector = Reconnector(quiet=True)
            self._reading = asyncio.create_task(read_as_guest(self._twitch, self._inbox, self.reconnector))

    def open_soon(self) -> None:
        if self._reading is None and self._opening is None:
            self._opening = asyncio.get_running_loop().call_later(timing.STANDBY_AFTER_S, self.open)

    async def close(self) -> None:
        if reading := self._stop():
            await asyncio.gather(reading, return_exceptions=True)

    def _step_back(self, was_only_reader: bool) -> None:
        self._inbox.hold_guest()
        if was_only_reader:  # From here on it is as if the game had started with this login.
            self._stop()
            self.open_soon()

    def _stop(self) -> asyncio.Task[None] | None:
        reading = self._reading
        for pending in (reading, self._opening, self._handing_over):
            if pending:
                pending.cancel()
        self._reading = self._opening = self._handing_over = None
        self.reconnector = Reconnector(quiet=True)
        return reading
