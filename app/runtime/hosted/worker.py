"""`chatkeep worker`: one of any number that audit and pay, in one consumer group."""

import asyncio
import contextlib
import logging
import time

from aiohttp import web

from app.cluster.metrics import Metrics
from app.config import Settings
from app.rewards.relay import RESEND_AFTER_SECONDS, Relay, RelayError
from app.rewards.worker import DELAY_WARNING, Worker
from app.runtime.hosted.readiness import add_operations, shared_relay, shared_store
from app.runtime.http_listener import listen
from app.store.database import Database, StoreError
from app.store.maintenance import pruning
from app.trouble import WarnOnce
from extension_api.errors import errors_as_json

logger = logging.getLogger(__name__)
_WAIT_MS = 500
_TIDY_EVERY_SECONDS = 60
# With the stream empty, a log that was sent and is unpaid went with a flush or a restart of Redis.
_LOST_AFTER_SECONDS = 3


async def work(settings: Settings, port: int | None, stop: asyncio.Event) -> None:
    """It finishes the log in hand before it stops. Raises InputError if it cannot start."""
    async with contextlib.AsyncExitStack() as stack:
        relay = await stack.enter_async_context(shared_relay(settings))
        database = stack.enter_context(shared_store(settings, threads=2))
        worker, metrics = Worker(database, relay), Metrics(database, relay)
        settled = metrics.counter("settled", "Logs that this worker has settled.", "result")
        worker.on_settled = lambda result: settled.labels(result).inc()
        if port is not None:
            app = web.Application(middlewares=[errors_as_json])
            app.router.add_get("/healthz", _health)
            add_operations(app, metrics, lambda: "This worker is stopping." * stop.is_set())
            port = await listen(stack, app, settings.server.host, port)
            logger.info("Serving on http://%s:%d.", settings.server.host, port)
        stack.callback(asyncio.create_task(metrics.run()).cancel)
        logger.info("Paying waves.")
        await _keep_paying(worker, database, relay, settings.data.log_megabytes, stop)


async def _health(_: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


async def _keep_paying(
    worker: Worker, database: Database, relay: Relay, log_megabytes: float, stop: asyncio.Event
) -> None:
    trouble = WarnOnce(DELAY_WARNING)
    tidied_at = time.monotonic()
    while not stop.is_set():
        try:
            # Only an idle worker sends logs again, or a backlog would feed on itself.
            if not await worker.work(wait_ms=_WAIT_MS):
                patience = RESEND_AFTER_SECONDS if await relay.backlog() else _LOST_AFTER_SECONDS
                await relay.publish(database, time.time(), again_after=patience)
            if time.monotonic() - tidied_at >= _TIDY_EVERY_SECONDS:
                tidied_at = time.monotonic()
                await relay.publish(database, time.time())
                await database.run(pruning.prune, log_megabytes)
                await relay.forget_dead_consumers()
            trouble.clear()
        except (StoreError, RelayError) as error:
            trouble.report(error)
            await asyncio.sleep(_WAIT_MS / 1000)
