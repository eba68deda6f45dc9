"""Run the simulation against a master, on a thread of its own: a dragged window stalls the main one."""

import asyncio
import contextlib
import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

import aiohttp

from app.config import OverlaySettings
from app.outward import client_session
from app.protocol import (
    INSTANCE_HEADER,
    PROTOCOL_VERSION,
    VERSION_HEADER,
    Event,
    Load,
    Phase,
    WaveEnded,
    encode,
)
from app.rules.house_rules import HouseRule
from app.rules.readiness import TICK_MS
from overlay.frame import Cue, Frame, Scene
from overlay.hud.style import PAUSED
from overlay.intents import Intent
from overlay.session import Session
from overlay.sim.save import StashError

logger = logging.getLogger(__name__)
_RETRY_SECONDS = 0.5
_PARTING_SECONDS = 1.5
_LOAD_EVERY_MS = 2000
_DEAD_AFTER_MS = 20_000
_MOST_CUES_WAITING = 2000
_LARGEST_MESSAGE = 64 * 2**20
_CLOSING = aiohttp.ClientWSTimeout(ws_close=0.5)


def _now_ms() -> int:
    # On Windows, monotonic() moves in steps of 16 ms.
    return time.perf_counter_ns() // 1_000_000


class MasterLink:
    """A `Feed` for the window. `url` may be changed while it runs; it is read at each connection."""

    def __init__(
        self,
        url: str,
        token: str,
        stop: threading.Event,
        *,
        drawn: bool,
        house_rules: Sequence[HouseRule] = (),
        dead_after_ms: int = _DEAD_AFTER_MS,
    ) -> None:
        self.url = url
        self.failed = False
        self.settings: OverlaySettings | None = None  # for the master to know the picture by
        # Both are called on the link's thread.
        self.on_linked: Callable[[], None] = lambda: None
        self.on_unlinked: Callable[[Exception | None], None] = lambda _: None
        self._dead_after_ms = dead_after_ms
        self._headers = {
            "Authorization": f"Bearer {token}",
            VERSION_HEADER: str(PROTOCOL_VERSION),
            INSTANCE_HEADER: secrets.token_hex(8),
        }
        self._stop = stop
        self._session = Session(cues=drawn, house_rules=house_rules)
        self._session.on_news = self._narrate
        self._newest: tuple[Frame | None, int] = None, 0
        self._cues: deque[Cue] = deque(maxlen=_MOST_CUES_WAITING)
        self._connected = False
        self._load_measured = _now_ms(), time.process_time()
        self._thread = threading.Thread(target=self._run, name="simulation", daemon=True)

    @property
    def session(self) -> Session:
        """Another thread changes it, so only read single values."""
        return self._session

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=3)

    def send(self, intent: Intent) -> None:
        self._session.send(intent)

    def finished(self) -> bool:
        return self._stop.is_set()

    def scene(self) -> Scene:
        (frame, taken_ms), now_ms = self._newest, _now_ms()
        cues = [self._cues.popleft() for _ in range(len(self._cues))]
        waiting = not self._connected or self._session.is_paused(now_ms)
        paused = PAUSED if frame and frame.status.paused else ""
        notice = "Waiting for the game server" if waiting else paused
        return Scene(frame, min(1, (now_ms - taken_ms) / TICK_MS), cues, notice, self._session.words)

    def _run(self) -> None:
        try:
            asyncio.run(self._stay_connected())
        except Exception:
            self.failed = True
            logger.exception("The simulation failed, so the game stops. Progress is safe.")
        finally:
            self._stop.set()

    async def _stay_connected(self) -> None:
        async with client_session(3) as http:
            while not self._stop.is_set():
                cause = None
                try:
                    async with http.ws_connect(
                        self.url, headers=self._headers, max_msg_size=_LARGEST_MESSAGE, timeout=_CLOSING
                    ) as socket:
                        await self._play(socket)
                except (aiohttp.ClientError, OSError, TimeoutError) as error:
                    logger.debug("No link to the master: %s", type(error).__name__)
                    cause = error
                except StashError as error:
                    logger.warning(
                        "The saved positions cannot be used (%s); the battle goes on without them.", error
                    )
                self._connected = False
                self.on_unlinked(cause)
                await asyncio.to_thread(self._stop.wait, _RETRY_SECONDS)

    async def _play(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        session = self._session
        session.receive(await _first_message(socket), _now_ms())
        self._connected, heard = True, asyncio.Event()
        self.on_linked()
        await self._send_load(socket, 0)
        listener = asyncio.create_task(self._listen(socket, heard))
        try:
            while (
                not self._stop.is_set()
                and not listener.done()
                and not session.is_paused(_now_ms() - self._dead_after_ms)
            ):
                batches = session.advance(_now_ms())
                for batch in batches:
                    await socket.send_bytes(batch)
                # No tick comes in a pause, and a ban must still show.
                paused = session.world is not None and session.world.staging.paused
                if batches or (paused and heard.is_set()):
                    await self._publish(socket)
                await self._report_load(socket)
                heard.clear()
                await _until_due(session.next_tick_ms() - session.battle_ms(_now_ms()), heard)
            if listener.done():
                listener.result()
            elif self._stop.is_set():
                await self._part(socket, heard)
        finally:
            listener.cancel()

    async def _report_load(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        since_ms, cpu_before = self._load_measured
        if (passed_ms := _now_ms() - since_ms) >= _LOAD_EVERY_MS:
            self._load_measured = _now_ms(), time.process_time()
            await self._send_load(socket, (time.process_time() - cpu_before) * 1000 / passed_ms)

    async def _send_load(self, socket: aiohttp.ClientWebSocketResponse, cpu: float) -> None:
        own = self.settings
        await socket.send_bytes(encode(Load(cpu, own.layout, own.picture) if own else Load(cpu)))

    async def _part(self, socket: aiohttp.ClientWebSocketResponse, heard: asyncio.Event) -> None:
        """Leave our state with the master, for its save."""
        async with asyncio.timeout(_PARTING_SECONDS):
            await socket.send_bytes(self._session.parting())
            while not self._session.parted:
                heard.clear()
                await heard.wait()
            await socket.send_bytes(self._session.stashed())

    async def _listen(self, socket: aiohttp.ClientWebSocketResponse, heard: asyncio.Event) -> None:
        async for message in socket:
            if message.type == aiohttp.WSMsgType.BINARY:
                self._session.receive(message.data, _now_ms())
                heard.set()

    async def _publish(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        frame, cues, views = self._session.publish()
        if frame:
            self._newest = frame, _now_ms()
        self._cues.extend(cues)
        for view in views:
            await socket.send_bytes(view)

    def _narrate(self, event: Event) -> None:
        world = self._session.world
        if isinstance(event, WaveEnded):
            logger.info("Wave %d %s.", event.wave, "won" if event.won else "lost")
        elif isinstance(event, Phase) and world and event.name == "wave" != world.phase.name:
            logger.info("Wave %d begins. Heroes on the field: %d.", event.wave, len(world.players))


async def _until_due(wait_ms: int, heard: asyncio.Event) -> None:
    """Only the long wait of an empty field is cut short by news: waking for each answer costs CPU."""
    if wait_ms <= TICK_MS:
        await asyncio.sleep(max(1, wait_ms) / 1000)
        return
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(wait_ms / 1000):
            await heard.wait()


async def _first_message(socket: aiohttp.ClientWebSocketResponse) -> bytes:
    message = await socket.receive(timeout=5)
    if message.type != aiohttp.WSMsgType.BINARY:
        raise ConnectionError("the master closed the link")
    return bytes(message.data)
