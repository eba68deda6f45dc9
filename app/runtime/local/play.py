"""`chatkeep run`: the overlay in this process, and everything else in a supervised second one."""

import contextlib
import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from app.config import Settings
from app.protocol import OVERLAY_ROUTE
from app.runtime import signals
from app.runtime.control.remote import RemoteControl
from app.runtime.local.dashboard.upkeep import Upkeep
from app.runtime.local.overlay_runner import OverlayRunner
from app.runtime.local.pipe_messages import Reconfigured, reachable
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.second_launch import noted_as_running, opened_the_running_game
from app.runtime.local.supervisor import Supervisor
from app.runtime.local.usage_meter import UsageMeter, this_machine
from app.runtime.local.usage_report import report
from app.runtime.settings.sources import SettingSources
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
    sources: SettingSources | None = None,
    upkeep: Upkeep | None = None,
) -> int:
    """Returns the exit code. Raises InputError."""
    runner = OverlayRunner(headless, seconds, screenshot)
    check_sprites(settings.overlay)
    # A script that starts a second copy is still told that it cannot.
    is_a_persons = viewers is None and (dashboard or not (headless or seconds is not None))
    if is_a_persons and opened_the_running_game(settings, data_dir):
        return 0
    settings = with_default_layout(settings, data_dir)
    with contextlib.ExitStack() as stack:
        note = (
            stack.enter_context(noted_as_running(settings, data_dir)) if viewers is None else lambda *_: None
        )
        planner = RunPlanner(settings, data_dir, viewers, sources, upkeep)
        return _play(planner, runner, note, viewers, dashboard=dashboard)


def _play(
    planner: RunPlanner,
    runner: OverlayRunner,
    note_running: Callable[[str, Path | None], None],
    viewers: int | None,
    *,
    dashboard: bool,
) -> int:
    settings, headless = planner.first_settings, runner.headless
    stop = threading.Event()
    signals.stop_on(stop, ctrl_c=True)
    link = MasterLink(
        "", planner.plan.overlay_token, stop, drawn=not headless, house_rules=settings.orders.hooks
    )
    remote = RemoteControl("", planner.plan.control_token)
    # Only for a person at a console, on a run that nothing else has shaped.
    greets = bool(sys.stdin and sys.stdin.isatty()) and not headless and runner.seconds is None

    with contextlib.ExitStack() as stack:
        stack.enter_context(planner.troubles.listening())
        records = stack.enter_context(contextlib.ExitStack())

        def on_serving(port: int) -> None:
            address = f"{reachable(settings.server.host)}:{port}"
            link.url = f"ws://{address}{OVERLAY_ROUTE.format(login=planner.plan.channel)}"
            planner.port = port
            planner.keep_records(records)
            logger.info("Serving on http://%s. Press Ctrl-C or close the window to stop.", address)
            shortcut = planner.show_the_way(
                records, f"http://{address}", opens_browser=greets, always=dashboard
            )
            note_running(planner.plan.settings.twitch.channel, shortcut)
            remote.address = f"http://{address}"

        def on_reconfigured(news: Reconfigured) -> None:
            planner.reconfigure(news)
            link.settings = news.settings.overlay
            runner.sprites.follow(news.settings.overlay.sprites)

        supervisor = Supervisor(planner.plan_for, stop, on_serving, planner.note_staging, on_reconfigured)
        stack.callback(supervisor.stop)
        supervisor.start()
        if stop.is_set():
            return 0
        pace = FramePacing(settings.overlay.fps)
        meter = UsageMeter(link.session, pace, supervisor.service_pid)
        if viewers is not None:
            logger.info("Let it run for two minutes. When it stops, it tells you what it cost this PC.")
            stack.enter_context(meter.running(stop))
        code = runner.run(settings, link, stop, pace, remote.call_layout)
    if viewers is not None and not link.failed:
        logger.info("%s", report(list(meter.readings), this_machine(), settings.overlay, pace.graphics))
    return code if supervisor.has_saved else 1
