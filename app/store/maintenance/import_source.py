"""What a move takes from a streamer's store, read and checked. The store may have been edited by anyone."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, select

from app.rules.commands import When
from app.rules.content import content_hash
from app.rules.profile import Profile
from app.rules.town import Town
from app.store.database import StoreError
from app.store.queries import hero_claims
from app.store.queries import players as player_queries
from app.store.tables import (
    bans,
    channels,
    contents,
    escrow,
    former_logins,
    ledger,
    members,
    outbox,
    players,
    scores,
)

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class ImportSource:
    """No links or overlay keys: each would let whoever wrote it act for someone else."""

    fingerprint: str
    towns: dict[str, Town]
    profiles: dict[str, Profile]
    members: Rows
    bans: Rows
    contents: Rows
    periods: Rows
    ledger: Rows
    twitch_ids: dict[str, str] = field(default_factory=dict)  # by login
    former_logins: Rows = field(default_factory=list)
    scores: Rows = field(default_factory=list)


def read_source(connection: Connection, fingerprint: str) -> ImportSource:
    """Give it a copy, since it empties the escrow. Raises StoreError."""
    try:
        for channel in set(connection.scalars(select(escrow.c.channel))):
            hero_claims.release(connection, channel, (), {})
        source = ImportSource(
            fingerprint,
            {row["login"]: msgspec.convert(row["town"], Town) for row in _rows(connection, channels)},
            player_queries.load(connection, connection.scalars(select(players.c.user_id)).all()),
            _rows(connection, members),
            _rows(connection, bans),
            _rows(connection, contents),
            [{**row, "sent_at": None} for row in _rows(connection, outbox)],
            _rows(connection, ledger),
            {row["login"]: row["twitch_id"] for row in _rows(connection, channels) if row["twitch_id"]},
            _rows(connection, former_logins),
            _rows(connection, scores),
        )
        _check(source)
    except (msgspec.ValidationError, ValueError, TypeError, AttributeError):
        raise StoreError("the local store holds a row that Chatkeep did not write") from None
    return source


def _rows(connection: Connection, table: Table) -> Rows:
    return [row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))]


def _check(source: ImportSource) -> None:
    for row in (*source.members, *source.bans, *source.periods, *source.former_logins, *source.scores):
        if row["channel"] not in source.towns:
            raise StoreError(f"the local store names the channel {row['channel']!r}, and has no town for it")
    # Every channel that plays this content would be audited with the copy.
    if any(content_hash(row["body"]) != row["hash"] for row in source.contents):
        raise StoreError("a copy of the content in the local store does not match its hash")
    xp: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    for entry in source.ledger:
        xp[entry["user_id"]] += entry["xp"]
        gold[entry["user_id"]] += entry["gold"]
    for user_id in sorted(source.profiles.keys() | xp.keys()):
        profile = source.profiles.get(user_id)
        if profile is None or (profile.xp, profile.gold) != (xp[user_id], gold[user_id]):
            raise StoreError(f"in the local store, player {user_id!r}'s balance does not equal their ledger")
        if min(profile.xp, profile.gold, *profile.holdings.values()) < 0:
            raise StoreError(f"in the local store, player {user_id!r} owns less than nothing")
        for tactic in profile.preferences.tactics:
            When.model_validate(tactic)  # A battle trusts what the store holds.
