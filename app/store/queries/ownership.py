"""Queries on who may write for a hosted channel. The Redis lease picks an owner, and this makes it safe."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, select, update

from app.store.database import Store, StoreError, is_read, quick_read
from app.store.queries import hero_claims
from app.store.tables import tenures

P = ParamSpec("P")
T = TypeVar("T")


class FencedOutError(StoreError):
    """Another server has taken the channel since."""


class Fenced:
    """One owner's way to the store. Its transactions run in order, and only while its fence is the newest."""

    def __init__(self, store: Store, channel: str, fence: int) -> None:
        self.fence = fence
        self.is_out = False
        self._store = store
        self._channel = channel
        self._turn = asyncio.Lock()

    async def run(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if is_read(work):  # It can harm nothing, and must not take a write's turn.
            return await self._store.run(work, *args, **kwargs)

        def behind_the_fence(connection: Connection) -> T:
            # The lock lasts until the commit, so a takeover comes wholly before this or wholly after.
            newest = select(tenures.c.fence).where(tenures.c.channel == self._channel).with_for_update()
            if connection.scalar(newest) != self.fence:
                self.is_out = True
                raise FencedOutError("another server has taken the channel over")
            return work(connection, *args, **kwargs)

        async with self._turn:
            return await self._store.run(behind_the_fence)


@dataclass(frozen=True)
class Takeover:
    fence: int
    save: bytes  # the battle, if the last owner left it
    staging: dict[str, Any]


def take(connection: Connection, channel: str, *, only_if_live: bool) -> Takeover | None:
    """Shut every earlier owner out."""
    mine = tenures.c.channel == channel
    row = connection.execute(select(tenures).where(mine).with_for_update()).first()
    if row is None or (only_if_live and not row.live):
        return None
    connection.execute(update(tenures).where(mine).values(fence=row.fence + 1, live=True))
    return Takeover(row.fence + 1, row.save or b"", row.staging or {})


def discard_save(connection: Connection, channel: str) -> None:
    """Before the battle moves on from it."""
    connection.execute(update(tenures).where(tenures.c.channel == channel).values(save=None))


def note_staging(connection: Connection, channel: str, staging: dict[str, Any]) -> None:
    connection.execute(update(tenures).where(tenures.c.channel == channel).values(staging=staging))


def pass_on(connection: Connection, channel: str, save: bytes) -> None:
    _leave(connection, channel, save=save)


def retire(connection: Connection, channel: str) -> None:
    """The stream is over: its heroes are free, and an unfinished wave gives their items back."""
    hero_claims.release(connection, channel, hero_claims.claimed(connection, channel), {})
    staging = connection.scalar(select(tenures.c.staging).where(tenures.c.channel == channel)) or {}
    kept = {
        key: value for key, value in staging.items() if key not in ("paused", "hidden", "closing", "break_ms")
    }
    _leave(connection, channel, live=False, staging=kept)


def _leave(connection: Connection, channel: str, **values: object) -> None:
    mine = update(tenures).where(tenures.c.channel == channel)
    connection.execute(mine.values(fence=tenures.c.fence + 1, **values))


def live(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tenures.c.channel).where(tenures.c.live)))


def fences(connection: Connection, channels: Collection[str]) -> dict[str, int]:
    query = select(tenures.c.channel, tenures.c.fence).where(tenures.c.channel.in_(channels))
    return {row.channel: row.fence for row in connection.execute(query)}


@quick_read
def is_hosted(connection: Connection, channel: str) -> bool:
    return bool(fences(connection, [channel]))


@quick_read
def with_twitch_id(connection: Connection, twitch_id: str) -> str | None:
    channel: str | None = connection.scalar(select(tenures.c.channel).where(tenures.c.twitch_id == twitch_id))
    return channel


def note_twitch_id(connection: Connection, channel: str, twitch_id: str) -> None:
    """A streamer who changes their name keeps their id."""
    connection.execute(update(tenures).where(tenures.c.twitch_id == twitch_id).values(twitch_id=None))
    connection.execute(update(tenures).where(tenures.c.channel == channel).values(twitch_id=twitch_id))
