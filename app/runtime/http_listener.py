"""Put an application on a port."""

import asyncio
import contextlib
import errno
import logging
import socket
from collections.abc import Coroutine
from typing import Any

from aiohttp import web

from app.open_files import most_connections
from app.pacing import pause
from app.runtime.connections import Connections
from app.toml_files import InputError
from app.trouble import WarnOnce

_WINDOWS_PORT_TAKEN = 10048
_WINDOWS_PEER_LEFT = 64
_RETRY_SECONDS = 0.1
_ACCEPTS_IN_A_ROW = 8
# A peer that does not fit tries again only after a second.
_BACKLOG = 2048


def _peer_left(error: object) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", None) == _WINDOWS_PEER_LEFT


def _is_news(record: logging.LogRecord) -> bool:
    """Windows' event loop logs a traceback of its own when a peer resets a connection."""
    routine = any(name in str(record.msg) for name in ("accept_coro", "_call_connection_lost"))
    return not (routine and record.exc_info and _peer_left(record.exc_info[1]))


def _is_no_race(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for a handler that ends just as the wait for it at a quit runs out."""
    error = record.exc_info[1] if record.exc_info else None
    return not (record.msg == "Unhandled exception" and isinstance(error, asyncio.InvalidStateError))


async def listen(stack: contextlib.AsyncExitStack, app: web.Application, address: str, port: int) -> int:
    """Returns the port, and stops with `stack`. Raises InputError."""
    logging.getLogger("asyncio").addFilter(_is_news)
    logging.getLogger("aiohttp.server").addFilter(_is_no_race)
    most = most_connections()
    connections = Connections(app, most)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        listeners = await _bind(stack, address, port, min(_BACKLOG, most))
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, _WINDOWS_PORT_TAKEN):
            raise InputError(
                f"Port {port} is in use. Is Chatkeep running already? If not, choose another with --port."
            ) from None
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(
            f"server.host and server.port: cannot listen on {address}:{port} ({cause})."
        ) from None
    except ValueError:
        raise InputError("server.host: write an address such as 127.0.0.1.") from None
    assert runner.server
    stack.push_async_callback(_Acceptor(listeners, runner.server, connections).stop)
    return int(listeners[0].getsockname()[1])


async def _bind(
    stack: contextlib.AsyncExitStack, address: str, port: int, backlog: int
) -> list[socket.socket]:
    """A name such as localhost may have an address of a kind that this machine has switched off."""
    found = await asyncio.get_running_loop().getaddrinfo(
        address or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
    )
    listeners, unusable = [], OSError(errno.EADDRNOTAVAIL, "no such address")
    for family, *_, place in dict.fromkeys(found):
        try:
            listeners.append(stack.enter_context(socket.create_server(place, family=family, backlog=backlog)))
        except OSError as error:
            if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                raise
            unusable = error
    if not listeners:
        raise unusable
    return listeners


class _Acceptor:
    """asyncio's own takes every file there is, and on Windows stops for good at its first error."""

    def __init__(self, listeners: list[socket.socket], server: web.Server, connections: Connections) -> None:
        self._server = server
        self._connections = connections
        self._trouble = WarnOnce("New connections have to wait (%s).")
        self._tasks: set[asyncio.Task[None]] = set()
        self._start(connections.close_idle())
        for listener in listeners:
            listener.setblocking(False)
            self._start(self._keep_accepting(listener))

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _keep_accepting(self, listener: socket.socket) -> None:
        while True:
            for _ in range(_ACCEPTS_IN_A_ROW):
                await self._connections.make_room()
                await self._accept(listener)
            # While peers are waiting, accepting one lets nothing else run.
            await pause()

    async def _accept(self, listener: socket.socket) -> None:
        try:
            peer, _ = await asyncio.get_running_loop().sock_accept(listener)
        except OSError as error:
            if not _peer_left(error):
                self._trouble.report(error)
                await asyncio.sleep(_RETRY_SECONDS)
        else:
            self._connections.accepted()
            self._start(self._serve(peer))

    async def _serve(self, peer: socket.socket) -> None:
        try:
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: self._connections.handler(self._server), peer
            )
        except OSError:
            peer.close()
            self._connections.ended(None)
