"""A channel's ladders, records and donors. Callers that write hold the players' rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Executable, case, func, insert, or_, select
from sqlalchemy.dialects import postgresql, sqlite

from app.rules.payout import Reward
from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.viewer import Viewer
from app.store.database import slow_read
from app.store.queries import players as player_queries
from app.store.queries import receipts
from app.store.tables import bans, channels, ledger, players, scores

DONORS = "donated"
# The most in one wave. Each is a board, and a field of a reward.
RECORDS = {"damage": "damage", "healing": "healing", "tanking": "taken"}
_MOST_POINTS = 2**62

Score = tuple[Viewer, int]


class Donors(NamedTuple):
    total: int
    best: list[Score]


class Annals(NamedTuple):
    town: Town
    donated: int
    boards: dict[str, list[Score]]


def ladder_of(season: int) -> str:
    return f"season {season}"


@cache
def _upsert(dialect: str) -> Executable:
    new = postgresql.insert(scores) if dialect == "postgresql" else sqlite.insert(scores)
    old, given = scores.c.points, new.excluded.points
    is_record = or_(*(scores.c.board == board for board in RECORDS))
    points = case((~is_record, old + given), (given > old, given), else_=old)
    return new.on_conflict_do_update(index_elements=list(scores.primary_key), set_={"points": points})


def add(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Points add up, but of two records the better stands."""
    if rows:
        connection.execute(_upsert(connection.dialect.name), rows)


def enter_wave(connection: Connection, channel: str, rewards: Iterable[Reward]) -> None:
    """Also notes in a reward each record that it broke."""
    claims = [(reward, reward.claim) for reward in rewards if reward.claim]
    rows = [(ladder_of(it.ladder), reward.user_id, it.points) for reward, it in claims if it.points]
    for board, field in RECORDS.items() if claims else ():
        best = max((reward for reward, _ in claims), key=lambda reward: getattr(reward, field))
        before = connection.scalar(select(func.max(scores.c.points)).filter_by(channel=channel, board=board))
        if (figure := min(getattr(best, field), _MOST_POINTS)) > (before or 0):
            rows.append((board, best.user_id, figure))
            if before and best.gains:
                best.gains.records += (board,)
    keys = "board", "user_id", "points"
    add(connection, [{"channel": channel, **dict(zip(keys, row, strict=True))} for row in rows])


def donate(
    connection: Connection,
    channel: str,
    user_id: str,
    give: Callable[[Profile], tuple[int, str]],
    ticket: str,
    now: float,
) -> tuple[Profile, str] | None:
    """As `players.change`. The gift and the town's credit for it are one transaction."""

    def given(profile: Profile) -> str:
        gold = profile.gold
        worth, text = give(profile)
        add(connection, [{"channel": channel, "board": DONORS, "user_id": user_id, "points": worth}])
        if profile.gold == gold:
            connection.execute(insert(ledger), {"user_id": user_id, "xp": 0, "gold": 0, "detail": text})
        return text

    if ticket:
        return receipts.buy_once(connection, user_id, given, ticket, now)
    return player_queries.change(connection, user_id, given)


def donors(connection: Connection, channel: str, count: int) -> Donors:
    return Donors(_donated(connection, channel), _best(connection, channel, DONORS, count))


def given_by(connection: Connection, user_id: str) -> dict[str, int]:
    """The worth of one viewer's gifts, by channel."""
    theirs = select(scores.c.channel, scores.c.points).filter_by(user_id=user_id, board=DONORS)
    return {row.channel: row.points for row in connection.execute(theirs)}


@slow_read
def annals(connection: Connection, channel: str, boards: Iterable[str], count: int, now: float) -> Annals:
    """The town as it was last sealed, and the top of each board, without those who are banned at `now`."""
    stored = connection.scalar(select(channels.c.town).where(channels.c.login == channel))
    lists = {board: _best(connection, channel, board, count, now) for board in boards}
    return Annals(msgspec.convert(stored or {}, Town), _donated(connection, channel), lists)


def _donated(connection: Connection, channel: str) -> int:
    return int(
        connection.scalar(select(func.sum(scores.c.points)).filter_by(channel=channel, board=DONORS)) or 0
    )


def _best(
    connection: Connection, channel: str, board: str, count: int, now: float | None = None
) -> list[Score]:
    who = players.c.user_id, players.c.name, players.c.login, players.c.colour
    query = (
        select(scores.c.points, *who)
        .join(players)
        .where(scores.c.channel == channel, scores.c.board == board)
    )
    if now is not None:
        in_force = or_(bans.c.until.is_(None), bans.c.until > now)
        theirs = bans.c.channel == channel, bans.c.user_id == scores.c.user_id
        query = query.where(~select(bans.c.kind).where(*theirs, in_force).exists())
    rows = connection.execute(query.order_by(scores.c.points.desc(), scores.c.user_id).limit(count))
    return [(Viewer(*viewer), points) for points, *viewer in rows]
