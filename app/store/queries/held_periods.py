"""Queries on held periods, for the operator who decides them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from app.rules.content import Content
from app.rules.payout import Reward
from app.store.queries import periods
from app.store.tables import channels, members, outbox, players


@dataclass(frozen=True)
class HeldPeriod:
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


def has_channel(connection: Connection, channel: str) -> bool:
    return connection.scalar(select(channels.c.login).where(channels.c.login == channel)) is not None


def held(connection: Connection, channel: str | None) -> list[HeldPeriod]:
    query = _CASES.where(outbox.c.state == "held")
    return [
        HeldPeriod(*row) for row in connection.execute(query.filter_by(channel=channel) if channel else query)
    ]


def starting_with(connection: Connection, prefix: str, most: int) -> list[HeldPeriod]:
    """The held periods whose ids start so or, if there are none, the others."""
    query = _CASES.where(outbox.c.id.startswith(prefix, autoescape=True)).limit(most)
    rows = connection.execute(query.where(outbox.c.state == "held")).all() or connection.execute(query).all()
    return [HeldPeriod(*row) for row in rows]


def names(connection: Connection, channel: str) -> dict[str, str]:
    query = select(players.c.user_id, players.c.name).join(members).where(members.c.channel == channel)
    return {row.user_id: row.name for row in connection.execute(query)}


def release(connection: Connection, period_id: str, content: Content, rewards: Sequence[Reward]) -> bool:
    """False if the period is no longer held, in which case nobody is paid."""
    # Both steps commit together, so no worker ever sees it unpaid again.
    return _decide(connection, period_id, "sealed") and periods.pay(connection, period_id, content, rewards)


def reject(connection: Connection, period_id: str) -> bool:
    """False if the period is no longer held. Its reason stays."""
    return _decide(connection, period_id, "rejected")


def _decide(connection: Connection, period_id: str, state: str) -> bool:
    undecided = update(outbox).where(outbox.c.id == period_id, outbox.c.state == "held")
    return connection.execute(undecided.values(state=state)).rowcount == 1
