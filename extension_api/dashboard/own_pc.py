"""The routes that a hosted channel's own PC serves, for its page "On this PC"."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from aiohttp import web

from extension_api.auth import control_token
from extension_api.control import add_control_page, check_token
from extension_api.dashboard import requests
from extension_api.dashboard.answers import Answer
from extension_api.dashboard.routes import OWN_PC_ROUTE, PREFIX, ROUTES, read_request, response_to
from extension_api.errors import errors_as_json
from extension_api.pages import add_web_files


def own_pc_app(serve: Callable[[requests.OwnPcRequest], Awaitable[Answer]], key: str) -> web.Application:
    """`serve` raises ApiError."""

    async def handle(model: type[Any], request: web.Request) -> web.Response:
        check_token(control_token(request), key)
        return response_to(await serve(await read_request(model, request)))

    app = web.Application(middlewares=[errors_as_json])
    for route in (OWN_PC_ROUTE, *ROUTES):
        if issubclass(route.request, requests.OwnPcRequest):
            app.router.add_route(route.methods, PREFIX + route.path, partial(handle, route.request))
    add_control_page(app, "own_pc.html")
    add_web_files(app)
    return app
