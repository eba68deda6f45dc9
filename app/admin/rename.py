"""`chatkeep rename`: give a channel's progress a new login, where the game cannot see the rename itself."""

import contextlib
from pathlib import Path

from sqlalchemy import Connection

from app.admin.backup_restore import explained, file_of, require_current, require_progress
from app.config import Settings, typed_channel
from app.master.saves.checkpoints import rename_save
from app.store.database import Database, StoreError, store_url
from app.store.maintenance.lock import locked
from app.store.maintenance.startup import back_up_at_start
from app.store.queries import channel_ids, ownership
from app.toml_files import InputError


def rename_channel(settings: Settings, data_dir: Path, old: str, new: str) -> str:
    """Returns what to print. Raises InputError."""
    # A channel that was set aside has a name that no channel on Twitch could.
    old, new = typed_channel(old) or old.strip().lstrip("#").lower(), typed_channel(new) or ""
    if not new:
        raise InputError("NEW: write the name as it is after twitch.tv/ (letters, digits and _).")
    if old == new:
        raise InputError("OLD and NEW are the same name.")
    store = file_of(settings, data_dir)
    if store and not store.exists():
        require_progress(store)  # before a mistyped folder is made
    url = store_url(settings.server.database_url.get_secret_value(), data_dir)
    if store is None:
        require_current(url)
    with locked(data_dir, store):
        if store:
            back_up_at_start(store, require_progress(store), settings.data.backups)
        with explained("Nothing was renamed"), contextlib.closing(Database(url)) as database:
            database.run_now(_rename, old, new)
        rename_save(data_dir, old, new)
    return str(channel_ids.Rename(old, new))


def _rename(connection: Connection, old: str, new: str) -> None:
    known = channel_ids.known(connection)
    if old not in known:
        raise StoreError(f"no channel named {old!r} has played here. `chatkeep export` lists the towns")
    if known[old] and known.get(new):
        raise StoreError(f"#{old} and #{new} are two different Twitch accounts")
    if live := {old, new} & set(ownership.live(connection)):
        raise StoreError(
            f"#{min(live)} is being played on a server. Close its overlay, and try again in 10 minutes"
        )
    channel_ids.rename(connection, old, new)
