"""The control routes, as the overlay's own process calls them."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator

import aiohttp

from app.config import Settings
from app.outward import client_session
from app.runtime.control.webhooks import Webhooks
from app.runtime.obs.link import ObsLink
from extension_api.dashboard.requests import ReportObs

_CALL_SECONDS, _RETRY_SECONDS = 5, 2
_FAULTS = (aiohttp.ClientError, OSError, ValueError)


class RemoteControl:
    """`address` may be changed at any time."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self._headers = address, {"Authorization": f"Bearer {token}"}

    def call_layout(self, layout: str) -> None:
        """So that the dashboard and the Browser Source agree with the window. It never blocks."""
        calling = self._post("/keep/layout", params={"subject": layout})
        threading.Thread(target=asyncio.run, args=(calling,), daemon=True).start()

    @contextlib.contextmanager
    def standing_in(self, settings: Settings, overlay_url: str) -> Iterator[None]:
        """A hosted server can reach neither OBS nor the webhooks, whose secrets stay on this PC."""
        stop = threading.Event()
        thread = threading.Thread(
            target=lambda: asyncio.run(self._stand_in(settings, overlay_url, stop)), daemon=True
        )
        if settings.obs.address or settings.webhooks:
            thread.start()
        try:
            yield
        finally:
            stop.set()

    async def _stand_in(self, settings: Settings, overlay_url: str, stop: threading.Event) -> None:
        webhooks = Webhooks()
        webhooks.reconfigure(settings.webhooks)
        jobs = [asyncio.create_task(ObsLink(settings.obs, lambda: overlay_url, self._report).run())]
        jobs += [asyncio.create_task(self._pass_on_events(webhooks))] if settings.webhooks else []
        while not stop.is_set():  # noqa: ASYNC110 (it is another thread's)
            await asyncio.sleep(0.2)
        await webhooks.close()

    async def _report(self, report: ReportObs) -> None:
        await self._post("/scene", body=report.model_dump())

    async def _pass_on_events(self, webhooks: Webhooks) -> None:
        types = {"types": ",".join(webhooks.types)}
        while True:
            with contextlib.suppress(*_FAULTS, TypeError, LookupError):
                url = f"{self.address}/api/v1/control/events"
                async with (
                    client_session() as session,
                    session.ws_connect(url, params=types, headers=self._headers, heartbeat=30) as socket,
                ):
                    async for message in socket:
                        webhooks.hear(message.json())
            await asyncio.sleep(_RETRY_SECONDS)

    async def _post(self, path: str, params: dict[str, str] | None = None, body: object = None) -> None:
        with contextlib.suppress(*_FAULTS):
            async with client_session(_CALL_SECONDS) as session:
                url = f"{self.address}/api/v1/control{path}"
                await session.post(
                    url, params=params, json=body, headers=self._headers, allow_redirects=False
                )
