"""The window's released painters, each of which worked out its own words. They now ask `overlay.hud`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import cast

from app.config import ChatSettings
from app.rules.command_words import CommandWords
from overlay.art.atlas import Cells
from overlay.art.outfits import load_of
from overlay.frame import Danger, Frame, Offer, Recap, TownStatus
from overlay.hud import cards as card_models
from overlay.hud import hints
from overlay.hud import panels as panel_models
from overlay.hud import signs as sign_models
from overlay.hud.model import HudModel
from overlay.hud.state import HudState
from overlay.hud.style import HINT_MS
from overlay.hud.widgets import Icon, Row, Text
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, cell
from overlay.view.drawing.stage import Stage
from overlay.view.panels import cards, layout
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.widgets import stilled, writable

HINT_S = HINT_MS // 1000
RECAP_MS = card_models.RECAP_MS
Hint = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    colour: Colour = colours.WHITE
    icon: str = ""
    note: str = ""
    cost: Mapping[str, int] = field(default_factory=dict)
    stock: Mapping[str, int] = field(default_factory=dict)
    lit: bool = False


def _row(line: Line) -> Row:
    icon = (Icon(line.icon, 24),) if line.icon else ()
    note = (Text(line.note, "note"),) if line.note else ()
    text = Text(line.text, colour=colours.spelt(line.colour))
    return Row((*icon, text), (*note, *card_models.cost(line.cost, line.stock)), line.lit)


def _line(row: Row, cost: Mapping[str, int], stock: Mapping[str, int]) -> Line:
    text = next(widget for widget in row.left if isinstance(widget, Text))
    icon = next((widget.cell for widget in row.left if isinstance(widget, Icon)), "")
    note = next((it.text for it in row.right if isinstance(it, Text) and it.tone == "note"), "")
    colour = colours.parsed(text.colour) or colours.TONES[text.tone]
    return Line(writable(text), colour, icon, note, cost, stock, row.lit)


def _partial_frame(town: TownStatus, phase: str) -> Frame:
    """For callers who have no frame to give."""
    return cast(Frame, SimpleNamespace(town=town, status=SimpleNamespace(phase=phase)))


def material_cell(material: str) -> Cells:
    return cell(load_of(material))


def card(
    projection: Projection, labels: Labels, room: Occupancy, title: Line, lines: Sequence[Line]
) -> Quads:
    return cards.draw(projection, labels, room, [_row(line) for line in (title, *lines)], 0)


def offer_line(town: TownStatus, offer: Offer, text: str, *, lit: bool) -> Line:
    return _line(card_models.offer_row(town, offer, text, lit=lit), offer.cost, town.stock)


def stockpile(town: TownStatus, labels: Labels, room: Occupancy, at: Box) -> tuple[Quads, float]:
    shown = panel_models.stockpile(HudState(_partial_frame(town, "break"), CommandWords()))
    if shown is None:
        return NO_QUADS, at.left
    return layout.panel(stilled(shown.widgets, 0), labels, room, (at.left, at.top))


def ballot(stage: Stage, labels: Labels, room: Occupancy, chat: ChatSettings) -> Quads:
    shown = card_models.ballot(HudState(stage.frame, chat.words))
    return layout.card(shown, stage, labels, room, PanelCache(labels))


def panels(stage: Stage, labels: Labels, room: Occupancy, keeper: PanelCache) -> Quads:
    return layout.top_row(HudModel().hud(stage.frame, CommandWords()), stage, labels, room, keeper)


def hint_for(frame: Frame | None, chat: ChatSettings, clock_s: float) -> Hint:
    in_turn = hints.in_turn(HudState(frame or _partial_frame(TownStatus(), "rest"), chat.words))
    if not in_turn:
        return "", ""
    command, meaning = cast(tuple[Text, Text], in_turn[int(clock_s / HINT_S) % len(in_turn)])
    return command.text, meaning.text


def draw(projection: Projection, labels: Labels, hint: Hint, liveries: Mapping[str, Colour]) -> Quads:
    return layout.hint([Text(hint[0], "good"), Text(hint[1])], projection, labels, liveries)


def countdowns(stage: Stage) -> list[tuple[Danger, int]]:
    soonest = sign_models.soonest(stage.frame)
    return [(danger, max(0, math.ceil((danger.lands_ms - stage.now_ms) / 1000))) for danger in soonest]


def signs(stage: Stage, labels: Labels, room: Occupancy) -> Quads:
    shown = sign_models.dangers(HudState(stage.frame, CommandWords()))
    return layout.signs(shown, stage, labels, room, PanelCache(labels))


class Honours:
    def __init__(self) -> None:
        self._recap: Recap | None = None

    def hear(self, recaps: Iterable[Recap]) -> None:
        for recap in recaps:
            self._recap = recap

    def lines(self, stage: Stage) -> list[Line]:
        shown = card_models.recap(HudState(stage.frame, CommandWords(), self._recap))
        return [_line(row, {}, {}) for row in (shown.title, *shown.rows)] if shown else []
