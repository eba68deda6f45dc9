"""Queries on who may not play in a channel. A ban never touches a player's progress."""

from sqlalchemy import Connection, delete, insert, or_, select, update

from app.store.database import quick_read
from app.store.tables import bans, members, players

# When it ends, if that is known, by user id and kind.
Bans = dict[tuple[str, str], float | None]


def load(connection: Connection, channel: str, now: float) -> Bans:
    connection.execute(delete(bans).where(bans.c.until <= now))
    # The clock has been set back since these began.
    ahead = update(bans).where(bans.c.channel == channel, bans.c.since > now)
    connection.execute(ahead.values(since=now, until=bans.c.until - bans.c.since + now))
    rows = connection.execute(select(bans).where(bans.c.channel == channel))
    return {(row.user_id, row.kind): row.until for row in rows}


@quick_read
def holds(connection: Connection, channel: str, user_id: str, now: float) -> bool:
    theirs = select(bans.c.kind).filter_by(channel=channel, user_id=user_id)
    return connection.scalar(theirs.where(or_(bans.c.until.is_(None), bans.c.until > now))) is not None


def add(
    connection: Connection,
    channel: str,
    user_id: str,
    kind: str,
    until: float | None,
    *,
    since: float | None = None,
    name: str | None = None,
    login: str | None = None,
) -> None:
    lift(connection, channel, user_id, kind)
    row = {"channel": channel, "user_id": user_id, "kind": kind, "until": until}
    connection.execute(insert(bans), {**row, "since": since, "name": name, "login": login})


def lift(connection: Connection, channel: str, user_id: str, kind: str) -> None:
    connection.execute(delete(bans).filter_by(channel=channel, user_id=user_id, kind=kind))


def names(connection: Connection, channel: str) -> list[tuple[str, str, str]]:
    """The id, login and name of everyone who has played here."""
    query = select(players.c.user_id, players.c.login, players.c.name).join(members)
    return [
        (row.user_id, row.login, row.name)
        for row in connection.execute(query.where(members.c.channel == channel))
    ]
