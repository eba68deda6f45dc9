"""Queries on players. Each runs inside the caller's transaction."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Executable, bindparam, insert, select, update

from app.rules.profile import Profile
from app.store.database import unsynced
from app.store.queries.upsert import insert_if_new
from app.store.tables import ledger, members, players

T = TypeVar("T")
_IDS_PER_QUERY = 500
_SAVE = update(players).where(players.c.user_id == bindparam("key"))


@cache  # Building it costs more than running it.
def _locking_query(dialect: str, *, of_one: bool) -> Executable:
    key = players.c.user_id
    chosen = key == bindparam("ids") if of_one else key.in_(bindparam("ids", expanding=True))
    # The weaker lock lets others add ledger rows that refer to these players.
    return select(players).where(chosen).order_by(_id_order(dialect)).with_for_update(key_share=True)


def load(connection: Connection, user_ids: Collection[str]) -> dict[str, Profile]:
    """The rows stay locked until the transaction ends. A fixed order keeps two lockers from deadlock."""
    ordered, of_one = sorted(user_ids), len(user_ids) == 1
    query, found = _locking_query(connection.dialect.name, of_one=of_one), {}
    for start in range(0, len(ordered), _IDS_PER_QUERY):
        ids = ordered[0] if of_one else ordered[start : start + _IDS_PER_QUERY]
        profiles = map(profile_in, connection.execute(query, {"ids": ids}).all())
        found.update({profile.user_id: profile for profile in profiles})
    return found


def save(connection: Connection, profiles: Iterable[Profile]) -> None:
    rows = msgspec.to_builtins(list(profiles))
    for row in rows:
        # Setting the id too would have the database check every row that refers to it.
        row["key"] = row.pop("user_id")
    if rows:
        connection.execute(_SAVE, rows)


@unsynced  # A raid is a thousand of these, and a newcomer has nothing to lose.
def enrol(connection: Connection, channel: str, newcomer: Profile) -> Profile:
    """The stored player under their present name, or else `newcomer`."""
    profile = load(connection, [newcomer.user_id]).get(newcomer.user_id)
    if profile is None:
        name = newcomer.name or f"Hero {newcomer.user_id[-4:]}"
        insert_if_new(connection, players, {**msgspec.to_builtins(newcomer), "name": name})
        profile = load(connection, [newcomer.user_id])[newcomer.user_id]
    elif rename(profile, newcomer.name, newcomer.login, newcomer.colour):
        save(connection, [profile])
    insert_if_new(connection, members, {"channel": channel, "user_id": profile.user_id})
    return profile


def rename(profile: Profile, name: str, login: str, colour: str) -> bool:
    """Take on whichever of these is given. True if that changed anything."""
    before = profile.name, profile.login, profile.colour
    profile.name, profile.login, profile.colour = name or before[0], login or before[1], colour or before[2]
    return before != (profile.name, profile.login, profile.colour)


def change(connection: Connection, user_id: str, edit: Callable[[Profile], T]) -> tuple[Profile, T] | None:
    """Edit a player, and enter any change of gold in the ledger. None if there is no such player."""
    profile = load(connection, [user_id]).get(user_id)
    if profile is None:
        return None
    gold = profile.gold
    result = edit(profile)
    save(connection, [profile])
    if profile.gold != gold:
        entry = {"user_id": user_id, "xp": 0, "gold": profile.gold - gold, "detail": str(result)}
        connection.execute(insert(ledger), entry)
    return profile, result


def _id_order(dialect: str) -> ColumnElement[str]:
    return players.c.user_id.collate(id_collation(dialect))


def id_collation(dialect: str) -> str:
    """As Python sorts, whatever language the database was made for."""
    return "C" if dialect == "postgresql" else "BINARY"


def profile_in(row: Any) -> Profile:
    return msgspec.convert(dict(zip(map(str, row._fields), row, strict=True)), Profile)
