"""The arena's leaderboard, read from the store beside the battle."""

import contextlib
from collections.abc import Callable

from app.master.viewers.moderation import Moderation
from app.picture import Standing
from app.rules.content import Content
from app.rules.profile import Profile, level_at
from app.store.database import StoreError

MOST_STANDINGS = 8
# A few more are read, to move up at once when someone is banned.
_SPARE = 4
_SOONEST_MS, _LATEST_MS = 5000, 120_000


class Standings:
    def __init__(self, moderation: Moderation, content: Content, clock: Callable[[], int]) -> None:
        self._moderation, self._content, self._clock = moderation, content, clock
        self._leaders: list[Profile] = []
        self._read_ms = clock() - _LATEST_MS
        self._paid = False

    def note_pay(self) -> None:
        self._paid = True

    async def read_if_due(self) -> None:
        """Soon after pay. A new name, or pay in another channel, shows within two minutes."""
        if self._clock() - self._read_ms >= (_SOONEST_MS if self._paid else _LATEST_MS):
            self._paid, self._read_ms = False, self._clock()
            with contextlib.suppress(StoreError):  # The last list stands.
                self._leaders = await self._moderation.leaders(MOST_STANDINGS + _SPARE)

    def shown(self) -> tuple[Standing, ...]:
        allowed = [one for one in self._leaders if one.xp and not self._moderation.bars(one)]
        return tuple(
            Standing(one.name, level_at(self._content.levels, one.xp), one.xp)
            for one in allowed[:MOST_STANDINGS]
        )
