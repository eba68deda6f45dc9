"""The saved battle's file: written now and then and at a clean quit, and taken up at the next start."""

import asyncio
import contextlib
import logging
import math
import os
import time
from pathlib import Path

from app.config import Settings
from app.master.battle import Battle
from app.master.saves import format as save_format
from app.protocol import Staging
from app.store.database import Store
from app.store.queries import players

logger = logging.getLogger(__name__)
# After this long it is another stream, and the heroes' viewers are no longer there.
SAME_STREAM_SECONDS = 30 * 60
CHECKPOINT_SECONDS = 15


def save_path(data_dir: Path, channel: str) -> Path:
    return data_dir / f"battle-{channel}.save"


def write_save(path: Path, battle: Battle, now: float) -> None:
    """Raises OSError, and then leaves no half-written file in its place."""
    _write(path, _encoded(battle, now))


async def keep_checkpoints(path: Path, battle: Battle) -> None:
    """So that a crash does not empty the field. Each seal outdates the last save, and so brings a new one."""
    periods, saved_at = battle.town.periods, -math.inf
    while True:
        await asyncio.sleep(1)
        due = periods != battle.town.periods or time.monotonic() - saved_at >= CHECKPOINT_SECONDS
        if due and not battle.roster.unstored and (battle.roster.heroes or saved_at > -math.inf):
            periods, saved_at = battle.town.periods, time.monotonic()
            writing = asyncio.create_task(asyncio.to_thread(_write, path, _encoded(battle, time.time())))
            try:
                # The store says so when the disk is full.
                with contextlib.suppress(OSError):
                    await asyncio.shield(writing)
            finally:
                # A write that outlived a quit could replace the quit's own save.
                await asyncio.wait([writing])


def _encoded(battle: Battle, now: float) -> bytes:
    return save_format.save(battle, now) if battle.roster.heroes else b""


def _write(path: Path, data: bytes) -> None:
    if not data:
        # Only one of ours: a file that could not be read at the start is left alone.
        with contextlib.suppress(FileNotFoundError, save_format.SaveError):
            save_format.read(path.read_bytes())
            path.unlink()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


async def resume(path: Path, fresh: Battle, settings: Settings, database: Store, now: float) -> Battle:
    """The saved battle if there is one that still stands, else `fresh`."""
    saved = await asyncio.to_thread(_take, path)
    # Anything sealed since the save, its own wave included, has made it history.
    if saved is None or saved.town.periods != fresh.town.periods:
        return fresh
    same_stream = now - saved.saved_at < SAME_STREAM_SECONDS
    profiles = await database.run(players.load, [hero.profile.user_id for hero in saved.heroes])
    if saved.fits(fresh.catalog, settings) and (same_stream or saved.assault):
        battle = save_format.restore(saved, fresh.catalog, settings, fresh.referee.channel)
        for user_id in sorted(battle.roster.heroes.keys() - profiles.keys()):
            battle.roster.leave(user_id)  # A power cut undid their first join.
        for profile in profiles.values():
            battle.roster.update(profile, in_wave=battle.spawner is not None)
        # A game that starts paused or hidden would look broken.
        if battle.schedule.staging != Staging():
            battle.stage(paused=False, hidden=False, layout="")
        battle.roster.absent = set() if same_stream else set(battle.roster.heroes)
        logger.info("The battle carries on where it stopped. Heroes on the field: %d.", len(saved.heroes))
        return battle
    if same_stream:
        logger.info("The rules changed since the battle was saved, so its heroes start their wave again.")
        for profile in profiles.values():
            if profile.hero_class in fresh.catalog.content.classes:
                fresh.roster.join(profile)
    return fresh


def _take(path: Path) -> save_format.SavedBattle | None:
    try:
        saved = save_format.read(path.read_bytes())
        path.unlink()
    except FileNotFoundError:
        return None
    except (OSError, save_format.SaveError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        logger.warning("The saved battle %s is not used: %s. Heroes and the town are safe.", path, cause)
        return None
    return saved
