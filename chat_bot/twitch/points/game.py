"""What channel points need of the game."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol

from app.rules.viewer import Viewer

# "shown" can still be undone by a crash, and "kept" cannot.
Progress = Literal["waiting", "refused", "shown", "kept"]


class Offer(NamedTuple):
    title: str
    cost: int
    prompt: str
    effect: str


@dataclass(frozen=True, slots=True)
class Redemption:
    id: str
    reward_id: str
    viewer: Viewer
    redeemed_at: float
    is_open: bool  # neither fulfilled nor refunded

    @classmethod
    def read(cls, fields: Any) -> "Redemption":
        """From an event or from Helix. Raises when they lack something."""
        login = fields.get("user_login") or ""
        return cls(
            fields["id"],
            fields["reward"]["id"],
            Viewer(fields["user_id"], fields.get("user_name") or login, login),
            datetime.fromisoformat(fields["redeemed_at"]).timestamp(),
            fields["status"].lower() == "unfulfilled",
        )


class PointsGame(Protocol):
    def offers(self) -> Sequence[Offer] | None:
        """None while no battle is open."""

    def can_deliver(self, effect: str) -> bool:
        """Now, or within a wave or so."""

    def progress_of(self, redemption_id: str) -> Progress:
        """As far as the battle, saved or not, remembers."""

    def deliver(self, redemption: Redemption, effect: str) -> Progress:
        """Sets the effect off, if it can be now. The battle then remembers the redemption."""
