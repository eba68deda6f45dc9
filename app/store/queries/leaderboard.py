"""A channel's best players, at a cost that follows the list's length and not the store's size."""

from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Integer, bindparam, or_, select, true

from app.rules.profile import Profile
from app.store.database import slow_read
from app.store.queries.players import id_collation, profile_in
from app.store.tables import bans, members, players

_FIRST_DEPTH, _DEEPER = 1000, 4
_CHANNEL = bindparam("channel", type_=members.c.channel.type)
_COUNT, _DEPTH = bindparam("count", type_=Integer), bindparam("depth", type_=Integer)
_MEMBERS = select(members.c.user_id).where(members.c.channel == _CHANNEL)
_MEMBER_AT_DEPTH = _MEMBERS.order_by(members.c.user_id).offset(_DEPTH).limit(1)
_XP_AT_DEPTH = select(players.c.xp).order_by(players.c.xp.desc()).offset(_DEPTH).limit(1)


@slow_read
def leaders(connection: Connection, channel: str, count: int, now: float | None = None) -> list[Profile]:
    """Most XP first. Those who are banned at `now` are left out; with no time, nobody is."""
    # XP is a player's and not a channel's, so no index holds one channel in order. A big channel's best are
    # near the top of all players, and a small channel's members are few: look in whichever is shorter.
    among_all, among_members = _queries(connection.dialect.name, now is not None)
    values, depth = {"channel": channel, "count": count, "now": now}, _FIRST_DEPTH
    while connection.scalar(_MEMBER_AT_DEPTH, {**values, "depth": depth}) is not None:
        least_xp = connection.scalar(_XP_AT_DEPTH, {"depth": depth})
        rows = connection.execute(among_all, {**values, "least_xp": least_xp}).all()
        if len(rows) == count:
            return [profile_in(row) for row in rows]
        depth *= _DEEPER
    return [profile_in(row) for row in connection.execute(among_members, values)]


@cache
def _queries(dialect: str, without_banned: bool) -> tuple[Executable, Executable]:
    def order(columns: Any) -> tuple[ColumnElement[Any], ...]:
        return columns.xp.desc(), columns.user_id.collate(id_collation(dialect))

    def may_play(user_id: ColumnElement[str]) -> ColumnElement[bool]:
        in_force = or_(bans.c.until.is_(None), bans.c.until > bindparam("now"))
        ban = select(bans.c.kind).where(bans.c.channel == _CHANNEL, bans.c.user_id == user_id, in_force)
        return ~ban.exists() if without_banned else true()

    is_member = _MEMBERS.where(members.c.user_id == players.c.user_id).exists()
    near_the_top = select(players).where(
        players.c.xp >= bindparam("least_xp"), may_play(players.c.user_id), is_member
    )
    # A subquery and not a join, which the database might answer by walking the index of all players.
    xp = select(players.c.xp).where(players.c.user_id == members.c.user_id).scalar_subquery()
    own = _MEMBERS.add_columns(xp.label("xp")).where(may_play(members.c.user_id)).subquery()
    best = select(own).order_by(*order(own.c)).limit(_COUNT).subquery()
    return (
        near_the_top.order_by(*order(players.c)).limit(_COUNT),
        select(players).join(best, best.c.user_id == players.c.user_id).order_by(*order(best.c)),
    )
