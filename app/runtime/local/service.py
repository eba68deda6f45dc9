"""The service process: master, chat bot, API and rewards worker on one event loop."""

import asyncio
import contextlib
import gc
import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from app.master.host import Host, steady_ms
from app.master.saves.checkpoints import keep_checkpoints, save_path, write_save
from app.rewards.pipeline import RewardPipeline
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.viewer import Viewer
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
from extension_api.control import add_control
from extension_api.server import build_app

logger = logging.getLogger(__name__)
_BEAT_SECONDS = 0.25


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
        save = None if plan.throw_away else save_path(plan.data_dir, plan.channel)
        host = await Host.open(
            plan.channel,
            Catalog.from_json(plan.content_json),
            settings,
            database,
            clock=steady_ms,
            seeds=lambda: secrets.randbits(63),
            save=save,
        )
        pipeline, chat = RewardPipeline(host, database, relay), ChatInput(host, settings)
        host.on_sealed = pipeline.wake
        bot = _bot(plan, host, chat) if settings.twitch.channel else None
        local_channel = LocalChannel(host, plan.overlay_token, lambda: bot.channel_id if bot else None)
        app = build_app(local_channel, settings)

        def switch_to(channel: str) -> None:
            on_chosen(channel)
            # After the answer has gone out.
            asyncio.get_running_loop().call_later(0.1, stop.set)

        add_control(app, ControlAdapter(host, bot, plan, troubles, switch_to))
        # The libraries' objects live for good, and walking them all would stall the battle.
        gc.freeze()
        on_serving(await listen(stack, app, server.host, server.port))

        async with asyncio.TaskGroup() as group:
            jobs = [pipeline.run(), _beat(host, chat, plan), *([bot.run()] if bot else [])]
            jobs += [keep_checkpoints(save, host.battle)] if save else []
            tasks = [group.create_task(job) for job in jobs]
            await stop.wait()
            for task in tasks:
                task.cancel()
        await _wind_down(host, save)


def _bot(plan: ServicePlan, host: Host, chat: ChatInput) -> ChatBot:
    def hear(viewer: Viewer, text: str) -> None:
        chat.hear(viewer, text)

    bot = ChatBot(plan.settings, plan.data_dir, hear, host.happen)
    host.on_reply = lambda reply: None if is_simulated(reply.viewer) else bot.reply(reply)
    return bot


async def _beat(host: Host, chat: ChatInput, plan: ServicePlan) -> None:
    crowd, began = (
        SimulatedViewers(
            plan.simulated_viewers,
            secrets.randbits(32),
            plan.settings.chat.prefix,
            plan.settings.chat.reworded,
        ),
        time.monotonic(),
    )
    while True:
        host.beat()
        for viewer, text in crowd.lines(int((time.monotonic() - began) * 1000)):
            chat.hear(viewer, text)
        await asyncio.sleep(_BEAT_SECONDS)


async def _wind_down(host: Host, save: Path | None) -> None:
    """Sealed is safe: the next start pays whatever is still unpaid."""
    await host.commands_served()
    host.battle.clock.disconnect()
    host.battle.wind_down()
    try:
        await host.store_sealed(time.time())
        if save:
            write_save(save, host.battle, time.time())
    except (StoreError, OSError) as error:
        logger.warning("The battle could not be saved: %s.", error)
