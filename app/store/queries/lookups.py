"""What anyone may ask for, as often as they like. None of these locks a row or waits for a write."""

from collections.abc import Collection

from sqlalchemy import BindParameter, Connection, bindparam, select

from app.rules.profile import Profile
from app.rules.viewer import Viewer
from app.store.database import quick_read
from app.store.queries.players import profile_in
from app.store.tables import links, players, tenures

_KEYS: BindParameter[str] = bindparam("keys", expanding=True)
_PROFILES = select(players).where(players.c.user_id.in_(_KEYS))
_LINKS = select(links).where(links.c.token_hash.in_(_KEYS))


@quick_read
def profiles(connection: Connection, user_ids: Collection[str]) -> dict[str, Profile]:
    """To show. A profile that will be changed, or put on the field, comes from `players.load`."""
    return {row.user_id: profile_in(row) for row in connection.execute(_PROFILES, {"keys": list(user_ids)})}


@quick_read
def linked_viewers(
    connection: Connection, wanted: Collection[tuple[str, str]]
) -> dict[tuple[str, str], Viewer]:
    """By token hash and channel."""
    rows = connection.execute(_LINKS, {"keys": [token_hash for token_hash, _ in wanted]})
    return {(row.token_hash, row.channel): Viewer(row.user_id, row.name) for row in rows}


@quick_read
def hosted_logins(connection: Connection, twitch_ids: Collection[str]) -> dict[str, str]:
    rows = connection.execute(
        select(tenures.c.twitch_id, tenures.c.channel).where(tenures.c.twitch_id.in_(twitch_ids))
    )
    return {row.twitch_id: row.channel for row in rows}
