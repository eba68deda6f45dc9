"""The routes as a table, from which both the handlers and the OpenAPI document are made."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol
from urllib.parse import parse_qsl

import msgspec
from aiohttp import web
from pydantic import BaseModel

from app.key_mistakes import MistakesError, Model, checked, dotted
from extension_api.auth import control_token
from extension_api.dashboard import answers, requests
from extension_api.dashboard.answers import Answer, Download
from extension_api.dashboard.events import EventSockets, Hear
from extension_api.errors import ApiError

PREFIX = "/api/v1/control"
LARGEST_BODY = 65_536
_BODY_SECONDS = 10
_MOST_MISTAKES = 5
_TRY_EVERY_SECONDS = 0.25
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


class Dashboard(Protocol):
    """One channel's."""

    async def serve(self, request: requests.ControlRequest) -> Answer:
        """Raises ApiError."""

    def listen_to_events(self, hear: Hear, types: Collection[str]) -> Callable[[], None]:
        """Call the result to stop."""


# Given the caller's token. Raises ApiError if it is nobody's.
Admit = Callable[[str], Awaitable[Dashboard]]


@dataclass(frozen=True)
class ControlRoute:
    methods: str
    path: str
    request: type[requests.Request]
    answer: type[BaseModel] | None  # with none, a file
    summary: str

    @property
    def is_hosted_too(self) -> bool:
        return issubclass(self.request, requests.BattleRequest | requests.SettingsRequest)


KEEP_ROUTE = ControlRoute(
    "GET POST", "/keep/{action}", requests.Moderate, answers.Done, "Give a moderator's `keep` command"
)
OWN_PC_ROUTE = ControlRoute(
    "GET", "/own-pc", requests.GetOwnPc, answers.OwnPc, "Only a hosted channel's PC: its settings, and OBS"
)
_SETTINGS = answers.SettingsBySection
_ROWS = (
    ("GET", "/overview", requests.GetOverview, answers.Overview, "The battle, its heroes and its effects"),
    (
        "GET POST",
        "/effects/{name}",
        requests.SetOff,
        answers.Done,
        "Set off an effect. Only 200 means it happened",
    ),
    ("POST", "/triggers/{on}", requests.TryTrigger, answers.Done, "Set off what a cheer or the like would"),
    ("GET POST", "/say", requests.Say, answers.Heard, "A line of chat from another platform"),
    ("POST", "/scene", requests.ReportObs, answers.Done, "Say which scene is on, for the scene rules"),
    ("GET", "/settings", requests.GetSettings, _SETTINGS, "The settings, without secrets"),
    (
        "PATCH",
        "/settings",
        requests.ChangeSettings,
        _SETTINGS,
        "Change all of the keys that are sent, or none",
    ),
    ("GET", "/form", requests.GetForm, answers.Form, "Each setting's label, limits, value and lock"),
    ("GET", "/pc", requests.GetPc, answers.PcState, "The login, OBS, a rehearsal, and mistakes in files"),
    ("POST", "/login", requests.LogIn, answers.LoginState, "Begin a Twitch login, and get its code"),
    ("POST", "/logout", requests.LogOut, answers.Done, "Delete the Twitch login"),
    ("POST", "/obs/connect", requests.ConnectObs, answers.Done, "Connect to OBS"),
    ("POST", "/obs/source", requests.AddSource, answers.Done, "Add the game to OBS's present scene, once"),
    ("POST", "/rehearsal", requests.Rehearse, answers.Started, "Begin or end a rehearsal"),
    ("GET", "/monsters", requests.ListMonsters, answers.Monsters, "The monsters of the content"),
    (
        "POST",
        "/folders/{folder}",
        requests.OpenFolder,
        answers.Done,
        "Open one of the data folders on this PC",
    ),
    ("GET", "/data", requests.GetData, answers.DataState, "The backups and the held waves"),
    ("POST", "/backups", requests.BackUp, answers.Done, "Back up now"),
    ("POST", "/backups/{number}/restore", requests.Restore, answers.Started, "Go back to a backup"),
    ("GET", "/export/{format}", requests.Export, None, "Every player, as csv or json"),
    ("GET", "/viewers", requests.FindViewer, answers.People, "Who has this name, login or id"),
    ("POST", "/forget", requests.Forget, answers.Started, "Remove a viewer and all their progress"),
    (
        "POST",
        "/held/{id}/{verdict}",
        requests.ReviewWave,
        answers.Done,
        "Show, release or reject a held wave",
    ),
    ("POST", "/doctor", requests.RunDoctor, answers.Findings, "Check this PC and the settings"),
)
ROUTES = tuple(itertools.starmap(ControlRoute, _ROWS))
EVENTS_PATH = f"{PREFIX}/events"


def add_dashboard(app: web.Application, admit: Admit, *, hosted: bool = False) -> None:
    """On one PC, `extension_api.control` has the `keep` route."""
    routes = [KEEP_ROUTE, *(route for route in ROUTES if route.is_hosted_too)] if hosted else ROUTES
    for route in routes:
        for method in route.methods.split():
            app.router.add_route(method, PREFIX + route.path, partial(_handle, admit, route))
    sockets = EventSockets()

    async def events(request: web.Request) -> web.StreamResponse:
        return await sockets.serve(request, (await admit(control_token(request))).listen_to_events)

    app.router.add_get(EVENTS_PATH, events, allow_head=False)
    app.on_shutdown.append(sockets.close)


def in_plain_words(error: MistakesError) -> ApiError:
    first = itertools.islice(error.mistakes, _MOST_MISTAKES)
    return ApiError(422, "malformed", "\n".join(f"{dotted(key)}: {why}" for key, why in first))


async def read_request(model: type[Model], request: web.Request) -> Model:
    """Raises ApiError."""
    body = await _body_of(request)
    values = (
        {"changes": body}
        if issubclass(model, requests.ChangeSettings)
        else {**request.query, **body, **request.match_info}
    )
    try:
        return checked(model, values, {})
    except MistakesError as error:
        raise in_plain_words(error) from None


async def _handle(admit: Admit, route: ControlRoute, request: web.Request) -> web.Response:
    dashboard = await admit(control_token(request))
    asked: Any = await read_request(route.request, request)
    return response_to(await _served(dashboard, asked, request))


def response_to(answer: Answer) -> web.Response:
    if isinstance(answer, Download):
        naming = {"Content-Disposition": f'attachment; filename="{answer.name}"'}
        return web.Response(body=answer.data, headers=_HEADERS | naming)
    return web.json_response(
        text=answer if isinstance(answer, str) else answer.model_dump_json(), headers=_HEADERS
    )


async def _served(dashboard: Dashboard, asked: requests.ControlRequest, request: web.Request) -> Answer:
    until = time.monotonic() + (asked.wait if isinstance(asked, requests.SetOff) else 0)
    while True:
        try:
            return await dashboard.serve(asked)
        except ApiError as error:
            if error.status != 409 or time.monotonic() >= until:
                raise
            await asyncio.sleep(_TRY_EVERY_SECONDS)
            if request.transport is None:  # The caller has given up, and may have refunded.
                raise


async def _body_of(request: web.Request) -> dict[str, Any]:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            body = (await request.clone(client_max_size=LARGEST_BODY).read()).strip()
        if request.content_type == "application/x-www-form-urlencoded" and not body.startswith(b"{"):
            return dict(parse_qsl(body.decode(), strict_parsing=True))
        return msgspec.json.decode(body, type=dict[str, Any]) if body or request.method == "PATCH" else {}
    except msgspec.ValidationError:
        raise ApiError(422, "malformed", 'Send a JSON object, such as {"by": "Ada"}.') from None
    except (ValueError, RecursionError, TimeoutError):
        raise ApiError(400, "malformed", "The body is not JSON.") from None
