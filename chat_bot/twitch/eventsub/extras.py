"""What a login hears and does besides chat. A refusal of one of these costs chat nothing."""

import asyncio
import logging
from pathlib import Path

import twitchio
from twitchio import eventsub

from app.config import Settings
from chat_bot.twitch import features, timing
from chat_bot.twitch.eventsub.socket import EventSubSocket
from chat_bot.twitch.features import Feature
from chat_bot.twitch.points.game import PointsGame
from chat_bot.twitch.points.helix import RewardsApi
from chat_bot.twitch.points.redemptions import ChannelPoints

logger = logging.getLogger(__name__)
_SUBSCRIPTIONS = {
    features.POINTS: (
        eventsub.ChannelPointsRedeemAddSubscription,
        eventsub.ChannelPointsRedeemUpdateSubscription,
    ),
    features.FOLLOWS: (eventsub.ChannelFollowSubscription,),
    features.HYPE_TRAINS: (eventsub.HypeTrainBeginSubscription, eventsub.HypeTrainProgressSubscription),
    features.ADS: (eventsub.AdBreakBeginSubscription,),
}


class Extras:
    """It outlasts each connection to Twitch."""

    def __init__(self, settings: Settings, data_dir: Path, game: PointsGame | None) -> None:
        self.settings = settings
        self.points = ChannelPoints(game, data_dir) if game else None
        self.is_leaving = True  # whether a session that is cancelled is the last for now
        self._refusals: dict[Feature, str] = {}
        self._api: RewardsApi | None = None

    @property
    def troubles(self) -> list[str]:
        return [*self._refusals.values(), *(self.points.troubles if self.points and self._api else ())]

    async def subscribe(
        self,
        socket: EventSubSocket,
        channel: twitchio.PartialUser,
        token: twitchio.authentication.ValidateTokenPayload,
    ) -> bool:
        """Returns whether this login can manage the channel's rewards."""
        login, refusals = token.login or "", {}
        own_name = login if token.user_id == channel.id else self.settings.twitch.channel
        for feature in features.switched_on(self.settings):
            refusal = features.obstacle(feature, login, own_name, token.scopes)
            if refusal := refusal or await _subscribe(
                socket, feature, channel.id, token.user_id or "", login
            ):
                refusals[feature] = refusal
        for refusal in set(refusals.values()) - set(self._refusals.values()):
            logger.warning("%s", refusal)
        self._refusals, self._api = refusals, None
        return not features.obstacle(features.POINTS, login, own_name, token.scopes)

    async def run(self, api: RewardsApi | None) -> None:
        """Until cancelled. With channel points switched off, it only takes away the rewards that are left."""
        is_on = features.POINTS in features.switched_on(self.settings)
        if api and self.points and (is_on or self.points.rewards_made):
            self._api = api
            await self.points.run(api)

    async def wind_down(self) -> None:
        if self._api and self.points:
            await self.points.wind_down(self._api, refunds=self.is_leaving)


async def _subscribe(
    socket: EventSubSocket, feature: Feature, channel_id: str, user_id: str, login: str
) -> str:
    condition = {"broadcaster_user_id": channel_id} | (
        {"moderator_user_id": user_id} if feature is features.FOLLOWS else {}
    )
    try:
        async with asyncio.timeout(timing.STEP_S):
            for kind in _SUBSCRIPTIONS[feature]:
                await socket.subscribe(kind(**condition))
    except twitchio.HTTPException as error:
        if error.status not in (400, 403):
            raise
        if feature is features.FOLLOWS:
            return f"Twitch tells only the streamer and moderators of follows. Make {login} a moderator."
        # For channel points, the list of rewards says why.
        return "" if feature is features.POINTS else f"{feature.name} are only for affiliates and partners."
    return ""
