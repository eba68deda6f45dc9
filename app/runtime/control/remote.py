"""The control routes, as the overlay's own process calls them."""

import asyncio
import contextlib
import threading
from collections.abc import Collection

import aiohttp

from app.outward import client_session
from extension_api.dashboard.events import Hear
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

    async def report(self, report: ReportObs) -> None:
        await self._post("/scene", body=report.model_dump())

    async def listen(self, hear: Hear, types: Collection[str]) -> None:
        """To the game's events. Runs until cancelled."""
        query = {"types": ",".join(types)}
        while True:
            with contextlib.suppress(*_FAULTS, TypeError, LookupError):
                url = f"{self.address}/api/v1/control/events"
                async with (
                    client_session() as session,
                    session.ws_connect(url, params=query, headers=self._headers, heartbeat=30) as socket,
                ):
                    async for message in socket:
                        hear(message.json())
            await asyncio.sleep(_RETRY_SECONDS)

    async def _post(self, path: str, params: dict[str, str] | None = None, body: object = None) -> None:
        with contextlib.suppress(*_FAULTS):
            async with client_session(_CALL_SECONDS) as session:
                url = f"{self.address}/api/v1/control{path}"
                await session.post(
                    url, params=params, json=body, headers=self._headers, allow_redirects=False
                )
