"""Find one viewer in the store, and remove every trace of them."""

import zlib
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, LargeBinary, cast, delete, select, update

from app.store.tables import bans, channels, links, metadata, outbox, players, strays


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


def matching(connection: Connection, typed: str) -> list[Person]:
    """Everyone whose id, login or name this is. `id:42` means the id alone."""
    known = {user_id: Person(user_id) for user_id in connection.scalars(select(bans.c.user_id))}
    for query in (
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


def erase(connection: Connection, user_id: str) -> Erased:
    was_banned = connection.execute(select(bans).where(bans.c.user_id == user_id)).first() is not None
    for table in reversed(metadata.sorted_tables):
        if "user_id" in table.c:
            connection.execute(delete(table).where(table.c.user_id == user_id))
    for login, town in connection.execute(select(channels.c.login, channels.c.town)).all():
        if town.get("votes", {}).pop(user_id, None) is not None:
            connection.execute(update(channels).where(channels.c.login == login).values(town=town))
    for digest in connection.scalars(select(strays.c.digest)).all():
        chosen = strays.c.digest == digest
        if _may_hold(connection.scalar(select(cast(strays.c.log, LargeBinary)).where(chosen)), user_id):
            connection.execute(delete(strays).where(chosen))
    return Erased(was_banned, _erase_logs(connection, user_id))


def _erase_logs(connection: Connection, user_id: str) -> int:
    """A log cannot be edited, since it is sealed by its digest, so the whole of it goes."""
    unpaid = 0
    kept = select(outbox.c.id, outbox.c.state).where(outbox.c.log.is_not(None))
    for period_id, state in connection.execute(kept).all():
        chosen = outbox.c.id == period_id
        if _may_hold(connection.scalar(select(cast(outbox.c.log, LargeBinary)).where(chosen)), user_id):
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
