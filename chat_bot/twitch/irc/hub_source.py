"""One of the hub's channels as a `ChatSource`."""

import asyncio
from collections.abc import Callable

from app.config import Settings
from app.rules.viewer import Reply
from chat_bot.source import ChatSink, ChatStatus
from chat_bot.twitch.irc.hub import ChatHub


class HubSource:
    def __init__(
        self,
        hub: ChatHub,
        login: str,
        settings: Settings,
        sink: ChatSink,
        on_channel_id: Callable[[str], None],
    ) -> None:
        self._hub, self._login, self._sink, self._on_channel_id = hub, login, sink, on_channel_id
        self._shared_chat = settings.chat.shared_chat

    @property
    def status(self) -> ChatStatus:
        reading = self._hub.is_reading(self._login)
        detail = f"Reading #{self._login} as a guest." if reading else "Connecting to Twitch chat."
        return ChatStatus(connected=reading, logged_in=False, detail=detail)

    async def run(self) -> None:
        sink = self._sink
        self._hub.add(self._login, sink.on_message, sink.on_event, self._on_channel_id, self._shared_chat)
        try:
            await asyncio.Event().wait()
        finally:
            self._hub.remove(self._login)

    def reply(self, reply: Reply) -> None:
        """A guest cannot write."""
