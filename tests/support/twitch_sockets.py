"""What the loopback's IRC and EventSub share."""

import asyncio
import contextlib
import uuid
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web


def new_id():
    return str(uuid.uuid4())


@dataclass(frozen=True)
class Line:
    """One chat message, whichever way it travels."""

    user_id: str
    name: str
    login: str
    text: str
    colour: str = ""
    source_channel_id: str | None = None
    badges: tuple[str, ...] = ()
    message_id: str = field(default_factory=new_id)
    emotes: tuple[str, ...] = ()  # the words that Twitch knows as emotes
    bits: int = 0
    action: bool = False  # sent with /me

    @property
    def sent_text(self):
        return f"\x01ACTION {self.text}\x01" if self.action else self.text

    def badges_in(self, channel):
        return ("broadcaster",) * (self.user_id == channel.user_id) + self.badges


@dataclass(frozen=True)
class Notice:
    """`kind` is EventSub's name for it. An anonymous giver has no `user_id`."""

    kind: str
    user_id: str | None
    name: str
    count: int = 0
    bomb_id: str | None = None
    source_channel_id: str | None = None
    message_id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Ban:
    """With no `user_id`, the whole chat is cleared."""

    user_id: str | None
    seconds: int | None = None
    sent_ms: int = field(default_factory=count(1_700_000_000_000).__next__)


class Peer:
    """One client's WebSocket."""

    def __init__(self, request):
        self.request = request
        # A hung peer answers nothing, not even a ping or a close, so both are handled by hand.
        self.socket = web.WebSocketResponse(autoping=False, autoclose=False, timeout=0.2)
        self.hung = False

    @property
    def open(self):
        transport = self.request.transport
        return transport is not None and not transport.is_closing() and not self.socket.closed

    @property
    def hears(self):
        return self.open and not self.hung

    async def send(self, frame):
        """Bytes go out as a text frame too, so they can hold bad UTF-8."""
        if self.hears:
            with contextlib.suppress(ConnectionError):
                data = frame.encode() if isinstance(frame, str) else frame
                await self.socket.send_frame(data, web.WSMsgType.TEXT)

    async def incoming(self):
        async for frame in self.socket:
            if frame.type is web.WSMsgType.PING and self.hears:
                await self.socket.pong(frame.data)
            elif frame.type in (web.WSMsgType.TEXT, web.WSMsgType.BINARY) and not self.hung:
                yield frame.data

    async def finish(self):
        """The client has left or asked to. A hung peer leaves it waiting."""
        if self.hung:
            await wait_until(lambda: not self.open, timeout_s=None)
        return self.socket

    def drop(self):
        if self.request.transport:
            self.request.transport.abort()


async def wait_until(condition, timeout_s=20):
    async with asyncio.timeout(timeout_s):
        while not condition():  # noqa: ASYNC110 (any condition will do, so there is no event to wait on)
            await asyncio.sleep(0.005)
