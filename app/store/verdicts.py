"""Queries on held periods, for the operator who decides them."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from app.store.tables import outbox


@dataclass(frozen=True)
class Case:
    """A period's row without its log. `wave` is zero for a break."""

    id: str
    channel: str
    wave: int
    state: str
    reason: str
    sealed_at: float


_CASES = select(
    outbox.c.id, outbox.c.channel, outbox.c.wave, outbox.c.state, outbox.c.reason, outbox.c.sealed_at
).order_by(outbox.c.sealed_at, outbox.c.id)


def held(connection: Connection, channel: str | None) -> list[Case]:
    query = _CASES.where(outbox.c.state == "held")
    return [Case(*row) for row in connection.execute(query.filter_by(channel=channel) if channel else query)]
