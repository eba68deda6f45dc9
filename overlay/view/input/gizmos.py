"""What the commander sees: rings, flags, the ghost of a building, the menu and the keys."""

from functools import lru_cache

import numpy as np

from app.rules.field import TILE
from app.rules.plots import Footprint, placement_problem
from overlay.art.lettering import wrapped
from overlay.frame import Mark
from overlay.hud.cards import offer_row
from overlay.hud.widgets import Icon, Row, Text
from overlay.view.drawing.colours import LIME, RED, STEEL, faded
from overlay.view.drawing.labels import Labels, shown_name
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.quads import NO_QUADS, Quads, Rows, boxes, cell, joined, outline, stamps
from overlay.view.drawing.stage import Stage
from overlay.view.field import buildings
from overlay.view.input.commander import Commander
from overlay.view.panels import cards, minimap

_PING_S = 0.6
_AIMS = {"move": "Move", "attack_move": "Attack-move", "patrol": "Patrol"}
_KEY_HELP = (("move", "move"), ("attack_move", "attack"), ("patrol", "patrol"), ("stop", "stop"),
             ("hold", "hold"), ("auto", "auto"))  # fmt: skip

# The check walks the whole field, which is too much for every frame.
_problem = lru_cache(maxsize=1)(placement_problem)


class Gizmos:
    """The commander's part of one frame. It is empty while the streamer is not commanding."""

    def __init__(self, commander: Commander, stage: Stage) -> None:
        self._commander, self._stage = commander, stage
        selection, nobody = commander.selection, np.zeros(0, np.int64)
        self._selected = selection.rows(stage) if commander.in_use else nobody
        inspecting = commander.in_use and selection.inspected
        self._inspected = (
            np.flatnonzero((stage.frame.ids == selection.inspected) & stage.alive) if inspecting else nobody
        )
        self.marked: Rows = np.concatenate([self._selected, self._inspected])
        self._plot = commander.plot(stage)
        self._problem = _problem(tuple(stage.frame.town.footprints), self._plot) if self._plot else ""

    def on_the_ground(self) -> Quads:
        stage, frame, parts = self._stage, self._stage.frame, []
        if len(rows := self.marked[stage.walker[self.marked]]):
            colour = np.where((frame.marks[rows] & Mark.OWN_ORDER > 0)[:, None], STEEL, LIME)
            colour[stage.hostile[rows]] = RED
            scale = (2.6 * stage.half_width[rows] + 6) / cell("halo")[2]
            x, y = stage.x[rows], stage.y[rows]
            parts.append(stamps(cell("halo"), x, y, scale, scale_y=scale * 0.45, colour=colour))
        for row in self.marked[stage.building[self.marked]]:
            (left, top), (wide, tall) = frame.position[row] - frame.extent[row], 2 * frame.extent[row]
            edge = outline(left - 0.6, top - 0.6, wide + 1.2, tall + 1.2, LIME, thickness=0.35)
            parts.append(stage.projection.laid_flat(edge))
        return joined(parts)

    def over_the_crowd(self) -> Quads:
        stage, commander, parts = self._stage, self._commander, []
        for unit in stage.frame.ids[self._selected].tolist() if stage.frame.rallies else ():
            if rally := stage.frame.rallies.get(unit):
                x, y = stage.projection.to_screen(rally)
                parts.append(stamps(cell("flag"), x + 9, y, 3, colour=LIME))
        if commander.ping and (age := (commander.clock_s - commander.ping.sent_s) / _PING_S) < 1:
            (x, y), scale = stage.projection.to_screen(commander.ping.at), 2.2 - 1.8 * age
            colour = RED if commander.ping.hostile else LIME
            parts.append(stamps(cell("halo"), x, y, scale, scale_y=scale / 2, colour=colour))
        if self._plot and commander.placing:
            parts.append(self._ghost(commander.placing.sprite, self._plot))
        if commander.armed:
            colour = RED if commander.armed == "attack_move" else LIME
            parts.append(stamps(cell("halo"), *commander.pointer, 0.8, colour=colour))
        if box := commander.drag_box:
            parts += [boxes(*box, faded(LIME, 0.15)), outline(*box, LIME, thickness=2)]
        return joined(parts)

    def _ghost(self, sprite: str, plot: Footprint) -> Quads:
        projection, colour = self._stage.projection, RED if self._problem else LIME
        left, top, wide, tall = (part * TILE for part in plot[:4])
        ground = joined([boxes(left, top, wide, tall, faded(colour, 0.7))])
        picture = buildings.ghost(sprite, (left, top, left + wide, top + tall), colour, projection)
        return joined([projection.laid_flat(ground), picture])

    def minimap(self, room: Occupancy) -> Quads:
        return minimap.draw(self._stage, self._selected, room) if self._commander.shows_minimap else NO_QUADS

    def card(self, labels: Labels, room: Occupancy) -> Quads:
        """The projects to choose from, else the one enemy or building that was clicked."""
        stage, frame, menu = self._stage, self._stage.frame, self._commander.menu
        if menu:
            hovered = cards.row_at(stage.projection, len(menu), self._commander.pointer)
            lines = [
                offer_row(frame.town, offer, f"{row + 1} {offer.name}", lit=row == hovered)
                for row, offer in enumerate(menu)
            ]
            more = f"{self._commander.keys.build.upper()}: more" if len(frame.town.offers) > len(menu) else ""
            title = Row((Text("Next project", "title"),), (Text(more, "note"),))
            return cards.draw(stage.projection, labels, room, [title, *lines], stage.now_ms)
        one_building = len(self._selected) == 1 and stage.building[self._selected[0]]
        if not (len(self._inspected) or one_building):
            return NO_QUADS
        row = self.marked[-1]
        look, most = frame.looks[frame.look[row]], frame.max_hp[row]
        name = look.name + (f" #{frame.number[row]}" if frame.number[row] else "")
        picture = Icon(stage.looks.sprite[frame.look[row]], 24)
        title = Row(
            (picture, Text(name, "bad" if stage.hostile[row] else "title")),
            () if look.yields else (Text(f"{round(frame.health[row] * most)}/{most} HP", "note"),),
        )
        summary = [Row((Text(text),)) for text in wrapped(look.summary, cards.TEXT_WIDTH)[:3]]
        return cards.draw(stage.projection, labels, room, [title, *summary], stage.now_ms)

    def help(self) -> tuple[str, str] | None:
        """What is in hand, and what can be done with it. It takes the hint's place."""
        commander, stage = self._commander, self._stage
        if commander.placing:
            return commander.placing.name, self._problem or "click to place it, Esc to cancel"
        if commander.menu:
            return "Build", "click a project or press its number"
        if commander.armed:
            return _AIMS[commander.armed], "click where, Shift to queue, Esc to cancel"
        if count := int(stage.defender[self._selected].sum()):
            keys = "  ".join(f"{getattr(commander.keys, key).upper()} {word}" for key, word in _KEY_HELP)
            plate = stage.frame.plates.get(int(stage.frame.ids[self._selected[0]])) if count == 1 else None
            return shown_name(plate) if plate else f"{count} selected", keys
        if len(self._selected) and commander.selection.rallying(stage):
            return "Rally", "right-click where its units should gather"
        return None
