"""What the API needs of the master. The command line supplies it."""

from collections.abc import Callable
from typing import Any, Protocol

from app.rules.commands import Command

Send = Callable[[bytes], None]


class Channel(Protocol):
    def roster(self) -> list[dict[str, Any]]: ...
    async def leaderboard(self) -> list[dict[str, Any]]: ...
    async def hero(self, user_id: str) -> dict[str, Any] | None: ...

    async def command(self, user_id: str, command: Command) -> str | None:
        """The reason, if it is declined."""

    def admits_overlay(self, token: str) -> bool: ...
    def attach(self, send: Send) -> None: ...
    def detach(self, send: Send) -> None: ...

    def receive(self, data: bytes) -> None:
        """Raises msgspec.DecodeError."""


class Game(Protocol):
    def channel(self, login: str) -> Channel | None: ...
    def channel_with_id(self, channel_id: str) -> Channel | None: ...
