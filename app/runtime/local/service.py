"""The service process: master, chat bot, API and rewards worker on one event loop."""

import asyncio
import contextlib
import gc
import logging
import secrets
import time
from collections.abc import Callable

from app.master.runner import BattleRunner, open_host
from app.master.saves.checkpoints import SaveFile, save_path
from app.master.saves.resume import Nowhere
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.simulated_viewers import SimulatedViewers, is_simulated
from app.runtime.http_listener import listen
from app.runtime.local.control_adapter import ControlAdapter
from app.runtime.local.pipe_messages import ServicePlan
from app.runtime.log_file import Troubles
from app.runtime.wiring import ChatInput
from app.store.database import THROW_AWAY, Database, StoreError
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
) -> None:
    """Runs until `stop` is set. Raises InputError if it cannot start."""
    settings, server = plan.settings, plan.settings.server
    async with contextlib.AsyncExitStack() as stack:
        troubles = stack.enter_context(Troubles(plan.earlier_troubles).listening())
        store = (
            contextlib.closing(Database(THROW_AWAY))
            if plan.throw_away
            else open_store(settings, plan.data_dir)
        )
        database = stack.enter_context(store)
        # A rehearsal's logs must not reach a real worker, nor a real log this one.
        relay = Relay("" if plan.throw_away else server.redis_url.get_secret_value())
        stack.push_async_callback(relay.close)
        saves = Nowhere() if plan.throw_away else SaveFile(save_path(plan.data_dir, plan.channel), database)
        host = await open_host(plan.channel, Catalog.from_json(plan.content_json), settings, database, saves)
        sink = ChatSink(ChatInput(host, settings).hear, host.happen)
        runner = BattleRunner(host, saves, database, relay, on_beat=_simulated_chat(plan, sink))
        bot = (
            ChatBot(settings, plan.data_dir, sink.on_message, sink.on_event)
            if settings.twitch.channel
            else None
        )
        sources = ChatSources(settings, sink, bot, PLATFORMS)
        host.on_reply = lambda reply: None if is_simulated(reply.viewer) else sources.reply(reply)
        local_channel = LocalChannel(host, plan.overlay_token, lambda: bot.channel_id if bot else None)
        app = build_app(local_channel, settings)

        def switch_to(channel: str) -> None:
            on_chosen(channel)
            # After the answer has gone out.
            asyncio.get_running_loop().call_later(0.1, stop.set)

        add_control(app, ControlAdapter(host, sources or None, plan, troubles, switch_to))
        # The libraries' objects live for good, and walking them all would stall the battle.
        gc.freeze()
        port = await listen(stack, app, server.host, server.port)
        await runner.start()
        on_serving(port)

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(part.run()) for part in (runner, sources)]
            await stop.wait()
            for task in tasks:
                task.cancel()
        try:
            await runner.wind_down()
            await runner.save()
        except (StoreError, OSError) as error:
            logger.warning("The battle could not be saved: %s.", error)


def _simulated_chat(plan: ServicePlan, sink: ChatSink) -> Callable[[], None]:
    """Each call delivers what the simulated viewers have typed since the last."""
    chat, began = plan.settings.chat, time.monotonic()
    viewers = SimulatedViewers(plan.simulated_viewers, secrets.randbits(32), chat.prefix, chat.reworded)

    def deliver() -> None:
        for viewer, text in viewers.lines(int((time.monotonic() - began) * 1000)):
            sink.on_message(viewer, text)

    return deliver
