"""Queries on who may not play in a channel. A ban never touches a player's progress."""

from sqlalchemy import Connection, delete, insert, select

from app.store.tables import bans, members, players

# When it ends, if that is known, by user id and kind.
Bans = dict[tuple[str, str], float | None]


def load(connection: Connection, channel: str, now: float) -> Bans:
    connection.execute(delete(bans).where(bans.c.until <= now))
    rows = connection.execute(select(bans).where(bans.c.channel == channel))
    return {(row.user_id, row.kind): row.until for row in rows}


def add(connection: Connection, channel: str, user_id: str, kind: str, until: float | None) -> None:
    lift(connection, channel, user_id, kind)
    connection.execute(insert(bans), {"channel": channel, "user_id": user_id, "kind": kind, "until": until})


def lift(connection: Connection, channel: str, user_id: str, kind: str) -> None:
    connection.execute(delete(bans).filter_by(channel=channel, user_id=user_id, kind=kind))


def names(connection: Connection, channel: str) -> list[tuple[str, str, str]]:
    """The id, login and name of everyone who has played here."""
    query = select(players.c.user_id, players.c.login, players.c.name).join(members)
    return [
        (row.user_id, row.login, row.name)
        for row in connection.execute(query.where(members.c.channel == channel))
    ]
