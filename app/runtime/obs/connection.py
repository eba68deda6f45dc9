"""One connection to obs-websocket: the greeting, requests and events."""

import asyncio
import base64
import contextlib
import hashlib
import itertools
from collections.abc import AsyncIterator, Callable
from typing import Any

import aiohttp

from app.outward import client_session

STEP_SECONDS = 5
NOT_FOUND, NAME_TAKEN, UNKNOWN_KIND = 600, 601, 605
_IDENTIFY, _IDENTIFIED, _EVENT, _REQUEST, _RESPONSE = 1, 2, 5, 6, 7
_SCENE_AND_OUTPUT_EVENTS = 4 | 64
_WRONG_PASSWORD = 4009
# What comes from something that is not OBS, or from one that closes.
FAULTS = (aiohttp.ClientError, OSError, ValueError, LookupError, TypeError, AttributeError)
OnEvent = Callable[[str, dict[str, Any]], None]


class WrongPassword(Exception):
    pass


class ObsRefusal(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"OBS refused with code {code}")
        self.code = code


class ObsConnection:
    def __init__(self, socket: "aiohttp.ClientWebSocketResponse[bool]", on_event: OnEvent) -> None:
        self._socket, self._on_event = socket, on_event
        self._ids = itertools.count()
        self._answers: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self.reading = asyncio.create_task(self._read())

    async def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        """Raises ObsRefusal, or one of FAULTS."""
        request_id = str(next(self._ids))
        answer = self._answers[request_id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(STEP_SECONDS):
                request = {"requestType": kind, "requestId": request_id, "requestData": fields}
                await self._socket.send_json({"op": _REQUEST, "d": request})
                await asyncio.wait([answer, self.reading], return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._answers[request_id]
        if not answer.done():
            raise ConnectionError("OBS closed")
        if not (status := answer.result()["requestStatus"])["result"]:
            raise ObsRefusal(status["code"])
        return dict(answer.result().get("responseData") or {})

    async def ask_if_able(self, kind: str, **fields: object) -> dict[str, Any]:
        """Empty if it is refused."""
        with contextlib.suppress(ObsRefusal):
            return await self.ask(kind, **fields)
        return {}

    async def _read(self) -> None:
        with contextlib.suppress(*FAULTS):
            async for message in self._socket:
                said = message.json()
                if said["op"] == _EVENT:
                    self._on_event(said["d"]["eventType"], said["d"].get("eventData") or {})
                elif said["op"] == _RESPONSE and (answer := self._answers.get(said["d"]["requestId"])):
                    answer.set_result(said["d"])


@contextlib.asynccontextmanager
async def connected(url: str, password: str, on_event: OnEvent) -> AsyncIterator[ObsConnection]:
    """Raises WrongPassword, or one of FAULTS."""
    async with client_session() as session, contextlib.AsyncExitStack() as stack:
        async with asyncio.timeout(STEP_SECONDS):
            closing = aiohttp.ClientWSTimeout(ws_close=0.3)
            socket = await stack.enter_async_context(session.ws_connect(url, heartbeat=20, timeout=closing))
            await _identify(socket, password)
        connection = ObsConnection(socket, on_event)
        stack.callback(connection.reading.cancel)
        yield connection


async def _identify(socket: "aiohttp.ClientWebSocketResponse[bool]", password: str) -> None:
    identity: dict[str, object] = {"rpcVersion": 1, "eventSubscriptions": _SCENE_AND_OUTPUT_EVENTS}
    if test := (await socket.receive_json())["d"].get("authentication"):
        identity["authentication"] = _digest(_digest(password + test["salt"]) + test["challenge"])
    await socket.send_json({"op": _IDENTIFY, "d": identity})
    answer = await socket.receive()
    if answer.type == aiohttp.WSMsgType.CLOSE and answer.data == _WRONG_PASSWORD:
        raise WrongPassword
    if answer.json()["op"] != _IDENTIFIED:
        raise ConnectionError("that is not OBS")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode(errors="replace")).digest()).decode()
