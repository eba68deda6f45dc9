"""Keep the store's list of who fights in this channel in step with the field."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable

from app.cluster.rpc import RefusedError
from app.master.host import Host
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.store.database import Store, StoreError
from app.store.queries import hero_claims

# A few seconds, so that a server that is passing a channel on can finish.
_RECALL_TRIES, _RECALL_PAUSE_SECONDS = 6, 0.4


class Enrolment:
    """A join claims its hero for this channel. `recall(channel, user_id)` asks another to let them go."""

    def __init__(
        self,
        store: Store,
        channel: str,
        claimed: Iterable[str],
        recall: Callable[[str, str], Awaitable[object]],
    ) -> None:
        self.claimed = set(claimed)
        self._store, self._channel, self._recall = store, channel, recall

    async def claim(self, newcomer: Profile) -> Profile:
        """Raises NotPossibleError or StoreError."""
        # First, since a commit that seems to fail may have gone through.
        self.claimed.add(newcomer.user_id)
        for tries in range(_RECALL_TRIES):
            try:
                return await self._store.run(hero_claims.claim, self._channel, newcomer)
            except hero_claims.ClaimedElsewhereError as elsewhere:
                await asyncio.sleep(_RECALL_PAUSE_SECONDS * bool(tries))
                with contextlib.suppress(RefusedError):
                    await self._recall(elsewhere.channel, newcomer.user_id)
        raise NotPossibleError("your hero is still in another channel; try again in a moment")

    async def claim_if_free(self, newcomer: Profile) -> Profile:
        """As `claim`, but a hero who fights in another channel is left there."""
        self.claimed.add(newcomer.user_id)
        try:
            return await self._store.run(hero_claims.claim, self._channel, newcomer)
        except hero_claims.ClaimedElsewhereError:
            raise NotPossibleError("your hero is in another channel") from None


class HeroClaims:
    def __init__(self, host: Host, enrolment: Enrolment) -> None:
        self._host = host
        self._claimed = enrolment.claimed  # one set, which both change
        # Those with items in the escrow. Unknown at the start, and after a transaction that failed.
        self._escrowed: set[str] | None = None
        self._turn = asyncio.Lock()

    async def let_go(self, user_id: str) -> None:
        """Raises StoreError. The asker learns from the store whether it worked."""
        if self._host.is_serving(user_id):
            return
        if user_id in self._host.battle.roster.heroes:
            self._host.battle.roster.leave(user_id)
        self._claimed.add(user_id)
        await self.follow_the_field()

    async def follow_the_field(self) -> None:
        """Free those who have left, and return the items of a wave that was dropped. Raises StoreError."""
        async with self._turn:
            host, roster = self._host, self._host.battle.roster
            # The next seal empties the escrow, so it may hold only what the open period has used.
            if roster.unstored:
                return
            leaving = {user for user in self._claimed - roster.heroes.keys() if not host.is_serving(user)}
            tallies = host.battle.referee.combat.tallies
            used = {user: dict(tally.used) for user, tally in tallies.items() if tally.used}
            if not leaving and self._escrowed is not None and self._escrowed <= used.keys():
                return
            self._claimed -= leaving
            escrowed, self._escrowed = self._escrowed, None
            try:
                await host.database.run(hero_claims.release, host.channel, leaving, used)
            except StoreError:
                self._claimed |= leaving
                raise
            self._escrowed = used.keys() & ({*escrowed, *leaving} if escrowed is not None else used.keys())
