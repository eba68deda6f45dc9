"""The channels that this server owns: it takes, keeps, adopts and gives up their leases."""

import asyncio
import contextlib
import logging
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from redis.exceptions import RedisError

from app.hosting.exchange import Exchange, NoOwnerError, RefusedError, unanswered
from app.hosting.leases import Leases
from app.hosting.notes import HandOver
from app.hosting.tenure import Grounds, Tenure
from app.rewards.relay import honour_cancellation
from app.store import keys, tenures
from app.store.database import StoreError
from app.trouble import Trouble

logger = logging.getLogger(__name__)
ROUND_SECONDS = 1.0
RETIRE_AFTER_SECONDS = 600
# An overlay that comes back takes its channel at once, and an owner outlives a flush of Redis.
_ROUNDS_BEFORE_ADOPTION = 3
# A few at a time, so that the servers share them and none stalls.
_ADOPTIONS_A_ROUND = 10
_TROUBLES = (RedisError, OSError, StoreError)


def _played_by_another() -> RefusedError:
    return RefusedError(409, "overlay_in_use", "Another overlay is playing this channel.")


class Steward:
    """A battle follows its overlay, so that the twenty batches a second never pass through Redis."""

    def __init__(self, grounds: Grounds, leases: Leases, exchange: Exchange) -> None:
        self.owned: dict[str, Tenure] = {}
        self.is_stopping = False
        self.on_begun: Callable[[Tenure], None] = lambda _: None
        self.on_ended: Callable[[Tenure], None] = lambda _: None
        self._grounds = grounds
        self._leases = leases
        self._exchange = exchange
        self._leased: set[str] = set()  # the owned, and those being taken or given up
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._rounds_free: dict[str, int] = {}
        self._errands: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Apart, so that a slow store never costs a lease."""
        await asyncio.gather(
            _each_round(self.renew, "Leases cannot be renewed (%s). The battles go on behind their fences."),
            _each_round(self.inspect, "The store is out of reach (%s). Each next wave waits for it."),
            _each_round(self.adopt, "Channels that lose their server cannot be adopted just now (%s)."),
        )

    async def take(self, channel: str, instance: str) -> Tenure:
        """For an overlay that has come here. Raises RefusedError."""
        try:
            if not await self._begin(channel, only_if_live=False):
                with contextlib.suppress(NoOwnerError):
                    await self._exchange.ask(channel, HandOver(instance))
                await self._begin(channel, only_if_live=False)
        except _TROUBLES:
            raise unanswered() from None
        if (tenure := self.owned.get(channel)) is None:
            raise unanswered()
        if tenure.is_played_by_another(instance):
            raise _played_by_another()
        return tenure

    async def hand_over(self, tenure: Tenure, instance: str) -> None:
        """Raises RefusedError."""
        if tenure.is_played_by_another(instance):
            raise _played_by_another()
        await self._end(tenure, Tenure.pass_on, "its overlay came to another server")

    async def stop(self) -> None:
        self.is_stopping = True
        for turn in list(self._turns.values()):
            async with turn:  # Whatever is being taken or given up.
                pass
        await asyncio.gather(
            *(self._end(tenure, Tenure.pass_on, "this server stops") for tenure in list(self.owned.values()))
        )

    async def renew(self) -> None:
        asked = {channel: self.owned.get(channel) for channel in self._leased}
        held = await self._leases.hold(asked) if asked else set()
        for channel, tenure in asked.items():
            if tenure and channel not in held:
                self._run_errand(self._end(tenure, Tenure.drop, "another server holds its lease"))
            elif channel not in self._leased:
                # It was given up meanwhile, and the renewal may have taken it again.
                await self._leases.release(channel)

    async def inspect(self) -> None:
        if not (owned := dict(self.owned)):
            return
        seated = {channel: tenure.overlay for channel, tenure in owned.items() if tenure.overlay}
        run = self._grounds.database.run
        fences = await run(tenures.fences, list(owned))
        good_keys = await run(keys.channels_of, [overlay.key_hash for overlay in seated.values()])
        for channel, tenure in owned.items():
            if tenure.has_failed or fences.get(channel) != tenure.store.fence:
                self._run_errand(self._end(tenure, Tenure.drop, "it was taken over, or has failed"))
            elif tenure.seconds_without_overlay > RETIRE_AFTER_SECONDS:
                self._run_errand(self._end(tenure, Tenure.retire, "its stream is over"))
            elif channel in seated and seated[channel].key_hash not in good_keys:
                seated[channel].hang_up()

    async def adopt(self) -> None:
        """Take up channels whose owner has gone, so that their chat is heard and their heroes can leave."""
        before, self._rounds_free = self._rounds_free, {}
        live = await self._grounds.database.run(tenures.live)
        free = await self._leases.free([channel for channel in live if channel not in self._leased])
        self._rounds_free = {channel: before.get(channel, 0) + 1 for channel in free}
        orphans = [
            channel for channel, rounds in self._rounds_free.items() if rounds >= _ROUNDS_BEFORE_ADOPTION
        ]
        for channel in random.sample(
            orphans, min(len(orphans), max(0, _ADOPTIONS_A_ROUND - len(self._errands)))
        ):
            self._run_errand(self._begin(channel, only_if_live=True))

    async def _begin(self, channel: str, *, only_if_live: bool) -> bool:
        """False if another server holds the lease."""
        async with self._turns[channel]:
            if channel in self.owned or self.is_stopping:
                return True
            if not await self._leases.hold([channel]):
                return False
            self._leased.add(channel)
            try:
                if tenure := await Tenure.begin(self._grounds, channel, only_if_live=only_if_live):
                    self.owned[channel] = tenure
                    self.on_begun(tenure)
                    logger.info(
                        "Running #%s, with %d heroes.", channel, len(tenure.host.battle.roster.heroes)
                    )
            finally:
                if channel not in self.owned:
                    await self._release(channel)
            return True

    async def _end(self, tenure: Tenure, how: Callable[[Tenure], Awaitable[None]], because: str) -> None:
        channel = tenure.host.channel
        async with self._turns[channel]:
            if self.owned.get(channel) is not tenure:
                return
            del self.owned[channel]
            self.on_ended(tenure)
            logger.info("No longer running #%s: %s.", channel, because)
            try:
                await how(tenure)
            except StoreError as error:
                logger.warning("The battle of #%s was not saved (%s); its wave restarts.", channel, error)
            finally:
                await self._release(channel)

    async def _release(self, channel: str) -> None:
        self._leased.discard(channel)
        with contextlib.suppress(RedisError, OSError):  # It lapses by itself.
            await self._leases.release(channel)

    def _run_errand(self, errand: Coroutine[Any, Any, object]) -> None:
        async def run() -> None:
            try:
                await errand
            except _TROUBLES:
                pass  # The next round tries again.
            except Exception:
                logger.exception("A channel could not be taken or given up.")

        task = asyncio.create_task(run())
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)


async def _each_round(job: Callable[[], Awaitable[None]], warning: str) -> None:
    trouble = Trouble(warning)
    while True:
        try:
            await job()
            trouble.clear()
        except _TROUBLES as error:
            trouble.report(error)
        honour_cancellation()
        await asyncio.sleep(ROUND_SECONDS)
