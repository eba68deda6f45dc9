"""`chatkeep server`: the masters of many channels, their chat, and the API for every channel."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.typedefs import Handler

from app.cluster import messages
from app.cluster.leases import Leases
from app.cluster.metrics import ServerMetrics
from app.cluster.owned_battle import OwnedBattle, ServerResources
from app.cluster.ownership import ChannelOwnership
from app.cluster.rpc import RefusedError, Rpc, unanswered
from app.config import Settings
from app.master.battle import Battle
from app.pacing import tune_for_serving
from app.rewards.relay import redis_client
from app.rules.town import Town
from app.runtime.api import presenters
from app.runtime.api.hosted_game import HostedGame
from app.runtime.api.owned_channel import OwnedChannel
from app.runtime.api.routed_channel import Routes
from app.runtime.held_chat import HeldChat
from app.runtime.hosted.key_format import channel_of_key
from app.runtime.hosted.owned_control import ControlQuery, OwnedControl, hosts_own
from app.runtime.hosted.readiness import add_operations, shared_relay, shared_store
from app.runtime.hosted.routed_dashboard import RoutedDashboard
from app.runtime.http_listener import listen
from app.runtime.settings.choices import Given
from app.runtime.sprites import check_sprites, warn_of_missing_art
from app.runtime.wiring import catalog_for, parser_for
from app.store.database import StoreError
from app.toml_files import InputError
from chat_bot.source import ChatSink
from chat_bot.sources import PLATFORMS, ChatSources
from chat_bot.twitch.irc.hub import ChatHub
from chat_bot.twitch.irc.hub_source import HubSource
from extension_api.control import add_control_page
from extension_api.dashboard.routes import add_dashboard
from extension_api.errors import ApiError
from extension_api.server import build_app

logger = logging.getLogger(__name__)
_STORE_THREADS = 8
_STOP_SECONDS = 20


async def serve(settings: Settings, stop: asyncio.Event) -> bool:
    """Returns whether every battle was saved. Raises InputError if it cannot start."""
    async with started(settings) as server:
        tune_for_serving()
        logger.info("Serving on http://%s:%d as %s.", settings.server.host, server.port, server.name)
        await stop.wait()
    if unsaved := sorted(server.ownership.unsaved):
        logger.error("Stopping with battles unsaved: #%s.", ", #".join(unsaved))
    return not unsaved


@contextlib.asynccontextmanager
async def started(settings: Settings) -> AsyncIterator["Server"]:
    """On the way out, every battle is left in the store for another server to carry on."""
    catalog = catalog_for(settings)
    check_sprites(settings.overlay)
    warn_of_missing_art(catalog, sprites=settings.overlay.sprites)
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
        rpc = Rpc(redis, f"server-{secrets.token_hex(4)}")
        resources = ServerResources(
            settings,
            catalog,
            database,
            relay,
            lambda channel, user: rpc.ask(channel, messages.Recall(user)),
            with_choices=lambda given, choices: Given.all_by(given, "your host").with_usable(choices)[0],
        )
        server = Server(resources, rpc, Leases(redis, rpc.server))
        server.port = await listen(stack, server.app, settings.server.host, settings.server.port)
        async with asyncio.TaskGroup() as group:
            parts = rpc, server.ownership, server.chat, server.metrics
            tasks = [group.create_task(part.run()) for part in parts]
            try:
                yield server
            finally:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_STOP_SECONDS):
                        await server.ownership.stop()
                for task in tasks:
                    task.cancel()


class Server:
    def __init__(self, resources: ServerResources, rpc: Rpc, leases: Leases) -> None:
        self.name, self.port = rpc.server, 0
        self.ownership = ChannelOwnership(resources, leases, rpc)
        self.chat = ChatHub(resources.settings)
        self.metrics = ServerMetrics(resources.database, resources.relay)
        self._rpc = rpc
        self._resources = resources
        self._owned: dict[str, OwnedChannel] = {}
        self._controls: dict[str, OwnedControl] = {}
        self._dashboards: dict[str, RoutedDashboard] = {}

        blank = Battle(resources.catalog, resources.settings, "", Town(), lambda: 0)
        guide = presenters.guide(blank, resources.settings.chat.prefix)
        self._directory = directory = HostedGame(
            Routes(resources, rpc, self.ownership, self.metrics, blank, guide)
        )
        self.app = build_app(directory, resources.settings, hosted=True)
        self.app.middlewares.append(self._count_rejections)
        add_control_page(self.app)
        add_dashboard(self.app, self._dashboard_with_key, hosted=True)
        add_operations(self.app, self.metrics, self._unready)

        rpc.owns, rpc.answer, rpc.on_news = (
            self._owned.__contains__,
            self._answer,
            self._hear,
        )
        self.ownership.on_begun, self.ownership.on_ended = self._begin, self._end
        tenures = self.ownership.owned.values()
        self.metrics.channels.set_function(lambda: len(tenures))
        self.metrics.heroes.set_function(lambda: sum(len(t.host.battle.roster.heroes) for t in tenures))
        self.metrics.overlays.set_function(lambda: sum(t.overlay is not None for t in tenures))
        self.metrics.chats.set_function(lambda: sum(map(self.chat.is_reading, self._owned)))

    def _begin(self, owned_battle: OwnedBattle) -> None:
        host = owned_battle.host
        host.on_served, host.on_update = self.metrics.count_command, self.metrics.count_refusals
        self._owned[host.channel] = OwnedChannel(owned_battle, self._rpc)
        control = self._controls[host.channel] = OwnedControl(
            host, hosts_own(self._resources.settings, host.channel), self._rpc
        )
        owned_battle.add_job(control.run())
        chat = HeldChat(lambda: owned_battle.id_check.holds_chat)
        chat.deliver_to(ChatSink(control.chat.hear, host.happen))
        owned_battle.id_check.on_passed, sink = chat.release, chat.sink
        twitch = HubSource(self.chat, host.channel, host.settings, sink, owned_battle.learn_twitch_id)
        sources = ChatSources(host.settings, sink, twitch, PLATFORMS)
        host.on_reply = sources.reply
        owned_battle.add_job(sources.run())

    def _end(self, owned_battle: OwnedBattle) -> None:
        del self._owned[owned_battle.host.channel], self._controls[owned_battle.host.channel]

    async def _dashboard_with_key(self, key: str) -> RoutedDashboard:
        channel = await self._directory.channel(login) if (login := channel_of_key(key)) else None
        if channel is None or not await channel.admits_overlay(key):
            raise ApiError(401, "bad_token", "This is not a channel's key.")
        if channel.login not in self._dashboards:
            self._dashboards[channel.login] = RoutedDashboard(channel.login, self._resources, self._rpc)
        return self._dashboards[channel.login]

    def _hear(self, news: messages.News) -> None:
        if not isinstance(news, messages.EventNews):
            self._directory.hear(news)
        elif dashboard := self._dashboards.get(news.channel):
            dashboard.hear(news)

    async def _answer(self, channel: str, query: messages.Query) -> str:
        # The lease is ours, and the battle is being taken up or put away.
        if (owned := self._owned.get(channel)) is None:
            raise unanswered()
        if isinstance(query, messages.HandOver):
            await self.ownership.hand_over(owned.owned_battle, query.instance)
            return ""
        if isinstance(query, messages.Recall):
            try:
                await owned.owned_battle.hero_claims.let_go(query.user_id)
            except StoreError:
                raise RefusedError(503, "store_unavailable", "The store cannot be written.") from None
            return ""
        if isinstance(query, ControlQuery):
            return await self._controls[channel].answer(query)
        return await owned.answer(query)

    def _unready(self) -> str:
        if self.ownership.is_stopping:
            return "This server is stopping."
        return "" if self._rpc.is_listening else "This server does not hear the others yet."

    @web.middleware
    async def _count_rejections(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except ApiError as error:
            self.metrics.count_rejection("api", error.code)
            raise
