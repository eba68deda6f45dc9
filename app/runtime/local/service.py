"""The service process: master, chat bot, API and rewards worker on one event loop."""

import asyncio
import contextlib
from collections.abc import Callable

from app.protocol import Staging
from app.rewards.relay import Relay
from app.runtime.local.long_run import LongRun, Parent
from app.runtime.local.open_game import OpenGame
from app.runtime.local.pipe_messages import Reconfigured, ServicePlan
from app.runtime.log_file import Troubles
from app.store.database import THROW_AWAY, Database
from app.store.maintenance.startup import open_store


async def serve(
    plan: ServicePlan,
    stop: asyncio.Event,
    on_serving: Callable[[int], None],
    on_chosen: Callable[[str], None],
    on_staged: Callable[[Staging], None] = lambda _: None,
    on_damage: Callable[[], None] | None = None,
    on_reconfigured: Callable[[Reconfigured], None] = lambda _: None,
) -> bool:
    """Runs until `stop` is set, and returns whether all was saved. Raises InputError if it cannot start.

    With `on_damage`, a big store is checked during play. If it is damaged, that is called, and this stops.
    """
    loop = asyncio.get_running_loop()
    damaged: asyncio.Future[None] = loop.create_future()

    def note_damage() -> None:
        loop.call_soon_threadsafe(damaged.set_result, None)

    def serving(port: int) -> None:
        run.note_serving(port)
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
        run = await stack.enter_async_context(
            LongRun(plan, Parent(switch_to, on_staged, on_reconfigured)).running()
        )
        stopping = asyncio.create_task(stop.wait())
        stopping.add_done_callback(lambda _: run.must_close.set())
        stack.callback(stopping.cancel)
        has_saved = True
        while not stop.is_set():
            run.must_close.clear()
            has_saved = await _play_with_store(run, troubles, serving, note_damage if on_damage else None)
            await run.do_job()
    return has_saved


async def _play_with_store(
    run: LongRun, troubles: Troubles, on_serving: Callable[[int], None], on_damage: Callable[[], None] | None
) -> bool:
    # The store and Redis stay those of the start, whatever the file has said since.
    settings = run.settings.model_copy(update={"server": run.plan.settings.server})
    async with contextlib.AsyncExitStack() as stack:
        database = stack.enter_context(
            contextlib.closing(Database(THROW_AWAY))
            if run.is_throw_away
            else open_store(settings, run.plan.data_dir, on_damage=on_damage)
        )
        # A rehearsal's logs must not reach a real worker, nor a real log this one.
        relay = Relay("" if run.is_throw_away else settings.server.redis_url.get_secret_value())
        stack.push_async_callback(relay.close)
        game = OpenGame(run, database, relay, troubles)
        stack.push_async_callback(game.stop_chat)
        await game.play(on_serving)
    return game.has_saved
