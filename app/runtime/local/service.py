"""The service process: master, chat bot, API and rewards worker on one event loop."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Callable

from aiohttp import web
from msgspec import structs

from app.master.battle import Battle
from app.master.host import Host
from app.master.runner import BattleRunner, open_host
from app.master.saves.checkpoints import SaveFile, save_path
from app.master.saves.resume import Nowhere
from app.pacing import tune_for_serving
from app.protocol import Staging
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.simulated_viewers import SimulatedViewers, asked_of_chat, is_simulated
from app.runtime.http_listener import listen
from app.runtime.local.channel_identity import ChannelIdentity
from app.runtime.local.control_adapter import ControlAdapter
from app.runtime.local.pipe_messages import ServicePlan
from app.runtime.log_file import Troubles
from app.runtime.wiring import ChatInput
from app.store.database import THROW_AWAY, Database, StoreError, cause_of
from app.store.maintenance.startup import open_store
from chat_bot.bot import ChatBot
from chat_bot.source import ChatSink
from chat_bot.sources import PLATFORMS, ChatSources
from extension_api.control import add_control
from extension_api.server import build_app

logger = logging.getLogger(__name__)


async def serve(
    plan: ServicePlan,
    stop: asyncio.Event,
    on_serving: Callable[[int], None],
    on_chosen: Callable[[str], None],
    on_staged: Callable[[Staging], None] = lambda _: None,
    on_damage: Callable[[], None] | None = None,
) -> bool:
    """Runs until `stop` is set, and returns whether all was saved. Raises InputError if it cannot start.

    With `on_damage`, a big store is checked during play. If it is damaged, that is called, and this stops.
    """
    settings, loop = plan.settings, asyncio.get_running_loop()
    damaged: asyncio.Future[None] = loop.create_future()

    def note_damage() -> None:
        loop.call_soon_threadsafe(damaged.set_result, None)

    def serving(port: int) -> None:
        on_serving(port)
        # Not sooner, since a service that stops before it has served ends the run.
        if on_damage:
            damaged.add_done_callback(lambda _: on_damage())
            damaged.add_done_callback(lambda _: stop.set())

    def switch_to(channel: str) -> None:
        on_chosen(channel)
        # After the answer has gone out.
        loop.call_later(0.1, stop.set)

    async with contextlib.AsyncExitStack() as stack:
        troubles = stack.enter_context(Troubles(plan.earlier_troubles).listening())
        store = (
            contextlib.closing(Database(THROW_AWAY))
            if plan.throw_away
            else open_store(settings, plan.data_dir, on_damage=note_damage if on_damage else None)
        )
        database = stack.enter_context(store)
        # A rehearsal's logs must not reach a real worker, nor a real log this one.
        relay = Relay("" if plan.throw_away else settings.server.redis_url.get_secret_value())
        stack.push_async_callback(relay.close)
        service = _Service(plan, database, relay, troubles, switch_to, on_staged)
        stack.push_async_callback(service.stop_chat)
        await service.run(stop, serving)
    return service.has_saved


class _Service:
    """Chat lasts for the whole run. The battle and its API are opened anew if the channel was renamed."""

    def __init__(
        self,
        plan: ServicePlan,
        database: Database,
        relay: Relay,
        troubles: Troubles,
        on_chosen: Callable[[str], None],
        on_staged: Callable[[Staging], None],
    ) -> None:
        settings = plan.settings
        self._plan, self._database, self._relay, self._troubles = plan, database, relay, troubles
        self._on_chosen, self._on_staged = on_chosen, on_staged
        self._staging = plan.staging
        self.has_saved = True
        self._identity: ChannelIdentity = ChannelIdentity(
            database, plan.data_dir, plan.channel, lambda: bot.channel_id if bot else None
        )
        sink = self._identity.chat.sink
        bot = (
            ChatBot(settings, plan.data_dir, sink.on_message, sink.on_event)
            if settings.twitch.channel
            else None
        )
        self._sources = ChatSources(settings, sink, bot, PLATFORMS)
        self._simulated_chat = _simulated_chat(plan, sink)
        self._reading: asyncio.Task[None] | None = None

    async def run(self, stop: asyncio.Event, on_serving: Callable[[int], None]) -> None:
        server, identity, port = self._plan.settings.server, self._identity, 0
        await identity.load()
        if identity.may_be_renamed:
            self._start_chat()
            await identity.wait_for_chat()
        while not stop.is_set():
            await identity.follow()
            runner = await self._open_battle()
            app = self._app_for(runner.host)
            tune_for_serving()
            async with contextlib.AsyncExitStack() as stack:
                if port:
                    await listen(stack, app, server.host, port)
                else:
                    port = await listen(stack, app, server.host, server.port)
                    on_serving(port)
                await self._play(runner, stop)

    async def stop_chat(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    def _start_chat(self) -> None:
        self._reading = self._reading or asyncio.create_task(self._sources.run())

    async def _open_battle(self) -> BattleRunner:
        """The save stays until a newer one replaces it, so no failure from here on can lose it."""
        plan, database = self._plan, self._database
        saves = Nowhere() if plan.throw_away else SaveFile(save_path(plan.data_dir, plan.channel), database)
        catalog = Catalog.from_json(plan.content_json)
        host = await open_host(plan.channel, catalog, plan.settings, database, saves)
        if host.battle.schedule.staging != self._staging:
            host.battle.stage(**structs.asdict(self._staging))
        host.battle.on_staged = self._note_staging
        host.on_reply = lambda reply: None if is_simulated(reply.viewer) else self._sources.reply(reply)
        return BattleRunner(
            host, saves, database, self._relay, on_beat=lambda: self._simulated_chat(host.battle)
        )

    def _note_staging(self, staging: Staging) -> None:
        if staging != self._staging:
            self._staging = staging
            self._on_staged(staging)

    def _app_for(self, host: Host) -> web.Application:
        plan = self._plan
        app = build_app(
            LocalChannel(host, plan.overlay_token, lambda: self._identity.twitch_id), plan.settings
        )
        controls = ControlAdapter(host, self._sources or None, plan, self._troubles, self._on_chosen)
        add_control(app, controls, controls)
        return app

    async def _play(self, runner: BattleRunner, stop: asyncio.Event) -> None:
        host, chat = runner.host, self._identity.chat
        chat.deliver_to(ChatSink(ChatInput(host, host.settings).hear, host.happen))
        self._start_chat()
        async with asyncio.TaskGroup() as group:
            endings = [group.create_task(stop.wait()), group.create_task(self._identity.until_renamed())]
            jobs = [group.create_task(runner.run()), group.create_task(self._watch_chat())]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            for task in (*endings, *jobs):
                task.cancel()
        chat.deliver_to(None)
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


def _simulated_chat(plan: ServicePlan, sink: ChatSink) -> Callable[[Battle], None]:
    """Each call delivers what the simulated viewers have typed since the last."""
    chat, began = plan.settings.chat, time.monotonic()
    viewers = SimulatedViewers(
        plan.simulated_viewers, secrets.randbits(32), chat.prefix, chat.reworded, show_off=True
    )

    def deliver(battle: Battle) -> None:
        for viewer, text in viewers.lines(int((time.monotonic() - began) * 1000), asked_of_chat(battle)):
            sink.on_message(viewer, text)

    return deliver
