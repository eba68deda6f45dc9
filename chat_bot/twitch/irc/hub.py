"""Read many channels' chat as a guest, over a few shared connections."""

import asyncio
import re
from collections.abc import Callable
from itertools import count

import aiohttp

from app.config import Settings
from app.rules.channel_events import ChannelEvent
from app.rules.viewer import Viewer
from chat_bot.twitch.inbox import Inbox
from chat_bot.twitch.irc import limits
from chat_bot.twitch.irc.limits import Pacer
from chat_bot.twitch.irc.reader import keep_reading
from chat_bot.twitch.irc.rooms import Room
from chat_bot.twitch.irc.shared_connection import SharedConnection
from chat_bot.twitch.reconnect import Reconnector

__all__ = ["ChatHub"]


class _Group:
    """Channels that share a connection, or two while Twitch moves them."""

    def __init__(self, joins: Pacer, sign_ins: Pacer) -> None:
        self.rooms: dict[str, Room] = {}
        self._joins = joins
        self._sign_ins = sign_ins
        self._connections: list[SharedConnection] = []

    @property
    def connections(self) -> list[SharedConnection]:
        return [connection for connection in self._connections if connection.is_open]

    def wrap(self, socket: "aiohttp.ClientWebSocketResponse[bool]") -> SharedConnection:
        connection = SharedConnection(socket, self.rooms, joins=self._joins, sign_ins=self._sign_ins)
        self._connections = [*self.connections, connection]
        return connection

    def wake(self) -> None:
        for connection in self.connections:
            connection.wake()


class ChatHub:
    """Use it from the event loop's thread, where the callbacks run too."""

    def __init__(self, settings: Settings) -> None:
        self._url = settings.twitch.irc_url
        self._shared_chat = settings.chat.shared_chat
        self._joins = Pacer(limits.JOINS_PER_WINDOW)
        self._sign_ins = Pacer(limits.SIGN_INS_PER_WINDOW)
        self._groups: list[_Group] = []
        self._changed = asyncio.Event()

    @property
    def connections(self) -> int:
        return sum(len(group.connections) for group in self._groups)

    def is_reading(self, login: str) -> bool:
        login = login.lower()
        group = self._group_of(login)
        return group is not None and any(group.rooms[login] in one.joined for one in group.connections)

    def add(
        self,
        login: str,
        on_message: Callable[[Viewer, str], object],
        on_event: Callable[[ChannelEvent], None],
        on_channel_id: Callable[[str], None],
        shared_chat: bool | None = None,
    ) -> None:
        """`on_channel_id` is called before the first line. Adding a channel again replaces its callbacks.

        Raises ValueError for what cannot be a channel's login.
        """
        if not re.fullmatch(r"[A-Za-z0-9_]{1,25}", login):
            raise ValueError(f"{login!r} is not a Twitch login: that is up to 25 letters, digits and _")
        login = login.lower()
        self.remove(login)
        group = self._group_with_room()
        inbox = Inbox(
            on_message, on_event, shared_chat=self._shared_chat if shared_chat is None else shared_chat
        )
        group.rooms[login] = Room(login, inbox, on_channel_id)
        group.wake()
        self._changed.set()

    def remove(self, login: str) -> None:
        """None of its callbacks is called after this. An unknown channel is ignored."""
        if group := self._group_of(login.lower()):
            group.rooms.pop(login.lower()).inbox.close()
            group.wake()
            self._changed.set()

    async def run(self) -> None:
        """Runs until cancelled."""
        readers: dict[_Group, asyncio.Task[None]] = {}
        numbers = count(1)
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    self._changed.clear()
                    self._groups = [group for group in self._groups if group.rooms]
                    for emptied in readers.keys() - self._groups:
                        readers.pop(emptied).cancel()
                    for group in self._groups:
                        if group not in readers:
                            readers[group] = tasks.create_task(self._read(group, next(numbers)))
                    await self._changed.wait()
        finally:
            for group in self._groups:
                for room in group.rooms.values():
                    room.inbox.close()

    async def _read(self, group: _Group, number: int) -> None:
        await keep_reading(self._url, group.wrap, Reconnector(), f"Chat connection {number} is open.")

    def _group_of(self, login: str) -> _Group | None:
        return next((group for group in self._groups if login in group.rooms), None)

    def _group_with_room(self) -> _Group:
        """The fullest, so that the others can empty and close."""
        with_room = [group for group in self._groups if len(group.rooms) < limits.CHANNELS_PER_CONNECTION]
        if with_room:
            return max(with_room, key=lambda group: len(group.rooms))
        self._groups.append(_Group(self._joins, self._sign_ins))
        return self._groups[-1]
