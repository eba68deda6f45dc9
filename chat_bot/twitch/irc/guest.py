"""Read a channel's chat with no account, over IRC."""

import asyncio

import aiohttp

from app.config import TwitchSettings
from chat_bot.twitch import timing
from chat_bot.twitch.inbox import Inbox
from chat_bot.twitch.irc.connection import IrcConnection
from chat_bot.twitch.irc.messages import IrcMessage, delivery
from chat_bot.twitch.irc.reader import keep_reading
from chat_bot.twitch.reconnect import ChannelNotFound, Reconnector


async def read_as_guest(twitch: TwitchSettings, inbox: Inbox, reconnector: Reconnector) -> None:
    """Runs until cancelled."""
    await keep_reading(
        twitch.irc_url,
        lambda socket: _OneChannel(socket, twitch.channel, inbox),
        reconnector,
        f"Reading #{twitch.channel} as a guest. For replies in chat, run `chatkeep login`.",
    )


class _OneChannel(IrcConnection):
    def __init__(self, socket: "aiohttp.ClientWebSocketResponse[bool]", channel: str, inbox: Inbox) -> None:
        super().__init__(socket)
        self._channel = channel
        self._inbox = inbox
        self._joined = False

    async def enter(self, *, replacing: bool) -> None:
        try:
            async with asyncio.timeout(timing.STEP_S):
                await self._sign_in()
                await self._send(f"JOIN #{self._channel}")
                while not self._joined:
                    await self._read_frame()
        except TimeoutError:
            # With no welcome either, the fault is not in the channel's name.
            if self._welcomed:
                raise self._not_let_in() from None
            raise

    def _handle(self, message: IrcMessage) -> None:
        match message.command:
            case "PRIVMSG" | "USERNOTICE" | "CLEARCHAT":
                self._inbox.deliver(delivery(message))
            case "ROOMSTATE" if room_id := message.tags.get("room-id"):
                self._inbox.channel_id = room_id
                self._joined = True
            case "NOTICE" if not self._joined:
                raise self._not_let_in()

    def _not_let_in(self) -> ChannelNotFound:
        return ChannelNotFound(
            f"Twitch did not let Chatkeep into #{self._channel}. Check the spelling of the channel name. "
            "If it is right, Twitch may be refusing guests: run `chatkeep login`."
        )
