"""What a server or a worker tells Prometheus. No label holds a channel or a viewer, so none grows."""

import asyncio
import contextlib
import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from app.protocol import Update
from app.rewards.relay import Relay, RelayError
from app.rules.commands import Source
from app.rules.outcomes import Refused
from app.store.batches import shared
from app.store.database import Database, StoreError
from app.store.queries import periods

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_LAG_EVERY_SECONDS = 0.1
_PROBE_SECONDS = 2


class Metrics:
    def __init__(self, database: Database, relay: Relay) -> None:
        self._relay = relay
        # On the threads that write, which are what must answer; once for all who ask.
        self._backlog = shared(lambda: database.run(periods.backlog))
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._loop_lag = self._histogram("loop_lag_seconds", "How late the event loop wakes a sleeper.")
        self._up = self.gauge("dependency_up", "Whether it answered just now.", "name")
        self._stream_entries = self.gauge("stream_entries", "Logs on the stream, not yet acknowledged.")
        self._stream_lag = self.gauge("stream_lag_seconds", "The age of the oldest of them.")
        self._unpaid = self.gauge("unpaid_waves", "Sealed waves and breaks that no worker has settled.")
        self._unpaid_age = self.gauge("oldest_unpaid_seconds", "The age of the oldest of them.")
        self._held = self.gauge("held_waves", "Those that wait for `chatkeep audit`.")

    def gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"chatkeep_{name}", meaning, labels, registry=self._registry)

    def counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"chatkeep_{name}", meaning, labels, registry=self._registry)

    def _histogram(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(f"chatkeep_{name}", meaning, labels, registry=self._registry, buckets=_SECONDS)

    async def run(self) -> None:
        while True:
            slept_at = time.monotonic()
            await asyncio.sleep(_LAG_EVERY_SECONDS)
            self._loop_lag.observe(max(0, time.monotonic() - slept_at - _LAG_EVERY_SECONDS))

    async def unreachable(self) -> list[str]:
        """Read the backlog from Redis and the store, and name those that did not answer."""
        down = []
        for name, read in (("redis", self._read_stream), ("database", self._read_outbox)):
            down.append(name)
            with contextlib.suppress(RelayError, StoreError, TimeoutError):
                async with asyncio.timeout(_PROBE_SECONDS):
                    await read()
                down.pop()
            self._up.labels(name).set(name not in down)
        return down

    async def text(self) -> bytes:
        await self.unreachable()
        return generate_latest(self._registry)

    async def _read_stream(self) -> None:
        self._stream_entries.set(await self._relay.backlog())
        self._stream_lag.set(await self._relay.lag_seconds())

    async def _read_outbox(self) -> None:
        backlog, now = await self._backlog(), time.time()
        unpaid, oldest = backlog.get("sealed", (0, now))
        self._unpaid.set(unpaid)
        self._unpaid_age.set(max(0, now - oldest))
        self._held.set(backlog.get("held", (0, now))[0])


class ServerMetrics(Metrics):
    def __init__(self, database: Database, relay: Relay) -> None:
        super().__init__(database, relay)
        self.channels = self.gauge("channels", "Battles that this server owns.")
        self.heroes = self.gauge("heroes", "Heroes in them.")
        self.overlays = self.gauge("overlays", "Those that have an overlay.")
        self.chats = self.gauge("chats", "Those whose chat is being heard.")
        self.batch_seconds = self._histogram("batch_seconds", "From an overlay's message to the answer.")
        self.routed_seconds = self._histogram(
            "routed_command_seconds", "From a viewer's command at this server to its owner's answer."
        )
        self._command_seconds = self._histogram(
            "command_seconds", "From a command reaching its battle to being carried out.", "source"
        )
        self._rejections = self.counter("rejections", "What was refused, by whom and why.", "by", "reason")

    def count_command(self, source: Source, milliseconds: int, declined: bool) -> None:
        self._command_seconds.labels(source.name.lower()).observe(milliseconds / 1000)
        if declined:
            self.count_rejection("master", "not_possible")

    def count_refusals(self, update: Update) -> None:
        for event in update.events:
            if type(event) is Refused:
                self.count_rejection("referee", event.reason)

    def count_rejection(self, by: str, reason: str) -> None:
        self._rejections.labels(by, reason).inc()
