"""Turns the streamer's mouse and keys into intents. It needs no window: positions are screen points."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from app.config import KeySettings
from app.rules.field import TILE, Point
from app.rules.plots import Footprint, placement_problem
from overlay.frame import Offer
from overlay.intents import GroupOrder, Intent, Overrule, Rally, Selected, Verb
from overlay.view.drawing.projection import Box
from overlay.view.drawing.stage import Stage
from overlay.view.input import picking
from overlay.view.input.camera import Camera
from overlay.view.input.selection import Selection
from overlay.view.panels import cards, minimap

Button = Literal["left", "right"]
# The window is on stream, so the commander's things leave it after this long without input.
IDLE_S = 10.0
MENU_ROWS = 9
_DRAG_POINTS = 5
_AIMED: dict[str, Verb] = {"move": "move", "attack_move": "attack_move", "patrol": "patrol"}
_AT_ONCE: dict[str, Verb] = {"stop": "stop", "hold": "hold", "auto": "auto"}


@dataclass(frozen=True, slots=True)
class Ping:
    """Where the last order went."""

    at: Point
    hostile: bool
    sent_s: float


class Commander:
    def __init__(
        self,
        keys: KeySettings,
        send: Callable[[Intent], None],
        on_selected: Callable[[Selected], None] = lambda _: None,
    ) -> None:
        self.keys, self.selection, self.camera = keys, Selection(on_selected), Camera()
        self.pointer: Point = (0, 0)
        self.armed: Verb | None = None
        self.placing: Offer | None = None
        self.ping: Ping | None = None
        self.clock_s = 0.0
        self._send = send
        self._actions = {key: action for action, key in keys if action not in ("select", "order")}
        self._stage: Stage | None = None
        self._used_s = -math.inf
        self._menu_page: int | None = None
        self._pressed_at: Point | None = None
        self._steering = False

    def see(self, stage: Stage, clock_s: float) -> None:
        """Input is judged against what was last drawn."""
        self._stage, self.clock_s = stage, clock_s
        if not self.in_use:
            self._disarm()
        if self.placing and all(offer.id != self.placing.id for offer in stage.frame.town.offers):
            self.placing = None

    def wait(self, clock_s: float) -> None:
        """While nothing is drawn. The mouse still wakes it."""
        self._stage, self.clock_s = None, clock_s

    @property
    def in_use(self) -> bool:
        return self.clock_s - self._used_s < IDLE_S or self._pressed_at is not None

    @property
    def shows_minimap(self) -> bool:
        arena = self._stage is not None and self._stage.projection.layout == "arena"
        return arena and self.in_use and (self.camera.zoom > 1 or bool(self.selection.ids))

    @property
    def drag_box(self) -> Box | None:
        if self._pressed_at is None or math.dist(self._pressed_at, self.pointer) < _DRAG_POINTS:
            return None
        (left, right), (top, bottom) = map(sorted, zip(self._pressed_at, self.pointer, strict=True))
        return Box(left, top, right - left, bottom - top)

    @property
    def menu(self) -> list[Offer]:
        """The page of projects on show, if any."""
        if self._stage is None or self._menu_page is None:
            return []
        # Sorted by name, so that a vote does not move a row from under the pointer.
        offers = sorted(self._stage.frame.town.offers, key=lambda offer: offer.name)
        return offers[self._menu_page * MENU_ROWS :][:MENU_ROWS]

    def plot(self, stage: Stage) -> Footprint | None:
        """Where the building that is being placed would stand."""
        if self.placing is None or self.placing.tiles is None:
            return None
        (x, y), (wide, tall) = picking.ground_at(stage.projection, self.pointer), self.placing.tiles
        return Footprint(round(x / TILE - wide / 2), round(y / TILE - tall / 2), wide, tall)

    def move(self, pointer: Point) -> None:
        self.pointer, self._used_s = pointer, self.clock_s
        if self._steering and self._stage:
            self.camera.look_at(minimap.ground_at(self._stage.projection, pointer))

    def press(self, button: Button, pointer: Point, *, shift: bool = False) -> None:
        self.move(pointer)
        if (stage := self._stage) is None:
            return
        if button == "right" and (self.armed or self.placing or self.menu):
            self._disarm()
        elif self.menu:
            self._choose(cards.row_at(stage.projection, len(self.menu), pointer))
        elif self.placing:
            self._place(stage, self.placing)
        elif button == "right" or self.armed:
            self._order_at_pointer(stage, self.armed or "fitting", queued=shift)
            self.armed = self.armed if shift else None
        elif self._on_minimap(stage):
            self._steering = True
            self.move(pointer)
        else:
            self._pressed_at = pointer

    def release(self, button: Button, pointer: Point, *, shift: bool = False) -> None:
        self.move(pointer)
        if button != "left":
            return
        stage, box, pressed_at = self._stage, self.drag_box, self._pressed_at
        self._pressed_at, self._steering = None, False
        if stage is None or pressed_at is None:
            return
        if box:
            kept = self.selection.defenders(stage) if shift else ()
            self.selection.replace([*kept, *picking.defenders_in(stage, box)])
        elif (row := self._row_at_pointer(stage, hostile=False)) is not None:
            self.selection.click(stage, row, toggle=shift)
        elif not shift:
            self.selection.replace()

    def scroll(self, notches: float, pointer: Point) -> None:
        self.move(pointer)
        if self._stage and self._stage.projection.layout == "arena":
            self.camera.turn(notches, pointer, self._stage.projection.whole)

    def key(self, name: str, *, shift: bool = False, ctrl: bool = False) -> None:
        """`name` is as in the settings. `shift` and `ctrl` stand for whichever keys queue and store."""
        stage, action = self._stage, self._actions.get(name, "")
        is_an_order = action != "cancel" and not action.startswith("group_")
        if stage is None or not (name.isdigit() or (action and not (ctrl and is_an_order))):
            return
        self._used_s = self.clock_s
        if action == "cancel":
            if not (self.armed or self.placing or self.menu):
                self.selection.replace()
            self._disarm()
        elif self.menu and name.isdigit():
            self._choose(int(name) - 1)
        elif action.startswith("group_"):
            (self.selection.store if ctrl else self.selection.recall)(action.removeprefix("group_"))
        elif action == "army":
            self.selection.take_army(stage)
        elif action == "build":
            self._turn_menu_page()
        elif (units := self.selection.defenders(stage)) and (action in _AIMED or action in _AT_ONCE):
            self._disarm()
            self.armed = _AIMED.get(action)
            if action in _AT_ONCE:
                self._send(GroupOrder(units, _AT_ONCE[action], queued=shift))

    def _disarm(self) -> None:
        self.armed = self.placing = self._menu_page = self._pressed_at = None

    def _on_minimap(self, stage: Stage) -> bool:
        return self.shows_minimap and minimap.box(stage.projection).holds(self.pointer)

    def _row_at_pointer(self, stage: Stage, *, hostile: bool) -> int | None:
        row = picking.walker_at(stage, self.pointer, hostile=hostile)
        return picking.building_at(stage, self.pointer) if row is None else row

    def _order_at_pointer(self, stage: Stage, verb: Verb, *, queued: bool) -> None:
        if self._on_minimap(stage):
            point, row = minimap.ground_at(stage.projection, self.pointer), None
        elif self.pointer[1] >= stage.projection.top:
            point = picking.ground_at(stage.projection, self.pointer)
            # In a melee, the streamer means the monster and not the hero before it.
            row = self._row_at_pointer(stage, hostile=True)
        else:
            return
        if units := self.selection.defenders(stage):
            self._send(
                GroupOrder(units, verb, point, 0 if row is None else int(stage.frame.ids[row]), queued)
            )
        elif rallying := self.selection.rallying(stage):
            self._send(Rally(rallying, point))
        else:
            return
        hostile = verb == "attack_move" or (row is not None and bool(stage.hostile[row]))
        self.ping = Ping(point, hostile, self.clock_s)

    def _turn_menu_page(self) -> None:
        page = self._menu_page + 1 if self.menu and self._menu_page is not None else 0
        self._disarm()
        self._menu_page = page
        if not self.menu:
            self._menu_page = None

    def _choose(self, row: int | None) -> None:
        menu, self._menu_page = self.menu, None
        if row is None or not 0 <= row < len(menu):
            return
        if menu[row].tiles:
            self.placing = menu[row]
        else:
            self._send(Overrule(menu[row].id))

    def _place(self, stage: Stage, offer: Offer) -> None:
        plot = self.plot(stage)
        if plot and not placement_problem(stage.frame.town.footprints, plot):
            self._send(Overrule(offer.id, (plot.left, plot.top)))
            self.placing = None
