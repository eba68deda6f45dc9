"""The dashboard's requests and the game's events, at the server that owns the battle."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from typing import Any, get_args

from app.cluster import messages
from app.cluster.rpc import RefusedError, Rpc
from app.config import Settings
from app.master.host import Host
from app.master.runner import BEAT_MS
from app.rules.game_events import NEWS
from app.runtime.api.local_channel import from_store
from app.runtime.control.battle_control import BattleControl
from app.runtime.control.scenes import SceneFollower
from app.runtime.settings.choices import Given
from app.runtime.wiring import ChatInput
from app.store.queries import channel_settings
from extension_api.dashboard.requests import BattleRequest
from extension_api.errors import ApiError

LISTEN_LASTS_SECONDS = 6
_MOST_EVENTS_A_BEAT = 500
_REQUESTS = {kind.__name__: kind for kind in get_args(BattleRequest)}
ControlQuery = messages.Control | messages.Listen | messages.ChangePicture


def hosts_own(settings: Settings, channel: str) -> Given:
    return Given.all_by(settings.for_hosted(channel), "your host")


class OwnedControl:
    def __init__(self, host: Host, given: Given, rpc: Rpc) -> None:
        self.chat = ChatInput(host, host.settings)
        self._host, self._given, self._rpc = host, given, rpc
        self._control = BattleControl(host, self.chat, SceneFollower())
        self._listeners: dict[str, tuple[float, list[str]]] = {}  # by server: until when, and for which types
        self._types: set[str] = set()
        self._stop_listening: Callable[[], None] = lambda: None
        self._events: list[dict[str, Any]] = []

    async def answer(self, query: ControlQuery) -> str:
        """Raises RefusedError."""
        try:
            match query:
                case messages.Control(name, request):
                    return (
                        await self._control.serve(_REQUESTS[name].model_validate_json(request))
                    ).model_dump_json()
                case messages.Listen(server, types):
                    self._listeners[server] = time.monotonic() + LISTEN_LASTS_SECONDS, types
                    self._send_events()
                    return ""
                case messages.ChangePicture(values):
                    self._host.moderation.picture.change(values)
                    await self._read_choices()
                    return json.dumps(self._host.moderation.picture.values())
        except ApiError as error:
            raise RefusedError(error.status, error.code, error.message) from None

    async def run(self) -> None:
        """Runs until cancelled. Events go out in batches, since a crowd makes hundreds a second."""
        while True:
            await asyncio.sleep(BEAT_MS / 1000)
            self._send_events()

    def _send_events(self) -> None:
        self._listeners = {server: it for server, it in self._listeners.items() if it[0] > time.monotonic()}
        if self._events:
            events, self._events = self._events, []
            self._rpc.tell(self._listeners, messages.EventNews(self._host.channel, events))
        if (types := {kind for _, wanted in self._listeners.values() for kind in wanted}) != self._types:
            self._stop_listening()
            self._types = types
            self._stop_listening = self._host.events.listen(self._hear, types) if types else lambda: None

    def _hear(self, event: Mapping[str, object]) -> None:
        if len(self._events) < _MOST_EVENTS_A_BEAT or event["type"] in NEWS:
            self._events.append(dict(event))

    async def _read_choices(self) -> None:
        host = self._host
        settings, _ = self._given.with_usable(
            await from_store(host.database.run(channel_settings.load, host.channel))
        )
        if settings.model_dump() != host.settings.model_dump():
            self.chat.reconfigure(settings)
            host.reconfigure(settings)
