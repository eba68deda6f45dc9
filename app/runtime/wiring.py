"""The joints that every way of running the game shares."""

import dataclasses
import logging
from collections.abc import Awaitable, Callable

from app.config import Settings
from app.content.loader import load_catalog
from app.master.host import Host
from app.rules.catalog import Catalog
from app.rules.commands import Join, Keep, Leave, Source
from app.rules.viewer import Viewer
from app.runtime.difficulty import at_difficulty
from app.toml_files import typed_path
from chat_bot.parsing.parser import Parsed, Parser

logger = logging.getLogger(__name__)
DEMO_CHANNEL = "demo"


def catalog_for(settings: Settings, warn: Callable[[str], None] = logger.warning) -> Catalog:
    """Raises InputError."""
    catalog = load_catalog(
        typed_path(settings.content.folder) if settings.content.folder else None, warn=warn
    )
    return at_difficulty(catalog, settings.waves.difficulty)


def with_room_for(settings: Settings, viewers: int) -> Settings:
    field = settings.field.model_copy(update={"cap": max(settings.field.cap, viewers)})
    return settings.model_copy(update={"field": field})


def parser_for(catalog: Catalog, settings: Settings) -> Parser:
    """Raises InputError."""
    chat = settings.chat
    return Parser(catalog.content, chat.prefix, aliases=chat.aliases, disabled=chat.disabled)


class ChatInput:
    """Every line of chat comes in here, whoever or whatever typed it."""

    def __init__(self, host: Host, settings: Settings) -> None:
        self._host = host
        self.reconfigure(settings)

    def reconfigure(self, settings: Settings) -> None:
        """Raises InputError."""
        self._parser = parser_for(self._host.battle.catalog, settings)
        self._ignored = frozenset(filter(None, settings.chat.ignore))

    def hear(self, viewer: Viewer, text: str) -> Parsed:
        return self._hear(viewer, text, lambda _: None)

    async def hear_out(self, viewer: Viewer, text: str) -> tuple[Parsed, str | None]:
        """And the reason, if its command is declined."""
        outcomes: list[Awaitable[str | None]] = []
        parsed = self._hear(viewer, text, outcomes.append)
        return parsed, await outcomes[0] if outcomes else None

    def _hear(
        self, viewer: Viewer, text: str, on_submitted: Callable[[Awaitable[str | None]], None]
    ) -> Parsed:
        is_bot = viewer.login in self._ignored
        if is_bot and viewer.login != self._host.channel:
            return Parsed()
        self._host.heard(viewer)
        parsed = self._parser.parse(text)
        if not is_bot and not isinstance(parsed.command, Join | Leave | Keep):
            self._host.walk_on(viewer)
        # A bot that posts from the streamer's own account must not cost them their commands.
        if is_bot and (parsed.with_talk or parsed.hint):
            return Parsed()
        if parsed.for_moderators and not viewer.moderator:
            return Parsed()
        if parsed.screen_only:
            viewer = dataclasses.replace(viewer, screen_only=True)
        if parsed.command or parsed.hint:
            self._publish(viewer, text, parsed)
        if parsed.note:
            self._host.hint(viewer, parsed.note)
        if parsed.command:
            on_submitted(self._host.submit(viewer, parsed.command, Source.CHAT))
        elif parsed.hint:
            self._host.hint(viewer, parsed.hint)
        return parsed

    def _publish(self, viewer: Viewer, text: str, parsed: Parsed) -> None:
        if self._host.events.wants("command") and not self._host.moderation.bars(viewer):
            spelling = parsed.command.spelling() if parsed.command else None
            self._host.events.tell(
                "command", user_id=viewer.user_id, text=text, parsed=spelling, error=parsed.hint
            )
