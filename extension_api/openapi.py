"""The routes as data, and the OpenAPI document that is generated from them and their models."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from extension_api import models


@dataclass(frozen=True)
class Route:
    """`name` is the handler's. A route with no `answer` is a WebSocket."""

    method: str
    path: str
    name: str
    summary: str
    answer: type[BaseModel] | None
    status: int = 200
    body: type[BaseModel] | None = None
    needs_token: bool = False


_CHANNEL = "/api/v1/channels/{login}"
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
        "GET",
        "/api/v1/live",
        "live",
        "A WebSocket: send Hello; receive Welcome, Online, Me, Outcome and Refusal",
        None,
        101,
    ),
)
_LIVE = (models.Welcome, models.Online, models.Me, models.Outcome, models.Refusal)


def document() -> dict[str, Any]:
    sent: list[type[BaseModel]] = [
        models.ErrorBody,
        *_LIVE,
        *(route.answer for route in ROUTES if route.answer),
    ]
    taken: list[type[BaseModel]] = [models.Hello, *(route.body for route in ROUTES if route.body)]
    wanted: list[tuple[type[BaseModel], JsonSchemaMode]] = [(model, "serialization") for model in sent]
    wanted += [(model, "validation") for model in taken]
    references, schemas = models_json_schema(wanted, ref_template="#/components/schemas/{model}")
    content = {model: {"application/json": {"schema": schema}} for (model, _), schema in references.items()}
    paths = {}
    for route in ROUTES:
        answer = {"description": route.summary} | ({"content": content[route.answer]} if route.answer else {})
        error = {"description": "An error", "content": content[models.ErrorBody]}
        operation: dict[str, Any] = {
            "operationId": route.name,
            "summary": route.summary,
            "responses": {str(route.status): answer, "default": error},
        }
        if "{login}" in route.path:
            operation["parameters"] = [
                {"name": "login", "in": "path", "required": True, "schema": {"type": "string"}}
            ]
        if route.body:
            operation["requestBody"] = {"required": True, "content": content[route.body]}
        if route.needs_token:
            operation["security"] = [{"viewer": []}]
        paths[route.path] = {route.method.lower(): operation}
    scheme = {"type": "http", "scheme": "bearer", "description": "An Extension JWT or a link token."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Chatkeep", "version": version("chatkeep")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"viewer": scheme}},
    }
