"""One guest's socket to Twitch's IRC, whatever channels it is in."""

import asyncio
import contextlib
import random
from abc import ABC, abstractmethod

import aiohttp

from chat_bot.twitch import timing
from chat_bot.twitch.irc.messages import IrcMessage, parse_frame


class IrcConnection(ABC):
    def __init__(self, socket: "aiohttp.ClientWebSocketResponse[bool]") -> None:
        self.asked_to_move = False
        self._socket = socket
        self._nick = f"justinfan{random.randrange(10_000, 100_000)}"
        self._welcomed = False
        self._frames_heard = 0

    @abstractmethod
    async def enter(self, *, replacing: bool) -> None:
        """Sign in. One that is `replacing` another returns only when that one is no longer needed."""

    @abstractmethod
    def _handle(self, message: IrcMessage) -> None:
        """Act on a line that is not about the connection itself."""

    async def hear(self) -> None:
        """Read one frame. Raises when the connection is closed or dead."""
        try:
            async with asyncio.timeout(timing.SILENCE_S / 2):
                await self._read_frame()
        except TimeoutError:
            # Only an answer tells a quiet chat from a dead connection.
            async with asyncio.timeout(timing.SILENCE_S / 2):
                await self._ping()
                await self._read_frame()

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timing.CLOSE_S):
                await self._socket.close()

    async def _sign_in(self) -> None:
        await self._send("CAP REQ :twitch.tv/tags twitch.tv/commands")
        await self._send(f"NICK {self._nick}")

    async def _ping(self) -> None:
        await self._send("PING :tmi.twitch.tv")

    async def _read_frame(self) -> None:
        frame = await self._socket.receive()
        if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            raise ConnectionError(f"IRC closed with code {self._socket.close_code}")
        self._frames_heard += 1
        for message in parse_frame(frame.data.decode("utf-8", errors="replace")):
            match message.command:
                case "RECONNECT":
                    self.asked_to_move = True
                case "001":
                    self._welcomed = True
                case "PING":
                    await self._send(f"PONG :{' '.join(message.params)}")
                case _:
                    self._handle(message)

    async def _send(self, line: str) -> None:
        await self._socket.send_str(f"{line}\r\n")
