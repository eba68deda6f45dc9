"""Bind a browser to a viewer: the page shows a code, and the viewer types it in chat."""

import hashlib
import secrets
import time
from collections.abc import Callable

from cachetools import TTLCache

from app.rules.commands import CODE_LENGTH
from app.rules.inventory import NotPossibleError
from app.rules.viewer import Viewer
from app.store.database import Store
from app.store.queries import links

CODE_SECONDS = 300
MOST_PENDING = 2000
TOKEN_PREFIX = "link_"
# No 0, 1, i, l or o, which people misread.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def channel_named_in(token: str) -> str | None:
    """None unless it has the form of a link token."""
    return token.removeprefix(TOKEN_PREFIX).partition(".")[0] if token.startswith(TOKEN_PREFIX) else None


class BrowserLinks:
    def __init__(self, channel: str, database: Store, clock: Callable[[], int]) -> None:
        self._channel = channel
        self._database = database
        # Each code's token hash, and each hash's code.
        self._codes = TTLCache[str, str, int](MOST_PENDING, CODE_SECONDS * 1000, clock)
        self._pending = TTLCache[str, str, int](MOST_PENDING, CODE_SECONDS * 1000, clock)
        # Rises whenever a link is made or revoked, so that an open socket knows to ask again.
        self.changes = 0

    def offer(self) -> tuple[str, str] | None:
        """A code and its token, or None while too many wait."""
        if len(self._pending) >= MOST_PENDING:
            return None
        while (code := "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))) in self._codes:
            pass
        token = f"{TOKEN_PREFIX}{self._channel}.{secrets.token_urlsafe(32)}"
        self._codes[code], self._pending[_hashed(token)] = _hashed(token), code
        return code, token

    def is_pending(self, token: str) -> bool:
        return _hashed(token) in self._pending

    async def viewer_of(self, token: str) -> Viewer | None:
        return await self._database.run(links.find, _hashed(token), self._channel)

    async def bind(self, viewer: Viewer, code: str) -> None:
        # Taken at once, since everyone in chat has now seen the code.
        token_hash = self._codes.pop(code, None)
        if token_hash is None:
            raise NotPossibleError("that code is wrong, used or too old; type the one that your page shows")
        try:
            await self._database.run(links.add, token_hash, self._channel, viewer, time.time())
        finally:
            self._pending.pop(token_hash, None)
            self.changes += 1

    async def forget(self, token: str) -> None:
        """End this one link, if it stands."""
        if await self._database.run(links.remove_one, _hashed(token), self._channel):
            self.changes += 1

    async def revoke(self, user_id: str) -> int:
        revoked = await self._database.run(links.remove, self._channel, user_id)
        self.changes += bool(revoked)
        return revoked
