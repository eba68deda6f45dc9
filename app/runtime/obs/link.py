"""Stay connected to OBS, and say which scene is on. Nothing that OBS does can raise out of here."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from app.config import ObsSettings
from app.runtime.obs import sources
from app.runtime.obs.connection import (
    FAULTS,
    STEP_SECONDS,
    ObsConnection,
    ObsRefusal,
    WrongPassword,
    connected,
)
from app.runtime.obs.sources import SourceError
from extension_api.dashboard.answers import ObsState
from extension_api.dashboard.requests import ReportObs

logger = logging.getLogger(__name__)
RETRY_SECONDS, PASSWORD_RETRY_SECONDS, REPORT_SECONDS = 2.0, 15.0, 1.0
_LONGEST_NAME = _MOST_SCENES = 200
_State = Literal["off", "connecting", "absent", "no_password", "wrong_password", "connected"]
_DETAILS: dict[_State, str] = {
    "off": "Not connected.",
    "connecting": "Connecting to OBS.",
    "absent": "OBS does not answer. Start it, and switch its WebSocket server on under Tools.",
    "no_password": "OBS is running, and wants its password.",
    "wrong_password": "OBS refuses the password. Copy it again from Show Connect Info.",
    "connected": "Connected to OBS.",
}


class ObsLink:
    def __init__(
        self,
        settings: ObsSettings,
        overlay_url: Callable[[], str],
        report: Callable[[ReportObs], Awaitable[None]],
    ) -> None:
        """`report` is called at each change, and again every second or so."""
        self._settings, self._overlay_url, self._report = settings, overlay_url, report
        self._state: _State = "connecting" if settings.address else "off"
        self._connection: ObsConnection | None = None
        self._scene, self._scenes = "", list[str]()
        self._is_streaming = self._has_source = self._is_stale = self._must_reconnect = False
        self._news, self._adding = asyncio.Event(), asyncio.Lock()

    @property
    def state(self) -> ObsState:
        has_source = self._has_source and self._state == "connected"
        return ObsState(state=self._state, detail=_DETAILS[self._state], has_source=has_source)

    def reconfigure(self, settings: ObsSettings) -> None:
        before, self._settings = self._settings, settings
        if (before.address, before.password) != (settings.address, settings.password):
            self._reconnect()
        elif self._connection:
            self._news.set()

    async def connect_now(self) -> ObsState:
        if self._state != "connected":
            self._reconnect()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(2 * STEP_SECONDS):
                while self._state == "connecting":  # noqa: ASYNC110 (no event to wait on)
                    await asyncio.sleep(0.02)
        return self.state

    async def add_source(self, kind: str) -> str:
        """Returns what was done. Raises SourceError."""
        async with self._adding:
            if (await self.connect_now()).state != "connected" or self._connection is None:
                raise SourceError(self.state.detail)
            try:
                done = await sources.add_source(self._connection, kind, self._overlay_url())
            except ObsRefusal as refusal:
                raise SourceError(
                    f"OBS would not add it (code {refusal.code}). Try the link to drag in."
                ) from None
            except FAULTS:
                raise SourceError("OBS stopped answering. Try again.") from None
            self._has_source = True
            return done

    async def run(self) -> None:
        """Runs until cancelled."""
        while True:
            self._must_reconnect, wait_s = False, None
            self._news.clear()
            if self._settings.address:
                state = await self._try()
                wait_s = RETRY_SECONDS if state == "absent" else PASSWORD_RETRY_SECONDS
                if not self._must_reconnect:
                    self._enter(state)
                await self._report(ReportObs())
            self._news.clear()
            if not self._must_reconnect:
                await self._wait_for_news(wait_s)

    def _reconnect(self) -> None:
        self._state, self._must_reconnect = "connecting" if self._settings.address else "off", True
        self._news.set()

    def _enter(self, state: _State) -> None:
        if state != self._state:
            logger.log(logging.WARNING if state == "wrong_password" else logging.INFO, "%s", _DETAILS[state])
        self._state = state

    async def _try(self) -> _State:
        try:
            password = self._settings.password.get_secret_value()
            async with connected(self._settings.address, password, self._hear) as obs:
                await self._follow(obs)
        except WrongPassword:
            return "wrong_password" if self._settings.password else "no_password"
        except (ObsRefusal, *FAULTS) as error:
            logger.debug("No link to OBS: %s", type(error).__name__)
        finally:
            self._connection = None
        return "absent"

    async def _follow(self, obs: ObsConnection) -> None:
        await self._list_scenes(obs)
        self._is_streaming = bool((await obs.ask_if_able("GetStreamStatus")).get("outputActive"))
        pages = await sources.own_pages(obs, self._overlay_url())
        for name in pages:  # If OBS started first, it shows an error page, and would never ask again.
            await obs.ask_if_able("PressInputPropertiesButton", inputName=name, propertyName="refreshnocache")
        obs.reading.add_done_callback(lambda _: self._news.set())
        while not (self._must_reconnect or obs.reading.done()):
            self._news.clear()
            if self._is_stale:
                await self._list_scenes(obs)
            scene, scenes = self._scene[:_LONGEST_NAME], tuple(name[:_LONGEST_NAME] for name in self._scenes)
            await self._report(
                ReportObs(scene=scene, scenes=scenes[:_MOST_SCENES], streaming=self._is_streaming)
            )
            if self._connection is None and not self._must_reconnect:
                self._connection, self._has_source = obs, bool(pages)
                self._enter("connected")
            await self._wait_for_news(REPORT_SECONDS)

    async def _list_scenes(self, obs: ObsConnection) -> None:
        self._is_stale, self._scene = False, ""
        listed = await obs.ask("GetSceneList")
        # OBS lists them from the bottom up. An event may have overtaken this answer.
        self._scenes = [str(scene["sceneName"]) for scene in reversed(listed["scenes"])]
        self._scene = self._scene or str(listed["currentProgramSceneName"])

    def _hear(self, kind: str, fields: dict[str, Any]) -> None:
        if kind == "CurrentProgramSceneChanged":
            self._scene = str(fields["sceneName"])
        elif kind == "StreamStateChanged":
            # While it reconnects, the stream is neither active nor over.
            is_over = fields.get("outputState", "OBS_WEBSOCKET_OUTPUT_STOPPED").endswith("_STOPPED")
            self._is_streaming = bool(fields["outputActive"]) or (self._is_streaming and not is_over)
        else:
            self._is_stale |= kind.startswith("Scene")
        self._news.set()

    async def _wait_for_news(self, at_most_s: float | None) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(at_most_s):
                await self._news.wait()
