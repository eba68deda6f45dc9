"""An IRC connection that joins and leaves channels until it is in just those that are wanted."""

import asyncio
import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass

import aiohttp

from chat_bot.twitch import timing
from chat_bot.twitch.irc.connection import IrcConnection
from chat_bot.twitch.irc.limits import Pacer
from chat_bot.twitch.irc.messages import IrcMessage, delivery
from chat_bot.twitch.irc.rooms import Room
from chat_bot.twitch.reconnect import ChannelNotFound


@dataclass(frozen=True, slots=True)
class _Knock:
    """A JOIN that has had no answer yet."""

    deadline_s: float
    frames_heard: int


class SharedConnection(IrcConnection):
    """`wanted` is the owner's own mapping by login. The owner calls `wake` after changing it."""

    def __init__(
        self,
        socket: "aiohttp.ClientWebSocketResponse[bool]",
        wanted: Mapping[str, Room],
        *,
        joins: Pacer,
        sign_ins: Pacer,
    ) -> None:
        super().__init__(socket)
        self.is_open = True
        self.joined: set[Room] = set()
        self._wanted = wanted
        self._joins = joins
        self._sign_ins = sign_ins
        self._knocks: dict[Room, _Knock] = {}
        self._parting: set[str] = set()
        self._changed = asyncio.Event()
        self._joining: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self._changed.set()

    async def enter(self, *, replacing: bool) -> None:
        await self._sign_ins.turn()
        async with asyncio.timeout(timing.STEP_S):
            await self._sign_in()
            while not self._welcomed:
                await self._read_frame()
        self._joining = asyncio.create_task(self._follow_wanted())
        while replacing and not self.asked_to_move and (self._knocks or self._next_room()):
            await self.hear()

    async def close(self) -> None:
        self.is_open = False
        self.joined.clear()
        if self._joining:
            self._joining.cancel()
        await super().close()

    def _handle(self, message: IrcMessage) -> None:
        if message.command == "NOTICE" and not self._welcomed:
            raise ChannelNotFound("Twitch is refusing guests, so chat cannot be read. Chatkeep keeps trying.")
        login = message.params[0].removeprefix("#") if message.params else ""
        if message.command == "PART" and login in self._parting:
            self._parting.remove(login)
            return
        if (room := self._wanted.get(login)) is None:
            return
        match message.command:
            case "PRIVMSG" | "USERNOTICE" | "CLEARCHAT" if room in self.joined:
                room.inbox.deliver(delivery(message))
            case "ROOMSTATE" if room_id := message.tags.get("room-id"):
                # With no knock, it may be left over from before the channel was removed and added again.
                if self._knocks.pop(room, None) or (room.refusals and login not in self._parting):
                    self._parting.discard(login)  # A PART from a channel never entered gets no echo.
                    self.joined.add(room)
                    room.joined(room_id)
            case "NOTICE" if room in self._knocks:
                self._refuse(room, f"it answered {message.params[-1]!r}")
            case "PART" if room in self.joined and message.nick == self._nick:
                self._refuse(room, "it put the guest out")

    def _refuse(self, room: Room, why: str) -> None:
        self._knocks.pop(room, None)
        self.joined.discard(room)
        room.refused(why)
        self.wake()

    async def _follow_wanted(self) -> None:
        with contextlib.suppress(ConnectionError):  # The reader finds that out too, and reconnects.
            while True:
                self._changed.clear()
                await self._leave_unwanted()
                await self._give_up_on_unanswered()
                if self._next_room():
                    await self._join_one()
                else:
                    await self._rest()

    async def _join_one(self) -> None:
        await self._joins.turn()
        await self._leave_unwanted()  # Much can change during the wait.
        if room := self._next_room():
            self._knock(room)
            await self._send(f"JOIN #{room.login}")

    def _knock(self, room: Room) -> None:
        self._knocks[room] = _Knock(time.monotonic() + timing.STEP_S, self._frames_heard)

    async def _leave_unwanted(self) -> None:
        for room in [*self.joined, *self._knocks]:
            if self._wanted.get(room.login) is not room:
                self.joined.discard(room)
                self._knocks.pop(room, None)
                self._parting.add(room.login)
                await self._send(f"PART #{room.login}")

    async def _give_up_on_unanswered(self) -> None:
        overdue = [room for room, knock in self._knocks.items() if knock.deadline_s <= time.monotonic()]
        for room in overdue:
            if self._knocks[room].frames_heard == self._frames_heard:
                self._knock(room)  # The socket may be dead, which is not the channel's fault.
            else:
                self._refuse(room, "there was no answer, so check the spelling")
        if overdue:
            await self._ping()

    def _missing(self) -> list[Room]:
        if self.asked_to_move:
            return []  # Joins are scarce, and its replacement needs them.
        return [
            room for room in self._wanted.values() if room not in self.joined and room not in self._knocks
        ]

    def _next_room(self) -> Room | None:
        now_s = time.monotonic()
        due = [room for room in self._missing() if room.next_try_s <= now_s]
        return min(due, key=lambda room: room.refusals, default=None)

    async def _rest(self) -> None:
        moments_s = [room.next_try_s for room in self._missing()]
        moments_s += [knock.deadline_s for knock in self._knocks.values()]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(min(moments_s) - time.monotonic() if moments_s else None):
                await self._changed.wait()
