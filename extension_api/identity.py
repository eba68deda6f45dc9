"""From a token of either kind to a channel and a viewer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import SecretStr

from app.rules.viewer import Viewer
from extension_api.auth import verify_extension_token
from extension_api.errors import ApiError
from extension_api.game import Channel, Game


@dataclass(frozen=True)
class Identity:
    channel: Channel
    standing: Literal["watcher", "unshared", "pending", "player"]
    viewer: Viewer | None = None
    expires_at: float = math.inf
    by_link: bool = False

    def player(self) -> Viewer:
        if self.standing == "pending":
            raise ApiError(401, "link_pending", "Type the link code in chat first.")
        if self.viewer is None:
            raise ApiError(403, "identity_not_shared", "Share your identity with the Extension to play.")
        if self.channel.bars(self.viewer):
            raise ApiError(403, "banned", "You cannot play in this channel.")
        return self.viewer


def known(channel: Channel | None) -> Channel:
    if channel is None:
        raise ApiError(404, "unknown_channel", "That channel is not playing here.")
    return channel


async def identify(token: str, game: Game, secrets: Sequence[SecretStr]) -> Identity:
    """Raises ApiError."""
    if channel := await game.channel_of_link(token):
        if await channel.link_is_pending(token):
            return Identity(channel, "pending", by_link=True)
        if viewer := await channel.linked_viewer(token):
            return Identity(channel, "player", viewer, by_link=True)
        raise ApiError(401, "bad_token", "This browser is not linked, or no longer.")
    caller = verify_extension_token(token, secrets)
    channel = known(await game.channel_with_id(caller.channel_id))
    if caller.user_id is None:
        return Identity(channel, "unshared", expires_at=caller.expires_at)
    # The token holds no name; the hero keeps the one that chat last showed.
    return Identity(channel, "player", Viewer(caller.user_id, ""), caller.expires_at)
