"""Queries that keep a channel's progress with its Twitch id, whatever its login is today."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, true, update

from app.rules.chronicle.record import joined
from app.rules.town import Town
from app.store.database import quick_read
from app.store.queries import hero_claims, ownership
from app.store.queries import scores as score_queries
from app.store.queries.upsert import insert_if_new
from app.store.tables import (
    bans,
    channels,
    former_logins,
    members,
    metadata,
    overlay_keys,
    players,
    scores,
    tenures,
)


@dataclass(frozen=True)
class Rename:
    old: str
    new: str

    def __str__(self) -> str:
        if self.new.startswith(f"{self.old}~"):
            return (
                f"#{self.old} is now another Twitch account's name. The earlier channel's progress is set "
                "aside, and comes back when it plays under its new name."
            )
        return f"#{self.old.partition('~')[0]} is now #{self.new}, and keeps its progress."


def known(connection: Connection) -> dict[str, str | None]:
    """Each channel's Twitch id, by login."""
    return {row.login: row.twitch_id for row in connection.execute(select(channels))}


def twitch_id_of(connection: Connection, login: str) -> str | None:
    found: str | None = connection.scalar(select(channels.c.twitch_id).where(channels.c.login == login))
    return found


def were_called(connection: Connection, channel: str) -> list[str]:
    return list(connection.scalars(select(former_logins.c.login).where(former_logins.c.channel == channel)))


@quick_read
def hosted_now(connection: Connection, logins: Collection[str]) -> dict[str, str]:
    """The hosted channel that has each login or, if none does, the only one that had it."""
    earlier = select(former_logins).join(tenures, tenures.c.channel == former_logins.c.channel)
    rows = connection.execute(earlier.where(former_logins.c.login.in_(logins))).all()
    holders = Counter(row.login for row in rows)
    present = connection.scalars(select(tenures.c.channel).where(tenures.c.channel.in_(logins)))
    return {row.login: row.channel for row in rows if holders[row.login] == 1} | {one: one for one in present}


def confirm(connection: Connection, login: str, twitch_id: str) -> bool:
    """Chat has said whose this login is. False, and nothing changes, if that takes `follow`."""
    if _renames(connection, login, twitch_id):
        return False
    insert_if_new(connection, channels, {"login": login, "town": msgspec.to_builtins(Town())})
    connection.execute(update(channels).where(channels.c.login == login).values(twitch_id=twitch_id))
    new_keys = update(overlay_keys).filter_by(channel=login, twitch_id=None)
    connection.execute(new_keys.values(twitch_id=twitch_id))
    ownership.note_twitch_id(connection, login, twitch_id)
    return True


def follow(connection: Connection, login: str, twitch_id: str) -> list[Rename]:
    """As `confirm`, but gives the login that account's progress, and no other's. Stop its battle first."""
    renames = _renames(connection, login, twitch_id)
    for each in renames:
        # A key that has not been played with may have been issued to the login's new owner.
        theirs = overlay_keys.c.twitch_id.is_not(None)
        _move(connection, each.old, each.new, theirs, sets_aside=each.old == login)
    confirm(connection, login, twitch_id)
    return renames


def rename(connection: Connection, old: str, new: str) -> None:
    """On a person's word, so every key goes along. The two must not have different ids."""
    _move(connection, old, new, true(), sets_aside=False)


def joined_towns(kept: Town, other: Town) -> Town:
    """The sum of the periods outdates a battle that was saved in either."""
    return msgspec.structs.replace(
        kept,
        periods=kept.periods + other.periods,
        stock=dict(Counter(kept.stock) + Counter(other.stock)),
        best_wave=max(kept.best_wave, other.best_wave),
        sieges=msgspec.structs.replace(
            kept.sieges, unlocked=max(kept.sieges.unlocked, other.sieges.unlocked)
        ),
        chronicle=joined(kept.chronicle, other.chronicle),
    )


def _renames(connection: Connection, login: str, twitch_id: str) -> list[Rename]:
    holder = twitch_id_of(connection, login)
    if holder == twitch_id:
        return []
    # Twitch allows no ~ in a login.
    renames = [Rename(login, f"{login}~{holder}")] if holder else []
    earlier = connection.scalar(select(channels.c.login).where(channels.c.twitch_id == twitch_id))
    earlier = earlier or _played_in_as_streamer(connection, twitch_id)
    return [*renames, Rename(earlier, login)] if earlier not in (None, login) else renames


def _played_in_as_streamer(connection: Connection, twitch_id: str) -> str | None:
    """A channel from before ids were kept is still known by its streamer's own hero, who bears its login."""
    own = select(channels.c.login).join(players, players.c.login == channels.c.login)
    own = own.join(
        members, (members.c.user_id == players.c.user_id) & (members.c.channel == channels.c.login)
    )
    login: str | None = connection.scalar(
        own.where(players.c.user_id == twitch_id, channels.c.twitch_id.is_(None))
    )
    return login


def _move(connection: Connection, old: str, new: str, keys: ColumnElement[bool], *, sets_aside: bool) -> None:
    # First, since it waits for any server's last write and then shuts that server out.
    _move_tenure(connection, old, new, sets_aside=sets_aside)
    _move_town(connection, old, new)
    # The escrow can hold only one open wave's items.
    hero_claims.release(connection, new, (), {})
    # Of two rows with one key the old login's stays, but a timeout gives way to the newer ban.
    connection.execute(
        delete(bans).where(bans.c.channel == old, bans.c.until.is_not(None), _also_in(bans, new))
    )
    later = connection.execute(delete(scores).where(scores.c.channel == new).returning(scores)).all()
    score_queries.add(connection, [{**row._asdict(), "channel": old} for row in later])
    for table in metadata.sorted_tables:
        if "channel" in table.c and table not in (tenures, overlay_keys):
            if table.c.channel.primary_key:
                connection.execute(delete(table).where(table.c.channel == new, _also_in(table, old)))
            connection.execute(update(table).where(table.c.channel == old).values(channel=new))
    insert_if_new(connection, former_logins, {"login": old, "channel": new})
    connection.execute(update(overlay_keys).where(overlay_keys.c.channel == old, keys).values(channel=new))
    if not sets_aside:
        has_keys = select(overlay_keys).where(overlay_keys.c.channel == old).exists()
        connection.execute(delete(tenures).where(tenures.c.channel == old, ~has_keys))


def _also_in(table: Table, channel: str) -> ColumnElement[bool]:
    """Whether `channel` has a row with the same key."""
    twin = table.alias()
    same = [twin.c[key.name] == key for key in table.primary_key if key.name != "channel"]
    return select(twin).where(twin.c.channel == channel, *same).correlate(table).exists()


def _move_tenure(connection: Connection, old: str, new: str, *, sets_aside: bool) -> None:
    both = select(tenures).where(tenures.c.channel.in_((old, new))).order_by(tenures.c.channel)
    rows = {row.channel: row for row in connection.execute(both.with_for_update())}
    if (was := rows.get(old)) is None:
        return
    if sets_aside:
        ownership.retire(connection, old)
    left = update(tenures).where(tenures.c.channel == old)
    connection.execute(
        left.values(twitch_id=None, live=False, save=None, staging={}, fence=tenures.c.fence + 1)
    )
    if sets_aside:
        return
    if (now := rows.get(new)) is None:
        connection.execute(insert(tenures), {**was._asdict(), "channel": new, "fence": was.fence + 1})
        return
    connection.execute(
        update(tenures)
        .where(tenures.c.channel == new)
        .values(
            twitch_id=was.twitch_id or now.twitch_id,
            fence=now.fence + 1,
            live=was.live or now.live,
            save=was.save,
            staging=was.staging,
        )
    )


def _move_town(connection: Connection, old: str, new: str) -> None:
    """If viewers have played under both logins, the town that got further stays."""
    both = channels.c.login.in_((old, new))
    rows = {row.login: row for row in connection.execute(delete(channels).where(both).returning(channels))}
    if not rows:
        return
    towns = {login: msgspec.convert(rows[login].town, Town) for login in (old, new) if login in rows}
    played = [town for login, town in towns.items() if _has_members(connection, login)]
    town, *others = (
        sorted(played, key=lambda one: (-one.sieges.unlocked, -one.best_wave, -one.periods))
        or [*towns.values()][:1]
    )
    town = joined_towns(town, others[0]) if others else town
    twitch_id = next((row.twitch_id for row in rows.values() if row.twitch_id), None)
    connection.execute(
        insert(channels), {"login": new, "town": msgspec.to_builtins(town), "twitch_id": twitch_id}
    )


def _has_members(connection: Connection, channel: str) -> bool:
    return bool(connection.scalar(select(select(members).where(members.c.channel == channel).exists())))
