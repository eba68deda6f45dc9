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
        self._leaders: list[tuple[Profile, Standing]] = []
        self._read_ms = clock() - _LATEST_MS
        self._paid = False

    def note_pay(self) -> None:
        self._paid = True

    async def read_if_due(self) -> None:
        """Soon after pay. A new name, or pay in another channel, shows within two minutes."""
        if self._clock() - self._read_ms >= (_SOONEST_MS if self._paid else _LATEST_MS):
            self._paid, self._read_ms = False, self._clock()
            with contextlib.suppress(StoreError):  # The last list stands.
                leaders, levels = (
                    await self._moderation.leaders(MOST_STANDINGS + _SPARE),
                    self._content.levels,
                )
                self._leaders = [
                    (one, Standing(one.shown_name, level_at(levels, one.xp), one.xp))
                    for one in leaders
                    if one.xp
                ]

    def shown(self) -> tuple[Standing, ...]:
        return tuple(row for who, row in self._leaders if not self._moderation.bars(who))[:MOST_STANDINGS]
