"""The real simulation on one WebSocket, on the caller's event loop. It does not come back by itself."""

import asyncio
import contextlib

from app.master.host import steady_ms
from app.protocol import INSTANCE_HEADER, OVERLAY_ROUTE, PROTOCOL_VERSION, VERSION_HEADER
from overlay.session import Session


class PlainOverlay:
    def __init__(self, http, port, channel, key, instance):
        self.session = Session()
        self._http = http
        self._url = f"http://127.0.0.1:{port}{OVERLAY_ROUTE.format(login=channel)}"
        self._headers = {
            "Authorization": f"Bearer {key}",
            VERSION_HEADER: str(PROTOCOL_VERSION),
            INSTANCE_HEADER: instance,
        }

    async def __aenter__(self):
        self.socket = await self._http.ws_connect(self._url, headers=self._headers, max_msg_size=0)
        self.session.receive(await self.socket.receive_bytes(), steady_ms())
        self._tasks = [asyncio.create_task(job) for job in (self._listen(), self._tick())]
        return self

    async def __aexit__(self, *_):
        await self.close()

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.socket.close()

    async def _listen(self):
        async for message in self.socket:
            self.session.receive(message.data, steady_ms())

    async def _tick(self):
        with contextlib.suppress(ConnectionError):
            while True:
                if batches := self.session.advance(steady_ms()):
                    for data in (*batches, *self.session.publish()[2]):
                        await self.socket.send_bytes(data)
                await asyncio.sleep(0.025)
