"""Check and back up a big store while the game runs on it."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from app.store.database import cause_of
from app.store.maintenance import backups
from app.store.maintenance.backups import FILE_TROUBLE
from app.store.maintenance.health import beside, check
from app.toml_files import InputError

logger = logging.getLogger(__name__)


def damage_note(store: Path) -> Path:
    """While this file exists, a start checks the whole store first."""
    return beside(store, "-damaged")


@contextlib.contextmanager
def checking(store: Path, keep: int, on_damage: Callable[[], None]) -> Iterator[None]:
    """`on_damage` is called from another thread, once the next start is sure to recover."""
    stop = threading.Event()
    # All the work is inside SQLite, which lets the game's thread run meanwhile.
    thread = threading.Thread(target=_check, args=(store, keep, on_damage, stop), name="store check")
    thread.start()
    try:
        yield
    except Exception as error:
        if not isinstance(error, InputError):
            thread.join()  # Damage may be the cause, and would then stop every start before it was found.
        raise
    finally:
        stop.set()
        thread.join()


def _check(store: Path, keep: int, on_damage: Callable[[], None], stop: threading.Event) -> None:
    try:
        health = check(store, stop=stop)
        if health.is_good:
            backups.make_if_changed(store, health, "start", keep, stop=stop)
            return
    except FILE_TROUBLE as error:
        if not stop.is_set():
            folder = backups.folder_of(store)
            logger.warning("No backup could be made in %s: %s. The game goes on.", folder, cause_of(error))
        return
    try:
        damage_note(store).touch()
    except OSError as error:
        logger.error(
            "The store %s is damaged, and its folder cannot be written to: %s. "
            "Mend that, then start Chatkeep again.",
            store,
            cause_of(error),
        )
    else:
        logger.warning("The store %s is damaged. The game stops for a moment to recover.", store)
        on_damage()
