"""The overlay's WebSocket. A loopback peer proves nothing behind a tunnel, so it needs its own token."""

import asyncio
import time

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from app.protocol import INSTANCE_HEADER, PROTOCOL_VERSION, VERSION_HEADER
from extension_api.auth import bearer_token
from extension_api.errors import ApiError
from extension_api.frames import framed
from extension_api.game import Channel, Master

_LARGEST_BATCH = 4 * 2**20
# An overlay this far behind is cut off; it reconnects and is told the present state.
_MOST_UNSENT_BYTES = 32 * 2**20
_BURST_SECONDS = 0.5


class OverlaySockets:
    def __init__(self) -> None:
        self._linked: dict[Channel, asyncio.Task[None]] = {}

    async def serve(self, request: web.Request, channel: Channel) -> web.WebSocketResponse:
        token = bearer_token(request)
        if not await channel.admits_overlay(token):
            raise ApiError(401, "bad_token", "This is not the overlay's token.")
        if request.headers.get(VERSION_HEADER) != str(PROTOCOL_VERSION):
            # A WebSocket client sees a refusal's headers, and not its body.
            ours = {VERSION_HEADER: str(PROTOCOL_VERSION)}
            raise ApiError(409, "protocol_version", f"This server speaks protocol {PROTOCOL_VERSION}.", ours)
        transport = request.transport
        if transport is None or transport.is_closing():
            raise ConnectionError("the overlay gave up waiting, and may be playing on another server")
        master = await channel.master_for(token, request.headers.get(INSTANCE_HEADER, "")[:64])
        socket = web.WebSocketResponse(max_msg_size=_LARGEST_BATCH, compress=False, timeout=0.1)
        await socket.prepare(request)
        if earlier := self._linked.get(channel):
            earlier.cancel()
        link = self._linked[channel] = asyncio.create_task(_link(socket, transport, master))
        try:
            await asyncio.wait([link])
        finally:
            link.cancel()
            if self._linked.get(channel) is link:
                del self._linked[channel]
        await socket.close()
        if not link.cancelled():
            link.result()
        return socket

    def close(self) -> None:
        for link in self._linked.values():
            link.cancel()


async def _link(socket: web.WebSocketResponse, transport: asyncio.Transport, master: Master) -> None:
    unsent: list[bytes] = []
    loop, this_task = asyncio.get_running_loop(), asyncio.current_task()
    assert this_task

    def send(data: bytes) -> None:
        # A server that is behind answers several batches at once, and so with one write.
        if not unsent:
            loop.call_soon(write)
        unsent.append(framed(data))

    def write() -> None:
        if transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
            transport.abort()
        if not (transport.is_closing() or socket.closed):
            transport.write(b"".join(unsent))
        unsent.clear()

    earned_until = 0.0
    try:
        master.attach(send, this_task.cancel)
        async for message in socket:
            began, cpu_before = time.monotonic(), time.thread_time()
            if message.type in (WSMsgType.BINARY, WSMsgType.TEXT):
                master.receive(message.data if message.type == WSMsgType.BINARY else message.data.encode())
            # An overlay that floods its link waits for itself, and the other channels do not.
            earned_until = max(earned_until, began) + (time.thread_time() - cpu_before) / master.cpu_share
            if earned_until - began > _BURST_SECONDS:
                await asyncio.sleep(earned_until - began - _BURST_SECONDS)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        await socket.close(code=WSCloseCode.INVALID_TEXT, message=b"That was not a batch.")
    finally:
        master.detach(send)
