"""What a server and a worker share: their store and Redis, readiness, metrics, and a clean stop."""

import asyncio
import contextlib
import logging
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from app.cluster.metrics import Metrics
from app.config import Settings
from app.rewards.relay import Relay, RelayError
from app.runtime import console
from app.store.database import Database
from app.toml_files import InputError
from extension_api.errors import ApiError

logger = logging.getLogger(__name__)


def shared_store(settings: Settings, *, threads: int = 1) -> contextlib.closing[Database]:
    """Raises InputError."""
    if not (url := settings.server.database_url.get_secret_value()):
        raise InputError(
            "server.database_url: hosting needs a store that all its parts share, "
            "such as postgresql://user:password@host/chatkeep."
        )
    return contextlib.closing(Database(url, threads=threads))


@contextlib.asynccontextmanager
async def shared_relay(settings: Settings) -> AsyncIterator[Relay]:
    """Raises InputError."""
    if not (url := settings.server.redis_url.get_secret_value()):
        raise InputError("server.redis_url: hosting needs a Redis, such as redis://host:6379/0.")
    relay = Relay(url)
    try:
        try:
            await relay.probe()
        except RelayError as error:
            raise InputError(f"The Redis at server.redis_url cannot be used: {error}.") from None
        yield relay
    finally:
        await relay.close()


def add_operations(app: web.Application, metrics: Metrics, unready: Callable[[], str]) -> None:
    """`unready` gives the process's own reason for taking no traffic, if it has one."""

    async def ready(_: web.Request) -> web.Response:
        down = await metrics.unreachable()
        if reason := f"Out of reach: {', '.join(down)}." if down else unready():
            raise ApiError(503, "not_ready", reason)
        return web.json_response({"status": "ready"})

    async def scrape(_: web.Request) -> web.Response:
        return web.Response(body=await metrics.text(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app.add_routes([web.get("/readyz", ready), web.get("/metrics", scrape)])


def run_until_signalled(main: Callable[[asyncio.Event], Coroutine[Any, Any, bool | None]]) -> None:
    """Exits with 1 if `main` returns False."""

    def write(line: console.Line) -> None:
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        console.print_line((line[0], f"{stamp} {logging.getLevelName(line[0])} {line[1]}"))

    async def run() -> bool | None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(
                number, lambda *_: None if loop.is_closed() else loop.call_soon_threadsafe(stop.set)
            )
        ended_well = await main(stop)
        logger.info("Stopped.")
        return ended_well

    with console.logging_to(write):
        ended_well = asyncio.run(run())
    if ended_well is False:
        sys.exit(1)
