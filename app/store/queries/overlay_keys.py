"""Queries on the keys that let an overlay run one hosted channel. Only a hash of each is kept."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from app.store.database import quick_read
from app.store.queries.upsert import insert_if_new
from app.store.tables import overlay_keys, tenures

_ID_LENGTH = 10


@dataclass(frozen=True)
class IssuedKey:
    key_hash: str
    channel: str
    issued_at: float

    @property
    def id(self) -> str:
        return self.key_hash[:_ID_LENGTH]


def hashed(key: str) -> str:
    """A key is 256 random bits, so a fast hash without salt is enough."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def add(connection: Connection, key: IssuedKey) -> None:
    insert_if_new(connection, tenures, {"channel": key.channel, "fence": 0, "live": False})
    connection.execute(insert(overlay_keys), vars(key))


def listed(connection: Connection) -> list[IssuedKey]:
    key = overlay_keys.c
    query = select(key.key_hash, key.channel, key.issued_at).order_by(key.channel, key.issued_at)
    return [IssuedKey(*row) for row in connection.execute(query)]


def revoke(connection: Connection, key_hashes: Collection[str]) -> None:
    connection.execute(delete(overlay_keys).where(overlay_keys.c.key_hash.in_(key_hashes)))


@quick_read
def channels_of(connection: Connection, key_hashes: Collection[str]) -> dict[str, str]:
    """A key that is unknown or revoked is left out."""
    query = select(overlay_keys).where(overlay_keys.c.key_hash.in_(key_hashes))
    return {row.key_hash: row.channel for row in connection.execute(query)}
