"""Hands the system's mouse and key events to the commander. Importing this loads pyglet."""

from collections.abc import Callable

from pyglet.window import key, mouse

from app.rules.field import Point
from overlay.view.input.commander import Button, Commander

_BUTTONS = {
    "left": mouse.LEFT,
    "right": mouse.RIGHT,
    "middle": mouse.MIDDLE,
    "back": mouse.MOUSE4,
    "forward": mouse.MOUSE5,
}
_MODIFIERS = {"shift": key.MOD_SHIFT, "ctrl": key.MOD_CTRL | key.MOD_COMMAND, "alt": key.MOD_ALT}


class InputHandler:
    """pyglet calls these by name. `to_point` maps the window's coordinates to screen points."""

    def __init__(
        self, commander: Commander, to_point: Callable[[int, int], Point], flip_layout: Callable[[], None]
    ) -> None:
        self._commander, self._to_point, self._flip_layout = commander, to_point, flip_layout
        # The commander knows each by its usual name.
        keys = commander.keys
        self._buttons: dict[int, Button] = {_BUTTONS[keys.select]: "left", _BUTTONS[keys.order]: "right"}
        self._queue, self._store = _MODIFIERS[keys.queue], _MODIFIERS[keys.store]

    def on_mouse_motion(self, x: int, y: int, *_: int) -> None:
        self._commander.move(self._to_point(x, y))

    def on_mouse_drag(self, x: int, y: int, *_: int) -> None:
        self._commander.move(self._to_point(x, y))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in self._buttons:
            self._commander.press(
                self._buttons[button], self._to_point(x, y), shift=bool(modifiers & self._queue)
            )

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in self._buttons:
            self._commander.release(
                self._buttons[button], self._to_point(x, y), shift=bool(modifiers & self._queue)
            )

    def on_mouse_scroll(self, x: int, y: int, _across: float, notches: float) -> None:
        way = 1 if self._commander.keys.zoom_in == "wheel-up" else -1
        self._commander.scroll(way * notches, self._to_point(x, y))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """Returns True, or pyglet would close the window on Escape."""
        name = key.symbol_string(symbol).removeprefix("NUM").lstrip("_").lower().replace("return", "enter")
        # Alt-Tab and Alt-F4 belong to the desktop.
        if modifiers & key.MOD_ALT and (
            name in ("tab", "f4") or not key.MOD_ALT & (self._queue | self._store)
        ):
            return True
        if name == self._commander.keys.layout and not modifiers & self._store:
            self._flip_layout()
        else:
            self._commander.key(name, shift=bool(modifiers & self._queue), ctrl=bool(modifiers & self._store))
        return True
