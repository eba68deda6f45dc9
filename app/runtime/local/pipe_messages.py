"""What the two processes tell each other over their pipe."""

from dataclasses import dataclass, field
from pathlib import Path

from app.config import Settings
from app.protocol import Staging
from app.runtime.local.dashboard.upkeep import Upkeep
from app.runtime.settings.sources import SettingSources


def reachable(host: str) -> str:
    """How this PC names the address that the service listens on."""
    return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)


@dataclass(frozen=True)
class ServicePlan:
    settings: Settings
    content_json: str
    channel: str
    data_dir: Path
    simulated_viewers: int
    throw_away: bool
    overlay_token: str = field(repr=False)
    control_token: str = field(repr=False)
    asks_for_channel: bool
    earlier_troubles: tuple[tuple[float, str], ...] = ()
    # The parent keeps it, so that a service that starts again does not put a hidden game back on stream.
    staging: Staging = field(default_factory=Staging)
    sources: SettingSources | None = None  # with none, `settings` are all that there is
    first_settings: Settings | None = None  # those that the window was opened with
    upkeep: Upkeep | None = None


@dataclass(frozen=True)
class Reconfigured:
    """The settings or the content have changed. A service that starts again is given these."""

    settings: Settings
    content_json: str


@dataclass(frozen=True)
class ChannelChosen:
    """The service stops after saying this, and is started again with a new plan."""

    channel: str


@dataclass(frozen=True)
class Staged:
    staging: Staging


@dataclass(frozen=True)
class Recovering:
    """The store is damaged. The service stops after saying this, and its next start recovers."""


@dataclass(frozen=True)
class Finished:
    """The service's last word, unless it crashed or could not start."""

    has_saved: bool


@dataclass(frozen=True)
class Loaded:
    """The service asks for its plan. None, then or later, tells it to stop."""


@dataclass(frozen=True)
class Serving:
    port: int


@dataclass(frozen=True)
class CannotStart:
    message: str
