"""The channels that this server owns: it takes, keeps, adopts and gives up their leases."""

import asyncio
import contextlib
import logging
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from redis.exceptions import RedisError

from app.cluster.leases import Leases
from app.cluster.messages import HandOver
from app.cluster.owned_battle import OwnedBattle, ServerResources
from app.cluster.rpc import NoOwnerError, RefusedError, Rpc, unanswered
from app.rewards.relay import honour_cancellation
from app.store.database import StoreError
from app.store.queries import overlay_keys, ownership
from app.trouble import WarnOnce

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


class ChannelOwnership:
    """A battle follows its overlay, so that the twenty batches a second never pass through Redis."""

    def __init__(self, resources: ServerResources, leases: Leases, rpc: Rpc) -> None:
        self.owned: dict[str, OwnedBattle] = {}
        self.is_stopping = False
        self.unsaved: set[str] = set()  # channels whose battle `stop` has not left in the store
        self.on_begun: Callable[[OwnedBattle], None] = lambda _: None
        self.on_ended: Callable[[OwnedBattle], None] = lambda _: None
        self._resources = resources
        self._leases = leases
        self._rpc = rpc
        self._leased: set[str] = set()  # the owned, and those being taken or given up
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._rounds_free: dict[str, int] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Apart, so that a slow store never costs a lease."""
        await asyncio.gather(
            _each_round(self.renew, "Leases cannot be renewed (%s). The battles go on behind their fences."),
            _each_round(self.inspect, "The store is out of reach (%s). Each next wave waits for it."),
            _each_round(self.adopt, "Channels that lose their server cannot be adopted just now (%s)."),
        )

    async def take(self, channel: str, instance: str) -> OwnedBattle:
        """For an overlay that has come here. Raises RefusedError."""
        try:
            if not await self._begin(channel, only_if_live=False):
                with contextlib.suppress(NoOwnerError):
                    await self._rpc.ask(channel, HandOver(instance))
                await self._begin(channel, only_if_live=False)
        except _TROUBLES:
            raise unanswered() from None
        if (owned_battle := self.owned.get(channel)) is None:
            raise unanswered()
        if owned_battle.is_played_by_another(instance):
            raise _played_by_another()
        return owned_battle

    async def hand_over(self, owned_battle: OwnedBattle, instance: str) -> None:
        """Raises RefusedError."""
        if owned_battle.is_played_by_another(instance):
            raise _played_by_another()
        await self._end(owned_battle, OwnedBattle.pass_on, "its overlay came to another server")

    async def stop(self) -> None:
        self.is_stopping = True
        self.unsaved = set(self.owned)
        for turn in list(self._turns.values()):
            async with turn:  # Whatever is being taken or given up.
                pass
        await asyncio.gather(
            *(
                self._end(owned_battle, OwnedBattle.pass_on, "this server stops")
                for owned_battle in list(self.owned.values())
            )
        )

    async def renew(self) -> None:
        asked = {channel: self.owned.get(channel) for channel in self._leased}
        held = await self._leases.hold(asked) if asked else set()
        for channel, owned_battle in asked.items():
            if owned_battle and channel not in held:
                self._spawn(self._end(owned_battle, OwnedBattle.drop, "another server holds its lease"))
            elif channel not in self._leased:
                # It was given up meanwhile, and the renewal may have taken it again.
                await self._leases.release(channel)

    async def inspect(self) -> None:
        if not (owned := dict(self.owned)):
            return
        attached = {
            channel: owned_battle.overlay for channel, owned_battle in owned.items() if owned_battle.overlay
        }
        run = self._resources.database.run
        fences = await run(ownership.fences, list(owned))
        good_keys = await run(overlay_keys.channels_of, [overlay.key_hash for overlay in attached.values()])
        for channel, owned_battle in owned.items():
            if owned_battle.has_failed or fences.get(channel) != owned_battle.store.fence:
                self._spawn(self._end(owned_battle, OwnedBattle.drop, "it was taken over, or has failed"))
            elif owned_battle.id_check.to_follow:
                self._spawn(self._end(owned_battle, OwnedBattle.follow_twitch_id, "a name has changed"))
            elif owned_battle.seconds_without_overlay > RETIRE_AFTER_SECONDS:
                self._spawn(self._end(owned_battle, OwnedBattle.retire, "its stream is over"))
            elif channel in attached and good_keys.get(attached[channel].key_hash) != channel:
                attached[channel].hang_up()

    async def adopt(self) -> None:
        """Take up channels whose owner has gone, so that their chat is heard and their heroes can leave."""
        before, self._rounds_free = self._rounds_free, {}
        live = await self._resources.database.run(ownership.live)
        free = await self._leases.free([channel for channel in live if channel not in self._leased])
        self._rounds_free = {channel: before.get(channel, 0) + 1 for channel in free}
        orphans = [
            channel for channel, rounds in self._rounds_free.items() if rounds >= _ROUNDS_BEFORE_ADOPTION
        ]
        for channel in random.sample(
            orphans, min(len(orphans), max(0, _ADOPTIONS_A_ROUND - len(self._tasks)))
        ):
            self._spawn(self._begin(channel, only_if_live=True))

    async def _begin(self, channel: str, *, only_if_live: bool) -> bool:
        """False if another server holds the lease."""
        async with self._turns[channel]:
            if channel in self.owned or self.is_stopping:
                return True
            if not await self._leases.hold([channel]):
                return False
            self._leased.add(channel)
            try:
                if owned_battle := await OwnedBattle.begin(
                    self._resources, channel, only_if_live=only_if_live
                ):
                    self.owned[channel] = owned_battle
                    self.on_begun(owned_battle)
                    logger.info(
                        "Running #%s, with %d heroes.", channel, len(owned_battle.host.battle.roster.heroes)
                    )
            finally:
                if channel not in self.owned:
                    await self._release(channel)
            return True

    async def _end(
        self, owned_battle: OwnedBattle, how: Callable[[OwnedBattle], Awaitable[None]], because: str
    ) -> None:
        channel = owned_battle.host.channel
        async with self._turns[channel]:
            if self.owned.get(channel) is not owned_battle:
                return
            del self.owned[channel]
            self.on_ended(owned_battle)
            logger.info("No longer running #%s: %s.", channel, because)
            try:
                await how(owned_battle)
                self.unsaved.discard(channel)
            except StoreError as error:
                logger.warning("The battle of #%s was not saved (%s); its wave restarts.", channel, error)
            finally:
                await self._release(channel)

    async def _release(self, channel: str) -> None:
        self._leased.discard(channel)
        with contextlib.suppress(RedisError, OSError):  # It lapses by itself.
            await self._leases.release(channel)

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        async def run() -> None:
            try:
                await work
            except _TROUBLES:
                pass  # The next round tries again.
            except Exception:
                logger.exception("A channel could not be taken or given up.")

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


async def _each_round(job: Callable[[], Awaitable[None]], warning: str) -> None:
    trouble = WarnOnce(warning)
    while True:
        try:
            await job()
            trouble.clear()
        except _TROUBLES as error:
            trouble.report(error)
        honour_cancellation()
        await asyncio.sleep(ROUND_SECONDS)
