"""Who sent a command, and what the game says back."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

TWITCH = "twitch"
_MARKS = {"youtube": "YT", "tiktok": "TT", "facebook": "FB"}


def platform_id(platform: str, own_id: str) -> str:
    """The game's id for a platform's own. Twitch's stay bare."""
    return own_id if platform == TWITCH else f"{platform}:{own_id}"


def split_id(user_id: str) -> tuple[str, str]:
    """The platform, and its own id."""
    platform, named, own_id = user_id.partition(":")
    return (platform, own_id) if named else (TWITCH, user_id)


def marked(name: str, user_id: str) -> str:
    """With its platform, so that nobody passes for a Twitch viewer of the same name."""
    platform, _ = split_id(user_id)
    return name if platform == TWITCH else f"{name} [{_MARKS.get(platform, platform[:4].upper())}]"


def folded(name: str) -> str:
    """A name as it is compared: with no letter case and no wide letters."""
    return unicodedata.normalize("NFKC", name).casefold()


@dataclass(frozen=True, slots=True)
class Viewer:
    """Progress is keyed by `user_id` alone, since names change hands."""

    user_id: str
    name: str
    login: str = ""
    colour: str = ""  # "#rrggbb", or empty when the viewer chose none
    # The id of a command that came over HTTP. Its answers go back that way, and never to chat.
    ticket: str = ""
    # In this channel. The broadcaster is a moderator too.
    moderator: bool = False
    subscriber: bool = False
    # They typed a word that another bot may own, and answer in chat. Ours then stays out of it.
    screen_only: bool = False

    @property
    def shown_name(self) -> str:
        return marked(self.name, self.user_id)


@dataclass(frozen=True, slots=True)
class Reply:
    """`asked` marks the answer to a question or a hint; the rest are notices that nobody asked for."""

    viewer: Viewer
    text: str
    asked: bool


@dataclass(frozen=True, slots=True)
class CommandOutcome:
    """What became of a command that came over HTTP."""

    user_id: str
    ticket: str
    state: Literal["queued", "done", "refused"]
    text: str = ""
