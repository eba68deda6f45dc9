"""The Redis stream between the outbox and the workers. Nothing durable lives in it."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from burner_redis import BurnerRedis
from burner_redis import ResponseError as EmbeddedError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import AuthenticationError, RedisError

from app.store.database import Store
from app.store.queries import periods
from app.toml_files import InputError

STREAM = "chatkeep:logs"
GROUP = "rewards"
RESEND_AFTER_SECONDS = 30
_LOGS_AT_ONCE = 16
CONSUMER_GONE_MS = 3_600_000


class RelayError(Exception):
    """Redis is out of reach. The outbox still holds every unpaid log."""


@dataclass(frozen=True)
class StreamEntry:
    entry_id: bytes
    period_id: str
    log: bytes
    suspect: bool = False  # a worker may have died on it


def _delivery(entry_id: bytes, fields: dict[bytes, bytes], *, suspect: bool) -> StreamEntry:
    period_id = fields.get(b"id", b"").decode(errors="replace")
    return StreamEntry(entry_id, period_id, fields.get(b"log", b""), suspect)


def honour_cancellation() -> None:
    """Call it after using Redis. Python 3.11's `wait_for`, which redis-py sends with, can swallow one."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except (RedisError, EmbeddedError, OSError) as error:
        raise RelayError(str(error)) from None
    finally:
        honour_cancellation()


def redis_client(url: str) -> Any:
    """Raises InputError."""
    try:
        pool = BlockingConnectionPool.from_url(url, timeout=5, socket_timeout=5, socket_connect_timeout=2)
        client: Any = Redis.from_pool(pool)
        # An unknown option would otherwise fail only at the first reward.
        client.connection_pool.make_connection()
    except (ValueError, TypeError, RedisError):
        raise InputError("server.redis_url: write it as redis://user:password@host:port/0.") from None
    return client


class Relay:
    def __init__(self, redis_url: str = "", *, client: Any = None) -> None:
        """With neither, the stream lives in this process. `close` closes `client` too. Raises InputError."""
        self._redis: Any = client or (redis_client(redis_url) if redis_url else BurnerRedis())

    async def publish(
        self,
        database: Store,
        now: float,
        *,
        again_after: float = RESEND_AFTER_SECONDS,
        channel: str | None = None,
    ) -> int:
        """Send the outbox's new logs, and those still unpaid `again_after` seconds. Returns how many."""
        due = await database.run(
            periods.unsent, now - again_after, _LOGS_AT_ONCE, channel, sent_after=now + RESEND_AFTER_SECONDS
        )
        for period_id, log in due:
            await self.send(period_id, log)
        if due:
            await database.run(periods.mark_sent, [period_id for period_id, _ in due], now)
        return len(due)

    async def send(self, period_id: str, log: bytes) -> None:
        with _reaching_redis():
            await self._redis.xadd(STREAM, {b"id": period_id.encode(), b"log": log})

    async def receive(self, consumer: str, *, wait_ms: int | None = None) -> list[StreamEntry]:
        """New entries, after any that this consumer or a dead one left unacknowledged for long."""
        with _reaching_redis():
            await self._ensure_group()
            stale = await self._redis.xautoclaim(
                STREAM, GROUP, consumer, RESEND_AFTER_SECONDS * 1000, count=_LOGS_AT_ONCE
            )
            entries = list(stale[1])
            # One that waits is one of several workers, and must leave the others their share.
            options = {"count": 1, "block": wait_ms} if wait_ms else {"count": _LOGS_AT_ONCE}
            for _, fresh in await self._redis.xreadgroup(GROUP, consumer, {STREAM: ">"}, **options):
                entries += fresh
        # Before Redis 7, a deleted entry is claimed with no id or no fields.
        return [
            # The embedded stream dies with its worker, so there a second try looks like a first.
            _delivery(
                entry_id, fields or {}, suspect=place < len(stale[1]) or isinstance(self._redis, BurnerRedis)
            )
            for place, (entry_id, fields) in enumerate(entries)
            if entry_id
        ]

    async def acknowledge(self, delivery: StreamEntry) -> None:
        with _reaching_redis():
            # As one, or a death in between would leave an entry that nobody reads or deletes.
            both = self._redis.pipeline()
            both.xack(STREAM, GROUP, delivery.entry_id)
            both.xdel(STREAM, delivery.entry_id)
            await both.execute()

    async def backlog(self) -> int:
        with _reaching_redis():
            return int(await self._redis.xlen(STREAM))

    async def lag_seconds(self) -> float:
        """The age of the oldest entry. Only what is acknowledged leaves the stream."""
        with _reaching_redis():
            oldest, (now, microseconds) = await self._redis.xrange(STREAM, count=1), await self._redis.time()
        return max(0.0, now + microseconds / 1e6 - int(oldest[0][0].split(b"-")[0]) / 1000) if oldest else 0

    async def forget_dead_consumers(self) -> None:
        with _reaching_redis():
            await self._ensure_group()
            for consumer in await self._redis.xinfo_consumers(STREAM, GROUP):
                if not consumer["pending"] and consumer["idle"] > CONSUMER_GONE_MS:
                    await self._redis.xgroup_delconsumer(STREAM, GROUP, consumer["name"])

    async def probe(self) -> None:
        """Reach a real Redis without changing it. Raises RelayError, whose text holds no part of the URL."""
        try:
            version = str((await self._redis.info("server")).get("redis_version", ""))
        except AuthenticationError:
            raise RelayError("it refuses the user name or password") from None
        except (RedisError, OSError, ValueError):
            raise RelayError("it does not answer") from None
        if version and [int(number) for number in re.findall(r"\d+", version)] < [6, 2]:
            raise RelayError(f"it is version {version}, and Chatkeep needs 6.2 or later")

    async def close(self) -> None:
        await self._redis.aclose()

    async def _ensure_group(self) -> None:
        # Each time, since a flush or a restart of Redis takes the group with it.
        try:
            await self._redis.xgroup_create(STREAM, GROUP, id="0", mkstream=True)
        except (RedisError, EmbeddedError) as error:
            if "BUSYGROUP" not in str(error):
                raise
