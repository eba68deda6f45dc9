"""A channel's leaderboard, read once for all who ask at the same time."""

from collections.abc import Callable

from app.rules.profile import Profile
from app.store.batches import Batches
from app.store.database import Store
from app.store.queries.leaderboard import leaders

# The store leaves out the banned. It does not know the blocklist, nor a ban that is still on its way there.
_SPARE_ROWS = (5, 100, 2000)


class Leaderboard:
    def __init__(
        self, store: Store, channel: str, bars: Callable[[Profile], bool], wall_clock: Callable[[], float]
    ) -> None:
        self._store = store
        self._channel = channel
        self._bars = bars
        self._wall_clock = wall_clock
        self._lists = Batches(self._read, rests=True)

    async def top(self, count: int) -> list[Profile]:
        """With every payment and ban from before the call. Raises StoreError."""
        # Again, since a long queue of askers takes a moment to answer.
        return [profile for profile in await self._lists.get(count) or () if not self._bars(profile)]

    async def _read(self, counts: list[int]) -> dict[int, list[Profile]]:
        most = max(counts)
        for spare in _SPARE_ROWS:
            found = await self._store.run(leaders, self._channel, most + spare, self._wall_clock())
            shown = [profile for profile in found if not self._bars(profile)]
            if len(shown) >= most or len(found) < most + spare:
                break
        return {count: shown[:count] for count in counts}
