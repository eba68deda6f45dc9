"""/play, /overlay and the files that they load."""

import asyncio
import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from aiohttp import hdrs, web

Art = Callable[[], tuple[bytes, dict[str, Any]]]

FOLDER = Path(__file__).with_name("web")
# Our own table: on Windows the registry's often calls a script plain text, and browsers then refuse it.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".woff": "font/woff",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)


def web_files(art: Art) -> dict[str, bytes]:
    """Everything in web/ that a browser can use, and the atlas, by its path there. It blocks."""
    files = {
        path.relative_to(FOLDER).as_posix(): path.read_bytes()
        for path in sorted(FOLDER.rglob("*"))
        if path.suffix in _TYPES
    }
    picture, index = art()
    return files | {"atlas.png": picture, "atlas.json": json.dumps(index, separators=(",", ":")).encode()}


class _Pages:
    def __init__(self, art: Art) -> None:
        self._art = art
        self._files: dict[str, bytes] = {}
        self._loading = asyncio.Lock()

    async def page(self, request: web.Request) -> web.Response:
        response = await self._answer(request, f"{request.path.lstrip('/')}.html")
        # Older Safari does not count a page's own sockets as 'self'.
        plain_host = re.fullmatch(r"[\w.-]+(:\d+)?", request.host, re.ASCII)
        sockets = f" ws://{request.host} wss://{request.host}" if plain_host else ""
        response.headers["Content-Security-Policy"] = _POLICY + sockets
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        # A page is served only at its own route, where it has the policy.
        if name.endswith(".html"):
            raise web.HTTPNotFound
        return await self._answer(request, name)

    async def _answer(self, request: web.Request, name: str) -> web.Response:
        async with self._loading:
            self._files = self._files or await asyncio.to_thread(web_files, self._art)
        if (body := self._files.get(name)) is None:
            raise web.HTTPNotFound
        version = hashlib.blake2s(body, digest_size=8).hexdigest()
        # OBS keeps its cache for ever, so it must ask whether a file has changed.
        headers = {"ETag": f'"{version}"', "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
        if any(tag.value == version for tag in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        headers[hdrs.CONTENT_TYPE] = _TYPES[PurePosixPath(name).suffix]
        return web.Response(body=body, headers=headers)


async def _redirect(request: web.Request) -> web.Response:
    path = request.path.rstrip("/") or "/play"
    return web.Response(
        status=302, headers={"Location": str(request.rel_url.with_path(path, keep_query=True))}
    )


def add_pages(app: web.Application, art: Art) -> None:
    """`art` blocks. It is called once, off the loop, when the first page is asked for."""
    pages = _Pages(art)
    app.add_routes(
        [
            web.get("/play", pages.page),
            web.get("/overlay", pages.page),
            web.get("/web/{name:.+}", pages.file),
            *(web.get(path, _redirect) for path in ("/", "/play/", "/overlay/")),
        ]
    )
