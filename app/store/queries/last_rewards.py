"""What each hero was last paid in a channel, for a battle that starts again."""

from collections.abc import Collection

import msgspec
from sqlalchemy import Connection, func, select

from app.rules.payout import Reward
from app.store.tables import ledger, outbox

_WAVES_LOOKED_AT = 20


def load(connection: Connection, channel: str, user_ids: Collection[str]) -> dict[str, tuple[int, Reward]]:
    """The wave and its reward, for those who fought in one of the latest."""
    # The ledger's ids rise whatever the clock does.
    entry = select(func.max(ledger.c.id)).where(ledger.c.period_id == outbox.c.id).scalar_subquery()
    paid = (
        select(outbox.c.id, outbox.c.wave).filter_by(channel=channel, state="paid").where(outbox.c.wave > 0)
    )
    latest = paid.order_by(entry.desc().nulls_last()).limit(_WAVES_LOOKED_AT)
    missing, found = set(user_ids), {}
    for period_id, wave in connection.execute(latest).all():
        if not missing:
            break
        entries = select(ledger.c.user_id, ledger.c.detail).where(ledger.c.period_id == period_id)
        for user_id, detail in connection.execute(entries):
            if user_id in missing:
                missing.remove(user_id)
                found[user_id] = wave, msgspec.convert(detail, Reward)
    return found
