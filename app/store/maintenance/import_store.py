"""Add a streamer's store to a PostgreSQL database that servers may be using, in the caller's transaction."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

import msgspec
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    any_,
    case,
    func,
    insert,
    literal,
    select,
    update,
)
from sqlalchemy.dialects import postgresql

from app.rules import inventory
from app.rules.advancement import record
from app.rules.content import Content
from app.rules.looks import wardrobe
from app.rules.profile import Piece, Profile, is_known, worn_tier
from app.rules.town import Town
from app.store.database import StoreError
from app.store.maintenance import import_logins
from app.store.maintenance.import_source import ImportSource, Rows
from app.store.maintenance.pruning import CARRIED
from app.store.queries import channel_ids, scores
from app.store.queries import players as player_queries
from app.store.tables import (
    bans,
    channels,
    contents,
    former_logins,
    ledger,
    members,
    moves,
    outbox,
    players,
    tenures,
)

KeptTown = Literal["local", "hosted"]


@dataclass(frozen=True)
class Moved:
    players_in_both: int
    towns_in_both: list[str]
    logins: dict[str, str] = field(default_factory=dict)  # each local channel's, in the database


def move(
    connection: Connection, source: ImportSource, content: Content, kept: KeptTown | None, now: float
) -> Moved | None:
    """None if this very store was moved before. Raises StoreError."""
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
    connection.exec_driver_sql("LOCK TABLE moves IN EXCLUSIVE MODE")
    logins = import_logins.hosted_logins(connection, source)
    source = import_logins.under(logins, source)
    if _was_moved(connection, source):
        return None
    _keep_servers_out(connection, source)
    towns_in_both = [
        login for login, town in source.towns.items() if _add_town(connection, login, town, kept)
    ]
    _add_names(connection, source)
    _add_periods(connection, source)
    _add_bans(connection, source.bans)
    # Last, since a player's lock can hold up a wave in another channel.
    players_in_both = _add_players(connection, source, content)
    _add_ledger(connection, source.ledger)
    scores.add(connection, source.scores)
    _verify(connection, source)
    done = [{"channel": login, "fingerprint": source.fingerprint, "moved_at": now} for login in source.towns]
    connection.execute(insert(moves), done)
    return Moved(players_in_both, towns_in_both, logins)


def _was_moved(connection: Connection, source: ImportSource) -> bool:
    # One with no id may have been renamed since its move.
    unknown = _among(former_logins.c.login, source.towns.keys() - source.twitch_ids.keys())
    renamed = moves.c.channel.in_(select(former_logins.c.channel).where(unknown))
    earlier = connection.execute(select(moves).where(_among(moves.c.channel, source.towns) | renamed)).all()
    for row in earlier:
        if row.fingerprint != source.fingerprint:
            raise StoreError(
                f"#{row.channel} was moved in on {datetime.fromtimestamp(row.moved_at, UTC):%Y-%m-%d}, and "
                "this store is not as that one was. A second move would pay its heroes twice"
            )
    return bool(earlier)


def _keep_servers_out(connection: Connection, source: ImportSource) -> None:
    theirs = select(tenures.c.channel, tenures.c.live).where(_among(tenures.c.channel, source.towns))
    for channel, live in connection.execute(theirs.order_by(tenures.c.channel).with_for_update()):
        if live:
            raise StoreError(
                f"#{channel} is being played on a server. Close its overlay, and try again in 10 minutes"
            )


def _add_town(connection: Connection, login: str, local: Town, kept: KeptTown | None) -> bool:
    """True if the channel has been played in both places."""
    stored = connection.scalar(select(channels.c.town).where(channels.c.login == login))
    if stored is None:
        connection.execute(insert(channels), {"login": login, "town": msgspec.to_builtins(local)})
        return False
    hosted = msgspec.convert(stored, Town)
    in_both = bool(local.periods and hosted.periods)
    if in_both and kept is None:
        raise StoreError(
            f"#{login} has a town in both: the local one is at wave {local.wave} and the hosted one at wave "
            f"{hosted.wave}. Choose with --keep-town local or --keep-town hosted"
        )
    keeps_local = kept == "local" if in_both else not hosted.periods
    town, other = (local, hosted) if keeps_local else (hosted, local)
    if in_both:
        town = channel_ids.joined_towns(town, other)
    connection.execute(
        update(channels).where(channels.c.login == login).values(town=msgspec.to_builtins(town))
    )
    return in_both


def _add_names(connection: Connection, source: ImportSource) -> None:
    """The Extension goes by no id from here, but only by one that a server has heard from Twitch."""
    for login, twitch_id in source.twitch_ids.items():
        connection.execute(update(channels).where(channels.c.login == login).values(twitch_id=twitch_id))
    _execute(connection, postgresql.insert(former_logins).on_conflict_do_nothing(), source.former_logins)


def _add_periods(connection: Connection, source: ImportSource) -> None:
    if _count(connection, outbox.c.id, [row["id"] for row in source.periods]):
        raise StoreError(
            "the database already holds waves from this store, so their heroes would be paid twice"
        )
    _execute(connection, postgresql.insert(contents).on_conflict_do_nothing(), source.contents)
    _execute(connection, insert(outbox), source.periods)


def _add_bans(connection: Connection, rows: Rows) -> None:
    """Of two bans the longer stands, and one with no end is the longest."""
    new = postgresql.insert(bans)
    endless = bans.c.until.is_(None) | new.excluded.until.is_(None)
    later = case((endless, None), else_=func.greatest(bans.c.until, new.excluded.until))
    _execute(connection, new.on_conflict_do_update(constraint=bans.primary_key, set_={"until": later}), rows)


def _add_players(connection: Connection, source: ImportSource, content: Content) -> int:
    """Returns how many were there already. A newcomer starts with nothing, so that all are merged alike."""
    in_both = _count(connection, players.c.user_id, source.profiles)
    nothing = {"xp": 0, "gold": 0, "holdings": {}, "bag": [], "wardrobe": {}, "progress": {}}
    blanks = [{**msgspec.to_builtins(profile), **nothing} for profile in source.profiles.values()]
    _execute(connection, postgresql.insert(players).on_conflict_do_nothing(), blanks)
    hosted = player_queries.load(connection, source.profiles)
    for user_id, profile in hosted.items():
        _merge(content, profile, source.profiles[user_id])
    player_queries.save(connection, hosted.values())
    _execute(connection, postgresql.insert(members).on_conflict_do_nothing(), source.members)
    return in_both


def _merge(content: Content, hosted: Profile, local: Profile) -> None:
    """The bag and the belt may end up over their limits, which stop only new things from coming in."""
    hosted.xp += local.xp
    hosted.gold += local.gold
    wardrobe.merge(hosted.wardrobe, local.wardrobe)
    record.merge(hosted.progress, local.progress)
    for name, count in local.holdings.items():
        inventory.take(hosted, name, count)
    for piece in local.bag:
        slot_taken = is_known(content, piece) and worn_tier(content, hosted, content.gear[piece.kind].slot)
        hosted.bag.append(Piece(piece.kind, piece.rarity, piece.equipped and not slot_taken))


def _add_ledger(connection: Connection, rows: Rows) -> None:
    """Ids come from the database's own sequence, in the same order. A player has one carried row."""
    entries = [{key: value for key, value in row.items() if key != "id"} for row in rows]
    new = postgresql.insert(ledger)
    sums = {"xp": ledger.c.xp + new.excluded.xp, "gold": ledger.c.gold + new.excluded.gold}
    added = new.on_conflict_do_update(constraint="paid_once", set_=sums, where=ledger.c.period_id == CARRIED)
    if entries and len(connection.execute(added.returning(ledger.c.id), entries).all()) != len(entries):
        raise StoreError("the database's ledger already holds entries from this store")


def _verify(connection: Connection, source: ImportSource) -> None:
    for column, keys in (
        (channels.c.login, list(source.towns)),
        (players.c.user_id, list(source.profiles)),
        (contents.c.hash, [row["hash"] for row in source.contents]),
        (outbox.c.id, [row["id"] for row in source.periods]),
    ):
        if (found := _count(connection, column, keys)) != len(keys):
            raise StoreError(f"{len(keys)} rows of {column.table.name} were sent, and {found} arrived")
    for table, rows in ((members, source.members), (bans, source.bans)):
        arrived = connection.execute(select(*table.primary_key).where(_among(table.c.channel, source.towns)))
        if missing := {tuple(row[key.name] for key in table.primary_key) for row in rows} - set(arrived):
            raise StoreError(f"{len(missing)} rows of {table.name} did not arrive")
    xp, gold = (func.coalesce(func.sum(column), 0) for column in (ledger.c.xp, ledger.c.gold))
    theirs = select(players.c.user_id).outerjoin(ledger).where(_among(players.c.user_id, source.profiles))
    wrong = theirs.group_by(players.c.user_id).having((xp != players.c.xp) | (gold != players.c.gold))
    if user_id := connection.scalar(wrong):
        raise StoreError(f"player {user_id!r}'s balance would not equal their ledger")


def _among(column: Column[str], keys: Iterable[str]) -> ColumnElement[bool]:
    """One array, since a statement takes only so many parameters."""
    return column == any_(literal(list(keys), postgresql.ARRAY(column.type)))


def _count(connection: Connection, column: Column[str], keys: Iterable[str]) -> int:
    return connection.execute(select(func.count()).where(_among(column, keys))).scalar_one()


def _execute(connection: Connection, statement: Executable, rows: Rows) -> None:
    if rows:
        connection.execute(statement, rows)
