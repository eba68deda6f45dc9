"""The overlay's WebSocket. A loopback peer proves nothing behind a tunnel, so it needs its own token."""

import asyncio
import contextlib

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from app.protocol import PROTOCOL_VERSION, VERSION_HEADER
from extension_api.auth import bearer_token
from extension_api.errors import ApiError
from extension_api.game import Channel

_LARGEST_BATCH = 4 * 2**20
# An overlay this far behind is cut off; it reconnects and is told the present state.
_MOST_UNSENT_BYTES = 32 * 2**20


class OverlaySockets:
    def __init__(self) -> None:
        self._linked: dict[Channel, asyncio.Task[None]] = {}

    async def serve(self, request: web.Request, channel: Channel) -> web.WebSocketResponse:
        if not channel.admits_overlay(bearer_token(request)):
            raise ApiError(401, "bad_token", "This is not the overlay's token.")
        if request.headers.get(VERSION_HEADER) != str(PROTOCOL_VERSION):
            raise ApiError(409, "protocol_version", f"This server speaks protocol {PROTOCOL_VERSION}.")
        socket = web.WebSocketResponse(max_msg_size=_LARGEST_BATCH, compress=False, timeout=0.1)
        await socket.prepare(request)
        if earlier := self._linked.get(channel):
            earlier.cancel()
        link = self._linked[channel] = asyncio.create_task(_link(socket, channel))
        try:
            await asyncio.wait([link])
        finally:
            link.cancel()
        await socket.close()
        if not link.cancelled():
            link.result()
        return socket

    def close(self) -> None:
        for link in self._linked.values():
            link.cancel()


async def _link(socket: web.WebSocketResponse, channel: Channel) -> None:
    unsent: asyncio.Queue[bytes] = asyncio.Queue()
    unsent_bytes, this_task = 0, asyncio.current_task()

    def send(data: bytes) -> None:
        nonlocal unsent_bytes
        unsent_bytes += len(data)
        unsent.put_nowait(data)
        if unsent_bytes > _MOST_UNSENT_BYTES and this_task:
            this_task.cancel()

    async def write() -> None:
        nonlocal unsent_bytes
        with contextlib.suppress(ConnectionError):
            while True:
                data = await unsent.get()
                await socket.send_bytes(data)
                unsent_bytes -= len(data)

    writer = asyncio.create_task(write())
    channel.attach(send)
    try:
        async for message in socket:
            if message.type in (WSMsgType.BINARY, WSMsgType.TEXT):
                channel.receive(message.data if message.type == WSMsgType.BINARY else message.data.encode())
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        await socket.close(code=WSCloseCode.INVALID_TEXT, message=b"That was not a batch.")
    finally:
        channel.detach(send)
        writer.cancel()
