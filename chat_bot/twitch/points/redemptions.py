"""Each redemption ends as one effect or one refund.

Twitch's list of open redemptions is the queue, so nothing is lost in a crash. The battle remembers which have
had their effect, in the same save as the effect, and one is fulfilled only once that save is written.
"""

import asyncio
import contextlib
import logging
import time
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
import twitchio

from chat_bot.twitch.auth.oauth import cause_of
from chat_bot.twitch.dedup import RecentIds
from chat_bot.twitch.points.game import Offer, PointsGame, Progress, Redemption
from chat_bot.twitch.points.helix import RewardsApi
from chat_bot.twitch.points.rewards import NOT_AN_AFFILIATE, NoChannelPoints, Rewards

logger = logging.getLogger(__name__)
LOOK_EVERY_S, CATCH_UP_EVERY_S, RETRY_S = 0.1, 120.0, 5.0
# Before a refund: while the game cannot deliver at all, and while the effect only waits its turn.
CLOSED_WAIT_S, LONGEST_WAIT_S = 10.0, 300.0
# One that is older was meant for another moment of the stream.
STALE_S = 1800.0
MOST_WAITING = 30
_WIND_DOWN_S = 2.5
_FAULTS = (twitchio.HTTPException, aiohttp.ClientError, OSError, LookupError, TypeError, ValueError)


@dataclass
class _Open:
    redemption: Redemption
    progress: Progress = "waiting"
    heard_at: float = field(default_factory=time.monotonic)
    deliverable_at: float = field(default_factory=time.monotonic)


class ChannelPoints:
    """It outlasts each connection to Twitch."""

    def __init__(self, game: PointsGame, data_dir: Path) -> None:
        self._game, self._rewards = game, Rewards(data_dir)
        self._open: dict[str, _Open] = {}
        self._settled = RecentIds(20_000)
        self._matched: list[Offer] | None = None
        self._catch_up_at = 0.0
        self._trouble = ""
        self._warned: set[str] = set()

    @property
    def troubles(self) -> list[str]:
        return [self._trouble] if self._trouble else self._rewards.troubles

    @property
    def rewards_made(self) -> int:
        return len(self._rewards.made)

    def hear(self, redemption: Redemption) -> None:
        """As often as Twitch likes."""
        if not redemption.is_open:  # By us, or by a moderator in Twitch's own queue.
            self._close(redemption.id)
        elif redemption.reward_id in self._rewards.made and redemption.id not in self._settled:
            self._open.setdefault(redemption.id, _Open(redemption))

    async def run(self, api: RewardsApi) -> None:
        """Runs until cancelled, or raises when the login needs checking."""
        self._matched, self._catch_up_at = None, 0
        while True:
            pause_s = LOOK_EVERY_S
            try:
                await self._attend(api)
                self._trouble = ""
            except NoChannelPoints:
                self._trouble, pause_s = NOT_AN_AFFILIATE, CATCH_UP_EVERY_S
            except _FAULTS as error:
                if isinstance(error, twitchio.HTTPException) and error.status == 401:
                    raise
                # A reward may have been deleted on Twitch.
                self._matched, self._catch_up_at, pause_s = None, 0, RETRY_S
                self._trouble = (
                    f"Twitch did not answer about channel points, and is asked again. {cause_of(error)}"
                )
            for trouble in set(self.troubles) - self._warned:
                logger.warning("%s", trouble)
            self._warned = set(self.troubles)
            await asyncio.sleep(pause_s)

    async def wind_down(self, api: RewardsApi, *, refunds: bool) -> None:
        """What this misses is caught up at the next start."""
        with contextlib.suppress(*_FAULTS):
            async with asyncio.timeout(_WIND_DOWN_S):
                await self._rewards.pause_all(api)
                for entry in list(self._open.values()) if refunds else ():
                    await self._settle(api, entry)

    async def _attend(self, api: RewardsApi) -> None:
        if (offers := self._game.offers()) is None:
            return
        rewards, is_due = self._rewards, time.monotonic() >= self._catch_up_at
        if is_due or list(offers) != self._matched:
            await rewards.match(api, offers)
            # Before the catching up, so that a retired reward gains no redemption after its last is refunded.
            await rewards.pause_as_needed(api, self._game.can_deliver)
            for reward_id in rewards.made:
                async for redemption in api.open_redemptions(reward_id):
                    self.hear(redemption)
            self._matched, self._catch_up_at = list(offers), time.monotonic() + CATCH_UP_EVERY_S
        self._advance()
        for entry in [entry for entry in self._open.values() if entry.progress in ("refused", "kept")]:
            await self._settle(api, entry)
        await rewards.pause_as_needed(api, self._game.can_deliver)
        for reward_id in rewards.retired - {entry.redemption.reward_id for entry in self._open.values()}:
            await rewards.delete(api, reward_id)

    def _advance(self) -> None:
        """The oldest first."""
        waiting = 0
        for entry in sorted(self._open.values(), key=lambda entry: entry.redemption.redeemed_at):
            known = self._game.progress_of(entry.redemption.id)
            if known != "waiting":
                entry.progress = known
            elif entry.progress in ("waiting", "shown") and self._game.offers() is not None:
                entry.progress = self._try(entry) if waiting < MOST_WAITING else "refused"
            waiting += entry.progress == "waiting"

    def _try(self, entry: _Open) -> Progress:
        redemption, now = entry.redemption, time.monotonic()
        offer = self._rewards.made.get(redemption.reward_id)
        is_late = now - entry.heard_at > LONGEST_WAIT_S or time.time() - redemption.redeemed_at > STALE_S
        if offer is None or redemption.reward_id in self._rewards.retired or is_late:
            return "refused"
        if not self._game.can_deliver(offer.effect):
            return "refused" if now - entry.deliverable_at > CLOSED_WAIT_S else "waiting"
        entry.deliverable_at = now
        return self._game.deliver(redemption, offer.effect)

    async def _settle(self, api: RewardsApi, entry: _Open) -> None:
        if entry.progress == "waiting":
            entry.progress = self._game.progress_of(entry.redemption.id)
        await api.settle(entry.redemption, "FULFILLED" if entry.progress in ("shown", "kept") else "CANCELED")
        self._close(entry.redemption.id)

    def _close(self, redemption_id: str) -> None:
        self._settled.first_sight(redemption_id)
        self._open.pop(redemption_id, None)
