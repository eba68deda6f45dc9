"""The streamer's mouse and keys, with no window."""

from dataclasses import replace

import numpy as np
import pytest

from overlay.frame import Mark, Offer, Pose
from overlay.intents import GroupOrder, Overrule, Rally
from overlay.view.drawing.colours import LIME, RED, STEEL
from overlay.view.drawing.quads import COLOUR, WASH
from overlay.view.input.commander import IDLE_S
from overlay.view.panels import minimap
from tests.support.scenes import ECONOMY, building, hero, militia, monster, scene
from tests.view.viewer import View, middles

ADA, BOB, GUARD, ORC, BARRACKS, WORKER, BUSY, FALLEN = range(1, 9)
UNITS = (
    hero("ada", (30, 10)),
    hero("bob", (36, 10)),
    militia((42, 24)),
    monster("orc", (60, 20), number=3, health=0.5, summary="Hits hard."),
    building("barracks", (14, 22, 20, 26), rally=(26, 28)),
    militia((50, 4), marks=Mark.WORKER),
    hero("cy", (56, 4), marks=Mark.OWN_ORDER),
    hero("di", (33, 10), pose=Pose.DEAD),
)


class Desk(View):
    """A place is a unit's id or a point of the field."""

    def __init__(self, layout="arena", town=ECONOMY, **keys):
        super().__init__(layout, **keys)
        self.field, self.key = scene(UNITS, town=town, phase="rest"), self.commander.key
        self.look()

    def look(self, clock_s=0.0):
        return self.show(self.field, clock_s)

    def pointer(self, place):
        on_unit = isinstance(place, int)
        x, y = self.picture.projection.to_screen(UNITS[place - 1].at if on_unit else place)
        return x, y - 15 * on_unit

    def click(self, place, button="left", **modifiers):
        self.drag(self.pointer(place), self.pointer(place), button, **modifiers)

    def drag(self, start, end, button="left", **modifiers):
        self.commander.press(button, start, **modifiers)
        self.commander.release(button, end, **modifiers)

    @property
    def selected(self):
        return self.commander.selection.ids


def near(*point):
    return pytest.approx(point, abs=0.01)


@pytest.fixture(params=["strip", "arena"])
def desk(request):
    return Desk(request.param)


def test_a_click_selects_and_shift_adds_or_removes(desk):
    desk.click(ADA)
    desk.click(GUARD, shift=True)
    assert desk.selected == {ADA, GUARD}
    desk.click(ADA, shift=True)
    desk.click((80, 16), shift=True)
    assert desk.selected == {GUARD}
    desk.click(BARRACKS, shift=True)
    assert desk.selected == {BARRACKS}
    desk.click((80, 16))
    assert (desk.selected, desk.sent) == (set(), [])


def test_a_box_takes_the_living_defenders_whichever_way_it_is_dragged(desk):
    desk.drag(desk.pointer((39, 12)), desk.pointer((26, 8)))
    assert desk.selected == {ADA, BOB}
    desk.drag(desk.pointer((10, 19)), desk.pointer((70, 30)), shift=True)
    assert desk.selected == {ADA, BOB, GUARD}


def test_the_army_leaves_out_workers_and_heroes_with_orders_of_their_own(desk):
    desk.key("z")
    assert desk.selected == {ADA, BOB, GUARD}


def test_a_control_group_comes_back_without_those_who_left(desk):
    desk.key("z")
    desk.key("5", ctrl=True)
    desk.click(BARRACKS)
    desk.key("4")
    assert desk.selected == {BARRACKS}
    desk.show(scene(UNITS[:2])).key("5")
    desk.key("s")
    assert desk.sent == [GroupOrder((ADA, BOB), "stop")]


def test_a_right_click_names_the_point_and_what_is_under_it(desk):
    desk.click((70, 8), "right")
    desk.click(ADA)
    desk.click((70, 8), "right")
    desk.click(ORC, "right", shift=True)
    desk.click(BARRACKS, "right")
    assert desk.sent[0] == GroupOrder((ADA,), "fitting", near(70, 8))
    assert [(order.target, order.queued) for order in desk.sent[1:]] == [(ORC, True), (BARRACKS, False)]


def test_an_order_stays_on_the_field_and_the_strips_empty_part_takes_none():
    desk = Desk("strip")
    desk.click(ADA)
    desk.drag((600, 100), (600, 100), "right")
    desk.click((-5, 34), "right")
    assert [order.point for order in desk.sent] == [(0.5, 31.5)]


@pytest.mark.parametrize(("key", "verb"), [("m", "move"), ("a", "attack_move"), ("p", "patrol")])
def test_an_armed_order_takes_the_next_click_and_shift_keeps_it_armed(desk, key, verb):
    desk.click(ADA)
    desk.key(key)
    desk.click((70, 8), shift=True)
    desk.click((80, 8))
    desk.click((90, 8))
    assert desk.sent == [
        GroupOrder((ADA,), verb, near(70, 8), queued=True),
        GroupOrder((ADA,), verb, near(80, 8)),
    ]


def test_escape_disarms_and_then_deselects(desk):
    desk.click(ADA)
    desk.key("m")
    desk.key("escape")
    assert (desk.commander.armed, desk.selected) == (None, {ADA})
    desk.key("escape")
    assert not desk.selected


def test_keys_can_be_remapped():
    desk = Desk(hold="f2", army="space")
    for key in ("space", "h", "f2", "r"):
        desk.key(key)
    assert [order.verb for order in desk.sent] == ["hold", "auto"]
    assert desk.look().says("M move  A attack  P patrol  S stop  F2 hold  R auto")


def test_a_selected_barracks_shows_its_flag_and_takes_a_rally_point(desk):
    assert not len(desk.rows("flag"))
    desk.click(BARRACKS)
    assert len(desk.look().rows("flag")) == 1
    desk.click((40, 16), "right")
    assert desk.sent == [Rally((BARRACKS,), near(40, 16))]


def test_an_enemy_is_inspected_and_never_ordered(desk):
    desk.click(ADA)
    desk.click(BUSY, shift=True)
    desk.click(ORC)
    assert all(map(desk.look().says, ["Orc #3", "30/60 HP", "Hits hard."]))
    assert np.allclose(desk.sprites("halo")[:, COLOUR], [LIME, STEEL, RED])
    desk.key("h")
    assert desk.sent == [GroupOrder((ADA, BUSY), "hold")]


def test_a_building_is_placed_only_where_its_footprint_is_free(desk):
    desk.key("b")
    desk.key("1")
    desk.click((6, 16))
    assert desk.look().says("something stands there")
    assert np.allclose(desk.sprites("tower")[0, WASH][:3], RED[:3])
    desk.commander.move(desk.pointer((40, 6)))
    assert np.allclose(desk.look().sprites("tower")[0, WASH][:3], LIME[:3])
    desk.click((40, 6))
    assert desk.sent == [Overrule("tower", (19, 2))]
    assert not len(desk.look().rows("tower"))


def test_an_upgrade_is_chosen_by_a_click_on_its_row(desk):
    desk.key("b")
    row = tuple(middles(desk.look().text("2 Whetted blades"))[0])
    desk.drag(row, row)
    assert desk.sent == [Overrule("blades")]


def test_a_long_menu_has_pages():
    offers = [Offer(f"u{n}", f"Upgrade {n:02}", {"wood": 1}, 0) for n in range(11)]
    desk = Desk("strip", replace(ECONOMY, offers=offers))
    for key in "bbb1bb2":
        desk.key(key)
    assert desk.sent == [Overrule("u10")]


def test_nothing_of_the_commander_stays_on_stream_once_it_is_idle(desk):
    desk.key("z")
    desk.key("a")
    untouched = Desk(desk.projection.layout)
    assert len(desk.look(1).picture.quads) > len(untouched.look(1).picture.quads)
    assert len(desk.look(IDLE_S + 1).picture.quads) == len(untouched.look(IDLE_S + 1).picture.quads)
    assert desk.commander.armed is None


def test_the_wheel_zooms_the_arena_about_the_pointer_and_clicks_still_land(desk):
    before = desk.pointer(ADA)
    desk.commander.scroll(2, before)
    assert desk.look().picture.projection.zoom == (2 if desk.projection.layout == "arena" else 1)
    assert desk.pointer(ADA) == pytest.approx(before, abs=16)
    desk.click(BOB)
    assert desk.selected == {BOB}


def test_the_minimap_moves_the_camera_and_takes_orders():
    desk = Desk()
    desk.key("z")
    desk.commander.scroll(9, (100, 300))
    area = minimap.box(desk.projection)
    spot = (area.left + area.width * 0.75, area.top + area.height / 2)
    desk.drag(spot, spot)
    assert desk.look().picture.projection.to_world((640, 360)) == pytest.approx((72, 16), abs=0.1)
    desk.drag(spot, spot, "right")
    assert desk.sent == [GroupOrder((ADA, BOB, GUARD), "fitting", near(72, 16))]
