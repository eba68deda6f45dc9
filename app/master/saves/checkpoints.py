"""The saved battle's file: written now and then and at a clean quit, and taken up at the next start."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Callable
from pathlib import Path

from app.files import rename, write_whole
from app.master.battle import Battle
from app.master.saves import format as save_format
from app.master.saves.resume import EarlierRun
from app.store.database import Store
from app.store.queries import players

logger = logging.getLogger(__name__)

# After this long it is another stream, and the heroes' viewers are no longer there.
SAME_STREAM_SECONDS = 30 * 60
CHECKPOINT_SECONDS = 15
_LOOK_EVERY_SECONDS = 0.25


def save_path(data_dir: Path, channel: str) -> Path:
    return data_dir / f"battle-{channel}.save"


def rename_save(data_dir: Path, channel: str, to: str) -> None:
    with contextlib.suppress(OSError):  # There is none, or its heroes must join again.
        rename(save_path(data_dir, channel), save_path(data_dir, to))


class SaveFile:
    """The `SavePlace` of one PC."""

    def __init__(self, path: Path, store: Store, wall_clock: Callable[[], float] = time.time) -> None:
        self._path, self._store, self._wall_clock = path, store, wall_clock

    async def read(self, periods_sealed: int) -> EarlierRun:
        saved = await asyncio.to_thread(_read, self._path)
        if saved is None or saved.town.periods != periods_sealed:
            return EarlierRun()
        heroes = await self._store.run(players.load, [hero.profile.user_id for hero in saved.heroes])
        # With no staging, since a game that starts paused or hidden would look broken.
        return EarlierRun(saved, heroes, self._wall_clock() - saved.saved_at < SAME_STREAM_SECONDS)

    async def discard(self) -> None:
        with contextlib.suppress(OSError):  # The first checkpoint replaces it.
            await asyncio.to_thread(_write, self._path, b"")

    async def keep_up(self, battle: Battle) -> None:
        await keep_checkpoints(self._path, battle)

    async def write(self, battle: Battle, now: float) -> None:
        write_save(self._path, battle, now)


def write_save(path: Path, battle: Battle, now: float) -> None:
    """Raises OSError, and then leaves no half-written file in its place."""
    _write(path, _encoded(battle, now))


async def keep_checkpoints(path: Path, battle: Battle) -> None:
    """So that a crash does not empty the field. Each seal outdates the last save, and so brings a new one."""
    periods, saved_at, has_had_heroes = battle.town.periods, -math.inf, bool(battle.roster.heroes)
    while True:
        await asyncio.sleep(_LOOK_EVERY_SECONDS)
        due = periods != battle.town.periods or time.monotonic() - saved_at >= CHECKPOINT_SECONDS
        redeemed = frozenset(battle.town.redeemed) if battle.roster.heroes else battle.redeemed_when_saved
        due = due or not redeemed <= battle.redeemed_when_saved
        has_had_heroes = has_had_heroes or bool(battle.roster.heroes)
        if due and has_had_heroes and not battle.roster.unstored:
            periods, saved_at = battle.town.periods, time.monotonic()
            writing = asyncio.create_task(asyncio.to_thread(_write, path, _encoded(battle, time.time())))
            try:
                # The store says so when the disk is full.
                with contextlib.suppress(OSError):
                    await asyncio.shield(writing)
                    battle.redeemed_when_saved = redeemed
            finally:
                # A write that outlived a quit could replace the quit's own save.
                await asyncio.wait([writing])


def _encoded(battle: Battle, now: float) -> bytes:
    return save_format.save(battle, now) if battle.roster.heroes else b""


def _write(path: Path, data: bytes) -> None:
    if data:
        write_whole(path, data)
        return
    for draft in path.parent.glob(f"{path.stem}.*new"):  # A crash left it.
        draft.unlink()
    # Only one of ours: a file that could not be read at the start is left alone.
    with contextlib.suppress(FileNotFoundError, save_format.SaveError):
        save_format.read(path.read_bytes())
        path.unlink()


def _read(path: Path) -> save_format.SavedBattle | None:
    try:
        return save_format.read(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, save_format.SaveError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        logger.warning("The saved battle %s is not used: %s. Heroes and the town are safe.", path, cause)
        return None
