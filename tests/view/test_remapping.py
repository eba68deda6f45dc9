"""Every input of the commander can be another."""

from dataclasses import replace

import pytest
from pyglet.window import key, mouse

from app.config import KeySettings
from overlay.view.input.controls import InputHandler
from tests.view.test_commander import ADA, GUARD, Desk


def handler(desk):
    return InputHandler(desk.commander, lambda x, y: (x, y), lambda: None)


def click(desk, place, button, modifiers=0):
    for happen in handler(desk).on_mouse_press, handler(desk).on_mouse_release:
        happen(*desk.pointer(place), button, modifiers)


def test_the_mouse_buttons_and_the_key_that_queues():
    desk = Desk(select="right", order="middle", queue="alt")
    click(desk, ADA, mouse.LEFT)
    assert not desk.selected
    click(desk, ADA, mouse.RIGHT)
    click(desk, (50, 10), mouse.MIDDLE, key.MOD_SHIFT)
    click(desk, (50, 10), mouse.MIDDLE, key.MOD_ALT)
    assert [(order.units, order.queued) for order in desk.sent] == [((ADA,), False), ((ADA,), True)]


def test_the_groups_the_key_that_stores_them_and_cancel():
    desk = Desk(group_1="q", store="shift", queue="ctrl", cancel="backspace")
    desk.click(GUARD)
    handler(desk).on_key_press(key.Q, key.MOD_SHIFT)
    handler(desk).on_key_press(key.ESCAPE, 0)
    assert desk.selected == {GUARD}
    handler(desk).on_key_press(key.BACKSPACE, 0)
    handler(desk).on_key_press(key._1, 0)
    assert not desk.selected
    handler(desk).on_key_press(key.Q, 0)
    assert desk.selected == {GUARD}


@pytest.mark.parametrize("keys", [{"select": "right"}, {"queue": "ctrl"}, {"cancel": "1"}, {"group_2": "s"}])
def test_an_input_has_one_job(keys):
    with pytest.raises(ValueError, match=next(iter(keys))):
        KeySettings(**keys)


@pytest.mark.parametrize(("radius", "selected"), [(4, set()), (60, {GUARD})])
def test_content_sets_how_near_a_click_must_be(radius, selected):
    desk = Desk()
    desk.field = replace(desk.field, frame=replace(desk.field.frame, pick_radius=radius))
    desk.look()
    x, y = desk.pointer(GUARD)
    desk.drag((x + 60, y), (x + 60, y))
    assert desk.selected == selected
