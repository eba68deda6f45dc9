"""Keep the history of settled waves to a size. Balances, and whatever is unpaid, are never touched."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, LargeBinary, and_, cast, delete, func, insert, or_, select, update

from app.store.database import Store, slow_read
from app.store.tables import contents, ledger, outbox, strays

CARRIED = "carried forward"  # In place of a period's id, on the row that sums a player's pruned entries.
ROWS_KEPT = 20  # of each channel, whatever the size: its master may not have collected them yet
HELD_LOGS_KEPT = 5  # of each channel, whatever the size: without its log, a held wave cannot be released
MOST_STRAYS = 100
_CONTENTS_KEPT = 10
ROW_BYTES = 350  # an outbox or ledger row with its indexes
_IDS_PER_QUERY = 500


class _Surplus(NamedTuple):
    strays: list[str]
    logs: list[str]  # the periods that keep their row
    periods: list[str]


def prune(connection: Connection, megabytes: float) -> None:
    _remove(connection, _surplus(connection, megabytes))


async def prune_in_play(store: Store, megabytes: float) -> None:
    """As `prune`, but the walk through the whole history holds up no write. Raises StoreError."""
    if any(surplus := await store.run(_surplus, megabytes)):
        await store.run(_remove, surplus)


@slow_read
def _surplus(connection: Connection, megabytes: float) -> _Surplus:
    room = int(megabytes * 1_000_000)
    strays_bytes, spare_strays = _sort_strays(connection, room // 10)
    room -= strays_bytes
    entries = select(func.count()).where(ledger.c.period_id == outbox.c.id).scalar_subquery()
    query = select(outbox.c.id, outbox.c.channel, outbox.c.state, func.length(outbox.c.log), entries)
    settled = query.where(outbox.c.state != "sealed").order_by(outbox.c.sealed_at.desc(), outbox.c.id)
    rows = [
        (period_id, channel, state, log_bytes, (log_bytes or 0) + ROW_BYTES * (1 + entry_count))
        for period_id, channel, state, log_bytes, entry_count in connection.execute(settled).all()
    ]
    # Held waves may yet be paid, so they take their room before the paid and the rejected do.
    held: Counter[str] = Counter()
    kept = set()
    for period_id, channel, state, _, size in sorted(rows, key=lambda row: row[2] != "held"):
        room -= size
        held[channel] += state == "held"
        if room >= 0 or (state == "held" and held[channel] <= HELD_LOGS_KEPT):
            kept.add(period_id)
    seen: Counter[str] = Counter()
    stripped, dropped = [], []
    for period_id, channel, _, log_bytes, _ in rows:
        seen[channel] += 1
        if period_id in kept:
            continue
        if seen[channel] > ROWS_KEPT:
            dropped.append(period_id)
        elif log_bytes is not None:
            stripped.append(period_id)
    return _Surplus(spare_strays, stripped, dropped)


def _remove(connection: Connection, surplus: _Surplus) -> None:
    for digests in _batches(surplus.strays):
        connection.execute(delete(strays).where(strays.c.digest.in_(digests)))
    for ids in _batches(surplus.logs):
        connection.execute(update(outbox).where(outbox.c.id.in_(ids)).values(log=None))
    for ids in _batches(surplus.periods):
        # With its row gone, a log that comes again is a stray, so it is still paid only once.
        connection.execute(delete(outbox).where(outbox.c.id.in_(ids)))
        _carry_forward(connection, ids)


def prune_contents(connection: Connection) -> None:
    """Drop the copies that no kept log names. Not while a battle is open: its log is not here yet."""
    unused = set(connection.scalars(select(contents.c.hash)))
    if len(unused) <= _CONTENTS_KEPT:
        return
    starts = func.substr(cast(outbox.c.log, LargeBinary), 1, 1000)
    for state, start in connection.execute(
        select(outbox.c.state, starts).where(outbox.c.log.is_not(None))
    ).all():
        if content_hash := _content_of(start):
            unused.discard(content_hash)
        elif state == "sealed":
            return  # An unpaid log in another format may need any of them.
    for hashes in _batches(sorted(unused)):
        connection.execute(delete(contents).where(contents.c.hash.in_(hashes)))


def _content_of(start: bytes) -> str | None:
    try:
        found = re.search(rb'"content_hash":"(\w+)"', zlib.decompressobj().decompress(start))
    except zlib.error:
        return None
    return found[1].decode() if found else None


def _sort_strays(connection: Connection, room: int) -> tuple[int, list[str]]:
    """The size of those that stay, and those that go. They have no date, so the largest go first."""
    size = func.length(strays.c.log) + func.length(strays.c.period_id) + ROW_BYTES
    used, dropped = 0, []
    for count, (digest, length) in enumerate(
        connection.execute(select(strays.c.digest, size).order_by(size)).all()
    ):
        if count < MOST_STRAYS and used + length <= room:
            used += length
        else:
            dropped.append(digest)
    return used, dropped


def _carry_forward(connection: Connection, period_ids: list[str]) -> None:
    """Fold these periods' entries, and the purchases before them, into one row for each player."""
    theirs = ledger.c.period_id.in_(period_ids)
    last = connection.scalar(select(func.max(ledger.c.id)).where(theirs)) or 0
    old = or_(theirs, and_(ledger.c.period_id.is_(None), ledger.c.id < last))
    whose = select(ledger.c.user_id).where(old).correlate(None)
    folded = or_(old, and_(ledger.c.period_id == CARRIED, ledger.c.user_id.in_(whose)))
    xp: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    # Summed as they are deleted, since on PostgreSQL a second look could see other rows.
    deleted = delete(ledger).where(folded).returning(ledger.c.user_id, ledger.c.xp, ledger.c.gold)
    for entry in connection.execute(deleted):
        xp[entry.user_id] += entry.xp
        gold[entry.user_id] += entry.gold
    carried = {"period_id": CARRIED, "detail": CARRIED}
    if rows := [{**carried, "user_id": one, "xp": xp[one], "gold": gold[one]} for one in sorted(xp)]:
        connection.execute(insert(ledger), rows)


def _batches(ids: list[str]) -> Iterator[list[str]]:
    return (ids[start : start + _IDS_PER_QUERY] for start in range(0, len(ids), _IDS_PER_QUERY))
