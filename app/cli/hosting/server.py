"""`chatkeep server`: the masters of many channels, their chat, and the API for every channel."""

import asyncio
import contextlib
import gc
import logging
import secrets
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.typedefs import Handler

from app.cli import hero_view
from app.cli.hosting.directory import Directory
from app.cli.hosting.operations import add_operations, shared_relay, shared_store
from app.cli.hosting.owned import OwnedChannel
from app.cli.hosting.routed import Routes
from app.cli.listening import listen
from app.cli.wiring import ChatInlet, catalog_for, parser_for
from app.config import Settings
from app.hosting import notes
from app.hosting.exchange import Exchange, RefusedError, unanswered
from app.hosting.leases import Leases
from app.hosting.metrics import ServerMetrics
from app.hosting.steward import Steward
from app.hosting.tenure import Grounds, Tenure
from app.master.battle import Battle
from app.rewards.relay import redis_client
from app.rules.town import Town
from app.rules.viewer import Viewer
from app.store.database import StoreError
from app.toml_files import InputError
from chat_bot.hub import ChatHub
from extension_api.errors import ApiError
from extension_api.server import build_app

logger = logging.getLogger(__name__)
_STORE_THREADS = 8
_STOP_SECONDS = 20


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    """Raises InputError if it cannot start."""
    async with started(settings) as server:
        # A full collection walks every socket and hero, and all the battles wait for it.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        logger.info("Serving on http://%s:%d as %s.", settings.server.host, server.port, server.name)
        await stop.wait()


@contextlib.asynccontextmanager
async def started(settings: Settings) -> AsyncIterator["Server"]:
    """On the way out, every battle is left in the store for another server to carry on."""
    catalog = catalog_for(settings)
    parser_for(catalog, settings)
    for channel in settings.hosting.chat:
        try:
            parser_for(catalog, settings.for_hosted(channel))
        except InputError as error:
            raise InputError(f"hosting.chat.{channel}: {error}") from None
    async with contextlib.AsyncExitStack() as stack:
        relay = await stack.enter_async_context(shared_relay(settings))
        database = stack.enter_context(shared_store(settings, threads=_STORE_THREADS))
        redis = redis_client(settings.server.redis_url.get_secret_value())
        stack.push_async_callback(redis.aclose)
        exchange = Exchange(redis, f"server-{secrets.token_hex(4)}")
        grounds = Grounds(
            settings,
            catalog,
            database,
            relay,
            lambda channel, user: exchange.ask(channel, notes.Recall(user)),
        )
        server = Server(grounds, exchange, Leases(redis, exchange.server))
        server.port = await listen(stack, server.app, settings.server.host, settings.server.port)
        async with asyncio.TaskGroup() as group:
            parts = exchange, server.steward, server.chat, server.metrics
            tasks = [group.create_task(part.run()) for part in parts]
            try:
                yield server
            finally:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_STOP_SECONDS):
                        await server.steward.stop()
                for task in tasks:
                    task.cancel()


class Server:
    def __init__(self, grounds: Grounds, exchange: Exchange, leases: Leases) -> None:
        self.name, self.port = exchange.server, 0
        self.steward = Steward(grounds, leases, exchange)
        self.chat = ChatHub(grounds.settings)
        self.metrics = ServerMetrics(grounds.database, grounds.relay)
        self._exchange = exchange
        self._owned: dict[str, OwnedChannel] = {}

        blank = Battle(grounds.catalog, grounds.settings, "", Town(), lambda: 0)
        guide = hero_view.guide(blank, grounds.settings.chat.prefix)
        directory = Directory(Routes(grounds, exchange, self.steward, self.metrics, blank, guide))
        self.app = build_app(directory, grounds.settings)
        self.app.middlewares.append(self._count_rejections)
        add_operations(self.app, self.metrics, self._unready)

        exchange.owns, exchange.answer, exchange.on_news = (
            self._owned.__contains__,
            self._answer,
            directory.hear,
        )
        self.steward.on_begun, self.steward.on_ended = self._begin, self._end
        tenures = self.steward.owned.values()
        self.metrics.channels.set_function(lambda: len(tenures))
        self.metrics.heroes.set_function(lambda: sum(len(t.host.battle.roster.heroes) for t in tenures))
        self.metrics.overlays.set_function(lambda: sum(t.overlay is not None for t in tenures))
        self.metrics.chats.set_function(lambda: sum(map(self.chat.is_reading, self._owned)))

    def _begin(self, tenure: Tenure) -> None:
        host, inlet = tenure.host, ChatInlet(tenure.host, tenure.host.settings)
        host.on_served, host.on_update = self.metrics.count_command, self.metrics.count_refusals
        self._owned[host.channel] = OwnedChannel(tenure, self._exchange)

        def hear(viewer: Viewer, text: str) -> None:
            inlet.hear(viewer, text)

        self.chat.add(host.channel, hear, host.happen, tenure.learn_twitch_id, host.settings.chat.shared_chat)

    def _end(self, tenure: Tenure) -> None:
        self.chat.remove(tenure.host.channel)
        del self._owned[tenure.host.channel]

    async def _answer(self, channel: str, query: notes.Query) -> str:
        # The lease is ours, and the battle is being taken up or put away.
        if (owned := self._owned.get(channel)) is None:
            raise unanswered()
        if isinstance(query, notes.HandOver):
            await self.steward.hand_over(owned.tenure, query.instance)
            return ""
        if isinstance(query, notes.Recall):
            try:
                await owned.tenure.postings.let_go(query.user_id)
            except StoreError:
                raise RefusedError(503, "store_unavailable", "The store cannot be written.") from None
            return ""
        return await owned.answer(query)

    def _unready(self) -> str:
        if self.steward.is_stopping:
            return "This server is stopping."
        return "" if self._exchange.is_listening else "This server does not hear the others yet."

    @web.middleware
    async def _count_rejections(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except ApiError as error:
            self.metrics.count_rejection("api", error.code)
            raise
