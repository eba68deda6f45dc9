"""What a HUD is made of. Lengths are points of a picture 1280 wide.

A new kind of widget needs a case in `overlay/view/panels/widgets.py` and in `web/hud/widgets.js`.
Pages read a widget's fields by their places, so only add one last, and with a default.
"""

import math
from typing import Literal

from msgspec import Struct

from app.rules.field import Point
from overlay.hud.style import CARD_WIDTH

Tone = Literal["plain", "good", "bad", "title", "note"]
Fill = Literal["green", "orange", "red", "blue"]


class Text(Struct, frozen=True, tag="text"):
    text: str
    tone: Tone = "plain"
    small: bool = False
    colour: str = ""  # "#rrggbb", in place of the tone's
    fallback: str = ""  # for a renderer that has no font for `text`


class Countdown(Struct, frozen=True, tag="countdown"):
    """The seconds until a moment of the battle. Pages count by themselves, so a tick is no news to send."""

    ends_ms: int
    before: str = ""
    after: str = ""
    tone: Tone = "plain"

    def at(self, now_ms: float) -> Text:
        seconds = max(0, math.ceil((self.ends_ms - now_ms) / 1000))
        return Text(f"{self.before}{seconds}{self.after}", self.tone)


class Icon(Struct, frozen=True, tag="icon"):
    """A cell of the atlas, fitted into a square. It belongs to the widget after it, and stands close."""

    cell: str
    size: int
    mirrored: bool = False


class Meter(Struct, frozen=True, tag="meter"):
    label: str  # what it measures, for a screen reader
    share: float  # 0 to 1
    fill: Fill
    width: int
    text: str
    small: bool = False
    rest: Fill | None = None  # of the part that is not filled


Widget = Text | Countdown | Icon | Meter
Widgets = tuple[Widget, ...]


class Panel(Struct, frozen=True):
    """One framed line along the top."""

    widgets: Widgets
    optional: bool = False  # the strip, which is short of room, leaves it out


class Row(Struct, frozen=True):
    left: Widgets  # its text is shortened to make room for the rest
    right: Widgets = ()
    lit: bool = False


class Card(Struct, frozen=True):
    """A titled list. A layout may show only its first rows."""

    title: Row
    rows: tuple[Row, ...]
    width: int = CARD_WIDTH
    in_lane: bool = False  # the lane shows it too, in place of its news


class Sign(Struct, frozen=True):
    """A warning that hangs below a point of the field."""

    at: Point
    widgets: Widgets
    is_a_name: bool = False  # and so not in a warning's red


class Choice(Struct, frozen=True):
    """What a player's page offers, with a button if it has a `command`, which is JSON."""

    kind: Literal["crisis", "offer", "relic", "region"]
    label: str
    detail: str
    command: str = ""
    price: str = ""
    votes: int = 0
    widgets: Widgets = ()


class Hud(Struct, frozen=True):
    status: Panel
    panels: tuple[Panel, ...]  # beside the status
    threats: tuple[Panel, ...]  # after those, or below them where there is room; players' pages show them too
    card: Card | None
    signs: tuple[Sign, ...]
    legend: Widgets  # in the footer, before the zones' names
    hints: tuple[Widgets, ...]  # they take turns in the footer
    news: tuple[Panel, ...] = ()  # the lane shows these in place of the panels, the card and the footer
    invitation: Panel | None = None  # while there is one, the lane shows no field
    needs_grid: bool = False
    board: Card | None = None  # the arena's
    front: int | None = None  # where two armies meet, in world units from the keep's side
    choices: tuple[Choice, ...] = ()


def clipped(name: str, characters: int) -> str:
    """Content may name a thing at any length, and a panel grows with its text."""
    return name if len(name) <= characters else name[: characters - 1] + "…"
