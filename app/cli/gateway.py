"""What the HTTP API may see of a running battle."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from app.master.host import Host
from app.rules.commands import Command, Source
from app.rules.progress import level_at
from app.rules.viewer import Viewer
from app.store import players
from app.store.database import StoreError
from extension_api.errors import ApiError
from extension_api.game import Channel, Send

T = TypeVar("T")
LEADERBOARD_SIZE = 100


async def _stored(reading: Awaitable[T]) -> T:
    try:
        return await reading
    except StoreError:
        raise ApiError(503, "store_unavailable", "The store cannot be read just now.") from None


class HostGateway:
    """A `Game` of one channel, and that `Channel`."""

    def __init__(self, host: Host, overlay_token: str, channel_id: Callable[[], str | None]) -> None:
        self._host = host
        self._levels = host.battle.catalog.content.levels
        self._overlay_token = overlay_token
        self._channel_id = channel_id

    def channel(self, login: str) -> Channel | None:
        return self if login.lower() == self._host.channel else None

    def channel_with_id(self, channel_id: str) -> Channel | None:
        return self if channel_id == self._channel_id() else None

    def admits_overlay(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._overlay_token.encode())

    def attach(self, send: Send) -> None:
        self._host.attach(send)

    def detach(self, send: Send) -> None:
        self._host.detach(send)

    def receive(self, data: bytes) -> None:
        self._host.receive(data)

    def roster(self) -> list[dict[str, Any]]:
        return [
            {"user_id": user_id, "name": hero.profile.name, "class": hero.fighter.kind, "hp": hero.fighter.hp}
            for user_id, hero in sorted(self._host.battle.roster.heroes.items())
        ]

    async def leaderboard(self) -> list[dict[str, Any]]:
        leaders = await _stored(
            self._host.database.run(players.leaders, self._host.channel, LEADERBOARD_SIZE)
        )
        return [
            {
                "user_id": p.user_id,
                "name": p.name,
                "level": level_at(self._levels, p.xp),
                "xp": p.xp,
                "gold": p.gold,
            }
            for p in leaders
        ]

    async def hero(self, user_id: str) -> dict[str, Any] | None:
        roster, profile = self._host.battle.roster, await _stored(self._host.desk.profile_of(user_id))
        if profile is None:
            return None
        fighter = roster.heroes[user_id].fighter if user_id in roster.heroes else None
        return {
            "user_id": user_id,
            "name": profile.name,
            "class": fighter.kind if fighter else profile.hero_class,
            "level": level_at(self._levels, profile.xp),
            "xp": profile.xp,
            "gold": profile.gold,
            "on_field": fighter is not None,
            "hp": fighter.hp if fighter else None,
            "max_hp": fighter.max_hp if fighter else None,
            "belt": roster.belt(profile),
        }

    async def command(self, user_id: str, command: Command) -> str | None:
        # A token holds no name; the hero keeps the one that chat last showed.
        return await self._host.submit(Viewer(user_id, ""), command, Source.WEB)
