"""Queries on the browsers that viewers have linked. Only a hash of each token is kept."""

from sqlalchemy import Connection, delete, insert, select

from app.rules.viewer import Viewer
from app.store.tables import links

MOST_PER_VIEWER = 5


def add(connection: Connection, token_hash: str, channel: str, viewer: Viewer, now: float) -> None:
    """Past the limit, the viewer's oldest link goes."""
    row = {"token_hash": token_hash, "channel": channel, "user_id": viewer.user_id, "name": viewer.name}
    connection.execute(insert(links), {**row, "linked_at": now})
    theirs = select(links.c.token_hash).where(links.c.channel == channel, links.c.user_id == viewer.user_id)
    # Never the new one, though the clock may have been set back.
    earlier = theirs.where(links.c.token_hash != token_hash)
    oldest = earlier.order_by(links.c.linked_at.desc()).offset(MOST_PER_VIEWER - 1)
    connection.execute(delete(links).where(links.c.token_hash.in_(oldest)))


def find(connection: Connection, token_hash: str, channel: str) -> Viewer | None:
    query = select(links.c.user_id, links.c.name).where(
        links.c.token_hash == token_hash, links.c.channel == channel
    )
    row = connection.execute(query).first()
    return Viewer(row.user_id, row.name) if row else None


def remove(connection: Connection, channel: str, user_id: str) -> int:
    return connection.execute(
        delete(links).where(links.c.channel == channel, links.c.user_id == user_id)
    ).rowcount


def remove_one(connection: Connection, token_hash: str, channel: str) -> int:
    return connection.execute(
        delete(links).where(links.c.token_hash == token_hash, links.c.channel == channel)
    ).rowcount
