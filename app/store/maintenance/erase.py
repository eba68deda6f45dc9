"""Find one viewer in the store, and remove every trace of them."""

import zlib
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, LargeBinary, cast, delete, select, union, update

from app.store.queries import ownership as tenure_queries
from app.store.queries import players as player_queries
from app.store.queries import scores as score_queries
from app.store.tables import bans, channels, links, members, metadata, outbox, players, strays, tenures

_LOG = cast(outbox.c.log, LargeBinary)


@dataclass(frozen=True)
class Person:
    user_id: str
    name: str = ""
    login: str = ""

    def __str__(self) -> str:
        return f"{self.name or 'A viewer'} ({f'login {self.login}, ' if self.login else ''}id {self.user_id})"


@dataclass(frozen=True)
class Erased:
    was_banned: bool
    unpaid_logs: int  # that still hold their id, since the other heroes are owed for them
    restarted: list[str]  # hosted channels


def matching(connection: Connection, typed: str) -> list[Person]:
    """Everyone whose id, login or name this is. `id:42` means the id alone."""
    known = {user_id: Person(user_id) for user_id in connection.scalars(select(bans.c.user_id))}
    for query in (
        select(bans.c.user_id, bans.c.name, bans.c.login).where(bans.c.name.is_not(None)),
        select(links.c.user_id, links.c.name),
        select(players.c.user_id, players.c.name, players.c.login),
    ):
        known |= {row.user_id: Person(*row) for row in connection.execute(query)}
    typed = typed.strip()
    if typed.lower().startswith("id:"):
        return [person for person in known.values() if person.user_id == typed[3:].strip()]
    word = typed.removeprefix("@").casefold()
    return [
        person
        for person in known.values()
        if word and (person.user_id == typed or word in (person.name.casefold(), person.login.casefold()))
    ]


def held_with(connection: Connection, user_id: str) -> list[str]:
    """The held periods whose logs name them. Without its log, none could be released to the other heroes."""
    held = select(outbox.c.id).where(outbox.c.state == "held", outbox.c.log.is_not(None))
    return [
        period_id
        for period_id in connection.scalars(held.order_by(outbox.c.sealed_at)).all()
        if _may_hold(connection.scalar(select(_LOG).where(outbox.c.id == period_id)), user_id)
    ]


def erase(connection: Connection, user_id: str) -> Erased:
    restarted = _restart_battles(connection, user_id)
    player_queries.load(connection, [user_id])  # For its lock: no worker may pay them from here on.
    was_banned = connection.execute(select(bans).where(bans.c.user_id == user_id)).first() is not None
    gifts = score_queries.given_by(connection, user_id)
    for table in reversed(metadata.sorted_tables):
        if "user_id" in table.c:
            connection.execute(delete(table).where(table.c.user_id == user_id))
    for login, town in connection.execute(select(channels.c.login, channels.c.town)).all():
        had_voted, chronicle = town.get("votes", {}).pop(user_id, None) is not None, town.get("chronicle", {})
        # The donors' total falls, so what the town has used of it must too, or a waiting gift is lost.
        if login in gifts and "donated" in chronicle:
            chronicle["donated"] = max(chronicle["donated"] - gifts[login], 0)
        if had_voted or login in gifts:
            connection.execute(update(channels).where(channels.c.login == login).values(town=town))
    for digest in connection.scalars(select(strays.c.digest)).all():
        chosen = strays.c.digest == digest
        if _may_hold(connection.scalar(select(cast(strays.c.log, LargeBinary)).where(chosen)), user_id):
            connection.execute(delete(strays).where(chosen))
    return Erased(was_banned, _erase_logs(connection, user_id), restarted)


def _restart_battles(connection: Connection, user_id: str) -> list[str]:
    """A running battle may hold them in its log, its votes or its bans, so its server is fenced out."""
    theirs = union(*(select(table.c.channel).where(table.c.user_id == user_id) for table in (members, bans)))
    live = select(tenures.c.channel).where(tenures.c.live, tenures.c.channel.in_(theirs))
    restarted = list(connection.scalars(live.order_by(tenures.c.channel).with_for_update()))
    for channel in restarted:
        tenure_queries.pass_on(connection, channel, b"")
    return restarted


def _erase_logs(connection: Connection, user_id: str) -> int:
    """A log cannot be edited, since it is sealed by its digest, so the whole of it goes."""
    unpaid = 0
    kept = select(outbox.c.id, outbox.c.state).where(outbox.c.log.is_not(None))
    for period_id, state in connection.execute(kept).all():
        chosen = outbox.c.id == period_id
        if _may_hold(connection.scalar(select(_LOG).where(chosen)), user_id):
            if state == "sealed":
                unpaid += 1
            else:
                connection.execute(update(outbox).where(chosen).values(log=None))
    return unpaid


def _may_hold(log: bytes | None, user_id: str) -> bool:
    quoted = msgspec.json.encode(user_id)
    try:
        text = zlib.decompress(log or b"")
    except zlib.error:
        return True
    return b'"user_id":' + quoted in text or b'"shield_from":' + quoted in text
