"""Players whose heroes are off the field, as one channel's battle must count them."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from app.rules import inventory
from app.rules.profile import Profile
from app.store.database import quick_read
from app.store.queries import lookups
from app.store.tables import escrow


@quick_read
def load(connection: Connection, user_ids: Collection[str], channel: str) -> dict[str, Profile]:
    """To show, never to save. It counts the channel's escrow in, since the battle takes that off the belt."""
    profiles = lookups.profiles(connection, user_ids)
    held = select(escrow).where(escrow.c.channel == channel, escrow.c.user_id.in_(list(profiles)))
    for row in connection.execute(held):
        for item, count in row.goods.items():
            inventory.take(profiles[row.user_id], item, count)
    return profiles
