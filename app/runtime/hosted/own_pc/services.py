"""Follow OBS, post the webhooks and serve their page, on a thread beside the overlay."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future

from app.config import Settings
from app.content.loader import load_catalog
from app.runtime.control.remote import RemoteControl
from app.runtime.control.webhooks import Webhooks
from app.runtime.hosted.own_pc.page import PcPage
from app.runtime.http_listener import listen
from app.runtime.local.saved_answers import recall
from app.runtime.obs.link import ObsLink
from app.runtime.settings.live import LiveSettings
from app.runtime.settings.own_content import OwnContent
from app.runtime.settings.sources import SettingSources
from app.toml_files import InputError

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def serving(
    sources: SettingSources, settings: Settings, remote: RemoteControl, key: str, overlay_url: str
) -> Iterator[int]:
    """Yields the page's port, or 0 if it has none."""
    # The content is the host's. The built-in one only checks the settings.
    live = LiveSettings(sources, settings, OwnContent(load_catalog(), settings.waves.difficulty))
    stop, port = threading.Event(), Future[int]()

    def run() -> None:
        try:
            asyncio.run(_Services(live, remote, overlay_url).run(key, port, stop))
        finally:
            if not port.done():
                port.set_result(0)

    threading.Thread(target=run, name="own PC", daemon=True).start()
    try:
        yield port.result()
    finally:
        stop.set()


class _Services:
    def __init__(self, live: LiveSettings, remote: RemoteControl, overlay_url: str) -> None:
        self._live, self._remote, self._webhooks = live, remote, Webhooks()
        self._obs = ObsLink(live.settings.obs, lambda: overlay_url, remote.report)
        self._types: set[str] = set()
        self._listening: asyncio.Task[None] | None = None

    async def run(self, key: str, port: Future[int], stop: threading.Event) -> None:
        self._live.on_change = self._follow_settings
        self._follow_settings()
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._webhooks.close)
            port.set_result(await self._open_page(stack, key))
            for job in (self._obs.run(), self._live.watch(content_too=False)):
                stack.callback(asyncio.create_task(job).cancel)
            while not stop.is_set():  # noqa: ASYNC110 (it is another thread's)
                await asyncio.sleep(0.2)

    async def _open_page(self, stack: contextlib.AsyncExitStack, key: str) -> int:
        """On the last run's port if that is free, so that a dock or a bookmark still leads to it."""
        page, trouble = PcPage(self._live, self._obs, self._webhooks), None
        for port in dict.fromkeys((recall(self._live.sources.data_dir).pc_page_port, 0)):
            try:
                return await listen(stack, page.app_for(key), "127.0.0.1", port)
            except InputError as error:
                trouble = error
        logger.warning("The page for OBS and the webhooks cannot be opened. %s", trouble)
        return 0

    def _follow_settings(self) -> None:
        self._obs.reconfigure(self._live.settings.obs)
        self._webhooks.reconfigure(self._live.settings.webhooks)
        if (types := self._webhooks.types) != self._types:
            if self._listening:
                self._listening.cancel()
            hear, self._types = self._webhooks.hear, types
            self._listening = asyncio.create_task(self._remote.listen(hear, types)) if types else None
