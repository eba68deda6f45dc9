"""A channel's best players, at a cost that follows the list's length and not the store's size."""

from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, FromClause, Integer, Select, bindparam, func, or_, select

from app.rules.profile import Profile
from app.store.database import slow_read
from app.store.queries.players import id_collation, profile_in
from app.store.tables import bans, members, players

_FIRST_DEPTH, _DEEPER = 1000, 4
_CHANNEL, _DEPTH = bindparam("channel", type_=members.c.channel.type), bindparam("depth", type_=Integer)
_MEMBERS = select(members.c.user_id).where(members.c.channel == _CHANNEL)
_MEMBERS_UP_TO_DEPTH = select(func.count()).select_from(_MEMBERS.limit(_DEPTH).subquery())


@slow_read
def leaders(connection: Connection, channel: str, count: int, now: float | None = None) -> list[Profile]:
    """Most XP first. Those who are banned at `now` are left out; with no time, nobody is."""
    # XP is a player's and not a channel's, so no index holds one channel in order. A big channel's best are
    # near the top of all players, and a small channel's members are few: look in whichever is shorter.
    among_all, among_members = _queries(connection.dialect.name, now is not None)
    values = {"channel": channel, "count": count, "now": now}
    depth = _FIRST_DEPTH
    while connection.scalar(_MEMBERS_UP_TO_DEPTH, {**values, "depth": depth}) == depth:
        rows = connection.execute(among_all, {**values, "depth": depth}).all()
        if len(rows) == count:
            return [profile_in(row) for row in rows]
        depth *= _DEEPER
    return [profile_in(row) for row in connection.execute(among_members, values)]


@cache
def _queries(dialect: str, without_banned: bool) -> tuple[Executable, Executable]:
    def ranked(query: Select[Any], source: FromClause) -> Select[Any]:
        return query.order_by(source.c.xp.desc(), source.c.user_id.collate(id_collation(dialect)))

    def whole_rows(candidates: Select[Any], source: FromClause) -> Executable:
        if without_banned:
            in_force = or_(bans.c.until.is_(None), bans.c.until > bindparam("now"))
            theirs = select(bans.c.kind).where(bans.c.channel == _CHANNEL, bans.c.user_id == source.c.user_id)
            candidates = candidates.where(~theirs.where(in_force).exists())
        chosen = ranked(candidates, source).limit(bindparam("count", type_=Integer)).subquery()
        return ranked(select(players).join(chosen, chosen.c.user_id == players.c.user_id), chosen)

    top = ranked(select(players.c.user_id, players.c.xp), players).limit(_DEPTH).subquery()
    is_member = _MEMBERS.where(members.c.user_id == top.c.user_id).exists()
    xp = select(players.c.xp).where(players.c.user_id == members.c.user_id).scalar_subquery()
    own = _MEMBERS.add_columns(xp.label("xp")).subquery()
    return whole_rows(select(top).where(is_member), top), whole_rows(select(own), own)
