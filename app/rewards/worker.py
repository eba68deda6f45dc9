"""Take logs from the stream, audit them, and pay each once."""

import asyncio
import logging
import secrets

from app.rewards.audit import AuditError, audit
from app.rewards.provenance import catalog_of
from app.rewards.relay import Delivery, Relay
from app.rules.wave_log import RULES_VERSION, log_digest
from app.store import periods
from app.store.database import Database, StoreError

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, database: Database, relay: Relay) -> None:
        self._database = database
        self._relay = relay
        self._name = f"worker-{secrets.token_hex(4)}"

    async def work(self) -> int:
        """Settle what the stream holds now. Returns how many entries that was."""
        deliveries = await self._relay.receive(self._name)
        for delivery in deliveries:
            await self._settle(delivery)
            # Only now: after a crash before this line, the entry comes again.
            await self._relay.acknowledge(delivery)
        return len(deliveries)

    async def _settle(self, delivery: Delivery) -> None:
        run, period_id = self._database.run, delivery.period_id
        row, digest = await run(periods.find, period_id), log_digest(delivery.log)
        if row is None or (digest != row.digest and delivery.log != row.log):
            # The outbox's own copy is untouched, and will be sent again.
            reason = "it differs from the sealed log" if row else "no such period was sealed"
            logger.warning("A log on the Redis stream pays nothing: %s.", reason)
            await run(periods.keep_stray, period_id, digest, delivery.log, reason)
            return
        if row.state != "sealed" or row.rules_version != RULES_VERSION:
            return
        try:
            if digest != row.digest:
                raise AuditError("the log does not match the digest it was sealed with")
            catalog = await catalog_of(self._database, delivery.log, row)
            rewards = await asyncio.to_thread(audit, delivery.log, catalog)
            await run(periods.pay, period_id, catalog.content, rewards)
        except AuditError as error:
            await run(periods.hold, period_id, str(error))
        except StoreError:
            raise
        except Exception as error:
            # Left unsettled, it would come again after every restart and stop all later pay.
            await run(periods.hold, period_id, f"the log broke the audit ({type(error).__name__})")
