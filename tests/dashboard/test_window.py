"""The window keeps up with the dashboard."""

import asyncio
import subprocess

import numpy as np
from PIL import Image

from tests.support.programs import require

MAGENTA = (255, 0, 254, 255)


async def test_the_window_shows_a_new_sprite_and_its_layout_key_reaches_the_dashboard(pc, display):
    require("xdotool")
    shot, small = (
        pc.folder / "last.png",
        {"CHATKEEP_OVERLAY__FPS": "10", "CHATKEEP_WAVES__BREAK_SECONDS": "600"},
    )
    async with pc.launch("--screenshot", shot, DISPLAY=display, **small) as pc.game:
        await pc.game.says("Your dashboard")
        loads = (await pc.once("/pc", bool))["content_loads"]
        await pc.shows(window_connected=True, layout="lane")
        (pc.data_dir / "sprites").mkdir()
        Image.new("RGBA", (40, 40), MAGENTA).save(pc.data_dir / "sprites/keep.png")
        await pc.once("/pc", lambda it: it["content_loads"] != loads)
        assert (await pc.shows(window_connected=True))["hero_count"]

        press = ["xdotool", "search", "--name", "^Chatkeep", "windowfocus", "--sync", "key", "l"]
        await asyncio.to_thread(subprocess.run, press, env={"DISPLAY": display}, check=True)
        await pc.shows(layout="arena")
        await pc.quit()
    assert (np.asarray(Image.open(shot)) == MAGENTA).all(axis=2).sum() > 500
