"""What the HTTP API may see of a running battle."""

import hmac
import math
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from app.config import Settings
from app.master.host import Host
from app.master.viewers.browser_links import CODE_SECONDS, TOKEN_PREFIX
from app.master.viewers.moderation import Moderation
from app.rules.commands import Command, Source
from app.rules.content import Content
from app.rules.profile import level_at
from app.rules.viewer import Viewer
from app.runtime.api import presenters
from app.runtime.api.chronicle import chronicle_of
from app.store.batches import shared
from app.store.database import StoreBusyError, StoreError
from app.toml_files import typed_path
from extension_api import models
from extension_api.errors import ApiError
from extension_api.game import Channel, Listener, Master, Send

T = TypeVar("T")
LEADERBOARD_SIZE = 100


async def from_store(reading: Awaitable[T]) -> T:
    try:
        return await reading
    except StoreBusyError:
        raise ApiError(503, "busy", "Too many are asking at once. Try again shortly.") from None
    except StoreError:
        raise ApiError(503, "store_unavailable", "The store cannot be read just now.") from None


def web_art(settings: Settings) -> tuple[bytes, dict[str, Any]]:
    # Imported here, so that a service that nobody watches loads no imaging library.
    from overlay.art.export import web_atlas

    folder = settings.overlay.sprites
    return web_atlas(typed_path(folder) if folder else None)


async def leaderboard_of(moderation: Moderation, content: Content) -> models.Leaderboard:
    return models.Leaderboard(
        players=[
            models.Leader(
                user_id=p.user_id,
                name=p.name,
                shown_name="" if p.shown_name == p.name else p.shown_name,
                level=level_at(content.levels, p.xp),
                xp=p.xp,
                gold=p.gold,
            )
            for p in await from_store(moderation.leaders(LEADERBOARD_SIZE))
        ]
    )


class LocalChannel:
    """A `Game` of one channel, that `Channel`, and its `Master`."""

    cpu_share = math.inf

    def __init__(self, host: Host, overlay_token: str, channel_id: Callable[[], str | None]) -> None:
        self._host = host
        self._overlay_token = overlay_token
        self._channel_id = channel_id
        self._guide = host.settings, presenters.guide(host.battle, host.settings.chat.prefix)
        self._roster = shared(self._list_heroes)
        self._leaderboard = shared(lambda: leaderboard_of(host.moderation, host.battle.catalog.content))
        self._chronicle = shared(
            lambda: chronicle_of(
                host.database, host.channel, host.battle.catalog.content, host.moderation.bars
            )
        )

    async def channel(self, login: str | None) -> Channel | None:
        return self if login is None or login.lower() == self._host.channel else None

    async def channel_with_id(self, channel_id: str) -> Channel | None:
        return self if channel_id == self._channel_id() else None

    async def channel_of_link(self, token: str) -> Channel | None:
        return self if token.startswith(TOKEN_PREFIX) else None

    def art(self) -> tuple[bytes, dict[str, Any]]:
        return web_art(self._host.settings)

    async def admits_overlay(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._overlay_token.encode())

    async def master_for(self, token: str, instance: str) -> Master:
        return self

    def attach(self, send: Send, hang_up: Callable[[], object]) -> None:
        self._host.attach(send)

    def detach(self, send: Send) -> None:
        self._host.detach(send)

    def receive(self, data: bytes) -> None:
        self._host.receive(data)

    def is_online(self) -> bool:
        return self._host.battle.clock.is_running

    def listen(self, listener: Listener | None) -> None:
        self._host.watch(listener.show if listener else None)
        self._host.on_outcome = listener.tell if listener else lambda _: None

    def guide(self) -> models.Guide:
        if (settings := self._host.settings) is not self._guide[0]:
            self._guide = settings, presenters.guide(self._host.battle, settings.chat.prefix)
        return self._guide[1]

    async def roster(self) -> models.Roster:
        return await from_store(self._roster())

    async def _list_heroes(self) -> models.Roster:
        heroes = sorted(self._host.battle.roster.heroes.items())
        class_of = self._host.battle.catalog.content.class_of
        return models.Roster(
            heroes=[
                models.RosterHero(
                    user_id=user_id, name=h.profile.name, hero_class=class_of(h.fighter.kind), hp=h.fighter.hp
                )
                for user_id, h in heroes
            ]
        )

    async def leaderboard(self) -> models.Leaderboard:
        return await from_store(self._leaderboard())

    async def chronicle(self) -> models.Chronicle:
        return await from_store(self._chronicle())

    async def hero_json(self, user_id: str) -> str:
        profile = await from_store(self._host.command_handler.profile_of(user_id))
        if self._is_barred(user_id) or (profile and self._host.moderation.bars(profile)):
            raise ApiError(403, "banned", "You cannot play in this channel.")
        return presenters.hero(self._host.battle, profile).model_dump_json() if profile else ""

    def bars(self, viewer: Viewer) -> bool:
        return self._host.moderation.bars(viewer)

    def hero_stamp(self, user_id: str) -> Hashable:
        stamp = presenters.stamp(self._host.battle, user_id)
        return stamp if user_id in self._host.battle.roster.heroes else (stamp, self._is_barred(user_id))

    def _is_barred(self, user_id: str) -> bool:
        moderation = self._host.moderation
        return moderation.bars(moderation.as_in_chat(Viewer(user_id, "")))

    async def command(self, viewer: Viewer, command: Command) -> str | None:
        return await self._host.submit(viewer, command, Source.WEB)

    async def offer_link(self) -> models.LinkOffer | None:
        if offer := self._host.links.offer():
            channel, prefix = self.guide().channel, self.guide().prefix
            return models.LinkOffer(
                code=offer[0].upper(), token=offer[1], expires_in=CODE_SECONDS, channel=channel, prefix=prefix
            )
        return None

    async def link_is_pending(self, token: str) -> bool:
        return self._host.links.is_pending(token)

    async def linked_viewer(self, token: str) -> Viewer | None:
        return await from_store(self._host.links.viewer_of(token))

    async def forget_link(self, token: str) -> None:
        await from_store(self._host.links.forget(token))

    def link_changes(self) -> int:
        return self._host.links.changes
