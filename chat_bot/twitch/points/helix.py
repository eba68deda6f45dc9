"""Helix's routes for custom rewards. twitchio's wrappers force viewer input on, and need unused keys."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Literal

import twitchio
from twitchio.http import Route

from chat_bot.twitch import timing
from chat_bot.twitch.points.game import Offer, Redemption

_REWARDS = "channel_points/custom_rewards"
_PAGE = 50


class RewardsApi:
    """Its methods raise twitchio.HTTPException, whose text may hold a token, or a network's error."""

    def __init__(self, client: twitchio.Client, channel_id: str, turn: asyncio.Lock) -> None:
        """`turn` is shared with all who use the token, since two renewals at once would spend it."""
        self.channel_id = channel_id
        self._client, self._turn = client, turn

    async def rewards(self) -> list[dict[str, Any]]:
        """Those that this client id made."""
        return list((await self._call("GET", _REWARDS, {"only_manageable_rewards": "true"}))["data"])

    async def create(self, offer: Offer) -> str:
        body = {"title": offer.title, "cost": offer.cost, "prompt": offer.prompt}
        return str((await self._call("POST", _REWARDS, {}, body))["data"][0]["id"])

    async def update(self, reward_id: str, **changes: object) -> None:
        await self._call("PATCH", _REWARDS, {"id": reward_id}, changes)

    async def delete(self, reward_id: str) -> None:
        """Twitch then counts its open redemptions as fulfilled."""
        await self._call("DELETE", _REWARDS, {"id": reward_id})

    async def open_redemptions(self, reward_id: str) -> AsyncIterator[Redemption]:
        query = {"reward_id": reward_id, "status": "UNFULFILLED", "first": str(_PAGE)}
        while True:
            page = await self._call("GET", f"{_REWARDS}/redemptions", query)
            for fields in page["data"]:
                yield Redemption.read(fields)
            if not (page["data"] and (cursor := (page.get("pagination") or {}).get("cursor"))):
                return
            query["after"] = cursor

    async def settle(self, redemption: Redemption, status: Literal["FULFILLED", "CANCELED"]) -> None:
        query = {"reward_id": redemption.reward_id, "id": redemption.id}
        try:
            await self._call("PATCH", f"{_REWARDS}/redemptions", query, {"status": status})
        except twitchio.HTTPException as error:
            if error.status != 404:  # It is settled already.
                raise

    async def _call(self, method: Any, path: str, query: dict[str, str], body: object = None) -> Any:
        params: Any = {"broadcaster_id": self.channel_id, **query}
        options: Any = {} if body is None else {"json": body}
        route = Route(method, path, params=params, token_for=self.channel_id, **options)
        async with self._turn, asyncio.timeout(timing.STEP_S):
            return await self._client.http.request(route)
