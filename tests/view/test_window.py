"""A real window under Xvfb, judged by its pixels."""

import ctypes
import json
import os
import pickle
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.config import OverlaySettings
from overlay.art.lettering import can_write, write
from overlay.frame import Bubble, Danger, Headline, Pose, Scene, Shot
from overlay.view.drawing.projection import Projection
from tests.support.display import ask_to_close, xvfb
from tests.support.scenes import LONG_LINE, NOW_MS, Still, battle, hero, monster, scene

PLAYER = [sys.executable, "-m", "tests.view.player"]
ROOT = Path(__file__).parents[2]
FOREIGN_NAMES = ("Кира", "ゆうしゃ", "용사", "勇者")
KEYS = ("#ff00ff", "#00ff00", "#0000ff", "#000000")


def environment(screen, **more):
    kept = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    return kept | ({"DISPLAY": screen} if screen else {}) | more


def play(jobs, screen, **variables):
    return subprocess.run(
        PLAYER,
        input=pickle.dumps(jobs),
        env=environment(screen, **variables),
        cwd=ROOT,
        capture_output=True,
        check=False,
    )


def job(shown, file, **settings):
    # Between two ticks, later frames would drift on by however long they took.
    return (
        OverlaySettings(**{"fps": 240} | settings),
        Still(shown, 1 if shown.frame and shown.blend < 1 else 3),
        file,
    )


def pixels(file):
    with Image.open(file) as image:
        assert image.mode == "RGBA"
        return np.asarray(image).astype(int)


def reaching_for_the_sky():
    units = [monster("dragon", (50, 0), role="boss", number=1), hero(at=(30, 0))]
    cues = [
        Shot(NOW_MS - 500, "rock", (90, 0), (5, 0), 1000),
        Bubble(NOW_MS, 2, "Level 5", "good"),
        Headline(NOW_MS, LONG_LINE, "bad", banner=True),
        *[Headline(NOW_MS, LONG_LINE, "plain")] * 5,
    ]
    return scene(units, cues, dangers=[Danger("Quake", (50, 0), 60, 0, NOW_MS + 5000)])


@pytest.fixture(scope="module")
def shots(display, tmp_path_factory):
    walker = [hero(at=(60, 16), previous=(40, 16), colour="#00ffff")]
    sprites = tmp_path_factory.mktemp("sprites")
    chequers = np.where((np.indices((40, 40)).sum(axis=0) // 20 % 2)[..., None], (0, 255, 255), (255, 255, 0))
    Image.fromarray(chequers.astype(np.uint8)).save(sprites / "goblin.png")
    wanted = {
        # First, since pyglet looks for an audio device only once.
        "sound": (battle(3, 8), {"sound": True}),
        "own sprite": (scene([monster(at=(70, 16)), hero("Nightowl")]), {"sprites": str(sprites)}),
        **{name: (scene([hero(name, login="kira")]), {}) for name in FOREIGN_NAMES},
        "party": (battle(3, 8), {}),
        "raid": (battle(1000, 300, boss="dragon"), {}),
        "sky": (reaching_for_the_sky(), {}),
        "4k": (battle(50, 40), {"width": 3840, "height": 2160}),
        "arena": (battle(50, 40), {"layout": "arena"}),
        "waiting": (Scene(None, 0, (), "Waiting for the server"), {}),
        "dark name": (scene([hero("Nightowl", colour="#000000")]), {}),
        "unwritable name": (scene([hero("\U0010fffd\U0010fffc", login="plain_login")]), {}),
        **{f"blend {blend}": (scene(walker, blend=blend), {}) for blend in (0, 0.5, 1)},
        **{key: (battle(150, 40), {"background": key}) for key in KEYS},
    }
    folder = tmp_path_factory.mktemp("shots")
    files = {name: folder / f"{index}.png" for index, name in enumerate(wanted)}
    result = play(
        [job(shown, files[name], **settings) for name, (shown, settings) in wanted.items()], display
    )
    # No warning either: this machine has no audio device.
    assert (result.returncode, result.stderr.decode()) == (0, "")
    return lambda name: pixels(files[name])


@pytest.mark.parametrize("name", ["party", "raid", "sky", "4k", "waiting"])
def test_the_strip_leaves_the_top_two_thirds_empty(shots, name):
    alpha = shots(name)[..., 3]
    assert alpha.shape == ((2160, 3840) if name == "4k" else (720, 1280))
    assert not alpha[: len(alpha) * 2 // 3].any()
    assert (alpha[len(alpha) * 2 // 3 :] == 255).mean() > 0.5


def test_the_screenshot_has_straight_alpha(shots):
    picture = shots("sky")
    faint = picture[(picture[..., 3] > 60) & (picture[..., 3] < 200)]
    assert len(faint) > 1000
    # Premultiplied, the warning's red could never exceed its alpha.
    assert np.median(faint[:, 0]) > 200


def test_the_arena_fills_the_frame(shots):
    assert (shots("arena")[..., 3] == 255).all()


@pytest.mark.parametrize("key", KEYS)
def test_a_pixel_is_the_key_colour_or_far_from_it(shots, key):
    picture = shots(key)
    distance = np.linalg.norm(picture[..., :3] - list(bytes.fromhex(key[1:])), axis=2)
    assert (picture[..., 3] == 255).all()
    assert not distance[:480].any()
    assert distance[distance > 0].min() > 110
    assert np.array_equal(distance > 0, np.linalg.norm(shots(KEYS[0])[..., :3] - (255, 0, 255), axis=2) > 0)


def shows_text(picture, text):
    """Whether bright letters on a dark outline spell `text` near the middle of the strip."""
    letters = write(text)
    fill, solid = letters[..., 0] == 255, letters[..., 3] == 255
    # The system's letters have soft edges, which are neither.
    solid &= fill | (letters[..., 0] < 60)
    bright = picture[540:680, 450:750, :3] @ (0.299, 0.587, 0.114) > 150
    windows = np.lib.stride_tricks.sliding_window_view(bright, fill.shape)
    return (windows[..., solid] == fill[solid]).all(axis=2).any()


def test_a_name_is_bright_even_in_a_black_chat_colour(shots):
    assert shows_text(shots("dark name"), "Nightowl")
    assert not shows_text(shots("dark name"), "Nightjar")


@pytest.mark.parametrize("name", FOREIGN_NAMES)
def test_another_script_is_written_as_it_is_where_the_system_has_a_font(shots, name):
    assert can_write("Кира")
    assert shows_text(shots(name), name if can_write(name) else "kira")
    assert shows_text(shots(name), "kira") != can_write(name)


def test_a_streamers_png_is_drawn_in_the_sprites_place_and_text_is_unharmed(shots):
    picture = shots("own sprite")
    rows, columns = np.nonzero((picture[..., :3] == (0, 255, 255)).all(axis=2))
    x, y = Projection.fit("strip", 1280, 720).to_screen((70, 16))
    assert (columns.mean(), rows.max()) == pytest.approx((x, y), abs=5)
    assert shows_text(picture, "Nightowl")


def test_a_name_that_no_font_has_shows_as_the_login(shots):
    assert shows_text(shots("unwritable name"), "plain_login")


@pytest.mark.parametrize("blend", [0, 0.5, 1])
def test_a_hero_is_drawn_between_two_ticks_in_their_chat_colour(shots, blend):
    picture = shots(f"blend {blend}")
    _, columns = np.nonzero((picture[..., 0] < 10) & (picture[..., 1] > 200) & (picture[..., 2] > 200))
    expected = Projection.fit("strip", 1280, 720).to_screen((40 + 20 * blend, 16))[0]
    assert columns.mean() == pytest.approx(expected, abs=5)


def test_the_shader_poses_walkers_as_numpy_does_in_a_picture_and_after_it(display):
    command = [sys.executable, "-m", "tests.view.posing"]
    seen = json.loads(subprocess.check_output(command, env=environment(display), cwd=ROOT))
    # A corner that falls on half a pixel may round either way.
    assert max(seen["shares wrong"]) < 0.01
    assert seen["poses told apart"] == len(Pose)


def test_the_window_has_real_alpha_follows_a_resize_and_saves_when_closed(display, tmp_path):
    if shutil.which("xdotool") is None:
        pytest.skip("xdotool is not installed")

    def xdotool(*words):
        return subprocess.check_output(["xdotool", *words], env=environment(display), text=True, timeout=60)

    file = tmp_path / "last.png"
    endless = (OverlaySettings(fps=10), Still(battle(3, 8), frames=10**9), file)
    with subprocess.Popen(PLAYER, stdin=subprocess.PIPE, env=environment(display), cwd=ROOT) as game:
        try:
            game.stdin.write(pickle.dumps([endless]))
            game.stdin.close()
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Chatkeep$").strip()
            xdotool("windowmove", window, "0", "0", "windowsize", window, "1600", "900")
            for _ in range(300):
                captured = capture(display, int(window), 1600, 900)
                if captured[-1, -1, 3] == 255 and not captured[:600].any():
                    break
                time.sleep(0.1)
            ask_to_close(display, int(window))
            assert game.wait(60) == 0
        finally:
            game.kill()
    assert not captured[:600].any()
    assert np.array_equal(pixels(file)[:, :400, 3], captured[:, :400, 3])


def capture(screen, window, width, height):
    """The window's own pixels, alpha last, as a capture program gets them from the X server."""
    from pyglet.libs.x11 import xlib

    connection = xlib.XOpenDisplay(screen.encode())
    image = xlib.XGetImage(connection, window, 0, 0, width, height, 0xFFFFFFFF, xlib.ZPixmap).contents
    assert image.depth == 32
    data = ctypes.string_at(ctypes.c_void_p.from_buffer(image, type(image).data.offset), width * height * 4)
    xlib.XCloseDisplay(connection)
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)


def test_a_desktop_without_alpha_gets_a_key_colour_and_a_note(tmp_path):
    with xvfb("-extension", "Composite") as screen:
        result = play([job(battle(3, 8), tmp_path / "last.png")], screen)
    assert b"refused a transparent window" in result.stderr
    assert (pixels(tmp_path / "last.png")[:480] == (255, 0, 255, 255)).all()


def failure(result):
    return result.stderr.decode().splitlines()[-1].removeprefix("overlay.view.display.errors.")


def test_no_display_is_named_as_the_cause(tmp_path):
    result = play([job(scene(), tmp_path / "last.png")], None)
    assert failure(result) == "NoDisplayError: there is no display to open a window on"


def test_an_old_driver_is_named_as_the_cause(display, tmp_path):
    result = play([job(scene(), tmp_path / "last.png")], display, MESA_GL_VERSION_OVERRIDE="2.1")
    assert failure(result).startswith("NoDisplayError: the graphics driver does not offer OpenGL 3.3")


def test_a_missing_gl_library_is_named_as_the_cause():
    script = """
import pyglet.lib
def missing(*names, **options): raise ImportError(f'Library "{names[0]}" not found.')
pyglet.lib.load_library = missing
from app.config import OverlaySettings
from overlay.view.window import open_window
open_window(OverlaySettings())
"""
    result = subprocess.run(
        [sys.executable, "-c", script], env=environment(None), cwd=ROOT, capture_output=True, check=False
    )
    assert failure(result).startswith("NoDisplayError: a graphics library is missing")
