"""Queries that keep a hero in one channel at a time, and an item from being used in two."""

from collections import Counter
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, insert, select

from app.rules import inventory
from app.rules.profile import Profile
from app.store.queries import players
from app.store.tables import escrow, posts

Goods = Mapping[str, Mapping[str, int]]  # item counts, by user id


class ClaimedElsewhereError(Exception):
    def __init__(self, channel: str) -> None:
        self.channel = channel


def claim(connection: Connection, channel: str, newcomer: Profile) -> Profile:
    """Enrol a player and post their hero here. Raises PostedElsewhereError."""
    # This locks the player's row, so two channels cannot both find the post empty.
    profile, user_id = players.enrol(connection, channel, newcomer), newcomer.user_id
    claimed = connection.scalar(select(posts.c.channel).where(posts.c.user_id == user_id))
    if claimed is None:
        connection.execute(insert(posts), {"user_id": user_id, "channel": channel})
    elif claimed != channel:
        raise ClaimedElsewhereError(claimed)
    # On the field again, what they used is reserved by the battle itself.
    mine = delete(escrow).where(escrow.c.channel == channel, escrow.c.user_id == user_id)
    if goods := connection.scalar(mine.returning(escrow.c.goods)):
        return _exchange(connection, {user_id: goods}, {})[user_id]
    return profile


def release(connection: Connection, channel: str, leaving: Collection[str], used: Goods) -> None:
    """Free these heroes for other channels. The escrow becomes what the open period has `used` of theirs.

    That goes for those who left earlier too, so the items of a dropped wave come back.
    """
    before = _empty_escrow(connection, channel)
    after = {user_id: used[user_id] for user_id in {*before, *leaving} if used.get(user_id)}
    known = _exchange(connection, before, after)
    if rows := [{"channel": channel, "user_id": u, "goods": after[u]} for u in after if u in known]:
        connection.execute(insert(escrow), rows)
    connection.execute(delete(posts).where(posts.c.channel == channel, posts.c.user_id.in_(leaving)))


def debit(connection: Connection, channel: str, used: Goods) -> None:
    """Take a sealed period's items for good, whether from holdings or from the escrow."""
    _exchange(connection, _empty_escrow(connection, channel), used)


def claimed(connection: Connection, channel: str) -> dict[str, Profile]:
    return players.load(
        connection, connection.scalars(select(posts.c.user_id).where(posts.c.channel == channel)).all()
    )


def _empty_escrow(connection: Connection, channel: str) -> Goods:
    emptied = delete(escrow).where(escrow.c.channel == channel).returning(escrow.c.user_id, escrow.c.goods)
    return {row.user_id: row.goods for row in connection.execute(emptied)}


def _exchange(connection: Connection, given: Goods, taken: Goods) -> dict[str, Profile]:
    profiles = players.load(connection, {*given, *taken})
    for user_id, profile in profiles.items():
        change = Counter(given.get(user_id, {}))
        change.subtract(taken.get(user_id, {}))
        for item, count in change.items():
            inventory.take(profile, item, count)
    players.save(connection, profiles.values())
    return profiles
