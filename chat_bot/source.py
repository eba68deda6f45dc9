"""What the game needs of a chat platform. A source knows only its platform's own ids."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from app.rules.channel_events import ChannelEvent
from app.rules.viewer import Reply, Viewer


@dataclass(frozen=True, slots=True)
class ChatStatus:
    connected: bool  # Chat is being heard.
    logged_in: bool  # Using the login, even through an outage. A guest cannot reply.
    detail: str  # Ready to show to the streamer.


@dataclass(frozen=True, slots=True)
class ChatSink:
    """Where a source delivers, on the event loop, once for each line or event."""

    on_message: Callable[[Viewer, str], object]
    on_event: Callable[[ChannelEvent], None]


class ChatSource(Protocol):
    @property
    def status(self) -> ChatStatus: ...

    async def run(self) -> None:
        """Runs until cancelled, and reconnects by itself."""

    def reply(self, reply: Reply) -> None:
        """Never blocks. A source that cannot write drops it."""
