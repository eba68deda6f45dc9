"""A listener's open connections: never more than there are files for, and none for long without a use."""

import asyncio
import logging
import time

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from app.runtime.arrivals import Arrivals

IDLE_SECONDS = 30
# Time for a request to arrive and be answered, before its connection may have to make room.
_GRACE_SECONDS = 0.25
_WAIT_SECONDS = 0.02
_MOST_HELD_BYTES = 65_536


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Anyone can send what is not HTTP, and aiohttp would print a traceback each time."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


logger = logging.getLogger(__name__)
logger.addFilter(_is_our_fault)


class Connections:
    """A WebSocket is left alone: its route limits how many there are, and notices a dead one."""

    def __init__(self, app: web.Application, most: int) -> None:
        self._most = most
        self._count = 0
        self.arrivals = Arrivals()
        self._used_at: dict[asyncio.Transport, float] = {}  # the longest unused comes first
        app.middlewares.insert(0, self._note_use)
        app.on_response_prepare.append(self._note_upgrade)

    def handler(self, server: web.Server) -> web.RequestHandler:
        return _Connection(self, server)

    def accepted(self) -> None:
        self._count += 1

    def used(self, transport: asyncio.Transport) -> None:
        self._used_at.pop(transport, None)
        self._used_at[transport] = time.monotonic()

    def ended(self, transport: asyncio.Transport | None) -> None:
        self._count -= 1
        if transport:
            self._used_at.pop(transport, None)

    async def make_room(self) -> None:
        """Returns once another would fit."""
        while self._count >= self._most:  # noqa: ASYNC110 (time alone can make room)
            await asyncio.sleep(0 if self._close_one(_GRACE_SECONDS) else _WAIT_SECONDS)

    async def close_idle(self) -> None:
        while True:
            await asyncio.sleep(IDLE_SECONDS / 6)
            while self._close_one(IDLE_SECONDS):
                pass

    def _close_one(self, unused_seconds: float) -> bool:
        transport = next(iter(self._used_at), None)
        if transport is None or time.monotonic() - self._used_at[transport] < unused_seconds:
            return False
        del self._used_at[transport]
        # `close` would wait for a peer that has stopped reading.
        transport.abort()
        return True

    @web.middleware
    async def _note_use(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        transport = request.transport
        if transport in self._used_at:
            self.used(transport)
        try:
            return await handler(request)
        finally:
            if transport and (transport.get_write_buffer_size() or not transport.is_closing()):
                self.used(transport)

    async def _note_upgrade(self, request: web.Request, response: web.StreamResponse) -> None:
        if isinstance(response, web.WebSocketResponse) and request.transport:
            self._used_at.pop(request.transport, None)


class _Connection(web.RequestHandler):
    def __init__(self, connections: Connections, server: web.Server) -> None:
        super().__init__(server, loop=asyncio.get_running_loop(), logger=logger, access_log=None)  # type: ignore[arg-type]
        self._connections = connections
        self._own_transport: asyncio.Transport | None = None
        self._held = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        assert self.transport
        self._own_transport = self.transport
        self._connections.used(self.transport)

    def data_received(self, data: bytes) -> None:
        if not self._held and not self._connections.arrivals.holds(data, self._let_in):
            super().data_received(data)
            return
        self._held += data
        if self.transport and len(self._held) > _MOST_HELD_BYTES:
            self.transport.abort()

    def _let_in(self) -> None:
        held, self._held = self._held, b""
        # Once it is closing, aiohttp would be torn down before it got to the request.
        if self.transport and not self.transport.is_closing():
            super().data_received(held)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._connections.ended(self._own_transport)
        super().connection_lost(exc)
