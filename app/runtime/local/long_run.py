"""What lasts for as long as the service process: the settings, the login and OBS."""

import asyncio
import contextlib
import logging
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from app.config import Settings
from app.protocol import Staging
from app.rules.catalog import Catalog
from app.rules.channel_events import ChannelEvent
from app.runtime.control.battle_control import BattleControl
from app.runtime.control.scenes import SceneFollower
from app.runtime.control.webhooks import Webhooks
from app.runtime.local.control_adapter import choose_channel
from app.runtime.local.dashboard.login import PageLogin
from app.runtime.local.pipe_messages import Reconfigured, ServicePlan, reachable
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.obs.link import ObsLink
from app.runtime.settings.live import LiveSettings
from app.runtime.settings.own_content import OwnContent
from app.runtime.settings.sources import SettingSources
from app.runtime.wiring import with_room_for
from app.toml_files import InputError
from extension_api.dashboard.answers import JobOutcome, Started
from extension_api.dashboard.requests import Rehearse, ReportObs
from extension_api.errors import ApiError

logger = logging.getLogger(__name__)
# So that one that is forgotten does not cost a stream's progress.
REHEARSAL_SECONDS = 600
_MOST_MISSED = 5000


@dataclass(frozen=True)
class Parent:
    """What the overlay's process is told."""

    on_chosen: Callable[[str], None]
    on_staged: Callable[[Staging], None]
    on_reconfigured: Callable[[Reconfigured], None]


class LongRun:
    def __init__(self, plan: ServicePlan, parent: Parent) -> None:
        self.plan, self.parent, self.staging, self.port = (
            plan,
            parent,
            plan.staging,
            plan.settings.server.port,
        )
        self.must_close = asyncio.Event()  # the store, for a job or for good
        self.rehearsal: Rehearse | None = None
        self.missed: deque[ChannelEvent] = deque(maxlen=_MOST_MISSED)  # in a rehearsal, for the real battle
        self.last_job: JobOutcome | None = None
        self.battle: BattleControl | None = None
        self.on_change: Callable[[], None] = lambda: None
        own = plan.settings.content.folder, plan.settings.overlay.sprites
        content = OwnContent(Catalog.from_json(plan.content_json), plan.settings.waves.difficulty, *own)
        sources = plan.sources or SettingSources(plan.data_dir, fixed=plan.settings)
        self.live = LiveSettings(sources, plan.settings, content)
        self.live.on_change = self._follow_settings
        self.settings = self._settings_now()
        self.scenes, self.webhooks, self.login = SceneFollower(), Webhooks(), PageLogin(plan.data_dir)
        self.obs = ObsLink(self.settings.obs, self._overlay_url, self._hear_obs)
        self._job: tuple[str, Callable[[], str]] | None = None
        self._next_rehearsal: Rehearse | None = None
        self._rehearsal_ends: asyncio.TimerHandle | None = None
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def is_throw_away(self) -> bool:
        return self.plan.throw_away or self.rehearsal is not None

    @property
    def simulated_viewers(self) -> int:
        return self.rehearsal.viewers if self.rehearsal else self.plan.simulated_viewers

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator["LongRun"]:
        self.webhooks.reconfigure(self.settings.webhooks)
        try:
            yield self
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(
                *self._tasks, self.login.call_off(), self.webhooks.close(), return_exceptions=True
            )

    def note_serving(self, port: int) -> None:
        """OBS is told the game's address, so it waits for that."""
        self.port = port
        self._tasks = self._tasks or [asyncio.create_task(job) for job in (self.live.watch(), self.obs.run())]

    def choose_channel(self, typed: str) -> None:
        """Raises ApiError."""
        choose_channel(self.plan, typed, self.parent.on_chosen)

    def stop_for(self, job: Callable[[], str]) -> Started:
        """The store is closed, `job` runs on a thread, and the game goes on. Raises ApiError."""
        if self._job:
            raise ApiError(409, "not_possible", "The game is busy with another job. Try again in a moment.")
        self._job = secrets.token_hex(8), job
        # After the answer has gone out.
        asyncio.get_running_loop().call_later(0.1, self.must_close.set)
        return Started(job=self._job[0])

    def rehearse(self, asked: Rehearse) -> Started:
        """Raises ApiError."""
        if asked.monster and asked.monster not in self.live.content.catalog.content.monsters:
            raise ApiError(404, "not_found", "There is no such monster.")
        if not asked.viewers and not self.rehearsal:
            raise ApiError(409, "not_possible", "No rehearsal is on.")
        done = "The rehearsal is on. Nothing in it is saved." if asked.viewers else "The rehearsal is over."
        started = self.stop_for(lambda: done)
        self._next_rehearsal = asked if asked.viewers else None
        return started

    async def do_job(self) -> None:
        """While the store is closed."""
        if self._job:
            job_id, job = self._job
            try:
                self.last_job = JobOutcome(id=job_id, ok=True, message=await asyncio.to_thread(job))
            except InputError as error:
                self.last_job = JobOutcome(id=job_id, ok=False, message=str(error))
        if self._rehearsal_ends:
            self._rehearsal_ends.cancel()
        if self._next_rehearsal:
            self._rehearsal_ends = asyncio.get_running_loop().call_later(
                REHEARSAL_SECONDS, self._end_rehearsal
            )
        self._job, self.rehearsal = None, self._next_rehearsal
        self.settings = self._settings_now()

    def _end_rehearsal(self) -> None:
        with contextlib.suppress(ApiError):
            self.rehearse(Rehearse(viewers=0))

    def _settings_now(self) -> Settings:
        settings = self.live.content.within(self._chosen_settings())
        twitch = settings.twitch.model_copy(update={"channel": self.plan.settings.twitch.channel})
        return with_room_for(settings.model_copy(update={"twitch": twitch}), self.simulated_viewers)

    def _chosen_settings(self) -> Settings:
        return (
            with_default_layout(self.live.settings, self.plan.data_dir)
            if self.plan.sources
            else self.live.settings
        )

    def _follow_settings(self) -> None:
        before, self.settings = self.settings, self._settings_now()
        content, chosen = self.live.content, self._chosen_settings()
        self.parent.on_reconfigured(Reconfigured(content.within(chosen), content.catalog.whole_json))
        self.obs.reconfigure(self.settings.obs)
        self.webhooks.reconfigure(self.settings.webhooks)
        self.on_change()
        if self.battle and before.overlay.layout != self.settings.overlay.layout:
            self.battle.host.moderation.picture.change({"layout": self.settings.overlay.layout})
        if chosen.twitch.channel not in ("", self.settings.twitch.channel):
            self.parent.on_chosen(chosen.twitch.channel)

    def _overlay_url(self) -> str:
        return f"http://{reachable(self.plan.settings.server.host)}:{self.port}/overlay"

    async def _hear_obs(self, report: ReportObs) -> None:
        if report.streaming and self.scenes.report.streaming is False:
            self._end_rehearsal()
        if self.battle:
            self.scenes.follow(report, self.battle.host)
