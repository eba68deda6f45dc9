"""The pages in a real browser, watching made-up frames."""

import contextlib

from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import async_playwright

from app.config import Settings
from app.content.loader import load_catalog
from app.master.battle import Battle
from app.rules.town import Town
from app.runtime.api import presenters
from extension_api import models
from extension_api.pages import add_pages
from overlay.art.export import web_atlas
from overlay.broadcast import Broadcast
from tests.support.programs import require
from tests.support.scenes import field_view
from tests.web.stage import launch_chromium

# A canvas runs one frame behind its newest field, so it is drawn that much later.
_STILL_CLOCK = """{
    let nowMs = 0;
    performance.now = () => nowMs;
    const later = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => later((time) => { nowMs = 100; draw(time); nowMs = 0; });
}"""


def views_of(chat, first, *later):
    """The cast as it was in the first scene, and then the field of each."""
    broadcast = Broadcast(chat.words)
    broadcast.hear(first.cues)
    views = [broadcast.roster(first.frame), field_view(broadcast, first.frame)]
    for shown in later:
        broadcast.hear(shown.cues)
        views.append(field_view(broadcast, shown.frame))
    return views


class StillPages:
    def __init__(self, browser):
        self.faults, self.address = [], ""
        self._browser, self._guide, self._messages = browser, None, []

    async def live(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for hello in socket:
            you = "pending" if "token" in hello.json() else "watcher"
            await socket.send_str(models.Welcome(you=you, guide=self._guide).model_dump_json())
            for message in self._messages:
                await (socket.send_bytes if isinstance(message, bytes) else socket.send_str)(message)
        return socket

    @contextlib.asynccontextmanager
    async def visit(self, path, chat, views, size=(1280, 720), script=_STILL_CLOCK):
        """Its clock stands still, unless the `script` that it starts with says otherwise."""
        battle = Battle(load_catalog(), Settings(chat=chat), "keep", Town(), lambda: 0)
        self._guide = presenters.guide(battle, chat.prefix)
        self._messages = [models.Online(online=True).model_dump_json(), *views]
        async with await self._browser.new_page(viewport={"width": size[0], "height": size[1]}) as page:
            page.on("pageerror", lambda error: self.faults.append(error.stack))
            await page.add_init_script(script)
            await page.goto(self.address + path)
            yield page
        assert not self.faults


@contextlib.asynccontextmanager
async def still_pages():
    require("chromium")
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        pages, app = StillPages(browser), web.Application()
        app.router.add_get("/api/v1/live", pages.live)
        add_pages(app, web_atlas)
        async with TestServer(app) as server, browser:
            pages.address = f"http://127.0.0.1:{server.port}"
            yield pages
