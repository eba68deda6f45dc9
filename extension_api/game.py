"""What the API needs of the master. The command line supplies it."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol

from app.rules.commands import Command
from app.rules.viewer import CommandOutcome, Viewer
from extension_api import models

Send = Callable[[bytes], None]


class Stamp(NamedTuple):
    """A hero's stamp in two parts, so that a blow or a cast can be told without reading the whole hero."""

    rest: Hashable
    # `hp`, when it revives, `gcd_ends_ms`, and each skill's `ready_at_ms`. Empty if they are not known.
    vitals: tuple[int, ...]


class Listener(Protocol):
    """Everyone who watches one channel."""

    def show(self, view: bytes, *, is_roster: bool) -> None: ...
    def tell(self, outcome: CommandOutcome) -> None: ...


class Master(Protocol):
    """The other end of an overlay's link."""

    @property
    def cpu_share(self) -> float:
        """How much of the event loop's time one overlay's messages may take."""

    def attach(self, send: Send, hang_up: Callable[[], object]) -> None: ...
    def detach(self, send: Send) -> None: ...

    def receive(self, data: bytes) -> None:
        """Raises msgspec.DecodeError."""


class Channel(Protocol):
    """Whatever is awaited may raise ApiError."""

    def guide(self) -> models.Guide: ...
    async def roster(self) -> models.Roster: ...
    async def leaderboard(self) -> models.Leaderboard: ...

    async def chronicle(self) -> models.Chronicle: ...

    async def hero_json(self, user_id: str) -> str:
        """A `models.Hero`, or nothing before their first join."""

    def bars(self, viewer: Viewer) -> bool: ...

    def hero_stamp(self, user_id: str) -> Hashable:
        """Cheap, and different whenever a hero on the field has changed. It may be a `Stamp`."""

    async def command(self, viewer: Viewer, command: Command) -> str | None:
        """The reason, if it is declined."""

    def is_online(self) -> bool | None:
        """None until it is known."""

    def listen(self, listener: Listener | None) -> None:
        """The overlay publishes the field only while there is a listener."""

    async def offer_link(self) -> models.LinkOffer | None:
        """None while too many codes wait."""

    async def link_is_pending(self, token: str) -> bool: ...
    async def linked_viewer(self, token: str) -> Viewer | None: ...
    async def forget_link(self, token: str) -> None: ...

    def link_changes(self) -> int:
        """Rises whenever a link is made or revoked."""

    async def admits_overlay(self, token: str) -> bool: ...

    async def master_for(self, token: str, instance: str) -> Master:
        """For an overlay that was admitted."""


class Game(Protocol):
    async def channel(self, login: str | None) -> Channel | None:
        """With no login, the only channel, if there is just one."""

    async def channel_with_id(self, channel_id: str) -> Channel | None: ...

    async def channel_of_link(self, token: str) -> Channel | None:
        """None unless it has the form of a link token."""

    def art(self) -> tuple[bytes, dict[str, Any]]:
        """The atlas and its index. It blocks."""
