"""Queries on sealed waves and breaks, from the outbox to the ledger."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, LargeBinary, cast, func, insert, or_, select, update

from app.rules.content import Content
from app.rules.looks import wardrobe
from app.rules.payout import Reward, receive
from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.versions import RULES_VERSION
from app.rules.wave_log import SealedPeriod
from app.store.queries import hero_claims, players, scores
from app.store.queries.upsert import insert_if_new
from app.store.tables import channels, contents, ledger, outbox, strays

# Always bytes: SQLite lets a damaged row hold anything.
_LOG = func.coalesce(cast(outbox.c.log, LargeBinary), b"").label("log")


@dataclass(frozen=True)
class OutboxRow:
    digest: str
    state: str
    rules_version: int
    log: bytes
    channel: str
    wave: int


@dataclass(frozen=True)
class Settlement:
    """What the worker made of a period, with each paid player as they stand now."""

    period_id: str
    wave: int
    held_because: str
    rewards: list[Reward]
    profiles: dict[str, Profile]


def open_channel(connection: Connection, channel: str, content_hash: str, content_json: str) -> Town:
    """Keep a copy of the content for the audit, and return the channel's town."""
    if load_content(connection, content_hash) is None:
        insert_if_new(connection, contents, {"hash": content_hash, "body": content_json})
    stored = connection.scalar(select(channels.c.town).where(channels.c.login == channel))
    if stored is None:
        stored = msgspec.to_builtins(Town())
        connection.execute(insert(channels), {"login": channel, "town": stored})
    return msgspec.convert(stored, Town)


def load_content(connection: Connection, content_hash: str) -> str | None:
    body: str | None = connection.scalar(select(contents.c.body).where(contents.c.hash == content_hash))
    return body


def seal(connection: Connection, channel: str, period: SealedPeriod, now: float) -> None:
    """Write the log, debit the items it used and move the town on. A second call changes nothing."""
    if find(connection, period.id):
        return
    row = {
        "id": period.id,
        "channel": channel,
        "wave": period.wave,
        "digest": period.digest,
        "log": period.log,
    }
    connection.execute(
        insert(outbox),
        {**row, "rules_version": RULES_VERSION, "state": "sealed", "reason": "", "sealed_at": now},
    )
    hero_claims.debit(connection, channel, period.used)
    connection.execute(
        update(channels).where(channels.c.login == channel).values(town=msgspec.to_builtins(period.town))
    )


def find(connection: Connection, period_id: str) -> OutboxRow | None:
    query = select(
        outbox.c.digest, outbox.c.state, outbox.c.rules_version, _LOG, outbox.c.channel, outbox.c.wave
    )
    row = connection.execute(query.where(outbox.c.id == period_id)).first()
    return OutboxRow(*row) if row else None


def unsent(
    connection: Connection,
    sent_before: float,
    most: int,
    channel: str | None = None,
    sent_after: float | None = None,
) -> list[tuple[str, bytes]]:
    """Unpaid logs that were never sent, or so long ago that the stream may have lost them."""
    due = or_(outbox.c.sent_at.is_(None), outbox.c.sent_at <= sent_before)
    if sent_after is not None:  # The clock has been set back since.
        due = or_(due, outbox.c.sent_at > sent_after)
    # Those of newer rules are for a newer release's workers.
    query = select(outbox.c.id, _LOG).where(
        outbox.c.state == "sealed", outbox.c.rules_version.between(1, RULES_VERSION), due
    )
    if channel is not None:
        query = query.where(outbox.c.channel == channel)
    return [(row.id, row.log) for row in connection.execute(query.order_by(outbox.c.sealed_at).limit(most))]


def unpaid(connection: Connection, channel: str) -> list[str]:
    return list(
        connection.scalars(select(outbox.c.id).where(outbox.c.state == "sealed", outbox.c.channel == channel))
    )


def mark_sent(connection: Connection, period_ids: Collection[str] | None, when: float | None) -> None:
    """With no ids, every unpaid row; with no time, as never sent."""
    chosen = outbox.c.state == "sealed" if period_ids is None else outbox.c.id.in_(period_ids)
    connection.execute(update(outbox).where(chosen).values(sent_at=when))


def pay(connection: Connection, period_id: str, content: Content, rewards: Sequence[Reward]) -> bool:
    """False if the period was already settled, in which case nobody is paid."""
    if not _settle(connection, period_id, "paid", ""):
        return False
    profiles = players.load(connection, [reward.user_id for reward in rewards])
    wave, channel = connection.execute(select(outbox.c.wave, outbox.c.channel).filter_by(id=period_id)).one()
    paid = [reward for reward in rewards if reward.user_id in profiles]
    for reward in paid:
        receive(content, profiles[reward.user_id], reward)
        wardrobe.count_deeds(profiles[reward.user_id], reward, wave)
    players.save(connection, profiles.values())
    scores.enter_wave(connection, channel, paid)
    if paid:
        connection.execute(insert(ledger), [_entry(period_id, reward) for reward in paid])
    return True


def _entry(period_id: str, reward: Reward) -> dict[str, object]:
    # What came of the claim is kept. The claim itself would double the ledger's size.
    detail = msgspec.to_builtins(msgspec.structs.replace(reward, claim=None))
    totals = {"xp": reward.xp, "gold": reward.gold + reward.sold_for}
    return {"period_id": period_id, "user_id": reward.user_id, "detail": detail, **totals}


def hold(connection: Connection, period_id: str, reason: str) -> None:
    _settle(connection, period_id, "held", reason)


def keep_stray(connection: Connection, period_id: str, digest: str, log: bytes, reason: str) -> None:
    insert_if_new(
        connection, strays, {"digest": digest, "period_id": period_id, "reason": reason, "log": log}
    )


def count_attempt(connection: Connection, period_id: str, step: int = 1) -> int:
    """Returns how many audits of this log have been begun."""
    counted = update(outbox).where(outbox.c.id == period_id).values(attempts=outbox.c.attempts + step)
    return int(connection.scalar(counted.returning(outbox.c.attempts)) or 0)


def backlog(connection: Connection) -> dict[str, tuple[int, float]]:
    """For the states `sealed` and `held`: how many periods, and when the oldest was sealed."""
    query = select(outbox.c.state, func.count(), func.min(outbox.c.sealed_at))
    rows = connection.execute(query.where(outbox.c.state.in_(("sealed", "held"))).group_by(outbox.c.state))
    return {state: (count, oldest) for state, count, oldest in rows}


def settlements(connection: Connection, period_ids: Collection[str]) -> list[Settlement]:
    query = select(outbox.c.id, outbox.c.wave, outbox.c.reason).where(
        outbox.c.id.in_(period_ids), outbox.c.state != "sealed"
    )
    found = []
    for period_id, wave, reason in connection.execute(query.order_by(outbox.c.sealed_at)).all():
        details = select(ledger.c.detail).where(ledger.c.period_id == period_id).order_by(ledger.c.id)
        rewards = msgspec.convert(list(connection.scalars(details)), list[Reward])
        profiles = players.load(connection, [reward.user_id for reward in rewards])
        found.append(Settlement(period_id, wave, reason, rewards, profiles))
    return found


def _settle(connection: Connection, period_id: str, state: str, reason: str) -> bool:
    unsettled = update(outbox).where(outbox.c.id == period_id, outbox.c.state == "sealed")
    return connection.execute(unsettled.values(state=state, reason=reason)).rowcount == 1
