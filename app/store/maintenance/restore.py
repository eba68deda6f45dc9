"""Put a backup in the store's place, and keep what was there. The caller holds the lock."""

import contextlib
import logging
import sqlite3
import tempfile
from datetime import datetime
from pathlib import Path

from app.files import rename
from app.store.database import NEWER, StoreError
from app.store.maintenance import backups
from app.store.maintenance.health import beside, check

logger = logging.getLogger(__name__)
_JOURNALS = ("-wal", "-shm", "-journal")


def recover(store: Path, data_dir: Path) -> None:
    """Carry on after damage, from the newest good backup or else afresh. Raises FILE_TROUBLE."""
    backup = backups.newest_good(store)
    if backup:
        kept = restore(store, backup.file, data_dir, keep=1)
        outcome = (
            f"The game carries on from the backup of {backup.made:%Y-%m-%d %H:%M}; later progress is missing"
        )
    else:
        kept = _set_aside(store)
        _drop_saved_battles(data_dir)
        outcome = "There is no good backup, so the game starts afresh"
    logger.warning("The store %s was damaged, and is set aside in %s. %s.", store, kept, outcome)


def restore(store: Path, source: Path, data_dir: Path, keep: int) -> Path | None:
    """Returns where the replaced store is kept, if there was one. Raises FILE_TROUBLE."""
    health = check(store)
    if health.state == "newer":
        raise StoreError(NEWER)
    # The copy comes first: on a full disk nothing has moved yet.
    with backups.checked_copy(source, store.parent) as draft:
        kept = None
        if health.is_good:
            kept = backups.make(store, "replaced", keep).file
            _fold_journal(store)
        elif health.state != "missing":
            kept = _set_aside(store)
        # A journal left behind would be played into the restored file.
        for ending in _JOURNALS:
            beside(store, ending).unlink(missing_ok=True)
        rename(draft, store)
    _drop_saved_battles(data_dir)
    return kept


def _fold_journal(store: Path) -> None:
    """So that the store is still whole if it turns out that it cannot be replaced."""
    with contextlib.closing(sqlite3.connect(store)) as connection:
        if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise StoreError("another program has it open. Close that program")


def _set_aside(store: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=store.parent, prefix=f"damaged-{datetime.now():{backups.STAMP}}-"))
    try:
        for file in (store, *(beside(store, ending) for ending in _JOURNALS)):
            if file.exists():
                rename(file, folder / file.name)
    finally:
        with contextlib.suppress(OSError):
            folder.rmdir()  # Only if nothing could be moved.
    return folder


def _drop_saved_battles(data_dir: Path) -> None:
    """They belong to the store that went, and may hold heroes whom this one does not know."""
    for save in data_dir.glob("battle-*.save"):
        with contextlib.suppress(OSError):
            save.unlink()
