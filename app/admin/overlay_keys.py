"""`chatkeep keys`: issue, list and revoke overlays' keys."""

import contextlib
import time
from collections.abc import Iterator

from app.admin.plain_text import table
from app.config import Settings, typed_channel
from app.runtime.hosted.key_format import new_key
from app.runtime.hosted.readiness import shared_store
from app.store.database import Database, StoreError
from app.store.queries import overlay_keys
from app.toml_files import InputError


@contextlib.contextmanager
def _store(settings: Settings) -> Iterator[Database]:
    with shared_store(settings) as database:
        try:
            yield database
        except StoreError as error:
            raise InputError(f"The store at server.database_url failed: {error}.") from None


def issue(settings: Settings, typed: str) -> tuple[str, overlay_keys.IssuedKey]:
    """The key itself, which is kept nowhere, and its record."""
    if not (channel := typed_channel(typed)):
        raise InputError("CHANNEL: write the name as it is after twitch.tv/ (letters, digits and _).")
    key = new_key(channel)
    issued = overlay_keys.IssuedKey(overlay_keys.hashed(key), channel, time.time())
    with _store(settings) as database:
        database.run_now(overlay_keys.add, issued)
    return key, issued


def listing(settings: Settings) -> str:
    with _store(settings) as database:
        issued = database.run_now(overlay_keys.listed)
    rows = [
        (key.id, time.strftime("%Y-%m-%d %H:%M", time.gmtime(key.issued_at)), key.channel) for key in issued
    ]
    return "\n".join(table(("ID", "ISSUED (UTC)", "CHANNEL"), rows)) if rows else "No key is in force."


def revoke(settings: Settings, which: str) -> str:
    """`which` is a key's id, a channel for all of its keys, or the key itself."""
    with _store(settings) as database:
        named = [
            key
            for key in database.run_now(overlay_keys.listed)
            if which.strip().lower() in (key.id, key.channel)
            or overlay_keys.hashed(which.strip()) == key.key_hash
        ]
        if not named:
            raise InputError("No key in force has that id or channel. `chatkeep keys list` shows them.")
        database.run_now(overlay_keys.revoke, [key.key_hash for key in named])
    return "\n".join(f"Revoked {key.id}, of #{key.channel}." for key in named)
