"""A channel that the hub is to read, and how its joins have gone."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from chat_bot.twitch import timing
from chat_bot.twitch.inbox import Inbox

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Room:
    login: str
    inbox: Inbox
    on_channel_id: Callable[[str], None]
    refusals: int = 0
    next_try_s: float = 0.0

    def joined(self, channel_id: str) -> None:
        is_news = channel_id != self.inbox.channel_id
        if is_news or self.refusals:
            logger.info("Reading #%s.", self.login)
        self.inbox.channel_id = channel_id
        self.refusals, self.next_try_s = 0, 0.0
        if is_news:
            try:
                self.on_channel_id(channel_id)
            except Exception:
                # The other channels on the connection must not pay for it.
                logger.exception("The game failed on the id of #%s.", self.login)

    def refused(self, why: str) -> None:
        if not self.refusals:
            logger.warning("Twitch did not let Chatkeep into #%s: %s. It keeps trying.", self.login, why)
        delays_s = timing.REJOIN_DELAYS_S
        self.next_try_s = time.monotonic() + delays_s[min(self.refusals, len(delays_s) - 1)]
        self.refusals += 1
