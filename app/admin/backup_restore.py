"""`chatkeep backup`, `restore` and `export`. Each returns what to print, or raises InputError."""

import contextlib
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from app.admin.plain_text import table
from app.config import Settings
from app.files import write_whole
from app.plural import counted
from app.runtime.wiring import catalog_for
from app.store.database import NEWER, Database, cause_of, file_url, probe, revisions, store_file
from app.store.maintenance import backups
from app.store.maintenance import export as store_export
from app.store.maintenance import restore as store_restore
from app.store.maintenance.backups import FILE_TROUBLE, Backup
from app.store.maintenance.health import StoreHealth, examine
from app.store.maintenance.lock import locked
from app.toml_files import InputError, typed_path

_REASONS = {
    "start": "at a start",
    "upgrade": "before an upgrade",
    "manual": "on request",
    "replaced": "before a restore",
}
_FAULTS = {"newer": "from a newer Chatkeep"}
_WRITERS = {".json": store_export.as_json, ".csv": store_export.as_csv}


@contextlib.contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except FILE_TROUBLE as error:
        raise InputError(f"{failure}: {cause_of(error)}.") from None


def file_of(settings: Settings, data_dir: Path) -> Path | None:
    return store_file(settings.server.database_url.get_secret_value(), data_dir)


def require_progress(store: Path) -> StoreHealth:
    with explained(f"The store at {store} cannot be opened"):
        health = examine(store)
    if health.state in ("missing", "blank"):
        raise InputError(f"There is no progress at {store} yet. If it is elsewhere, add --data-dir.")
    if health.state == "newer":
        raise InputError(f"The store at {store} cannot be opened: {NEWER}.")
    if health.state == "damaged":
        raise InputError(f"The store at {store} is damaged. Run `chatkeep restore` to go back to a backup.")
    return health


def require_current(database_url: str) -> None:
    """Opening a database would make its tables, or upgrade them under the servers that use it."""
    with explained("server.database_url"):
        revision = probe(database_url)
    if revision is None:
        raise InputError("There is no progress in the database at server.database_url yet.")
    if revision != revisions()[0]:
        raise InputError(
            "The database at server.database_url is from an older Chatkeep. Start a server to upgrade it."
        )


def back_up(settings: Settings, data_dir: Path) -> str:
    store = _own_file(settings, data_dir)
    health = require_progress(store)
    with explained(f"No backup could be made in {backups.folder_of(store)}"):
        backup = backups.make(store, "manual", settings.data.backups)
    return f"Backed up {counted(health.players, 'player')}, and checked the copy:\n{backup.file}"


def list_backups(settings: Settings, data_dir: Path) -> str:
    store = _own_file(settings, data_dir)
    rows = [backup_row(backup) for backup in backups.listed(store)]
    if not rows:
        return f"There are no backups in {backups.folder_of(store)} yet."
    lines = table((), rows, least_widths={0: 5, 2: max(map(len, _REASONS.values()))})
    advice = "To go back to one, close the game and run `chatkeep restore NUMBER`."
    return "\n".join([f"Backups in {backups.folder_of(store)}, oldest first:", *lines, advice])


def go_back(settings: Settings, data_dir: Path, choice: str) -> str:
    store = _own_file(settings, data_dir)
    with locked(data_dir, store), explained("Nothing was restored"):
        source = _chosen(store, choice.strip())
        health = examine(source)
        if not health.is_good:
            fault = _FAULTS.get(health.state, "damaged, or not a Chatkeep backup")
            raise InputError(f"Nothing was restored: {source} is {fault}.")
        kept = store_restore.restore(store, source, data_dir, settings.data.backups)
    done = f"Restored {counted(health.players, 'player')} from {source}."
    return f"{done}\nWhat it replaced is kept in {kept}." if kept else done


def export_to(settings: Settings, data_dir: Path, file: Path | None) -> str:
    stem = f"chatkeep-{datetime.now():{backups.STAMP}}"
    files = [file] if file else [Path(stem + ending) for ending in _WRITERS]
    for target in files:
        if target.suffix.lower() not in _WRITERS:
            raise InputError(f"{target}: give a name that ends in .json or .csv.")
        if target.exists():
            raise InputError(f"{target} exists already. Give another name.")
        if not target.parent.is_dir():
            raise InputError(f"{target} cannot be written: there is no folder {target.parent}.")
    content = catalog_for(settings).content
    with (
        explained("The store cannot be read"),
        _snapshot(settings, data_dir) as url,
        contextlib.closing(Database(url)) as database,
    ):
        progress = database.run_now(store_export.gather, content)
    for target in files:
        with explained(f"{target} cannot be written"):
            write_whole(target, _WRITERS[target.suffix.lower()](progress), private=False)
    return "\n".join(
        [f"Exported {counted(len(progress['players']), 'player')}:", *(str(f.resolve()) for f in files)]
    )


@contextlib.contextmanager
def _snapshot(settings: Settings, data_dir: Path) -> Iterator[str]:
    """The URL of a copy, so that an export neither holds up a running game nor upgrades its store."""
    store = file_of(settings, data_dir)
    if store is None:
        require_current(url := settings.server.database_url.get_secret_value())
        yield url
        return
    require_progress(store)
    with tempfile.TemporaryDirectory() as folder, backups.checked_copy(store, Path(folder)) as copy:
        yield file_url(copy)


def _own_file(settings: Settings, data_dir: Path) -> Path:
    if store := file_of(settings, data_dir):
        return store
    raise InputError(
        "server.database_url is not a SQLite file, and Chatkeep keeps no backups of PostgreSQL.\n"
        "To back it up: pg_dump --format=custom --file=chatkeep.dump --dbname=URL\n"
        "To go back, stop every server and worker, then: pg_restore --clean --single-transaction "
        "--dbname=URL chatkeep.dump"
    )


def _chosen(store: Path, choice: str) -> Path:
    if choice.lower() == "latest":
        if backup := backups.newest_good(store):
            return backup.file
        raise InputError(f"There is no good backup in {backups.folder_of(store)}.")
    for backup in reversed(backups.listed(store)):
        if choice.lstrip("0") == str(backup.number) or choice == backup.file.name:
            return backup.file
    if (file := typed_path(choice)).is_file():
        return file
    raise InputError(f"There is no backup {choice}. `chatkeep restore` lists them.")


def backup_row(backup: Backup) -> tuple[int, str, str, str]:
    health = backup.health()
    holds = counted(health.players, "player") if health.is_good else _FAULTS.get(health.state, "damaged")
    reason = _REASONS.get(backup.reason, backup.reason)
    return backup.number, f"{backup.made:%Y-%m-%d %H:%M}", reason, holds
