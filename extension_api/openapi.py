"""The routes as data, and the OpenAPI document that is generated from them and their models."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from app.protocol import INSTANCE_HEADER, OVERLAY_ROUTE, VERSION_HEADER
from app.version import VERSION
from extension_api import control, control_settings, models

Group = Literal["game", "control", "settings", "operations"]
_GROUPS: dict[Group, str] = {
    "game": "On one PC and on a hosted server.",
    "control": "The streamer's own. On one PC only.",
    "settings": "The streamer's own. On a hosted server the token is the channel's key.",
    "operations": "On a hosted server only.",
}
_BEARERS = {
    "viewer": "An Extension JWT or a link token.",
    "overlay": "The overlay's token, or a hosted channel's key.",
    "control": "The control page's token.",
}


class Ready(models.Model):
    status: Literal["ready"]


@dataclass(frozen=True)
class Route:
    """`name` is the handler's. A route with no `answer` is a WebSocket, or answers with `media`."""

    method: str
    path: str
    name: str
    summary: str
    answer: type[BaseModel] | None
    status: int = 200
    body: type[BaseModel] | None = None
    needs_token: bool = False
    whose_token: Literal["viewer", "overlay", "control"] = "viewer"
    group: Group = "game"
    media: str | None = None
    query: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()


_CHANNEL = "/api/v1/channels/{login}"
_KEEP = "/api/v1/control/keep/{action}"
_control = partial(Route, needs_token=True, whose_token="control", group="control")
_settings = partial(_control, group="settings", answer=control_settings.SettingsBySection)
_operations = partial(Route, group="operations")
ROUTES = (
    Route("GET", "/healthz", "health", "Whether the server is up", models.Health),
    Route("GET", f"{_CHANNEL}/roster", "roster", "Who is on the field", models.Roster),
    Route(
        "GET", f"{_CHANNEL}/leaderboard", "leaderboard", "The top players by lifetime XP", models.Leaderboard
    ),
    Route("GET", "/api/v1/me", "me", "The caller's hero", models.Hero, needs_token=True),
    Route(
        "POST",
        "/api/v1/commands",
        "command",
        "Command the caller's hero",
        models.Taken,
        202,
        models.CommandBody,
        True,
    ),
    Route(
        "POST",
        "/api/v1/links",
        "link",
        "Get a code to type in chat",
        models.LinkOffer,
        201,
        models.LinkRequest,
    ),
    Route(
        "POST",
        "/api/v1/links/forget",
        "forget_link",
        "End the caller's own link",
        models.Forgotten,
        needs_token=True,
    ),
    Route(
        "GET",
        "/api/v1/live",
        "live",
        "A WebSocket: send Hello; receive Welcome, Online, Me, MeChanges, Outcome and Refusal",
        None,
        101,
    ),
    Route(
        "GET",
        OVERLAY_ROUTE,
        "overlay",
        "The overlay's WebSocket, which carries the batches of app/protocol.py",
        None,
        101,
        needs_token=True,
        whose_token="overlay",
        headers=(VERSION_HEADER, INSTANCE_HEADER),
    ),
    Route("GET", "/api/v1/openapi.json", "openapi", "This document", None, media="application/json"),
    _control("GET", "/api/v1/control", "state", "How the game is doing", control.ControlState),
    _control(
        "PUT",
        "/api/v1/control/channel",
        "channel",
        "Play for another channel",
        control.Done,
        202,
        control.ChannelChoice,
    ),
    _control("POST", _KEEP, "keep", "Give a moderator's `keep` command", control.Done, query=("subject",)),
    _control(
        "GET", _KEEP, "keep_by_get", "The same, for what can only GET", control.Done, query=("subject",)
    ),
    _settings("GET", control_settings.ROUTE, "settings", "The settings, without secrets"),
    _settings(
        "PATCH",
        control_settings.ROUTE,
        "change_settings",
        "Change the picture's keys in `overlay`: all of those sent, or none",
        body=control_settings.SettingsBySection,
    ),
    _operations("GET", "/readyz", "ready", "Whether the server can take traffic", Ready),
    _operations("GET", "/metrics", "scrape", "Metrics for Prometheus", None, media="text/plain"),
)
_LIVE = (models.Welcome, models.Online, models.Me, models.MeChanges, models.Outcome, models.Refusal)


class _AsOnTheWire(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """An answer leaves no field out, and a tag is needed even where Python has a default for it."""
        is_tag = len(field["schema"].get("schema", {}).get("expected", ())) == 1
        return self.mode == "serialization" or is_tag or super().field_is_required(field, total)


def document() -> dict[str, Any]:
    sent: list[type[BaseModel]] = [
        models.ErrorBody,
        *_LIVE,
        *(route.answer for route in ROUTES if route.answer),
    ]
    taken: list[type[BaseModel]] = [models.Hello, *(route.body for route in ROUTES if route.body)]
    wanted: list[tuple[type[BaseModel], JsonSchemaMode]] = [(model, "serialization") for model in sent]
    wanted += [(model, "validation") for model in taken]
    references, schemas = models_json_schema(
        wanted, ref_template="#/components/schemas/{model}", schema_generator=_AsOnTheWire
    )
    content = {model: {"application/json": {"schema": schema}} for (model, _), schema in references.items()}
    paths: dict[str, dict[str, Any]] = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, content)
    schemes = {
        name: {"type": "http", "scheme": "bearer", "description": about} for name, about in _BEARERS.items()
    }
    schemes["control_in_query"] = {"type": "apiKey", "in": "query", "name": "token"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Chatkeep", "version": VERSION},
        "tags": [{"name": name, "description": about} for name, about in _GROUPS.items()],
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": schemes},
    }


def _operation(route: Route, content: dict[Any, Any]) -> dict[str, Any]:
    answer: dict[str, Any] = {"description": route.summary}
    if route.answer:
        answer["content"] = content[route.answer]
    elif route.media:
        answer["content"] = {route.media: {}}
    error = {"description": "An error", "content": content[models.ErrorBody]}
    operation: dict[str, Any] = {
        "operationId": route.name,
        "summary": route.summary,
        "tags": [route.group],
        "responses": {str(route.status): answer, "default": error},
    }
    places = {"path": re.findall(r"{(\w+)}", route.path), "query": route.query, "header": route.headers}
    if any(places.values()):
        operation["parameters"] = [
            {
                "name": name,
                "in": place,
                "required": place == "path" or name == VERSION_HEADER,
                "schema": {"type": "string"},
            }
            for place, names in places.items()
            for name in names
        ]
    if route.body:
        operation["requestBody"] = {"required": True, "content": content[route.body]}
    if route.needs_token:
        operation["security"] = [{route.whose_token: []}]
        if route.whose_token == "control":
            operation["security"].append({"control_in_query": []})
    return operation
