"""`chatkeep run`: the overlay in this process, and everything else in a supervised second one."""

import contextlib
import gc
import logging
import sys
import threading
from pathlib import Path

from app.cli import signals
from app.cli.cost_meter import CostMeter, this_machine
from app.cli.cost_report import report
from app.cli.planner import Planner
from app.cli.supervisor import Supervisor
from app.config import Settings
from app.protocol import OVERLAY_ROUTE
from app.toml_files import InputError
from overlay.link import Link
from overlay.view.errors import NoDisplayError
from overlay.view.pace import Pace

logger = logging.getLogger(__name__)


def play(
    settings: Settings,
    data_dir: Path,
    *,
    viewers: int | None,
    headless: bool,
    seconds: float | None,
    screenshot: Path | None,
) -> int:
    """Returns the exit code. Raises InputError."""
    if screenshot and headless:
        raise InputError("--screenshot needs the window, so it cannot go with --headless.")
    if screenshot and not screenshot.parent.is_dir():
        raise InputError(f"--screenshot: there is no folder at {screenshot.parent}.")
    planner = Planner(settings, data_dir, viewers)
    stop = threading.Event()
    signals.stop_on(stop, ctrl_c=True)
    link = Link("", planner.plan.overlay_token, stop, drawn=not headless, house_rules=settings.orders.hooks)
    # Only for a person at a console, on a run that nothing else has shaped.
    greets = bool(sys.stdin and sys.stdin.isatty()) and not headless and seconds is None

    with contextlib.ExitStack() as stack:
        stack.enter_context(planner.troubles.listening())
        records = stack.enter_context(contextlib.ExitStack())

        def on_serving(port: int) -> None:
            address = f"{_reachable(settings.server.host)}:{port}"
            link.url = f"ws://{address}{OVERLAY_ROUTE.format(login=planner.plan.channel)}"
            planner.port = port
            planner.keep_records(records)
            logger.info("Serving on http://%s. Press Ctrl-C or close the window to stop.", address)
            planner.show_the_way(records, f"http://{address}", opens_browser=greets)

        supervisor = Supervisor(planner.plan_for, stop, on_serving)
        stack.callback(supervisor.stop)
        supervisor.start()
        if stop.is_set():
            return 0
        pace = Pace(settings.overlay.fps)
        meter = CostMeter(link.session, pace, supervisor.service_pid)
        if viewers is not None:
            logger.info("Let it run for two minutes. When it stops, it tells you what it cost this PC.")
            stack.enter_context(meter.running(stop))
        shown = not headless and _show(stack, settings, link, stop, seconds, screenshot, pace)
        if not shown:
            _begin(stack, link, stop, seconds)
            # In steps, since an endless wait is deaf to Ctrl-C on Windows.
            while not stop.wait(0.2):
                pass
    if viewers is not None and not link.failed:
        logger.info("%s", report(list(meter.readings), this_machine(), settings.overlay, pace.graphics))
    if screenshot and not shown:
        logger.warning("No screenshot was written, as there was no window.")
    return int(link.failed or bool(screenshot and not shown))


def _show(
    stack: contextlib.ExitStack,
    settings: Settings,
    link: Link,
    stop: threading.Event,
    seconds: float | None,
    screenshot: Path | None,
    pace: Pace | None = None,
) -> bool:
    from overlay.view.window import open_window

    try:
        window = open_window(settings.overlay, chat=settings.chat)
    except NoDisplayError as error:
        logger.warning("No window can be opened: %s. Playing on headless.", str(error).rstrip("."))
        return False
    _begin(stack, link, stop, seconds)
    try:
        window.play(link, screenshot=screenshot, pace=pace)
    except OSError as error:
        if screenshot is None:
            raise
        raise InputError(f"--screenshot: {screenshot} cannot be written ({error.strerror}).") from None
    return True


def _begin(stack: contextlib.ExitStack, link: Link, stop: threading.Event, seconds: float | None) -> None:
    # The libraries' objects live for good, and walking them all would stall a frame and a tick.
    gc.collect()
    gc.freeze()
    link.start()
    stack.callback(link.close)
    if seconds is not None:
        timer = threading.Timer(seconds, stop.set)
        timer.start()
        stack.callback(timer.cancel)


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
