"""The released painters of the HUD, called as a released program would call them."""

from importlib import import_module

import numpy as np

from app.config import ChatSettings
from overlay.frame import Credit, Recap
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import cell
from overlay.view.drawing.stage import set_stage
from overlay.view.panels.cache import PanelCache
from tests.support.scenes import ECONOMY, NOW_MS, battle, hero, scene

cards, dangers, hints, hud, recap, town = (
    import_module(f"overlay.view.{name}") for name in ("cards", "dangers", "hints", "hud", "recap", "town")
)
ARENA = Projection.fit("arena", 1280, 720)


def staged(shown):
    return set_stage(shown.frame, 1, ARENA, 2, spotlit_ids=(), nudging=None, is_running=False)


def test_they_still_say_what_they_said():
    honours, stage = recap.Honours(), staged(scene([hero()], phase="break"))
    honours.hear([Recap(NOW_MS, 4, [Credit("damage", 1, 1234)])])
    line = town.offer_line(ECONOMY, ECONOMY.offers[0], "tower", lit=True)

    assert [(it.text, it.note) for it in honours.lines(stage)] == [
        ("Best of wave 4", ""),
        ("ada", "1,234 damage"),
    ]
    assert line == cards.Line("tower", icon="tower", note="+1", cost=line.cost, stock=ECONOMY.stock, lit=True)
    assert line.cost == {"wood": 40, "stone": 60}
    assert hints.hint_for(None, ChatSettings(), 0) == ("!join", "to defend the keep")
    assert hints.hint_for(scene().frame, ChatSettings(), hints.HINT_S)[0] == "!attack 3"
    assert [seconds for _, seconds in dangers.countdowns(staged(battle(3, 8)))] == [9]
    assert np.array_equal(cards.material_cell("jade"), cell("load"))


def test_they_still_draw_their_words():
    labels, room, fight = Labels(), Occupancy(ARENA), staged(battle(3, 8))

    drawn = [
        hud.panels(fight, labels, room, keeper=PanelCache(labels)),
        dangers.signs(fight, labels, room),
        town.ballot(staged(scene(phase="break")), labels, room, ChatSettings()),
        town.stockpile(ECONOMY, labels, room, Box(6, 300, 0, 28))[0],
        cards.card(
            ARENA, labels, room, cards.Line("Title"), [cards.Line("Row", note="note", cost={"wood": 7})]
        ),
        hints.draw(ARENA, labels, ("!me", "finds you"), {}),
    ]

    assert all(map(len, drawn))
    words = {"WAVE 5", "Ogre #1", "Smash on e3: 9", "!vote blades", "120", "Title", "note", "7", "!me"}
    assert words <= {text for text, _ in labels.asked}
