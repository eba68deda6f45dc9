"""Queries on viewers' names: who goes by one, and a new one for a stored player."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, LargeBinary, Select, cast, func, or_, select

from app.rules.viewer import Viewer, folded
from app.store.database import quick_read, slow_read, unsynced
from app.store.queries import players as player_queries
from app.store.tables import bans, members, players

_MOST_LISTED = 500


def banned_called(connection: Connection, channel: str, wanted: Collection[str]) -> list[Viewer]:
    """As `members_called`, among those who are barred here, whether or not they have played."""
    query = _barred(channel)
    _, name, login = query.selected_columns
    rows = connection.execute(query.where(_may_match(connection, name, login, wanted)))
    return _called([Viewer(*row) for row in rows], wanted)


@quick_read
def barred_as(connection: Connection, channel: str, kind: str) -> list[Viewer]:
    query = _barred(channel).where(bans.c.kind == kind).order_by(bans.c.user_id).limit(_MOST_LISTED)
    return [Viewer(*row) for row in connection.execute(query)]


@slow_read
def members_called(connection: Connection, channel: str, wanted: Collection[str]) -> list[Viewer]:
    """Those who have played here, and whose login or folded name is among `wanted`."""
    name, login = players.c.name, players.c.login
    is_member = select(members).filter_by(channel=channel, user_id=players.c.user_id).exists()
    query = select(players.c.user_id, name, login).where(_may_match(connection, name, login, wanted))
    return _called([Viewer(*row) for row in connection.execute(query.where(is_member))], wanted)


@unsynced  # Their next line in chat would mend it.
def rename(connection: Connection, viewers: Collection[Viewer]) -> None:
    """It makes nobody a player."""
    stored = player_queries.load(connection, [viewer.user_id for viewer in viewers])
    renamed = [
        profile
        for viewer in viewers
        if (profile := stored.get(viewer.user_id))
        and player_queries.rename(profile, viewer.name, viewer.login, viewer.colour)
    ]
    player_queries.save(connection, renamed)


def _barred(channel: str) -> Select[str, str, str]:
    name, login = (func.coalesce(players.c[key], bans.c[key], "") for key in ("name", "login"))
    barred = bans.outerjoin(players, players.c.user_id == bans.c.user_id)
    return select(bans.c.user_id, name, login).select_from(barred).where(bans.c.channel == channel)


def _may_match(
    connection: Connection, name: ColumnElement[str], login: ColumnElement[str], wanted: Collection[str]
) -> ColumnElement[bool]:
    """The database can fold only ASCII, so it lets every other name through."""
    if connection.dialect.name == "postgresql":
        size, lower = func.octet_length(name), func.lower(name.collate("C"))
    else:
        size, lower = func.length(cast(name, LargeBinary)), func.lower(name)
    return or_(login.in_(wanted), lower.in_(wanted), size != func.length(name))


def _called(viewers: list[Viewer], wanted: Collection[str]) -> list[Viewer]:
    return [viewer for viewer in viewers if viewer.login in wanted or folded(viewer.name) in wanted]
