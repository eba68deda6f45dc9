"""Where both readers deliver, and the one place that decides what the game hears."""

import logging
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from app.rules.channel_events import ChannelEvent, Cheered, HypeTrain
from app.rules.viewer import Viewer
from chat_bot.replies import LINE_START
from chat_bot.twitch.dedup import RecentIds
from chat_bot.twitch.gifts import Gift, GiftCounter
from chat_bot.twitch.points.game import Redemption

logger = logging.getLogger(__name__)

_REMEMBERED_IDS = 20_000
_ANONYMOUS_CHEERER = "ananonymouscheerer"
_MODERATOR_BADGES = frozenset({"broadcaster", "moderator", "lead_moderator"})
_SUBSCRIBER_BADGES = frozenset({"subscriber", "founder"})


@dataclass(frozen=True, slots=True)
class ChatLine:
    viewer: Viewer
    text: str
    bits: int = 0


@dataclass(frozen=True, slots=True)
class HypeLevel:
    """Twitch repeats it with each contribution."""

    train_id: str
    level: int


News = ChatLine | ChannelEvent | Gift | HypeLevel | Redemption


@dataclass(frozen=True, slots=True)
class Delivery:
    ids: tuple[str, ...]  # Twitch's ids for the news and for its delivery. A repeat of any is a duplicate.
    source_channel_id: str  # Empty outside shared chat.
    news: News | None  # None for what the game has no use for.
    to_guest: bool = field(default=False, compare=False)


def make_viewer(
    *, user_id: str, login: str, display_name: str, colour: str = "", badges: Collection[str] = ()
) -> Viewer:
    return Viewer(
        user_id,
        display_name.strip() or login,
        login,
        colour.lower() if re.fullmatch("#[0-9A-Fa-f]{6}", colour) else "",
        moderator=not _MODERATOR_BADGES.isdisjoint(badges),
        subscriber=not _SUBSCRIBER_BADGES.isdisjoint(badges),
    )


class Inbox:
    def __init__(
        self,
        on_message: Callable[[Viewer, str], object],
        on_event: Callable[[ChannelEvent], None],
        *,
        shared_chat: bool,
    ) -> None:
        self.channel_id: str | None = None
        self.bot_user_id: str | None = None
        self._on_message = on_message
        self._on_event = on_event
        self.shared_chat = shared_chat
        self.on_redemption: Callable[[Redemption], None] = lambda _: None
        self._seen = RecentIds(_REMEMBERED_IDS)
        self._gifts = GiftCounter(self._hand_over)
        self._reported: set[type[Exception]] = set()

    def deliver(self, delivery: Delivery) -> None:
        news = delivery.news
        if delivery.source_channel_id not in ("", self.channel_id):
            if not (self.shared_chat and isinstance(news, ChatLine)):
                return
            news = replace(news, viewer=replace(news.viewer, moderator=False, subscriber=False), bits=0)
        if isinstance(news, ChatLine) and not self._from_a_viewer(news):
            return
        if news is None or not self._seen.first_sight(*delivery.ids):
            return
        if isinstance(news, Gift):
            self._gifts.add(news)
        elif isinstance(news, Redemption):
            self.on_redemption(news)
        elif isinstance(news, HypeLevel):
            if self._seen.first_sight(f"{news.train_id} level {news.level}"):
                self._hand_over(HypeTrain(news.level))
        elif isinstance(news, ChatLine) and news.bits > 0:
            # Cheers are heard in chat alone, which needs no scope, and so cannot be counted twice.
            is_anonymous = news.viewer.login == _ANONYMOUS_CHEERER
            if not is_anonymous:
                self._hand_over(news)
            self._hand_over(Cheered(None if is_anonymous else news.viewer, news.bits))
        else:
            self._hand_over(news)

    def close(self) -> None:
        self._gifts.close()

    def _from_a_viewer(self, line: ChatLine) -> bool:
        # The bot may be the streamer's own account, so the sender alone does not mark a reply.
        is_reply = line.viewer.user_id == self.bot_user_id and line.text.startswith(LINE_START)
        return bool(line.viewer.user_id) and not is_reply

    def _hand_over(self, news: ChatLine | ChannelEvent) -> None:
        try:
            if isinstance(news, ChatLine):
                self._on_message(news.viewer, news.text)
            else:
                self._on_event(news)
        except Exception as error:
            # Once for each kind, or a viewer could fill the console by repeating the message.
            level = logging.DEBUG if type(error) in self._reported else logging.ERROR
            self._reported.add(type(error))
            shown = news.text if isinstance(news, ChatLine) else news
            logger.log(level, "Skipped a chat message that the game failed on: %r", shown, exc_info=True)
