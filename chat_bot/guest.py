"""Read a channel's chat with no account, over IRC."""

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

import aiohttp

from app.config import TwitchSettings
from chat_bot import timing
from chat_bot.faults import ChannelNotFound, Reconnector
from chat_bot.inbox import Inbox
from chat_bot.irc import IrcMessage, delivery, parse_frame


async def read_as_guest(twitch: TwitchSettings, inbox: Inbox, reconnector: Reconnector) -> None:
    """Runs until cancelled."""
    while True:
        try:
            await _read_until_fault(twitch, inbox, reconnector)
        except Exception as error:
            await reconnector.pause_after(error)


async def _read_until_fault(twitch: TwitchSettings, inbox: Inbox, reconnector: Reconnector) -> None:
    async with aiohttp.ClientSession() as session:
        connect = partial(_connect, session, twitch, inbox)
        connection = await connect()
        try:
            reconnector.connected(
                f"Reading #{twitch.channel} as a guest. For replies in chat, run `chatkeep login`."
            )
            while True:
                while not connection.asked_to_move:
                    await connection.hear()
                old = connection
                async with _still_reading(old) as reading:
                    connection = await _replacement(connect, reading)
                    await asyncio.wait([reading], timeout=timing.DRAIN_S)
                await old.close()
        finally:
            await connection.close()


@contextlib.asynccontextmanager
async def _still_reading(old: "_Connection") -> AsyncIterator[asyncio.Task[None]]:
    """Both connections carry the same lines for a moment, and the inbox drops the repeats."""

    async def read() -> None:
        while True:
            await old.hear()

    reading = asyncio.create_task(read())
    try:
        yield reading
    finally:
        reading.cancel()
        await asyncio.gather(reading, return_exceptions=True)


async def _replacement(
    connect: Callable[[], Awaitable["_Connection"]], reading: asyncio.Task[None]
) -> "_Connection":
    """A failed try costs nothing for as long as the old connection lasts."""
    while True:
        try:
            return await connect()
        except Exception:
            if reading.done():
                raise
        await asyncio.wait([reading], timeout=max(timing.RETRY_DELAYS_S))


async def _connect(session: aiohttp.ClientSession, twitch: TwitchSettings, inbox: Inbox) -> "_Connection":
    async with asyncio.timeout(timing.STEP_S):
        # Decoded by us, since aiohttp would hang up over one bad byte.
        socket = await session.ws_connect(twitch.irc_url, decode_text=False)
    connection = _Connection(socket, twitch.channel, inbox)
    try:
        await connection.join()
    except BaseException:
        await connection.close()
        raise
    return connection


class _Connection:
    def __init__(self, socket: "aiohttp.ClientWebSocketResponse[bool]", channel: str, inbox: Inbox) -> None:
        self.asked_to_move = False
        self._socket = socket
        self._channel = channel
        self._inbox = inbox
        self._welcomed = False
        self._joined = False

    async def join(self) -> None:
        try:
            async with asyncio.timeout(timing.STEP_S):
                await self._send("CAP REQ :twitch.tv/tags twitch.tv/commands")
                await self._send(f"NICK justinfan{random.randrange(10_000, 100_000)}")
                await self._send(f"JOIN #{self._channel}")
                while not self._joined:
                    await self._read_frame()
        except TimeoutError:
            # With no welcome either, the fault is not in the channel's name.
            if self._welcomed:
                raise self._not_let_in() from None
            raise

    async def hear(self) -> None:
        """Read one frame. Raises when the connection is closed or dead."""
        try:
            async with asyncio.timeout(timing.SILENCE_S / 2):
                await self._read_frame()
        except TimeoutError:
            # Only an answer tells a quiet chat from a dead connection.
            async with asyncio.timeout(timing.SILENCE_S / 2):
                await self._send("PING :tmi.twitch.tv")
                await self._read_frame()

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timing.CLOSE_S):
                await self._socket.close()

    async def _read_frame(self) -> None:
        frame = await self._socket.receive()
        if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            raise ConnectionError(f"IRC closed with code {self._socket.close_code}")
        for message in parse_frame(frame.data.decode("utf-8", errors="replace")):
            await self._handle(message)

    async def _handle(self, message: IrcMessage) -> None:
        match message.command:
            case "PRIVMSG" | "USERNOTICE" | "CLEARCHAT":
                self._inbox.deliver(delivery(message))
            case "RECONNECT":
                self.asked_to_move = True
            case "001":
                self._welcomed = True
            case "PING":
                await self._send(f"PONG :{' '.join(message.params)}")
            case "ROOMSTATE" if room_id := message.tags.get("room-id"):
                self._inbox.channel_id = room_id
                self._joined = True
            case "NOTICE" if not self._joined:
                raise self._not_let_in()

    async def _send(self, line: str) -> None:
        await self._socket.send_str(f"{line}\r\n")

    def _not_let_in(self) -> ChannelNotFound:
        return ChannelNotFound(
            f"Twitch did not let Chatkeep into #{self._channel}. Check the spelling of the channel name. "
            "If it is right, Twitch may be refusing guests: run `chatkeep login`."
        )
