"""The dashboard's page and its first routes. Behind a tunnel every peer is local, so all need the token."""

import hmac
from pathlib import Path
from typing import Protocol

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from app.config import typed_channel
from app.key_mistakes import dotted, mistakes_in
from app.rules.commands import Keep
from extension_api.auth import control_token
from extension_api.dashboard.answers import Done as Done
from extension_api.dashboard.requests import Moderate
from extension_api.dashboard.routes import read_request
from extension_api.errors import ApiError

_PAGE = Path(__file__).with_name("control_page")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_FILES = {file.name for file in _PAGE.iterdir() if file.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Trouble(BaseModel):
    at: float
    text: str


class ControlState(BaseModel):
    channel: str  # empty in a demo
    can_choose_channel: bool
    chat_connected: bool
    chat: str
    window_connected: bool
    paused: bool
    hidden: bool
    phase: str
    wave: int
    heroes: list[str]
    units: int
    lag_ms: int
    service_cpu: float  # shares of one core
    overlay_cpu: float
    unpaid: int
    troubles: list[Trouble]


class ChannelChoice(BaseModel):
    channel: str = Field(min_length=1, max_length=200)


class Controls(Protocol):
    token: str

    def state(self) -> ControlState: ...

    async def keep(self, command: Keep) -> str | None:
        """The reason, if it is declined."""

    def choose_channel(self, typed: str) -> None:
        """Raises ApiError."""


def add_control_page(app: web.Application, first: str = "index.html") -> None:
    async def page(request: web.Request) -> web.StreamResponse:
        if (name := request.match_info.get("file", first)) not in _FILES:
            raise web.HTTPNotFound
        path = _PAGE / name
        return web.FileResponse(
            path, headers={**_HEADERS, "Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"}
        )

    app.add_routes([web.get("/control", page), web.get("/control/{file}", page)])


def check_token(token: str, right: str) -> None:
    if not hmac.compare_digest(token.encode(errors="replace"), right.encode()):
        raise ApiError(401, "bad_token", "This is not the dashboard's token.")


def keep_command(action: str, subject: str | None) -> Keep:
    """Raises ApiError."""
    try:
        return Keep.model_validate({"action": action, "subject": (subject or "").strip() or None})
    except ValidationError as error:
        key, cause = next(mistakes_in(error, Keep))
        raise ApiError(422, "malformed", f"{dotted(key)}: {cause}" if key else cause) from None


def add_control(app: web.Application, controls: Controls) -> None:
    def authorise(request: web.Request) -> None:
        check_token(control_token(request), controls.token)

    async def state(request: web.Request) -> web.Response:
        authorise(request)
        return web.json_response(text=controls.state().model_dump_json(), headers=_HEADERS)

    async def keep(request: web.Request) -> web.Response:
        authorise(request)
        asked = await read_request(Moderate, request)
        command = keep_command(asked.action, asked.subject)
        if declined := await controls.keep(command):
            raise ApiError(409, "not_possible", declined)
        return web.json_response(Done(done=command.action).model_dump(), headers=_HEADERS)

    async def channel(request: web.Request) -> web.Response:
        authorise(request)
        try:
            choice = ChannelChoice.model_validate_json(await request.read())
        except ValidationError:
            raise ApiError(422, "malformed", "Type your channel's name.") from None
        controls.choose_channel(choice.channel)
        return web.json_response(
            Done(done="channel", message=typed_channel(choice.channel)).model_dump(), status=202
        )

    app.add_routes(
        [
            web.get("/api/v1/control", state),
            web.put("/api/v1/control/channel", channel),
            web.post("/api/v1/control/keep/{action}", keep),
            web.get("/api/v1/control/keep/{action}", keep, allow_head=False),
        ]
    )
    add_control_page(app)
