"""Where both readers deliver, and the one place that decides what the game hears."""

import logging
import re
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from app.rules.viewer import Viewer
from chat_bot.replies import LINE_START

logger = logging.getLogger(__name__)

_REMEMBERED_IDS = 20_000


@dataclass(frozen=True, slots=True)
class ChatLine:
    ids: tuple[str, ...]  # Twitch's ids for the line and for its delivery. A repeat of any is a duplicate.
    viewer: Viewer
    text: str
    source_channel_id: str  # Empty outside shared chat.


def make_viewer(*, user_id: str, login: str, display_name: str, colour: str) -> Viewer:
    colour = colour.lower() if re.fullmatch("#[0-9A-Fa-f]{6}", colour) else ""
    return Viewer(user_id, display_name.strip() or login, login, colour)


class Inbox:
    def __init__(self, on_message: Callable[[Viewer, str], None]) -> None:
        self.channel_id: str | None = None
        self.bot_user_id: str | None = None
        self._on_message = on_message
        self._seen: OrderedDict[str, None] = OrderedDict()
        self._reported: set[type[Exception]] = set()

    def deliver(self, line: ChatLine) -> None:
        if not line.viewer.user_id or line.source_channel_id not in ("", self.channel_id):
            return
        # The bot may be the streamer's own account, so the sender alone does not mark a reply.
        if line.viewer.user_id == self.bot_user_id and line.text.startswith(LINE_START):
            return
        if not self._first_sight(line.ids):
            return
        try:
            self._on_message(line.viewer, line.text)
        except Exception as error:
            # Once for each kind, or a viewer could fill the console by repeating the message.
            level = logging.DEBUG if type(error) in self._reported else logging.ERROR
            self._reported.add(type(error))
            logger.log(level, "Skipped a chat message that the game failed on: %r", line.text, exc_info=True)

    def _first_sight(self, ids: tuple[str, ...]) -> bool:
        if any(one in self._seen for one in ids):
            return False
        self._seen.update(dict.fromkeys(filter(None, ids)))
        while len(self._seen) > _REMEMBERED_IDS:
            self._seen.popitem(last=False)
        return True
