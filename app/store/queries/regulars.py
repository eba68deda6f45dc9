"""Who has played in a channel, and whether they want to be on its field."""

from sqlalchemy import Connection, select, update

from app.store.database import slow_read
from app.store.tables import members


@slow_read
def load(connection: Connection, channel: str) -> dict[str, bool]:
    """Whether each stays away, by user id."""
    query = select(members.c.user_id, members.c.stays_away).where(members.c.channel == channel)
    return {row.user_id: row.stays_away for row in connection.execute(query)}


def set_away(connection: Connection, channel: str, user_id: str, stays_away: bool) -> None:
    """It makes nobody a member."""
    theirs = update(members).where(members.c.channel == channel, members.c.user_id == user_id)
    connection.execute(theirs.values(stays_away=stays_away))
