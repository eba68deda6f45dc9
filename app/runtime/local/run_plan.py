"""Decide what a run is (a demo, a rehearsal or a real channel), and tell the streamer."""

import contextlib
import dataclasses
import logging
import secrets
import tempfile
import threading
from pathlib import Path

from pydantic import ValidationError

from app.config import Settings, TwitchSettings
from app.key_mistakes import dotted
from app.protocol import Staging
from app.runtime import desktop, log_file
from app.runtime.local.dashboard.upkeep import Upkeep
from app.runtime.local.pipe_messages import Reconfigured, ServicePlan
from app.runtime.local.remembered_picture import choices_in, staging_in
from app.runtime.local.saved_answers import amend, recall, write_control_shortcut
from app.runtime.settings.form import clashes
from app.runtime.settings.own_content import load_at_start
from app.runtime.settings.sources import SettingSources
from app.runtime.wiring import DEMO_CHANNEL, with_room_for

logger = logging.getLogger(__name__)
DEMO_VIEWERS = 12


class RunPlanner:
    def __init__(
        self,
        settings: Settings,
        data_dir: Path,
        viewers: int | None,
        sources: SettingSources | None = None,
        upkeep: Upkeep | None = None,
    ) -> None:
        """Raises InputError."""
        own = load_at_start(settings, data_dir)
        self.first_settings = self._settings = own.within(settings)
        self._data_dir, self._viewers, self._sources, self._upkeep = data_dir, viewers, sources, upkeep
        self._content_json = own.catalog.whole_json
        for key, cause in clashes(settings, own.catalog, ["triggers"]):
            logger.warning("%s: %s.", dotted(key), cause)
        self._answers = recall(data_dir)
        self._staging = staging_in(self._answers, settings.overlay)
        self._overlay_token = secrets.token_urlsafe(32)
        self._asks = not settings.twitch.channel and viewers is None
        self._keeps_records = self._greeted = False
        self.port = 0
        self.troubles = log_file.Troubles()
        self.plan = self._plan(self._answers.channel if self._asks else settings.twitch.channel)

    def plan_for(self, chosen: str | None) -> ServicePlan:
        if chosen and chosen != self.plan.settings.twitch.channel:
            self.plan = self._plan(chosen)
        settings = self.plan.settings
        # With port 0, a service that starts again takes the same one, so that open pages find it.
        server = settings.server.model_copy(update={"port": settings.server.port or self.port})
        settings = settings.model_copy(update={"server": server})
        return dataclasses.replace(
            self.plan, settings=settings, earlier_troubles=tuple(self.troubles.latest), staging=self._staging
        )

    def reconfigure(self, news: Reconfigured) -> None:
        """The address and the store stay those of the start."""
        self._settings = news.settings.model_copy(update={"server": self.first_settings.server})
        self._content_json, plan = news.content_json, self.plan
        twitch = news.settings.twitch.model_copy(update={"channel": plan.settings.twitch.channel})
        settings = with_room_for(self._settings.model_copy(update={"twitch": twitch}), plan.simulated_viewers)
        self._asks = not news.settings.twitch.channel and self._viewers is None
        self.plan = dataclasses.replace(plan, settings=settings, content_json=news.content_json)

    def note_staging(self, staging: Staging) -> None:
        before, self._staging = self._staging, staging
        if staging.layout != before.layout:
            self._remember(layout=staging.layout, layout_setting=self._settings.overlay.layout)
        if (choices := choices_in(staging, self._settings.overlay)) != choices_in(
            before, self._settings.overlay
        ):
            self._remember(picture=choices)

    def keep_records(self, stack: contextlib.ExitStack) -> None:
        """Once the service holds the data folder. A demo keeps no log there."""
        self._remember()
        if self.plan.throw_away or self._keeps_records:
            return
        self._keeps_records, settings = True, self._settings
        known = [*settings.extension.secrets, settings.server.redis_url, settings.server.database_url]
        known += [settings.obs.password, *(hook.url for hook in settings.webhooks.values())]
        hidden = [self._overlay_token, self._answers.control_token, *(s.get_secret_value() for s in known)]
        stack.enter_context(log_file.kept_in(self._data_dir, hidden))

    def show_the_way(
        self, stack: contextlib.ExitStack, address: str, *, opens_browser: bool, always: bool = False
    ) -> Path | None:
        """Returns the file that opens the dashboard. `opens_browser` counts only on a first run."""
        try:
            folder = self._data_dir
            if self.plan.throw_away:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="chatkeep-")))
            shortcut = write_control_shortcut(folder, address, self._answers.control_token)
        except OSError as error:
            logger.warning("The way to the dashboard cannot be written: %s.", error.strerror)
            return None
        logger.info("Your dashboard, to keep off stream: open %s", shortcut)
        if (always or (opens_browser and self._asks and self.plan.throw_away)) and not self._greeted:
            self._greeted = True
            threading.Thread(target=desktop.show, args=(shortcut,), daemon=True).start()
        return shortcut

    def _remember(self, **changes: object) -> None:
        with contextlib.suppress(OSError):
            amend(self._data_dir, control_token=self._answers.control_token, **changes)

    def _plan(self, channel: str) -> ServicePlan:
        try:
            twitch = TwitchSettings.model_validate({**dict(self._settings.twitch), "channel": channel})
        except ValidationError:
            twitch = self._settings.twitch
        settings, channel = self._settings.model_copy(update={"twitch": twitch}), twitch.channel
        throw_away = self._viewers is not None or not channel
        viewers = self._viewers if self._viewers is not None else 0 if channel else DEMO_VIEWERS
        if not channel:
            how = "name your channel on the dashboard, or add" if self._asks else "add"
            logger.info(
                "This is a demo with %d simulated viewers. To play with your chat, %s --channel NAME.",
                viewers,
                how,
            )
        elif throw_away:
            logger.info("This is a rehearsal with %d simulated viewers. No progress is saved.", viewers)
        else:
            logger.info(
                "Progress is saved in %s.",
                "server.database_url" if settings.server.database_url else self._data_dir,
            )
        return ServicePlan(
            with_room_for(settings, viewers),
            self._content_json,
            channel or DEMO_CHANNEL,
            self._data_dir,
            viewers,
            throw_away,
            self._overlay_token,
            self._answers.control_token,
            self._asks,
            sources=self._sources,
            first_settings=self.first_settings,
            upkeep=self._upkeep,
        )
