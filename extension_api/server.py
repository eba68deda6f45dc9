"""The HTTP routes."""

import asyncio
from functools import cache
from typing import TypeVar

from aiohttp import web
from pydantic import BaseModel, ValidationError

from app.config import Settings
from extension_api import models, openapi
from extension_api.auth import bearer_token
from extension_api.commands import CommandGate
from extension_api.cors import cors
from extension_api.errors import ApiError, errors_as_json
from extension_api.game import Channel, Game
from extension_api.identity import Identity, identify, known
from extension_api.live import HOSTED_PAGES, LiveSockets
from extension_api.overlay_socket import OverlaySockets
from extension_api.pages import add_pages
from extension_api.turns import take_turns

M = TypeVar("M", bound=BaseModel)
LARGEST_BODY = 4096
BODY_SECONDS = 10
_openapi = cache(openapi.document)


def build_app(game: Game, settings: Settings, *, hosted: bool = False) -> web.Application:
    most_pages = settings.server.max_pages
    # The default is for a home's upload.
    if hosted and most_pages == type(settings.server).model_fields["max_pages"].default:
        most_pages = HOSTED_PAGES
    routes = _Routes(game, settings, most_pages)
    app = web.Application(middlewares=[cors, errors_as_json, take_turns()], client_max_size=LARGEST_BODY)
    app.add_routes(
        web.route(route.method, route.path, getattr(routes, route.name))
        for route in openapi.ROUTES
        if route.group == "game"
    )
    add_pages(app, game.art)
    app.on_shutdown.append(routes.shut_down)
    return app


def _answer(body: BaseModel | str, status: int = 200) -> web.Response:
    text = body if isinstance(body, str) else body.model_dump_json()
    return web.json_response(text=text, status=status, headers={"Cache-Control": "no-store"})


async def _read(request: web.Request, model: type[M]) -> M:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return model.model_validate_json(await request.read())
    except TimeoutError:
        raise ApiError(400, "malformed", "The body did not arrive.") from None
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if problem["type"] == "json_invalid":
            raise ApiError(400, "malformed", "The body is not JSON.") from None
        raise ApiError(422, "malformed", f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None


class _Routes:
    def __init__(self, game: Game, settings: Settings, most_pages: int) -> None:
        self._game = game
        self._secrets = settings.extension.secrets
        self._gate = CommandGate()
        self._overlays = OverlaySockets()
        self._live = LiveSockets(game, self._secrets, most_pages)

    async def health(self, _: web.Request) -> web.Response:
        return _answer(models.Health())

    async def openapi(self, _: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(_openapi))

    async def roster(self, request: web.Request) -> web.Response:
        return _answer(await (await self._named_channel(request)).roster())

    async def leaderboard(self, request: web.Request) -> web.Response:
        return _answer(await (await self._named_channel(request)).leaderboard())

    async def chronicle(self, request: web.Request) -> web.Response:
        return _answer(await (await self._named_channel(request)).chronicle())

    async def overlay(self, request: web.Request) -> web.WebSocketResponse:
        return await self._overlays.serve(request, await self._named_channel(request))

    async def live(self, request: web.Request) -> web.WebSocketResponse:
        return await self._live.serve(request)

    async def me(self, request: web.Request) -> web.Response:
        identity = await self._identity(request)
        if hero := await identity.channel.hero_json(identity.player().user_id):
            return _answer(hero)
        raise ApiError(409, "no_hero", "You have no hero yet. Join first.")

    async def command(self, request: web.Request) -> web.Response:
        identity = await self._identity(request)
        viewer = identity.player()
        body = await _read(request, models.CommandBody)
        await self._gate.submit(identity.channel, viewer, body)
        return _answer(models.Taken(id=body.id), 202)

    async def link(self, request: web.Request) -> web.Response:
        body = await _read(request, models.LinkRequest) if request.can_read_body else models.LinkRequest()
        if offer := await known(await self._game.channel(body.channel)).offer_link():
            return _answer(offer, 201)
        raise ApiError(429, "too_many_codes", "Too many link codes are waiting. Try again in a minute.")

    async def forget_link(self, request: web.Request) -> web.Response:
        token = bearer_token(request)
        channel = await self._game.channel_of_link(token)
        if channel is None:
            raise ApiError(401, "bad_token", "Only a link token can be forgotten.")
        if await channel.link_is_pending(token):
            raise ApiError(401, "link_pending", "That code has not been typed in chat.")
        await channel.forget_link(token)
        return _answer(models.Forgotten())

    async def shut_down(self, _: web.Application) -> None:
        self._overlays.close()
        self._live.close()

    async def _named_channel(self, request: web.Request) -> Channel:
        return known(await self._game.channel(request.match_info["login"]))

    async def _identity(self, request: web.Request) -> Identity:
        return await identify(bearer_token(request), self._game, self._secrets)
