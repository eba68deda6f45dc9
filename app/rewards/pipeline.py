"""Move each finished period along: outbox, stream, worker, and back to the battle."""

import asyncio
import contextlib
import math
import time
from typing import Protocol

from app.config import Settings
from app.rewards.relay import Relay, RelayError
from app.rewards.worker import DELAY_WARNING, Worker
from app.store.database import Database, StoreError, StoreFullError
from app.store.maintenance import pruning
from app.store.queries import periods
from app.trouble import WarnOnce

RETRY_SECONDS = 1
_IDLE_SECONDS = 10


class PeriodSource(Protocol):
    @property
    def channel(self) -> str: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def has_unpaid(self) -> bool: ...
    async def store_sealed(self, now: float) -> None: ...
    async def collect_rewards(self) -> None: ...


class RewardPipeline:
    """Without `pays`, workers in other processes audit, pay, prune, and send again what the stream lost."""

    def __init__(self, source: PeriodSource, database: Database, relay: Relay, *, pays: bool = True) -> None:
        self._source = source
        self._database = database
        self._relay = relay
        self._worker = Worker(database, relay) if pays else None
        self._to_store, self._to_pay = asyncio.Event(), asyncio.Event()

    def wake(self) -> None:
        self._to_store.set()

    async def settle(self, now: float) -> None:
        """One whole round. Raises StoreError or RelayError."""
        await self._source.store_sealed(now)
        await self._pay(now)

    async def store_last(self, now: float) -> None:
        """At a quit, when no later round will make room. Raises StoreError."""
        try:
            await self._source.store_sealed(now)
        except StoreFullError:
            await self._prune(0)
            await self._source.store_sealed(now)

    async def run(self) -> None:
        """Storing and paying run apart, so that a Redis that hangs never holds up the battle."""
        if self._worker:
            # The embedded stream did not outlive the last run.
            with contextlib.suppress(StoreError):  # Unpaid rows then go again when they fall due.
                await self._database.run(periods.mark_sent, None, None)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_storing())
            group.create_task(self._keep_paying())

    async def _pay(self, now: float) -> None:
        if self._worker is None and self._source.has_unpaid:
            await self._relay.publish(self._database, now, again_after=math.inf, channel=self._source.channel)
        moved = self._worker is not None and await self._worker.drain(now)
        await self._source.collect_rewards()
        if moved:
            await self._prune(self._source.settings.data.log_megabytes)

    async def _prune(self, megabytes: float) -> None:
        with contextlib.suppress(StoreError):  # The next wave tries again.
            await pruning.prune_in_play(self._database, megabytes)

    async def _make_room(self, error: Exception) -> None:
        """On a full disk, the logs of paid waves give way to the wave that is not."""
        if isinstance(error, StoreFullError):
            await self._prune(0)

    async def _keep_storing(self) -> None:
        trouble = WarnOnce("The last wave cannot be saved (%s). The game waits, and keeps trying.")
        while True:
            await self._to_store.wait()
            self._to_store.clear()
            try:
                await self._source.store_sealed(time.time())
            except StoreError as error:
                trouble.report(error)
                await self._make_room(error)
                await asyncio.sleep(RETRY_SECONDS)
                self._to_store.set()
            else:
                trouble.clear()
                self._to_pay.set()

    async def _keep_paying(self) -> None:
        trouble = WarnOnce(DELAY_WARNING)
        while True:
            self._to_pay.clear()
            try:
                await self._pay(time.time())
                trouble.clear()
            except (StoreError, RelayError) as error:
                trouble.report(error)
                await self._make_room(error)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RETRY_SECONDS if self._source.has_unpaid else _IDLE_SECONDS):
                    await self._to_pay.wait()
