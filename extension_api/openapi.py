"""The routes as data, and the OpenAPI document that is generated from them and their models."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.alias_generators import to_snake
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from app.protocol import INSTANCE_HEADER, OVERLAY_ROUTE, VERSION_HEADER
from app.version import VERSION
from extension_api import control, models
from extension_api.dashboard import routes as dashboard
from extension_api.dashboard.requests import ChangeSettings

Group = Literal["game", "control", "channel", "operations"]
_GROUPS: dict[Group, str] = {
    "game": "On one PC and on a hosted server.",
    "control": "The streamer's own. On one PC only.",
    "channel": "The streamer's own. On a hosted server the token is the channel's key.",
    "operations": "On a hosted server only.",
}
_BEARERS = {
    "viewer": "An Extension JWT or a link token.",
    "overlay": "The overlay's token, or a hosted channel's key.",
    "control": "The dashboard's token.",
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
_control = partial(Route, needs_token=True, whose_token="control", group="control")
_operations = partial(Route, group="operations")


def _described(route: dashboard.ControlRoute) -> Iterator[Route]:
    """Its request's fields go in the query, or for a POST in the body too."""
    in_path, methods = re.findall(r"{(\w+)}", route.path), route.methods.split()
    rest = tuple(name for name in route.request.model_fields if name not in in_path)
    name = "keep" if route is dashboard.KEEP_ROUTE else to_snake(route.request.__name__)
    for method in methods:
        body: type[BaseModel] | None = route.request if rest and not in_path and method != "GET" else None
        yield _control(
            method,
            dashboard.PREFIX + route.path,
            f"{name}_by_get" if method == "GET" and methods[1:] else name,
            route.summary,
            route.answer,
            body=route.answer if route.request is ChangeSettings else body,
            group="channel" if route.is_hosted_too else "control",
            media=None if route.answer else "application/octet-stream",
            query=() if body else rest,
        )


ROUTES = (
    Route("GET", "/healthz", "health", "Whether the server is up", models.Health),
    Route("GET", f"{_CHANNEL}/roster", "roster", "Who is on the field", models.Roster),
    Route(
        "GET", f"{_CHANNEL}/leaderboard", "leaderboard", "The top players by lifetime XP", models.Leaderboard
    ),
    Route("GET", f"{_CHANNEL}/chronicle", "chronicle", "What the town has met and done", models.Chronicle),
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
    *(
        each
        for route in (dashboard.KEEP_ROUTE, dashboard.OWN_PC_ROUTE, *dashboard.ROUTES)
        for each in _described(route)
    ),
    _control(
        "GET",
        dashboard.EVENTS_PATH,
        "events",
        "A WebSocket of the game's events, a JSON object with a `type` in each message",
        None,
        101,
        group="channel",
        query=("types",),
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
