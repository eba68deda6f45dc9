"""/play, /overlay, the Extension's views for Twitch's Local Test, and the files that they load."""

import asyncio
import hashlib
import html
import json
import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from string import Template
from typing import Any

from aiohttp import web

Art = Callable[[], tuple[bytes, dict[str, Any]]]

FOLDER = Path(__file__).with_name("web")
# By the name of the field in Twitch's developer console.
VIEWS = {
    "Panel Viewer Path": "panel.html",
    "Video - Fullscreen View Path": "video_overlay.html",
    "Mobile View Path": "mobile.html",
    "Config Path": "config.html",
}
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
    "default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_OWN_PAGE = "script-src 'self'; frame-ancestors 'none'; connect-src 'self'"
_SHOWN_ON_THE_DASHBOARD = _OWN_PAGE.replace("'none'", "'self'")
_INSIDE_TWITCH = (
    "script-src 'self' https://extension-files.twitch.tv; "
    "frame-ancestors https://*.twitch.tv https://*.ext-twitch.tv; "
    "connect-src 'self' https://*.twitch.tv wss://*.twitch.tv"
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


def view_page(files: dict[str, bytes], path: str, server: str) -> bytes:
    """One of VIEWS. With no `server`, it talks to the one that it came from."""
    page = Template(files.get(path, files["extension.html"]).decode())
    return page.substitute(server=html.escape(server), view=path.removesuffix(".html")).encode()


class _Pages:
    def __init__(self, art: Art) -> None:
        self._art = art
        self._files: dict[str, bytes] = {}
        self._loading = asyncio.Lock()

    async def page(self, request: web.Request) -> web.Response:
        sources = _SHOWN_ON_THE_DASHBOARD if request.path == "/overlay" else _OWN_PAGE
        return _page(request, (await self._loaded())[f"{request.path.lstrip('/')}.html"], sources)

    async def view(self, request: web.Request) -> web.Response:
        if (path := request.match_info["path"]) not in VIEWS.values():
            raise web.HTTPNotFound
        return _page(request, view_page(await self._loaded(), path, ""), _INSIDE_TWITCH)

    async def file(self, request: web.Request) -> web.Response:
        name, files = request.match_info["name"], await self._loaded()
        # A page is served only at its own route, where it has a policy.
        if name not in files or name.endswith(".html"):
            raise web.HTTPNotFound
        response = _answer(request, files[name], PurePosixPath(name).suffix)
        if name == "overlay_worker.js":
            response.headers["Service-Worker-Allowed"] = "/overlay"
        return response

    async def _loaded(self) -> dict[str, bytes]:
        async with self._loading:
            self._files = self._files or await asyncio.to_thread(web_files, self._art)
        return self._files


def _page(request: web.Request, body: bytes, sources: str) -> web.Response:
    response = _answer(request, body, ".html")
    # Older Safari does not count a page's own sockets as 'self'.
    plain_host = re.fullmatch(r"[\w.-]+(:\d+)?", request.host, re.ASCII)
    sockets = f" ws://{request.host} wss://{request.host}" if plain_host else ""
    response.headers["Content-Security-Policy"] = f"{_POLICY}; {sources}{sockets}"
    return response


def _answer(request: web.Request, body: bytes, suffix: str) -> web.Response:
    version = hashlib.blake2s(body, digest_size=8).hexdigest()
    # OBS holds on to its cache, so it must ask whether a file has changed.
    headers = {"ETag": f'"{version}"', "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
    if any(tag.value == version for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, headers=headers | {"Content-Type": _TYPES[suffix]})


async def _redirect(request: web.Request) -> web.Response:
    path = request.path.rstrip("/") or "/play"
    return web.Response(
        status=302, headers={"Location": str(request.rel_url.with_path(path, keep_query=True))}
    )


def add_web_files(app: web.Application) -> None:
    """For a page that shares their code and lettering, and shows no art."""
    app.router.add_get("/web/{name:.+}", _Pages(lambda: (b"", {})).file)


def add_pages(app: web.Application, art: Art) -> None:
    """`art` blocks. It is called once, off the loop, when the first page is asked for."""
    pages = _Pages(art)
    app.add_routes(
        [
            web.get("/play", pages.page),
            web.get("/overlay", pages.page),
            web.get("/web/{name:.+}", pages.file),
            web.get("/extension/{path}", pages.view),
            web.get("/extension/web/{name:.+}", pages.file),
            *(web.get(path, _redirect) for path in ("/", "/play/", "/overlay/")),
        ]
    )
