"""Bind a browser to a viewer: the page shows a code, and the viewer types it in chat."""

import hashlib
import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

from app.rules.commands import CODE_LENGTH
from app.rules.inventory import NotPossibleError
from app.rules.viewer import Viewer
from app.store.batches import batched
from app.store.database import Store
from app.store.queries import links, lookups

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


class _Offer(NamedTuple):
    code: str
    lapses_ms: int


class BrowserLinks:
    def __init__(self, channel: str, database: Store, clock: Callable[[], int]) -> None:
        self._channel = channel
        self._database = database
        self._viewers = batched(database, lookups.linked_viewers)
        self._clock = clock
        self._codes: dict[str, str] = {}  # each one's token hash
        # By token hash, the longest out of use first. A page that shows a code keeps asking after it.
        self._unshown: dict[str, _Offer] = {}
        self._shown: dict[str, _Offer] = {}
        # Rises whenever a link is made or revoked, so that an open socket knows to ask again.
        self.changes = 0

    def offer(self) -> tuple[str, str]:
        """A code and its token. Anyone can ask, so when too many wait, the least used makes way."""
        if len(self._unshown) + len(self._shown) >= MOST_PENDING:
            offers = self._unshown if len(self._unshown) >= len(self._shown) else self._shown
            self._withdraw(next(iter(offers)))
        while (code := "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))) in self._codes:
            pass
        token = f"{TOKEN_PREFIX}{self._channel}.{secrets.token_urlsafe(32)}"
        self._codes[code] = _hashed(token)
        self._unshown[_hashed(token)] = _Offer(code, self._clock() + CODE_SECONDS * 1000)
        return code, token

    def is_pending(self, token: str) -> bool:
        return self._refresh(_hashed(token))

    async def viewer_of(self, token: str) -> Viewer | None:
        return await self._viewers.get((_hashed(token), self._channel))

    async def bind(self, viewer: Viewer, code: str) -> None:
        # Taken at once, since everyone in chat has now seen the code.
        token_hash = self._codes.pop(code, None)
        if token_hash is None or not self._refresh(token_hash):
            raise NotPossibleError("that code is wrong, used or too old; type the one that your page shows")
        try:
            await self._database.run(links.add, token_hash, self._channel, viewer, time.time())
        finally:
            self._withdraw(token_hash)
            self.changes += 1

    async def forget(self, token: str) -> None:
        """End this one link, if it stands."""
        if await self._database.run(links.remove_one, _hashed(token), self._channel):
            self.changes += 1

    async def revoke(self, user_id: str) -> int:
        revoked = await self._database.run(links.remove, self._channel, user_id)
        self.changes += bool(revoked)
        return revoked

    def _refresh(self, token_hash: str) -> bool:
        """Whether its offer stands. If so, it is now the last to make way."""
        offer = self._unshown.pop(token_hash, None) or self._shown.pop(token_hash, None)
        if offer is None:
            return False
        self._shown[token_hash] = offer
        if lapsed := self._clock() >= offer.lapses_ms:
            self._withdraw(token_hash)
        return not lapsed

    def _withdraw(self, token_hash: str) -> None:
        if offer := self._unshown.pop(token_hash, None) or self._shown.pop(token_hash, None):
            self._codes.pop(offer.code, None)
