"""Read a channel's chat with no account, over IRC."""

import asyncio
import contextlib
import random

import aiohttp

from app.config import TwitchSettings
from chat_bot.faults import ChannelNotFound, Reconnector
from chat_bot.inbox import Inbox
from chat_bot.irc import IrcMessage, chat_line, parse_frame

JOIN_TIMEOUT_S = 10.0
PING_AFTER_S = 8.0
_CONNECT_TIMEOUT_S = 10.0
_CLOSE_TIMEOUT_S = 0.1


async def read_as_guest(twitch: TwitchSettings, inbox: Inbox) -> None:
    """Runs until cancelled."""
    reconnector = Reconnector()
    while True:
        try:
            await _read_one_connection(twitch, inbox, reconnector)
        except Exception as error:
            await reconnector.pause_after(error)


async def _read_one_connection(twitch: TwitchSettings, inbox: Inbox, reconnector: Reconnector) -> None:
    async with aiohttp.ClientSession() as session:
        async with asyncio.timeout(_CONNECT_TIMEOUT_S):
            # Decoded by us, since aiohttp would hang up over one bad byte.
            socket = await session.ws_connect(twitch.irc_url, decode_text=False)
        try:
            connection = _Connection(socket, twitch.channel, inbox)
            await connection.join()
            reconnector.connected(
                f"Reading #{twitch.channel} as a guest. For replies in chat, run `chatkeep login`."
            )
            await connection.listen()
        finally:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_TIMEOUT_S):
                    await socket.close()


class _Connection:
    def __init__(self, socket: "aiohttp.ClientWebSocketResponse[bool]", channel: str, inbox: Inbox) -> None:
        self._socket = socket
        self._channel = channel
        self._inbox = inbox
        self._joined = False

    async def join(self) -> None:
        await self._send("CAP REQ :twitch.tv/tags twitch.tv/commands")
        await self._send(f"NICK justinfan{random.randrange(10_000, 100_000)}")
        await self._send(f"JOIN #{self._channel}")
        try:
            async with asyncio.timeout(JOIN_TIMEOUT_S):
                while not self._joined:
                    await self._read_frame()
        except TimeoutError:
            raise self._not_let_in() from None

    async def listen(self) -> None:
        while True:
            try:
                async with asyncio.timeout(PING_AFTER_S):
                    await self._read_frame()
            except TimeoutError:
                # Only an answer tells a quiet chat from a dead connection.
                async with asyncio.timeout(PING_AFTER_S):
                    await self._send("PING :tmi.twitch.tv")
                    await self._read_frame()

    async def _read_frame(self) -> None:
        frame = await self._socket.receive()
        if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            raise ConnectionError(f"IRC closed with code {self._socket.close_code}")
        messages = parse_frame(frame.data.decode("utf-8", errors="replace"))
        for message in messages:
            await self._handle(message)
        if any(message.command == "RECONNECT" for message in messages):
            raise ConnectionError("Twitch asked for a new connection")

    async def _handle(self, message: IrcMessage) -> None:
        match message.command:
            case "PRIVMSG":
                self._inbox.deliver(chat_line(message))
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
