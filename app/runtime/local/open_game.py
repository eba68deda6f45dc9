"""The game for as long as its store is open. Chat lasts throughout, and the battle is opened anew at need."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from functools import partial

from aiohttp import web
from msgspec import structs

from app.config import Settings
from app.master.runner import BattleRunner, open_host
from app.master.saves.checkpoints import SaveFile, save_path
from app.pacing import tune_for_serving
from app.protocol import Staging
from app.rewards.relay import Relay
from app.runtime.api.local_channel import LocalChannel
from app.runtime.control.battle_control import BattleControl
from app.runtime.control.points import PointsInBattle
from app.runtime.headless.simulated_viewers import is_simulated
from app.runtime.http_listener import listen
from app.runtime.local.channel_identity import ChannelIdentity
from app.runtime.local.control_adapter import ControlAdapter
from app.runtime.local.dashboard.pc import PcDashboard
from app.runtime.local.long_run import LongRun
from app.runtime.local.rehearsal import Rehearsal, SaveInMemory, kept_out_of_rehearsal
from app.runtime.log_file import Troubles
from app.runtime.settings.choices import changed_keys
from app.runtime.settings.form import keys_that_apply
from app.runtime.wiring import ChatInput
from app.store.database import Database, StoreError, cause_of
from chat_bot.bot import ChatBot
from chat_bot.source import ChatSink
from chat_bot.sources import PLATFORMS, ChatSources
from extension_api.control import add_control, check_token
from extension_api.dashboard.routes import add_dashboard
from extension_api.server import build_app

logger = logging.getLogger(__name__)
_LOOK_EVERY_SECONDS = 0.1
# For the wave's result and its pay to be shown first.
_AFTER_A_WAVE_SECONDS = 3


class OpenGame:
    def __init__(self, run: LongRun, database: Database, relay: Relay, troubles: Troubles) -> None:
        plan, settings = run.plan, run.settings
        self._run, self._database, self._relay, self._troubles = run, database, relay, troubles
        self.has_saved = True
        self._saves = (
            SaveInMemory(database)
            if run.is_throw_away
            else SaveFile(save_path(plan.data_dir, plan.channel), database)
        )
        self._identity = ChannelIdentity(
            database, plan.data_dir, plan.channel, lambda: self._bot.channel_id if self._bot else None
        )
        sink, self._points = self._identity.chat.sink, PointsInBattle()
        real = kept_out_of_rehearsal(sink, run.missed.append) if run.rehearsal else sink
        self._bot: ChatBot | None = None
        if settings.twitch.channel:
            # Nobody's points are taken for a battle that is thrown away.
            points = None if run.is_throw_away else self._points
            self._bot = ChatBot(settings, plan.data_dir, real.on_message, real.on_event, points)
        self._sources = ChatSources(settings, real, self._bot, PLATFORMS)
        self._rehearsal = Rehearsal(
            run.simulated_viewers, run.rehearsal.monster if run.rehearsal else "", sink
        )
        self._reading: asyncio.Task[None] | None = None
        self._stop_webhooks: Callable[[], None] = lambda: None
        self._has_changed = asyncio.Event()
        run.login.bot, run.on_change = self._bot, self._follow_settings

    async def play(self, on_serving: Callable[[int], None]) -> None:
        """Until the store must close."""
        run, identity, has_served = self._run, self._identity, False
        await identity.load()
        if identity.may_be_renamed:
            self._start_chat()
            await identity.wait_for_chat()
        while not run.must_close.is_set():
            await identity.follow()
            content, settings = run.live.content, run.settings
            runner = await self._open_battle(settings)
            control = BattleControl(runner.host, ChatInput(runner.host, settings), run.scenes)
            app = self._app_for(control, settings)
            tune_for_serving()
            async with contextlib.AsyncExitStack() as stack:
                port = await listen(stack, app, run.plan.settings.server.host, run.port)
                if not has_served:
                    on_serving(port)
                has_served = True
                await self._play(runner, control, partial(self._is_outdated, content, settings))

    async def stop_chat(self) -> None:
        self._run.login.bot = None
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    def _start_chat(self) -> None:
        self._reading = self._reading or asyncio.create_task(self._sources.run())

    async def _open_battle(self, settings: Settings) -> BattleRunner:
        """The save stays until a newer one replaces it, so no failure from here on can lose it."""
        run, database = self._run, self._database
        host = await open_host(run.plan.channel, run.live.content.catalog, settings, database, self._saves)
        if host.battle.schedule.staging != run.staging:
            host.battle.stage(**structs.asdict(run.staging))
        host.battle.on_staged = self._note_staging
        host.on_reply = lambda reply: None if is_simulated(reply.viewer) else self._sources.reply(reply)
        return BattleRunner(
            host, self._saves, database, self._relay, on_beat=lambda: self._rehearsal.attend(host)
        )

    def _note_staging(self, staging: Staging) -> None:
        if staging != self._run.staging:
            self._run.staging = staging
            self._run.parent.on_staged(staging)

    def _app_for(self, control: BattleControl, settings: Settings) -> web.Application:
        run, host, plan = self._run, control.host, self._run.plan
        app = build_app(LocalChannel(host, plan.overlay_token, lambda: self._identity.twitch_id), settings)
        add_control(
            app, ControlAdapter(host, self._sources or None, plan, self._troubles, run.parent.on_chosen)
        )
        dashboard = PcDashboard(run, control, self._database)

        async def admit(token: str) -> PcDashboard:
            check_token(token, plan.control_token)
            return dashboard

        add_dashboard(app, admit)
        return app

    def _follow_settings(self) -> None:
        run, settings = self._run, self._run.settings
        self._has_changed.set()
        if self._bot:
            self._bot.reconfigure(settings)
        self._stop_webhooks()
        if run.battle:
            run.battle.chat.reconfigure(settings)
            run.battle.host.reconfigure(settings)
            if not run.rehearsal and (types := run.webhooks.types):
                self._stop_webhooks = run.battle.host.events.listen(run.webhooks.hear, types)

    def _is_outdated(self, content: object, settings: Settings) -> bool:
        changed = set(changed_keys(self._run.settings, settings)) & keys_that_apply("between waves")
        # A new difficulty comes as new content.
        return self._run.live.content is not content or bool(changed - {"waves.difficulty"})

    async def _until_outdated(self, control: BattleControl, is_outdated: Callable[[], bool]) -> None:
        """Returns between waves or, with no break to speak of, as the next one starts."""
        host, battle = control.host, control.host.battle
        while True:
            await self._has_changed.wait()
            self._has_changed.clear()
            if not is_outdated():
                continue
            wave = battle.spawner
            while wave and battle.spawner is wave:  # noqa: ASYNC110 (no event to wait on)
                await asyncio.sleep(_LOOK_EVERY_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_AFTER_A_WAVE_SECONDS if wave else _LOOK_EVERY_SECONDS):
                    while not battle.spawner or host.has_unpaid:  # noqa: ASYNC110
                        await asyncio.sleep(_LOOK_EVERY_SECONDS)
            if is_outdated():
                logger.info("The game takes up its new content and settings.")
                return

    async def _play(
        self, runner: BattleRunner, control: BattleControl, is_outdated: Callable[[], bool]
    ) -> None:
        run, host, chat = self._run, runner.host, self._identity.chat
        run.battle, self._points.host = control, host
        self._follow_settings()
        while run.missed and not run.rehearsal:
            host.happen(run.missed.popleft())
        chat.deliver_to(ChatSink(control.chat.hear, host.happen))
        self._start_chat()
        async with asyncio.TaskGroup() as group:
            reasons = (
                run.must_close.wait(),
                self._identity.until_renamed(),
                self._until_outdated(control, is_outdated),
            )
            endings: list[asyncio.Task[object]] = [group.create_task(reason) for reason in reasons]
            jobs = [group.create_task(runner.run()), group.create_task(self._watch_chat())]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            for task in (*endings, *jobs):
                task.cancel()
        chat.deliver_to(None)
        run.battle = self._points.host = None
        self.has_saved = False
        try:
            await runner.wind_down()
            await runner.save()
            self.has_saved = True
        except (StoreError, OSError) as error:
            lost = "Its last wave or break is lost" if host.battle.roster.unstored else "Earned pay is safe"
            logger.error("The battle could not be saved: %s. %s.", cause_of(error), lost)

    async def _watch_chat(self) -> None:
        """A reader that fails ends the service, which is then started again."""
        if self._reading:
            await asyncio.shield(self._reading)
