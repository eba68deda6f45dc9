"""What a login can do besides chat. Each one's scope is asked for only once the streamer switches it on."""

from collections.abc import Collection
from typing import NamedTuple

from app.config import Settings

CHAT_SCOPES = ("user:read:chat", "user:write:chat")


class Feature(NamedTuple):
    name: str
    scope: str
    is_the_broadcasters: bool = True


POINTS = Feature("Channel points", "channel:manage:redemptions")
FOLLOWS = Feature("Follows", "moderator:read:followers", is_the_broadcasters=False)
HYPE_TRAINS = Feature("Hype trains", "channel:read:hype_train")
ADS = Feature("Ad breaks", "channel:read:ads")


def switched_on(settings: Settings) -> tuple[Feature, ...]:
    occasions = {trigger.on for trigger in settings.triggers}
    wanted = {
        POINTS: "reward" in occasions,
        FOLLOWS: "follow" in occasions,
        HYPE_TRAINS: "hype_train" in occasions,
        ADS: settings.twitch.hold_for_ads,
    }
    return tuple(feature for feature, is_on in wanted.items() if is_on)


def scopes_for(settings: Settings) -> tuple[str, ...]:
    return (*CHAT_SCOPES, *(feature.scope for feature in switched_on(settings)))


def obstacle(feature: Feature, login: str, channel: str, scopes: Collection[str]) -> str:
    """Why this login cannot have it, in whole sentences; else nothing."""
    if feature.is_the_broadcasters and login != channel:
        return (
            f"{feature.name} need the channel's own login, and the game is logged in as {login}. "
            f"Log in as {channel} instead."
        )
    if feature.scope not in scopes:
        return f"{feature.name} need one more permission from Twitch. Log in again to give it."
    return ""
