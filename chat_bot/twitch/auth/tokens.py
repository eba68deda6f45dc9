"""The stored Twitch login."""

import json
import logging
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from app.files import write_whole

logger = logging.getLogger(__name__)

FILE_NAME = "twitch-login.json"


@dataclass(frozen=True, slots=True)
class Credentials:
    client_id: str
    user_id: str
    login: str
    access_token: str = field(repr=False)
    refresh_token: str = field(repr=False)


def stored_login(data_dir: Path) -> str | None:
    """The login name of the stored account. Twitch is not asked whether it still works."""
    credentials = load_credentials(data_dir)
    return credentials.login if credentials else None


def load_credentials(data_dir: Path) -> Credentials | None:
    """None when the file is missing or damaged."""
    try:
        stored = json.loads((data_dir / FILE_NAME).read_bytes())
        values = [stored[name] for name in Credentials.__dataclass_fields__]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Credentials(*values) if all(isinstance(value, str) and value for value in values) else None


def save_credentials(data_dir: Path, credentials: Credentials) -> None:
    """Replace the file in one step, so a crash leaves the old login or the new. Raises OSError."""
    write_whole(data_dir / FILE_NAME, json.dumps(asdict(credentials), indent=2).encode())


class TokenStore:
    """The newest credentials: those we renewed, or those that `chatkeep login` has stored since."""

    def __init__(self, data_dir: Path) -> None:
        self.logins_seen = 0  # Goes up when someone else writes or deletes the file.
        self._data_dir = data_dir
        self._on_disk: Credentials | None = None
        self._newest: Credentials | None = None

    def newest(self) -> Credentials | None:
        on_disk = load_credentials(self._data_dir)
        # A file that is locked or damaged is no reason to forget a login that works.
        unreadable = on_disk is None and (self._data_dir / FILE_NAME).exists()
        if on_disk != self._on_disk and not unreadable:
            self._on_disk = self._newest = on_disk
            self.logins_seen += 1
        return self._newest

    def changed_since(self, logins_seen: int) -> bool:
        self.newest()
        return self.logins_seen != logins_seen

    def damaged(self) -> bool:
        return (self._data_dir / FILE_NAME).exists() and self.newest() is None

    def renew(self, old: Credentials, access_token: str, refresh_token: str) -> Credentials:
        """Store a refreshed pair at once, since the old refresh token is now spent."""
        renewed = replace(old, access_token=access_token, refresh_token=refresh_token)
        if self.newest() != old:
            return renewed  # The streamer has since logged in again or deleted the file, and that stands.
        self._newest = renewed
        try:
            save_credentials(self._data_dir, renewed)
        except OSError as error:
            logger.warning(
                "The renewed Twitch login could not be saved in %s (%s). It works until Chatkeep closes. "
                "Check that the disk has room, then run `chatkeep login`.",
                self._data_dir,
                error.strerror,
            )
        else:
            self._on_disk = renewed
        return renewed
