"""The HTTP routes."""

from aiohttp import web

from app.config import Settings
from app.protocol import OVERLAY_ROUTE
from extension_api.auth import bearer_token, verify_extension_token
from extension_api.commands import CommandGate, read_body
from extension_api.errors import ApiError, errors_as_json
from extension_api.game import Channel, Game
from extension_api.overlay_socket import OverlaySockets

LARGEST_BODY = 4096


def build_app(game: Game, settings: Settings) -> web.Application:
    routes = _Routes(game, settings)
    app = web.Application(middlewares=[errors_as_json], client_max_size=LARGEST_BODY)
    app.add_routes(
        [
            web.get("/healthz", routes.health),
            web.get("/api/v1/channels/{login}/roster", routes.roster),
            web.get("/api/v1/channels/{login}/leaderboard", routes.leaderboard),
            web.get(OVERLAY_ROUTE, routes.overlay),
            web.get("/api/v1/me", routes.me),
            web.post("/api/v1/commands", routes.command),
        ]
    )
    app.on_shutdown.append(routes.shut_down)
    return app


class _Routes:
    def __init__(self, game: Game, settings: Settings) -> None:
        self._game = game
        self._secrets = settings.extension.secrets
        self._gate = CommandGate()
        self._overlays = OverlaySockets()

    async def health(self, _: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def roster(self, request: web.Request) -> web.Response:
        return web.json_response({"heroes": self._named_channel(request).roster()})

    async def leaderboard(self, request: web.Request) -> web.Response:
        return web.json_response({"players": await self._named_channel(request).leaderboard()})

    async def overlay(self, request: web.Request) -> web.WebSocketResponse:
        return await self._overlays.serve(request, self._named_channel(request))

    async def me(self, request: web.Request) -> web.Response:
        channel, user_id = self._player(request)
        if hero := await channel.hero(user_id):
            return web.json_response(hero)
        raise ApiError(409, "no_hero", "You have no hero yet. Join first.")

    async def command(self, request: web.Request) -> web.Response:
        channel, user_id = self._player(request)
        body = read_body(await request.read())
        await self._gate.submit(channel, user_id, body)
        return web.json_response({"id": body.id}, status=202)

    async def shut_down(self, _: web.Application) -> None:
        self._overlays.close()

    def _named_channel(self, request: web.Request) -> Channel:
        return _known(self._game.channel(request.match_info["login"]))

    def _player(self, request: web.Request) -> tuple[Channel, str]:
        caller = verify_extension_token(bearer_token(request), self._secrets)
        channel = _known(self._game.channel_with_id(caller.channel_id))
        if caller.user_id is None:
            raise ApiError(
                403, "identity_not_shared", "Share your Twitch identity with the Extension to play."
            )
        return channel, caller.user_id


def _known(channel: Channel | None) -> Channel:
    if channel is None:
        raise ApiError(404, "unknown_channel", "That channel is not playing here.")
    return channel
