"""Checked copies of the store, in a folder beside it."""

import contextlib
import itertools
import os
import re
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from app.files import rename
from app.store.database import StoreError, is_damage
from app.store.maintenance.health import StoreHealth, check, check_pages, examine, has_same_progress, reading

Reason = Literal["start", "upgrade", "manual", "replaced"]
FILE_TROUBLE = (sqlite3.Error, OSError, StoreError)
STAMP = "%Y-%m-%d_%H%M%S"
_SAME_STREAM = timedelta(hours=12)
_DRAFT_EXPIRES_SECONDS = 3600


@dataclass(frozen=True)
class Backup:
    number: int  # It gives the order, since a PC's clock can jump.
    made: datetime
    reason: str
    file: Path

    def health(self) -> StoreHealth:
        try:
            return examine(self.file)
        except FILE_TROUBLE:
            return StoreHealth("damaged")

    def is_good(self, stop: threading.Event | None = None) -> bool:
        try:
            return check(self.file, stop=stop).is_good
        except FILE_TROUBLE:
            return False


def folder_of(store: Path) -> Path:
    return store.parent / "backups"


def listed(store: Path) -> list[Backup]:
    """Oldest first. A file with any other name is the streamer's own, and is left alone."""
    found = []
    for file in folder_of(store).glob("*.db"):
        if named := re.fullmatch(rf"{re.escape(store.stem)}-(\d+)-([\d_-]{{17}})-([a-z]+)", file.stem):
            with contextlib.suppress(ValueError):
                found.append(Backup(int(named[1]), datetime.strptime(named[2], STAMP), named[3], file))
    return sorted(found, key=lambda backup: (backup.number, backup.made))


def newest_good(store: Path) -> Backup | None:
    return next((backup for backup in reversed(listed(store)) if backup.is_good()), None)


@contextlib.contextmanager
def checked_copy(
    source: Path, folder: Path, *, hurried: bool = False, stop: threading.Event | None = None
) -> Iterator[Path]:
    """A draft in `folder` to rename or read, even of a store that is in use. Raises FILE_TROUBLE.

    If `hurried`, only the copy's pages are checked.
    """
    folder.mkdir(parents=True, exist_ok=True)
    _sweep(folder)
    draft = folder / f"chatkeep-{secrets.token_hex(4)}.draft"
    try:
        with reading(source, stop) as connection:
            # Unlike a copy of the pages, this holds nothing that was deleted, and needs no journal.
            connection.execute("VACUUM INTO ?", (str(draft.absolute()),))
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if not (check_pages(draft) if hurried else check(draft, stop=stop)).is_good:
            raise StoreError("the copy did not pass its check")
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def make(
    store: Path, reason: Reason, keep: int, *, hurried: bool = False, stop: threading.Event | None = None
) -> Backup:
    """An old backup goes only once the new one has passed its check. Raises FILE_TROUBLE."""
    with checked_copy(store, folder_of(store), hurried=hurried, stop=stop) as draft:
        number, now = 1 + max((backup.number for backup in listed(store)), default=0), datetime.now()
        file = draft.with_name(f"{store.stem}-{number:04}-{now:{STAMP}}-{reason}.db")
        rename(draft, file)
    _rotate([backup for backup in listed(store) if backup.reason == reason], keep)
    return Backup(number, now, reason, file)


def make_if_changed(
    store: Path,
    health: StoreHealth,
    reason: Reason,
    keep: int,
    *,
    hurried: bool = False,
    stop: threading.Event | None = None,
) -> None:
    """Raises FILE_TROUBLE."""
    earlier = [backup for backup in listed(store) if backup.reason == reason]
    is_held = (
        health.is_good
        and earlier
        and has_same_progress(store, earlier[-1].file, stop)
        and earlier[-1].is_good(stop)
    )
    if not is_held:
        make(store, reason, keep, hurried=hurried, stop=stop)


def _rotate(backups: list[Backup], keep: int) -> None:
    while len(backups) > keep:
        # Restarts within one stream go first, so that a crash loop cannot push out the earlier streams.
        restarts = (
            backup
            for before, backup in itertools.pairwise(backups[:-1])
            if backup.reason == "start" and abs(backup.made - before.made) < _SAME_STREAM
        )
        damaged = (backup for backup in backups[:-1] if _is_ruined(backup))
        spare = next(itertools.chain(damaged, restarts), backups[0])
        backups.remove(spare)
        with contextlib.suppress(OSError):  # Another program has it open; it goes next time.
            spare.file.unlink()


def _is_ruined(backup: Backup) -> bool:
    """A glance, since a whole check of every backup would slow each start."""
    try:
        with reading(backup.file) as connection:
            return not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    except FILE_TROUBLE as error:
        return is_damage(error)


def _sweep(folder: Path) -> None:
    """Drafts that a crash left behind."""
    for draft in folder.glob("chatkeep-*.draft*"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _DRAFT_EXPIRES_SECONDS:
                draft.unlink()
