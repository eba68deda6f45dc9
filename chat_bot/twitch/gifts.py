"""Make one event of a gift bomb, which Twitch sends as a summary and a notice for each gift, in any order."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from app.rules.channel_events import Subscribed
from app.rules.viewer import Viewer
from chat_bot.twitch.dedup import RecentIds

SUMMARY_WAIT_S = 3.0
_REMEMBERED_BATCHES = 2000


@dataclass(frozen=True, slots=True)
class Gift:
    """`batch` is the id that a bomb's notices share. Over IRC, a lone gift has one too."""

    giver: Viewer | None
    batch: str
    total: int | None = None  # Only the summary has it.


class GiftCounter:
    def __init__(self, announce: Callable[[Subscribed], None]) -> None:
        self._announce = announce
        self._announced = RecentIds(_REMEMBERED_BATCHES)
        self._waiting: dict[str, tuple[int, asyncio.TimerHandle]] = {}

    def add(self, gift: Gift) -> None:
        count = self._stop_waiting(gift.batch) + 1
        if gift.total or not gift.batch:
            self._finish(gift, gift.total or 1)
        elif gift.batch not in self._announced:
            # If no summary follows, it was a lone gift, or the summary was lost.
            timer = asyncio.get_running_loop().call_later(SUMMARY_WAIT_S, self._finish, gift, count)
            self._waiting[gift.batch] = (count, timer)

    def close(self) -> None:
        for batch in list(self._waiting):
            self._stop_waiting(batch)

    def _stop_waiting(self, batch: str) -> int:
        if batch not in self._waiting:
            return 0
        count, timer = self._waiting.pop(batch)
        timer.cancel()
        return count

    def _finish(self, gift: Gift, count: int) -> None:
        self._waiting.pop(gift.batch, None)
        if self._announced.first_sight(gift.batch):
            self._announce(Subscribed(gift.giver, count))
