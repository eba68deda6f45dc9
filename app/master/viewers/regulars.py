"""Who walks onto the field just by speaking. It is decided from memory, so talk costs the store nothing."""

import asyncio
import logging
import math

from cachetools import TTLCache

from app.config import Settings
from app.master.battle import Battle
from app.store.database import Store, StoreError
from app.store.queries import regulars

logger = logging.getLogger(__name__)
# After a try that failed, as it does for a hero who is in another channel.
RETRY_MS = 60_000
# Any more walk on when they next speak.
MOST_ON_THEIR_WAY = 100


class Regulars:
    def __init__(self, battle: Battle, database: Store, settings: Settings) -> None:
        self._roster, self._database, self._channel = battle.roster, database, battle.referee.channel
        self.reconfigure(settings)
        self._stays_away: dict[str, bool] = {}  # for everyone who has played here
        self._on_their_way: set[str] = set()
        # They go to the store one at a time, so that a flood of them holds up no join or seal.
        self.turn = asyncio.Lock()
        self._failed = TTLCache[str, bool](math.inf, RETRY_MS, lambda: battle.referee.now_ms)

    def reconfigure(self, settings: Settings) -> None:
        self._who, self._cap = settings.chat.auto_join, settings.field.cap

    async def load(self) -> None:
        self._stays_away = await self._database.run(regulars.load, self._channel)

    def has_played(self, user_id: str) -> bool:
        return user_id in self._stays_away

    def is_due(self, user_id: str) -> bool:
        """Whether to `set_out` for someone who has just spoken."""
        if self._who == "off" or user_id in self._on_their_way:
            return False
        if user_id in self._roster.heroes:
            self._roster.absent.discard(user_id)
            return False
        others = len(self._on_their_way)
        return (
            others < MOST_ON_THEIR_WAY
            and self.has_place(user_id, others=others)
            and user_id not in self._failed
        )

    def has_place(self, user_id: str, *, others: int = 0) -> bool:
        """Nobody is sent to sleep for someone who did not ask to play."""
        stays_away = self._stays_away.get(user_id, self._who != "anyone")
        return not stays_away and len(self._roster.heroes) + others < self._cap

    def set_out(self, user_id: str) -> None:
        self._on_their_way.add(user_id)

    def finish(self, user_id: str) -> None:
        self._on_their_way.discard(user_id)
        if user_id not in self._roster.heroes:
            self._failed[user_id] = True

    async def joined(self, user_id: str) -> None:
        if self._stays_away.setdefault(user_id, False):
            await self._set_away(user_id, stays_away=False)

    async def keep_away(self, user_id: str) -> None:
        """Until they next ask to join. It holds at once."""
        if not self._stays_away.get(user_id, self._who != "anyone"):
            await self._set_away(user_id, stays_away=True)

    async def _set_away(self, user_id: str, *, stays_away: bool) -> None:
        self._stays_away[user_id] = stays_away
        try:
            await self._database.run(regulars.set_away, self._channel, user_id, stays_away)
        except StoreError as error:
            logger.warning("That a viewer left or came back could not be saved: %s.", error)
