"""A hosted channel's dashboard, on whichever server its streamer reaches."""

import asyncio
import contextlib
import json
from collections.abc import Callable, Collection
from typing import Any

from app.cluster import messages
from app.cluster.owned_battle import ServerResources
from app.cluster.rpc import NoOwnerError, RefusedError, Rpc
from app.key_mistakes import MistakesError
from app.rules.game_events import EVENT_TYPES
from app.runtime.api.local_channel import from_store
from app.runtime.hosted.owned_control import LISTEN_LASTS_SECONDS, hosts_own
from app.runtime.settings import form
from app.runtime.settings.choices import Choices, flat, nested
from app.store.queries import channel_settings
from extension_api.dashboard import answers, requests
from extension_api.dashboard.events import Hear
from extension_api.dashboard.routes import in_plain_words
from extension_api.errors import ApiError

MOST_LISTENERS = 10
_NOT_LIVE = "The channel is not live. Start Chatkeep on your PC first."


class RoutedDashboard:
    def __init__(self, login: str, resources: ServerResources, rpc: Rpc) -> None:
        self._login, self._resources, self._rpc = login, resources, rpc
        self._given = hosts_own(resources.settings, login)
        self._listeners: dict[object, tuple[Hear, frozenset[str]]] = {}
        self._listening: asyncio.Task[None] | None = None

    async def serve(self, request: requests.ControlRequest) -> answers.Answer:
        try:
            if isinstance(request, requests.SettingsRequest):
                return await self._settings(request)
            return await self._rpc.ask(
                self._login, messages.Control(type(request).__name__, request.model_dump_json())
            )
        except NoOwnerError:
            raise ApiError(409, "offline", _NOT_LIVE) from None
        except RefusedError as error:
            raise ApiError(error.status, error.code, error.message) from None
        except MistakesError as error:
            raise in_plain_words(error) from None

    def listen_to_events(self, hear: Hear, types: Collection[str]) -> Callable[[], None]:
        if len(self._listeners) >= MOST_LISTENERS:
            raise ApiError(429, "too_fast", f"A channel can have {MOST_LISTENERS} listeners.")
        key = object()
        self._listeners[key] = hear, frozenset(types or EVENT_TYPES)
        self._listen_anew()

        def stop() -> None:
            del self._listeners[key]
            self._listen_anew()

        return stop

    def hear(self, news: messages.EventNews) -> None:
        for hear, types in self._listeners.values():
            for event in news.events:
                if event["type"] in types:
                    hear(event)

    def _listen_anew(self) -> None:
        if self._listening:
            self._listening.cancel()
        self._listening = asyncio.create_task(self._keep_listening()) if self._listeners else None

    async def _keep_listening(self) -> None:
        types = sorted({kind for _, wanted in self._listeners.values() for kind in wanted})
        while True:
            with contextlib.suppress(RefusedError):
                await self._rpc.ask(self._login, messages.Listen(self._rpc.server, types))
            await asyncio.sleep(LISTEN_LASTS_SECONDS / 3)

    async def _settings(self, request: requests.SettingsRequest) -> answers.Answer:
        database, picture = self._resources.database, await self._picture({})
        choices = await from_store(database.run(channel_settings.load, self._login))
        if isinstance(request, requests.ChangeSettings):
            _, changes = self._changed(choices, request.changes)
            if changes and not picture:
                raise NoOwnerError
            choices = await from_store(
                database.run(
                    channel_settings.change, self._login, lambda it: self._changed(it, request.changes)[0]
                )
            )
            picture = await self._picture(changes)
        # Only a live battle knows the picture, since that starts from the streamer's own PC.
        settings, keys = (
            self._given.with_usable(choices)[0],
            form.hosted_keys() - (set() if picture else form.PICTURE),
        )
        if isinstance(request, requests.GetForm):
            fields = form.form_fields(settings, picture, self._given.locks, keys)
            return answers.Form(
                fields=fields, presets=[], effects=form.effect_names(self._resources.catalog), webhooks=None
            )
        values = flat(form.shown_settings(settings, picture))
        return answers.SettingsBySection(nested({key: value for key, value in values.items() if key in keys}))

    def _changed(self, choices: Choices, changes: dict[str, Any]) -> tuple[Choices, dict[str, Any]]:
        return form.changed_choices(self._given, choices, changes, self._resources.catalog, hosted=True)

    async def _picture(self, changes: dict[str, Any]) -> dict[str, Any]:
        with contextlib.suppress(NoOwnerError):
            return dict(json.loads(await self._rpc.ask(self._login, messages.ChangePicture(changes))))
        return {}
