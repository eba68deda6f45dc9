"""An inbox that the login and a guest both deliver to, and from which the game hears each line once."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from cachetools import TTLCache

from app.rules.channel_events import Banned, ChannelEvent
from app.rules.viewer import Viewer
from chat_bot.twitch import timing
from chat_bot.twitch.inbox import Delivery, Inbox

# Few enough that the inbox still remembers which of them the login has delivered.
_MOST_HELD = 5000
_SAME_BAN_WITHIN_S = 5.0


class TwoReaderInbox(Inbox):
    """While the login works, the guest's lines are only held, in case it turns out to have missed some."""

    def __init__(
        self,
        on_message: Callable[[Viewer, str], object],
        on_event: Callable[[ChannelEvent], None],
        *,
        shared_chat: bool,
    ) -> None:
        super().__init__(on_message, on_event, shared_chat=shared_chat)
        self._holding = False
        self._held: deque[tuple[float, Delivery]] = deque(maxlen=_MOST_HELD)
        self._unpaired_bans: TTLCache[str, list[Delivery]] = TTLCache(_MOST_HELD, _SAME_BAN_WITHIN_S)

    def deliver(self, delivery: Delivery) -> None:
        if isinstance(delivery.news, Banned):
            delivery = self._paired(delivery, delivery.news.user_id)
        if delivery.to_guest and self._holding:
            self._held.append((time.monotonic(), delivery))
        else:
            super().deliver(delivery)

    def hold_guest(self) -> None:
        self._holding = True

    def release_guest(self) -> None:
        """Deliver what the guest heard while the login's fault went unnoticed, and all that it hears next."""
        self._holding = False
        since_s = time.monotonic() - timing.longest_recovery_s()
        while self._held:
            heard_s, delivery = self._held.popleft()
            if heard_s >= since_s:
                super().deliver(delivery)

    def _paired(self, ban: Delivery, user_id: str) -> Delivery:
        """A line has the same id for both readers. A ban has not, so the later copy takes the other's too."""
        waiting = self._unpaired_bans.get(user_id, [])
        if waiting and waiting[0].to_guest != ban.to_guest:
            return replace(ban, ids=ban.ids + waiting.pop(0).ids)
        if ban not in waiting:
            self._unpaired_bans[user_id] = [*waiting, ban]
        return ban
