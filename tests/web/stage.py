"""The running game, Twitch's side of an Extension, and viewers' browsers, all on loopback."""

import asyncio
import base64
import contextlib
import itertools
import json
import os
import re
import shutil
import sys
import time
import zipfile
from pathlib import Path

import jwt
from aiohttp import web
from aiohttp.test_utils import unused_port
from playwright.async_api import async_playwright, expect

from tests.support.running import PATIENCE_S, running
from tests.support.twitch import LoopbackTwitch

HERE = Path(__file__).parent
CHATKEEP = [sys.executable, "-m", "app"]
SECRET = b"an extension secret of 32 bytes."
HELPER = "https://extension-files.twitch.tv/helper/v1/twitch-ext.min.js"
PANEL, PHONE, DESKTOP = (318, 496), (390, 844), (1280, 720)
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
BADLY_FITTED = """() => [...document.querySelectorAll("button, select")].filter((control) => {
    const { width, height, left, right } = control.getBoundingClientRect();
    const named = control.ariaLabel || control.labels.length || control.innerText.trim();
    return width && (width < 44 || height < 44 || left < 0 || right > innerWidth + 0.5 || !named);
}).map((control) => control.outerHTML)"""

expect.set_options(timeout=PATIENCE_S * 1000)


async def launch_chromium(playwright):
    # The whole browser draws its own toolbar for each new visitor, which doubles what a test costs.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return await playwright.chromium.launch(executable_path=program, args=OFFLINE)


def token(user_id, *, key=SECRET, algorithm="HS256", **claims):
    usual = {
        "exp": int(time.time()) + 3600,
        "channel_id": LoopbackTwitch.channel_id,
        "opaque_user_id": "U1",
        "role": "viewer",
    }
    return jwt.encode(usual | ({"user_id": user_id} if user_id else {}) | claims, key, algorithm)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def tab(page, name):
    await page.locator(f"[data-tab={name}]").click()


async def fate(page, state, label):
    await expect(page.locator(".latest")).to_contain_text(f"{state} {label}")


async def drawn(page, words):
    """Where these words are on the field, once they are."""
    found = await page.wait_for_function("words => wordsDrawn[words]", arg=words, polling=50)
    return await found.json_value()


def _note(heard, data):
    if isinstance(data, str):
        message = json.loads(data)
        if message["type"] == "me_changes":
            message = _changed(next(m for m in reversed(heard) if m["type"] == "me"), message["changes"])
        heard.append(message)


def _changed(before, changes):
    """As extension_api/compact/json_changes.py describes."""
    if not isinstance(changes, dict):
        return changes[0] if isinstance(changes, list) else changes
    if isinstance(before, list):
        return [_changed(old, changes[str(n)]) if str(n) in changes else old for n, old in enumerate(before)]
    return before | {key: _changed(before.get(key), new) for key, new in changes.items() if new != []}


def heroes(page):
    """The viewer's hero each time that the game sent it."""
    return [message["hero"] for message in page.heard if message["type"] == "me" and message["hero"]]


def _unzipped(path):
    with zipfile.ZipFile(path) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


class Stage:
    def __init__(self, twitch, browser, folder):
        self.twitch, self.browser, self.folder = twitch, browser, folder
        self.game = self.server = self.extension = None
        self.faults = []  # uncaught errors, policy violations and requests for other hosts
        self._ids = itertools.count(501)

    def _run(self, *arguments):
        env = os.environ | self.twitch.variables() | {"PYTHONPATH": str(HERE.parents[1])}
        return running([*CHATKEEP, *arguments, "--data-dir", self.folder / "data"], cwd=self.folder, env=env)

    @contextlib.asynccontextmanager
    async def playing(self, *arguments):
        # Not port 0, which would give a restarted service another address.
        command = self._run(
            "run", "--headless", "--channel", self.twitch.channel, "--port", unused_port(), *arguments
        )
        async with command as self.game:
            await self.game.serving()
            await self.twitch.wait_for_reader()
            self.server = f"http://127.0.0.1:{self.game.port}"
            yield

    async def _built_zip(self):
        """Its files, and the allowlist that the build printed."""
        async with self._run("extension", "build", "--server", self.server) as build:
            assert await build.ends() == 0, build.output
        allowed = re.search("URL Fetching Domains: (.*)", build.output)[1].replace(",", "")
        return _unzipped(self.folder / "chatkeep-extension.zip"), allowed

    def _recorded_zip(self, path, server):
        """As if it had been built for this game's address."""
        files = _unzipped(path)
        pages = (name for name in files if name.endswith(".html"))
        files |= {name: files[name].replace(server.encode(), self.server.encode()) for name in pages}
        return files, f"{self.server} {self.server.replace('http', 'ws', 1)}"

    @contextlib.asynccontextmanager
    async def hosting_the_zip(self, recorded=None):
        """On another origin, under Twitch's policy. `recorded` is a released zip and the address in it."""
        files, allowed = self._recorded_zip(*recorded) if recorded else await self._built_zip()
        policy = (
            f"default-src 'self'; script-src 'self' {HELPER}; connect-src 'self' {allowed}; "
            "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-src 'none'"
        )

        async def serve(request):
            name = request.match_info["name"]
            if name not in files:
                self.faults.append(f"The zip lacks {name}")
                raise web.HTTPNotFound
            kind = _TYPES.get(Path(name).suffix)
            return web.Response(
                body=files[name], content_type=kind, headers={"Content-Security-Policy": policy}
            )

        app = web.Application()
        app.router.add_get("/abc/0.0.1/{name:.+}", serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.extension = f"http://127.0.0.1:{runner.addresses[0][1]}/abc/0.0.1"
        try:
            yield
        finally:
            await runner.cleanup()

    async def clear(self):
        """Closes every page, and fails if any of them went wrong unseen."""
        for context in self.browser.contexts:
            await context.close()
        faults, self.faults = self.faults, []
        assert not faults
        assert "Traceback" not in self.game.output

    def new_viewer(self):
        return str(next(self._ids))

    async def roster(self):
        return await self.game.listed(self.twitch.channel, "roster")

    async def visit(self, url, size=DESKTOP, **options):
        context = await self.browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(PATIENCE_S * 1000)
        await context.add_init_script(path=HERE / "eyes.js")
        await context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), self._outside)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and self.faults.append(line.text))
        page.heard = []  # each text message from the game, in order
        page.on("websocket", lambda socket: socket.on("framereceived", lambda data: _note(page.heard, data)))
        await page.goto(url)
        return page

    async def _outside(self, route):
        if route.request.url == HELPER:
            await route.fulfill(path=HERE / "twitch_helper.js", content_type="text/javascript")
        else:
            self.faults.append(f"The page asked for {route.request.url}")
            await route.abort()

    async def open_view(self, view, jwt_text, size=PANEL, **options):
        page = await self.visit(f"{self.extension}/{view}.html", size, **options)
        await page.evaluate("token => standIn.authorize(token)", jwt_text)
        return page

    async def player(self, hero_class, view="panel", size=PANEL, **options):
        """A new viewer who has joined from the Extension: the page, and their user id."""
        user_id = self.new_viewer()
        page = await self.open_view(view, token(user_id), size, **options)
        await button(page, f"Join as {hero_class}").click()
        await drawn(page, "YOU")
        return page, user_id


@contextlib.asynccontextmanager
async def staged(folder, config, *arguments, recorded=None):
    secrets = f'[extension]\nsecrets = ["{base64.b64encode(SECRET).decode()}"]\n'
    await asyncio.to_thread((folder / "config.toml").write_text, config + secrets, encoding="utf-8")
    async with LoopbackTwitch() as twitch, async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        stage = Stage(twitch, browser, folder)
        async with stage.playing(*arguments), stage.hosting_the_zip(recorded), browser:
            yield stage
