"""Take logs from the stream, audit them, and pay each once."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Callable

from app.rewards.audit import AuditError, audit
from app.rewards.provenance import catalog_of
from app.rewards.relay import Relay, StreamEntry
from app.rules.versions import can_replay
from app.rules.wave_log import log_digest
from app.store.database import Database, StoreError, StoreRefusedError
from app.store.queries import periods

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 5
DELAY_WARNING = "Rewards are delayed (%s). Nothing is lost: they are paid once it works again."


async def pay_all(database: Database) -> None:
    """Settle every unpaid log now, with no game running. Raises StoreError."""
    relay = Relay()
    try:
        await database.run(periods.mark_sent, None, None)
        await Worker(database, relay).drain(time.time())
    finally:
        await relay.close()


class Worker:
    def __init__(self, database: Database, relay: Relay) -> None:
        self._database = database
        self._relay = relay
        self._name = f"worker-{secrets.token_hex(4)}"
        self.on_settled: Callable[[str], None] = lambda _: None  # with "paid", "held" or "stray"

    async def work(self, *, wait_ms: int | None = None) -> int:
        """Settle what the stream holds now. Returns how many entries that was."""
        deliveries = await self._relay.receive(self._name, wait_ms=wait_ms)
        for delivery in deliveries:
            await self._settle(delivery)
            # Only now: after a crash before this line, the entry comes again.
            await self._relay.acknowledge(delivery)
        return len(deliveries)

    async def drain(self, now: float) -> bool:
        """Send and settle all that is due in the outbox. True if there was anything."""
        moved = False
        while await self._relay.publish(self._database, now) + await self.work():
            moved = True
        return moved

    async def _settle(self, delivery: StreamEntry) -> None:
        run, period_id = self._database.run, delivery.period_id
        row, digest = await run(periods.find, period_id), log_digest(delivery.log)
        if row is None or (digest != row.digest and delivery.log != row.log):
            # The outbox's own copy is untouched, and will be sent again.
            reason = "it differs from the sealed log" if row else "no such period was sealed"
            logger.warning("A log on the Redis stream pays nothing: %s.", reason)
            await run(periods.keep_stray, period_id, digest, delivery.log, reason)
            self.on_settled("stray")
        elif row.state == "sealed" and can_replay(row.rules_version):
            # Counted first, since a log that kills its worker leaves no other trace.
            attempts = await run(periods.count_attempt, period_id) if delivery.suspect else 0
            try:
                if digest != row.digest:
                    raise AuditError("the log does not match the digest it was sealed with")
                if attempts > MOST_ATTEMPTS:
                    raise AuditError("it is set aside, since several workers died while auditing it")
                await self._pay(delivery, row)
            except AuditError as error:
                await self._hold(period_id, str(error))
            except StoreRefusedError as error:
                await self._hold(period_id, f"the store refuses its rewards ({error})")
            except StoreError:
                with contextlib.suppress(StoreError):  # No fault of the log's.
                    await run(periods.count_attempt, period_id, -delivery.suspect)
                raise
            except Exception as error:
                # Left unsettled, it would come again after every restart and stop all later pay.
                await self._hold(period_id, f"the log broke the audit ({type(error).__name__})")

    async def _pay(self, delivery: StreamEntry, row: periods.OutboxRow) -> None:
        catalog = await catalog_of(self._database, delivery.log, row)
        rewards = await asyncio.to_thread(audit, delivery.log, catalog)
        if await self._database.run(periods.pay, delivery.period_id, catalog.content, rewards):
            self.on_settled("paid")

    async def _hold(self, period_id: str, reason: str) -> None:
        await self._database.run(periods.hold, period_id, reason)
        self.on_settled("held")
