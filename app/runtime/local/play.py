"""`chatkeep run`: the overlay in this process, and everything else in a supervised second one."""

import contextlib
import logging
import sys
import threading
from pathlib import Path

from app.config import Settings
from app.protocol import OVERLAY_ROUTE
from app.runtime import signals
from app.runtime.local.overlay_runner import OverlayRunner
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.supervisor import Supervisor
from app.runtime.local.usage_meter import UsageMeter, this_machine
from app.runtime.local.usage_report import report
from app.runtime.sprites import check_sprites
from overlay.link import MasterLink
from overlay.view.display.frame_pacing import FramePacing

logger = logging.getLogger(__name__)


def play(
    settings: Settings,
    data_dir: Path,
    *,
    viewers: int | None,
    headless: bool,
    seconds: float | None,
    screenshot: Path | None,
    dashboard: bool = False,
) -> int:
    """Returns the exit code. Raises InputError."""
    runner = OverlayRunner(headless, seconds, screenshot)
    check_sprites(settings.overlay)
    settings = with_default_layout(settings, data_dir)
    planner = RunPlanner(settings, data_dir, viewers)
    stop = threading.Event()
    signals.stop_on(stop, ctrl_c=True)
    link = MasterLink(
        "", planner.plan.overlay_token, stop, drawn=not headless, house_rules=settings.orders.hooks
    )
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
            planner.show_the_way(records, f"http://{address}", opens_browser=greets, always=dashboard)

        supervisor = Supervisor(planner.plan_for, stop, on_serving, planner.note_staging)
        stack.callback(supervisor.stop)
        supervisor.start()
        if stop.is_set():
            return 0
        pace = FramePacing(settings.overlay.fps)
        meter = UsageMeter(link.session, pace, supervisor.service_pid)
        if viewers is not None:
            logger.info("Let it run for two minutes. When it stops, it tells you what it cost this PC.")
            stack.enter_context(meter.running(stop))
        code = runner.run(settings, link, stop, pace)
    if viewers is not None and not link.failed:
        logger.info("%s", report(list(meter.readings), this_machine(), settings.overlay, pace.graphics))
    return code if supervisor.has_saved else 1


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
