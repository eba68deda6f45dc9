"""Hands the system's mouse and key events to the commander. Importing this loads pyglet."""

from collections.abc import Callable

from pyglet.window import key, mouse

from app.rules.field import Point
from overlay.view.input.commander import Button, Commander

_BUTTONS: dict[int, Button] = {mouse.LEFT: "left", mouse.RIGHT: "right"}


class InputHandler:
    """pyglet calls these by name. `to_point` maps the window's coordinates to screen points."""

    def __init__(
        self, commander: Commander, to_point: Callable[[int, int], Point], flip_layout: Callable[[], None]
    ) -> None:
        self._commander, self._to_point, self._flip_layout = commander, to_point, flip_layout

    def on_mouse_motion(self, x: int, y: int, *_: int) -> None:
        self._commander.move(self._to_point(x, y))

    def on_mouse_drag(self, x: int, y: int, *_: int) -> None:
        self._commander.move(self._to_point(x, y))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self._commander.press(
                _BUTTONS[button], self._to_point(x, y), shift=bool(modifiers & key.MOD_SHIFT)
            )

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            shift = bool(modifiers & key.MOD_SHIFT)
            self._commander.release(_BUTTONS[button], self._to_point(x, y), shift=shift)

    def on_mouse_scroll(self, x: int, y: int, _across: float, notches: float) -> None:
        self._commander.scroll(notches, self._to_point(x, y))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """Returns True, or pyglet would close the window on Escape."""
        name = key.symbol_string(symbol).removeprefix("NUM").lstrip("_").lower()
        ctrl = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))
        # Alt-Tab and Alt-F4 belong to the desktop.
        if modifiers & key.MOD_ALT:
            return True
        if name == self._commander.keys.layout and not ctrl:
            self._flip_layout()
        else:
            self._commander.key(name, shift=bool(modifiers & key.MOD_SHIFT), ctrl=ctrl)
        return True
