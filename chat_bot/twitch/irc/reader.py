"""Keep an IRC connection open: through drops, and through Twitch's requests to move."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

import aiohttp

from app.outward import client_session
from chat_bot.twitch import timing
from chat_bot.twitch.irc.connection import IrcConnection
from chat_bot.twitch.reconnect import Reconnector

Wrap = Callable[["aiohttp.ClientWebSocketResponse[bool]"], IrcConnection]


async def keep_reading(url: str, wrap: Wrap, reconnector: Reconnector, announcement: str) -> None:
    """Runs until cancelled. `wrap` makes a connection of each new socket."""
    while True:
        try:
            await _read_until_fault(url, wrap, partial(reconnector.connected, announcement))
        except Exception as error:
            await reconnector.pause_after(error)


async def _read_until_fault(url: str, wrap: Wrap, on_connected: Callable[[], None]) -> None:
    async with client_session() as session:
        connect = partial(_connect, session, url, wrap)
        connection = await connect(replacing=False)
        try:
            on_connected()
            while True:
                while not connection.asked_to_move:
                    await connection.hear()
                async with _still_reading(connection) as reading:
                    connection = await _replacement(partial(connect, replacing=True), reading)
                    await asyncio.wait([reading], timeout=timing.DRAIN_S)
        finally:
            await connection.close()


@contextlib.asynccontextmanager
async def _still_reading(old: IrcConnection) -> AsyncIterator[asyncio.Task[None]]:
    """Both connections carry the same lines for a moment, and the inbox drops the repeats."""

    async def read() -> None:
        try:
            while True:
                await old.hear()
        finally:
            await old.close()

    reading = asyncio.create_task(read())
    try:
        yield reading
    finally:
        reading.cancel()
        await asyncio.gather(reading, return_exceptions=True)


async def _replacement(
    connect: Callable[[], Awaitable[IrcConnection]], reading: asyncio.Task[None]
) -> IrcConnection:
    """A failed try costs nothing for as long as the old connection lasts."""
    while True:
        try:
            return await connect()
        except Exception:
            if reading.done():
                raise
        await asyncio.wait([reading], timeout=max(timing.RETRY_DELAYS_S))


async def _connect(session: aiohttp.ClientSession, url: str, wrap: Wrap, *, replacing: bool) -> IrcConnection:
    async with asyncio.timeout(timing.STEP_S):
        # Decoded by us, since aiohttp would hang up over one bad byte.
        socket = await session.ws_connect(url, decode_text=False)
    connection = wrap(socket)
    try:
        await connection.enter(replacing=replacing)
    except BaseException:
        await connection.close()
        raise
    return connection
