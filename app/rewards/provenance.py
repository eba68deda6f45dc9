"""Check a log against its outbox row, and find the content and the rules that it was fought with."""

import asyncio
from functools import lru_cache

from app.rewards.audit import AuditError, read_header
from app.rules.catalog import Catalog
from app.rules.content import content_hash
from app.store.database import Database
from app.store.queries import channel_ids, periods

_catalog_from = lru_cache(maxsize=4)(Catalog.from_json)


async def catalog_of(database: Database, log: bytes, row: periods.OutboxRow) -> Catalog:
    """Raises AuditError or StoreError."""
    header = await asyncio.to_thread(read_header, log)
    claimed = header.rules_version, header.terms.wave if header.terms else 0
    is_its_own = header.channel == row.channel or header.channel in await database.run(
        channel_ids.were_called, row.channel
    )
    if claimed != (row.rules_version, row.wave) or not is_its_own:
        raise AuditError("the log is not of the wave that was sealed")
    content_json = await database.run(periods.load_content, header.content_hash)
    if content_json is None:
        raise AuditError("the content it was fought with is not in the store")
    if content_hash(content_json) != header.content_hash:
        raise AuditError("the stored content does not match its hash")
    return _catalog_from(content_json, header.rules_version)
