"""A purchase that is sent twice is made once, even if the master has changed in between."""

from collections.abc import Callable

from sqlalchemy import Connection, delete, insert, select

from app.rules.profile import Profile
from app.store.queries import players
from app.store.tables import receipts

KEPT_SECONDS = 120


def buy_once(
    connection: Connection, user_id: str, purchase: Callable[[Profile], str], ticket: str, now: float
) -> tuple[Profile, str] | None:
    """As `players.change`."""

    def unless_made(profile: Profile) -> str:
        theirs = receipts.c.user_id == user_id
        connection.execute(delete(receipts).where(theirs, receipts.c.bought_at < now - KEPT_SECONDS))
        text: str | None = connection.scalar(
            select(receipts.c.text).where(theirs, receipts.c.ticket == ticket)
        )
        if text is None:
            text = purchase(profile)
            connection.execute(
                insert(receipts), {"user_id": user_id, "ticket": ticket, "bought_at": now, "text": text}
            )
        return text

    return players.change(connection, user_id, unless_made)
