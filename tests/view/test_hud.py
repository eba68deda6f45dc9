"""What the HUD says, and how it reaches pages."""

import json
import struct
from dataclasses import replace

import msgspec
import pytest

from app import protocol
from app.config import ChatSettings, Settings
from app.content.loader import load_catalog
from app.rules.command_words import CommandWords
from app.runtime.headless.rig import Rig
from app.runtime.wiring import parser_for
from overlay.art.legibility import LEGIBLE_BRIGHTNESS, LUMA_WEIGHTS
from overlay.broadcast import Broadcast
from overlay.frame import Credit, Recap
from overlay.hud import wire
from overlay.hud.model import HudModel
from overlay.hud.widgets import Text
from overlay.session import Session
from overlay.view.drawing.colours import chat_colour
from tests.support.scenes import ECONOMY, NOW_MS, battle, field_view, hero, scene
from tests.view.viewer import View

PLAY = ChatSettings(aliases={"play": "join"}, disabled=("join",))
BUILD_JOINS = ChatSettings(aliases={"build": "join"}, disabled=("join", "build"))
SWAPPED = ChatSettings(aliases={"use": "skill", "drink": "use"}, disabled=("use", "skill"))
PHASES = ("rest", "break", "wave")


def hud_of(chat, phase):
    return HudModel().hud(scene(phase=phase, town=replace(ECONOMY, next_up="tower")).frame, chat.words)


def hints(chat):
    return {(line.text, meaning.text) for phase in PHASES for line, meaning in hud_of(chat, phase).hints}


def header(view):
    return json.loads(view[4 : 4 + struct.unpack_from("<I", view)[0]])


@pytest.mark.parametrize("chat", [PLAY, BUILD_JOINS, SWAPPED])
def test_a_hint_in_the_streamers_words_does_what_it_does_in_the_games_own(chat):
    def meanings(chat):
        parser = parser_for(load_catalog(), Settings(chat=chat))
        return {meaning: parser.parse(line).command for line, meaning in hints(chat)}

    usual, own = meanings(ChatSettings()), meanings(chat)

    assert None not in own.values()
    assert own.items() <= usual.items()
    assert usual.keys() - own.keys() == ({"helps raise the project"} if chat is BUILD_JOINS else set())


@pytest.mark.parametrize("off", ["join", "goto", "vote", "use", "when", "gather"])
def test_a_command_that_is_off_is_nowhere_in_the_hud(off):
    def spells_it(chat):
        said = [wire.packed(hud_of(chat, phase)) for phase in PHASES]
        lines = [text for text in json.dumps(said).split('"') if text.startswith("!")]
        return any(off in line[1:].split() for line in lines)

    assert spells_it(ChatSettings())
    assert not spells_it(ChatSettings(disabled=(off,)))


def test_with_nothing_to_teach_the_window_teaches_nothing():
    view = View(chat=ChatSettings(disabled=("join",))).show(scene(phase="rest"))
    assert (view.says("WAVE 5"), view.says("!join"), view.says("to defend the keep")) == (True, False, False)


def test_the_masters_words_beat_the_overlays_own_settings():
    view = View(chat=BUILD_JOINS).show(replace(scene(phase="rest"), words=PLAY.words))
    assert (view.says("!play"), view.says("!build")) == (True, False)


@pytest.mark.parametrize(
    ("text", "reworded"),
    [
        ("type !join first", "type !build first"),
        ("Heroes fight. Try !join [mage] !build !buy 1 !me", "Heroes fight. Try !build [mage] !me"),
        ("no potion left: !buy potion", "no potion left"),
        ("ada: Type !buy and one of: potion, tonic", "ada: potion, tonic"),
        ("try !buy potion", "that is switched off here"),
        ("Well done! Your stock: 3 wood.", "Well done! Your stock: 3 wood."),
        ("", ""),
    ],
)
def test_an_answer_names_only_commands_that_work(text, reworded):
    assert CommandWords("!", (("build", "join"),), ("join", "build", "buy")).reworded(text) == reworded


async def test_the_master_tells_its_overlay_the_words_and_pages_are_sent_them():
    async with Rig.open(load_catalog(), Settings(chat=PLAY), seed=1) as rig:
        rig.publishes, casts = True, []
        rig.host.watch(lambda view, is_roster: is_roster and casts.append(header(view)))
        while rig.now_ms < 2000:
            await rig.tick()

        assert rig.session.words == PLAY.words
        assert casts[0]["hud"]["hints"][0][0] == ["text", "!play", "good"]


async def test_a_welcome_passes_between_a_release_and_today_both_ways():
    class Released(msgspec.Struct, array_like=True, tag="Welcome"):
        content: str
        gcd_ms: int
        tick: int
        update: protocol.Update
        stash: bytes = b""

    async with Rig.open(load_catalog(), Settings(chat=PLAY), seed=1) as rig:
        released = msgspec.json.decode(protocol.encode(rig.host.battle.connect(0)), type=Released)
    session = Session()
    session.receive(protocol.encode(released), 0)

    assert (session.world is not None, session.words) == (True, None)


def changes_sent(broadcast, frame, frames):
    """Whether each of the next frames, 100 ms apart, tells of the HUD."""
    later = (replace(frame, time_ms=frame.time_ms + 100 * step) for step in range(frames))
    return [header(field_view(broadcast, each)).get("hud_changes") for each in later]


def test_a_change_is_sent_twice_running_and_then_now_and_again_for_a_late_page():
    broadcast, frame = Broadcast(), battle(3, 8).frame
    broadcast.roster(frame)

    sent = changes_sent(broadcast, replace(frame, status=replace(frame.status, monsters_left=2)), 30)

    assert [place for place, changes in enumerate(sent) if changes] == [0, 1, 20, 21]
    assert sent[0] == sent[21] == {".status.widgets.4.1": "2 left"}


def test_a_countdown_is_no_change():
    broadcast, frame = Broadcast(), scene(phase="break").frame
    broadcast.roster(frame)
    assert not any(changes_sent(broadcast, frame, 35))


def test_a_large_change_soon_goes_into_a_new_cast():
    broadcast, resting = Broadcast(), scene(phase="rest").frame
    broadcast.roster(resting)
    frame = scene(phase="break", time_ms=NOW_MS + 1000).frame
    assert not broadcast.roster(frame)

    changes_sent(broadcast, frame, 30)

    assert header(broadcast.roster(frame))["hud"]["card"]


def test_the_recap_shows_the_login_of_a_name_that_no_font_has():
    party = [hero("\U0010fffd", login="mochi")]
    view = View().show(scene(party, [Recap(NOW_MS, 4, [Credit("damage", 1, 5)])], phase="break"), frames=2)
    assert len(view.text("mochi")) == 2  # its nameplate, and the card


def test_green_weighs_what_the_eye_gives_it():
    assert LUMA_WEIGHTS == (0.299, 0.587, 0.114)
    # With green weighed too heavily, this would pass for bright enough as it is.
    red, green, blue, _ = chat_colour("#00ff00")
    assert 0.299 * red + 0.587 * green + 0.114 * blue == pytest.approx(LEGIBLE_BRIGHTNESS, abs=0.005)


def test_a_widget_is_sent_without_the_defaults_at_its_end():
    assert wire.packed((Text("a"), Text("b", small=True))) == [["text", "a"], ["text", "b", "plain", True]]
