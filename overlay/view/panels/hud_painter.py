"""Paints all of the HUD for a picture, claiming its room before the tags do."""

from typing import NamedTuple

from app.picture import Picture
from app.rules.field import ROWS
from overlay.hud.style import HINT_MS
from overlay.hud.widgets import Hud, Panel, Text
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, joined
from overlay.view.drawing.stage import Stage
from overlay.view.field import ground
from overlay.view.input.gizmos import Gizmos
from overlay.view.panels import cards, layout
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.widgets import Still, stilled

# In a wave the grid steps back, so that the fighters are what one sees.
_CHALK, _CHALK_IN_A_WAVE = 0.6, 0.45


class PaintedHud(NamedTuple):
    cells: Quads  # under the crowd
    over_the_crowd: Quads
    panels: Quads
    card: Quads


class HudPainter:
    def __init__(self, labels: Labels, cache: PanelCache) -> None:
        self._labels, self._cache = labels, cache

    def paint(
        self, hud: Hud, stage: Stage, gizmos: Gizmos, room: Occupancy, picture: Picture, clock_s: float
    ) -> PaintedHud:
        """`picture.grid` is "always" or "never" by now."""
        labels, cache, projection = self._labels, self._cache, stage.projection
        # What the streamer has in hand takes the place of the card and the hint.
        card, in_hand = gizmos.card(labels, room), self._in_hand(gizmos)
        front = NO_QUADS if hud.front is None else ground.front_line(projection, hud.front)
        if projection.layout == "lane":
            news = (Panel(tuple(in_hand)),) if in_hand else hud.news
            if hud.card and hud.card.in_lane and not (in_hand or len(card)):
                card = layout.card(hud.card, stage, labels, room, cache)
                news = () if len(card) else news
            panels = [
                layout.line_up(news, 2, stage, labels, room, cache),
                layout.signs(hud.signs, stage, labels, room, cache),
            ]
            ruler = self._ruler(projection, room) if picture.grid == "always" else NO_QUADS
            under, over = (NO_QUADS, joined([front, ruler])) if stage.is_throng else (ruler, front)
            return PaintedHud(under, over, joined(panels), card)
        if not len(card):
            card = layout.card(hud.card, stage, labels, room, cache)
        turn = int(clock_s * 1000 / HINT_MS)
        hint = in_hand or (stilled(hud.hints[turn % len(hud.hints)], stage.now_ms) if hud.hints else [])
        legend, liveries = stilled(hud.legend, stage.now_ms), stage.looks.liveries if stage.is_throng else {}
        panels = [
            layout.top_row(hud, stage, labels, room, cache),
            self._break_screen(hud, projection, room, picture.message.strip()),
            gizmos.minimap(room),
            layout.signs(hud.signs, stage, labels, room, cache),
            self.footer(projection.whole, room, legend, hint, liveries),
        ]
        if picture.grid != "always":
            return PaintedHud(NO_QUADS, front, joined(panels), card)
        chalk = _CHALK_IN_A_WAVE if stage.frame.status.phase == "wave" else _CHALK
        # A throng hides the ground, so the nearest row of names goes over it.
        nearest = self._cell_names(projection, room, ROWS - 1, 1) if stage.is_throng else NO_QUADS
        cells = self._cell_names(projection, room, 0, chalk)
        return PaintedHud(cells, joined([front, nearest]), joined(panels), card)

    def invitation(self, panel: Panel, projection: Projection, room: Occupancy) -> Quads:
        return self._cache.keep(
            "invitation",
            (panel, projection),
            room,
            lambda: layout.in_the_corner(panel, projection, self._labels, room),
        )

    def footer(
        self,
        whole: Projection,
        room: Occupancy,
        legend: list[Still],
        hint: list[Still],
        liveries: dict[str, Colour],
    ) -> Quads:
        def draw() -> Quads:
            labels = self._labels
            words = layout.legend(legend, whole, labels), layout.hint(hint, whole, labels, liveries)
            return joined([ground.footer(whole, labels), *words])

        return self._cache.keep("footer", (whole, legend, hint, liveries), room, draw)

    def _in_hand(self, gizmos: Gizmos) -> list[Still]:
        in_hand = gizmos.help()
        return [Text(self._labels.fitted(in_hand[0], 220), "good"), Text(in_hand[1])] if in_hand else []

    def _break_screen(self, hud: Hud, projection: Projection, room: Occupancy, message: str) -> Quads:
        def draw() -> Quads:
            board = cards.board(projection, self._labels, room, hud.board) if hud.board else NO_QUADS
            words = cards.message(projection, self._labels, room, message) if message else NO_QUADS
            return joined([board, words])

        if projection.layout != "arena":
            return NO_QUADS
        return self._cache.keep("break screen", (hud.board, message, projection), room, draw)

    def _ruler(self, projection: Projection, room: Occupancy) -> Quads:
        return self._cache.keep("ruler", projection, room, lambda: ground.ruler(projection, self._labels))

    def _cell_names(self, projection: Projection, room: Occupancy, first_row: int, alpha: float) -> Quads:
        return self._cache.keep(
            f"cells from {first_row}",
            (projection, alpha),
            room,
            lambda: ground.cell_names(projection, self._labels, range(first_row, ROWS), alpha),
        )
