"""`chatkeep run`: the overlay in this process, and everything else in a supervised second one."""

import contextlib
import logging
import secrets
import threading
from pathlib import Path

from app.cli import signals
from app.cli.service_plan import ServicePlan
from app.cli.supervisor import Supervisor
from app.cli.wiring import DEMO_CHANNEL, catalog_for, warn_of_missing_art, with_room_for
from app.config import Settings
from app.protocol import OVERLAY_ROUTE
from app.toml_files import InputError
from overlay.link import Link
from overlay.view.errors import NoDisplayError

logger = logging.getLogger(__name__)
DEMO_VIEWERS = 12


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
    plan = _plan(settings, data_dir, viewers)
    stop = threading.Event()
    signals.stop_on(stop, ctrl_c=True)
    link = Link("", plan.overlay_token, stop, drawn=not headless, house_rules=settings.orders.hooks)

    def on_serving(port: int) -> None:
        address = _reachable(settings.server.host)
        link.url = f"ws://{address}:{port}{OVERLAY_ROUTE.format(login=plan.channel)}"
        logger.info("Serving on http://%s:%d. Press Ctrl-C or close the window to stop.", address, port)

    supervisor = Supervisor(plan, stop, on_serving)
    with contextlib.ExitStack() as stack:
        stack.callback(supervisor.stop)
        supervisor.start()
        if stop.is_set():
            return 0
        shown = not headless and _show(stack, settings, link, stop, seconds, screenshot)
        if not shown:
            _begin(stack, link, stop, seconds)
            # In steps, since an endless wait is deaf to Ctrl-C on Windows.
            while not stop.wait(0.2):
                pass
    if screenshot and not shown:
        logger.warning("No screenshot was written, as there was no window.")
    return int(link.failed or bool(screenshot and not shown))


def _plan(settings: Settings, data_dir: Path, viewers: int | None) -> ServicePlan:
    catalog, channel = catalog_for(settings), settings.twitch.channel
    warn_of_missing_art(catalog)
    throw_away = viewers is not None or not channel
    if viewers is None:
        viewers = 0 if channel else DEMO_VIEWERS
    if not channel:
        logger.info(
            "This is a demo with %d simulated viewers. To play with your chat, add --channel NAME.", viewers
        )
    elif throw_away:
        logger.info("This is a rehearsal with %d simulated viewers. No progress is saved.", viewers)
    else:
        logger.info(
            "Progress is saved in %s.", "server.database_url" if settings.server.database_url else data_dir
        )
    return ServicePlan(
        with_room_for(settings, viewers),
        catalog.json,
        channel or DEMO_CHANNEL,
        data_dir,
        viewers,
        throw_away,
        secrets.token_urlsafe(32),
    )


def _show(
    stack: contextlib.ExitStack,
    settings: Settings,
    link: Link,
    stop: threading.Event,
    seconds: float | None,
    screenshot: Path | None,
) -> bool:
    from overlay.view.window import open_window

    try:
        window = open_window(settings.overlay, prefix=settings.chat.prefix)
    except NoDisplayError as error:
        logger.warning("No window can be opened: %s. Playing on headless.", str(error).rstrip("."))
        return False
    _begin(stack, link, stop, seconds)
    try:
        window.play(link, screenshot=screenshot)
    except OSError as error:
        if screenshot is None:
            raise
        raise InputError(f"--screenshot: {screenshot} cannot be written ({error.strerror}).") from None
    return True


def _begin(stack: contextlib.ExitStack, link: Link, stop: threading.Event, seconds: float | None) -> None:
    link.start()
    stack.callback(link.close)
    if seconds is not None:
        timer = threading.Timer(seconds, stop.set)
        timer.start()
        stack.callback(timer.cancel)


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
