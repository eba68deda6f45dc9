"""`chatkeep move-store`: from the data folder's SQLite store into `server.database_url`."""

import contextlib
import tempfile
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import Connection

from app.admin.backup_restore import explained, require_progress
from app.config import Settings
from app.runtime.wiring import catalog_for
from app.store.database import FILE_NAME, Database, file_url
from app.store.maintenance import backups, import_store
from app.store.maintenance.import_source import ImportSource, read_source
from app.store.maintenance.import_store import KeptTown, Moved
from app.store.maintenance.lock import locked
from app.toml_files import InputError


def move_store(settings: Settings, data_dir: Path, *, kept_town: KeptTown | None, dry_run: bool) -> str:
    """Returns what to print. Raises InputError."""
    url, store = settings.server.database_url.get_secret_value(), data_dir / FILE_NAME
    if not url.startswith("postgres"):
        raise InputError("Set server.database_url to the PostgreSQL database that the store is to move into.")
    content = catalog_for(settings).content
    require_progress(store)  # Before the lock, which would make a misspelt folder.
    with locked(data_dir, store):
        with explained("Nothing was moved"):
            source = _read(store)
        if not source.towns:
            raise InputError(f"There is no progress at {store} yet. If it is elsewhere, add --data-dir.")

        def move(connection: Connection) -> Moved | None:
            with connection.begin_nested() as changes:
                moved = import_store.move(connection, source, content, kept_town, time.time())
                if dry_run:
                    changes.rollback()
            return moved

        with explained("The move was not made"), contextlib.closing(Database(url)) as database:
            moved = database.run_now(move)
    if moved is None:
        return "This store is in the database already. Nothing was changed."
    return _report(source, moved, kept_town, dry_run=dry_run)


def _read(store: Path) -> ImportSource:
    """From a copy, since opening an older store upgrades it."""
    fingerprint = require_progress(store).fingerprint
    with (
        tempfile.TemporaryDirectory() as folder,
        backups.checked_copy(store, Path(folder)) as copy,
        contextlib.closing(Database(file_url(copy))) as database,
    ):
        return database.run_now(read_source, fingerprint)


def _report(source: ImportSource, moved: Moved, kept_town: KeptTown | None, *, dry_run: bool) -> str:
    states, profiles = Counter(row["state"] for row in source.periods), source.profiles.values()
    lines = ["A dry run, so nothing was changed. It would move:" if dry_run else "Moved, and checked:"]
    for login, town in source.towns.items():
        name, hosted = login, moved.logins.get(login, login)
        if twitch_id := source.twitch_ids.get(login):
            name += (
                f" (Twitch id {twitch_id})" if hosted == login else f" (Twitch id {twitch_id}, here {hosted})"
            )
        choice = f" (in both; the {kept_town} town stays)" if hosted in moved.towns_in_both else ""
        lines.append(f"  Channel: {ascii(name)[1:-1]}, at wave {town.wave}{choice}")
    lines += [
        f"  Players: {len(profiles)}, of whom {moved.players_in_both} had a hero there already",
        f"  XP: {sum(one.xp for one in profiles)}; gold: {sum(one.gold for one in profiles)}",
        f"  Waves and breaks: {states.total()}, of which {states['sealed']} unpaid and {states['held']} held",
        f"  Ledger entries: {len(source.ledger)}; bans: {len(source.bans)}",
    ]
    if not dry_run:
        lines.append("The local store is unchanged. What is played on it from now on cannot be moved.")
    return "\n".join(lines)
