"""Start the service process, pass on what it prints, and start it again if it dies."""

import asyncio
import contextlib
import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

import truststore

from app.protocol import Staging
from app.runtime import console, signals
from app.runtime.local.pipe_messages import (
    CannotStart,
    ChannelChosen,
    Finished,
    Loaded,
    Reconfigured,
    Recovering,
    ServicePlan,
    Serving,
    Staged,
)
from app.toml_files import InputError

logger = logging.getLogger(__name__)
_RESTART_SECONDS = 1
_ORPHAN_SECONDS = 0.8
_QUIET_QUIT_SECONDS, QUIT_SECONDS = 3, 20


class Supervisor:
    """Once `stopping` is set, a service that ends is not started again."""

    def __init__(
        self,
        plan_for: Callable[[str | None], ServicePlan],
        stopping: threading.Event,
        on_serving: Callable[[int], None],
        on_staged: Callable[[Staging], None] = lambda _: None,
        on_reconfigured: Callable[[Reconfigured], None] = lambda _: None,
    ) -> None:
        """`plan_for` is given the channel that the streamer chose on the dashboard, if they have."""
        self._plan_for = plan_for
        self._chosen: str | None = None
        self._on_serving = on_serving
        self._on_staged, self._on_reconfigured = on_staged, on_reconfigured
        self._stopping = stopping
        self._launching = threading.Lock()
        self._is_playing = False
        self.has_saved = True  # After `stop`: whether the battle was.
        self._process: BaseProcess | None = None
        self._pipe: Any = None
        self._watcher = threading.Thread(target=self._watch, name="supervisor", daemon=True)

    def service_pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> None:
        """Returns once the service answers. Raises InputError if it cannot."""
        with signals.ctrl_c_ignored():
            self._launch()
        if (problem := self._relay(until_serving=True)) and not self._stopping.is_set():
            raise InputError(problem)
        self._watcher.start()

    def stop(self) -> None:
        with self._launching:
            self._stopping.set()
        if self._process is None:
            return
        with contextlib.suppress(OSError):
            self._pipe.send(None)
        # The watcher ends when the service's end of the pipe closes.
        ending = self._watcher if self._watcher.is_alive() else self._process
        ending.join(_QUIET_QUIT_SECONDS)
        if self._is_playing and ending.is_alive():
            logger.info("Still saving the battle. Please wait.")
            ending.join(QUIT_SECONDS - _QUIET_QUIT_SECONDS)
        self._process.kill()
        self._process.join()
        if self._is_playing:
            self.has_saved = False
            logger.error(
                "The battle could not be saved: the game's service did not finish. "
                "Waves that were shown as won or lost are safe."
            )

    def _launch(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_service_main, args=(theirs,), name="chatkeep service")
        process.start()
        self._process = process  # Only now, since `stop` cannot wait for one that failed to start.
        theirs.close()

    def _relay(self, *, until_serving: bool) -> str:
        """Returns why the service stopped, or nothing once it serves or if it was meant to."""
        problem = "The game's service stopped unexpectedly."
        with contextlib.suppress(EOFError, OSError):
            while True:
                match self._pipe.recv():
                    case Loaded():
                        with self._launching:
                            self._pipe.send(None if self._stopping.is_set() else self._plan_for(self._chosen))
                    case Serving(port):
                        self._is_playing = self.has_saved = True
                        self._on_serving(port)
                        if until_serving:
                            return ""
                    case ChannelChosen(channel):
                        self._chosen, problem = channel, ""
                    case Staged(staging):
                        self._on_staged(staging)
                    case Reconfigured() as news:
                        self._on_reconfigured(news)
                    case Recovering():
                        problem = ""
                    case Finished(has_saved):
                        self._is_playing, self.has_saved = False, has_saved
                    case CannotStart(message):
                        return message
                    case (level, text):
                        logger.log(level, "%s", text)
        return problem

    def _watch(self) -> None:
        wait_seconds = _RESTART_SECONDS
        while True:
            began = time.monotonic()
            problem = self._relay(until_serving=False)
            # A signal to the whole group can end the service a moment before it is seen here.
            if self._stopping.wait(0.2):
                return
            self._is_playing = False
            if problem:
                logger.warning("%s Starting it again; progress is safe.", problem)
                wait_seconds = (
                    _RESTART_SECONDS if time.monotonic() - began > 30 else min(10, wait_seconds + 1)
                )
                self._stopping.wait(wait_seconds)
            with self._launching:
                if self._stopping.is_set():
                    return
                self._pipe.close()
                self._launch()


def _service_main(pipe: Any) -> None:
    truststore.inject_into_ssl()  # A spawned process does not inherit it, and has yet to import aiohttp.
    told_to_stop, sending = threading.Event(), threading.Lock()
    # Ctrl-C reaches both processes; the parent decides, and says so on the pipe.
    signals.stop_on(told_to_stop, ctrl_c=False)
    try:
        pipe.send(Loaded())
        plan: ServicePlan | None = pipe.recv()
    except (EOFError, OSError):
        return
    if plan is None:
        return
    threading.Thread(target=_watch_parent, args=(pipe, told_to_stop), name="parent", daemon=True).start()

    def send(message: object) -> None:
        with sending, contextlib.suppress(OSError):
            pipe.send(message)

    async def run() -> None:
        from app.runtime.local.service import serve

        stop, loop = asyncio.Event(), asyncio.get_running_loop()

        def pass_on() -> None:
            told_to_stop.wait()
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(stop.set)

        threading.Thread(target=pass_on, daemon=True).start()
        has_saved = await serve(
            plan,
            stop,
            lambda port: send(Serving(port)),
            lambda channel: send(ChannelChosen(channel)),
            lambda staging: send(Staged(staging)),
            lambda: send(Recovering()),
            send,
        )
        send(Finished(has_saved))

    with console.logging_to(send):
        try:
            asyncio.run(run())
        except InputError as error:
            send(CannotStart(str(error)))
        except Exception:
            logger.exception("The service failed.")


def _watch_parent(pipe: Any, told_to_stop: threading.Event) -> None:
    """However stuck the loop is, the service does not outlive its parent by a second."""
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.recv()
            told_to_stop.set()
    told_to_stop.set()
    time.sleep(_ORPHAN_SECONDS)
    os._exit(1)
