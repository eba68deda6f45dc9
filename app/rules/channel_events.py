"""What happens in a channel besides talk."""

from dataclasses import dataclass

from app.rules.viewer import Viewer


@dataclass(frozen=True, slots=True)
class Banned:
    """A ban or a timeout. `seconds` is None for a ban, and when Twitch does not say which it is."""

    user_id: str
    seconds: int | None = None


@dataclass(frozen=True, slots=True)
class Raid:
    raider: Viewer
    viewers: int


@dataclass(frozen=True, slots=True)
class Subscribed:
    """A sub or a resub, or with `gifts`, a whole gift bomb. An anonymous giver is None."""

    viewer: Viewer | None
    gifts: int = 0


@dataclass(frozen=True, slots=True)
class Cheered:
    """An anonymous cheerer is None."""

    viewer: Viewer | None
    bits: int


@dataclass(frozen=True, slots=True)
class Followed:
    viewer: Viewer


@dataclass(frozen=True, slots=True)
class HypeTrain:
    """It has reached this level."""

    level: int


@dataclass(frozen=True, slots=True)
class AdBreak:
    seconds: int


ChannelEvent = Banned | Raid | Subscribed | Cheered | Followed | HypeTrain | AdBreak
