"""Let the Extension's pages call the API. No cookie is ever used, so an origin alone grants nothing."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

# Twitch serves a hosted Extension from its own subdomain, and Local Test from the developer's PC.
_ALLOWED = re.compile(r"https://[a-z0-9]+\.ext-twitch\.tv|https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


@web.middleware
async def cors(request: web.Request, handler: Handler) -> web.StreamResponse:
    preflight = request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers
    response = web.Response(status=204) if preflight else await handler(request)
    if response.prepared:
        return response
    response.headers.add("Vary", "Origin")
    if _ALLOWED.fullmatch(origin := request.headers.get("Origin", "")):
        response.headers["Access-Control-Allow-Origin"] = origin
        if preflight:
            response.headers["Access-Control-Allow-Methods"] = "GET, POST"
            response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
            response.headers["Access-Control-Max-Age"] = "7200"
    return response
