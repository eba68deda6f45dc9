"""The settings that the streamer reads and changes during play, on one PC and hosted."""

import itertools
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any, Protocol

import msgspec
from aiohttp import web
from pydantic import BaseModel, RootModel, SecretStr

from app.config import Settings
from app.key_mistakes import Mistake, MistakesError, checked, dotted
from app.picture import PICTURE_KEYS
from extension_api.auth import bearer_token
from extension_api.errors import ApiError

ROUTE = "/api/v1/control/settings"
_LIVE_KEYS = ("layout", *PICTURE_KEYS)
_MOST_MISTAKES = 5
_NOT_LIVE = "this cannot be changed during play. Change it in config.toml, and start the game again"


class SettingsBySection(RootModel[dict[str, dict[str, Any]]]):
    """By section and key, as in config.toml."""


class LiveSettings(Protocol):
    async def change_settings(self, overlay: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """Applies checked `[overlay]` values, if there are any, and returns the settings. Raises ApiError."""


def control_token(request: web.Request) -> str:
    # A Stream Deck's own Website action can send no header.
    return request.query.get("token") or bearer_token(request)


def without_secrets(section: BaseModel) -> dict[str, Any]:
    """A secret is known by its type, so one that is added later is left out too."""
    values = section.model_dump(mode="json")
    for key, field in type(section).model_fields.items():
        if SecretStr.__name__ in repr(field.annotation):
            del values[key]
        elif isinstance(inner := getattr(section, key), BaseModel):
            values[key] = without_secrets(inner)
    return values


def add_settings(app: web.Application, admit: Callable[[str], Awaitable[LiveSettings]]) -> None:
    """`admit` is given the caller's token, and raises ApiError if it is nobody's."""

    async def settings(request: web.Request) -> web.Response:
        live = await admit(control_token(request))
        changes = _changes_in(await request.read()) if request.method == "PATCH" else {}
        return web.json_response(await live.change_settings(changes), headers={"Cache-Control": "no-store"})

    app.add_routes([web.get(ROUTE, settings), web.patch(ROUTE, settings)])


def _changes_in(body: bytes) -> dict[str, Any]:
    try:
        written = msgspec.json.decode(body, type=dict[str, dict[str, Any]])
    except msgspec.ValidationError:
        raise ApiError(422, "malformed", 'Send sections of keys, as {"overlay": {"scale": 1.5}}.') from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ApiError(400, "malformed", "The body is not JSON.") from None
    try:
        overlay = checked(Settings, written, written).overlay
        if "layout" in written.get("overlay", ()) and "layout" not in overlay.model_fields_set:
            raise MistakesError([Mistake(("overlay", "layout"), 'write "lane", "strip" or "arena"')])
        if fixed := list(_not_live(written)):
            raise MistakesError(fixed)
    except MistakesError as error:
        first = itertools.islice(error.mistakes, _MOST_MISTAKES)
        raise ApiError(422, "malformed", "\n".join(f"{dotted(key)}: {why}" for key, why in first)) from None
    return {key: getattr(overlay, key) for key in written.get("overlay", ())}


def _not_live(written: Mapping[str, Mapping[str, Any]]) -> Iterator[Mistake]:
    for section, values in written.items():
        for key in values:
            if section != "overlay" or key not in _LIVE_KEYS:
                yield Mistake((section, key), _NOT_LIVE)
