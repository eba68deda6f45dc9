"""The Browser Source shows and sounds as the window does."""

import base64
import io
import json
import subprocess
import sys
import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app.config import ChatSettings
from app.picture import Picture
from overlay.art.jingles import JINGLES, wav
from overlay.broadcast import Broadcast
from overlay.frame import Amount, Headline
from tests.support.programs import require
from tests.support.scenes import NOW_MS, field_view, hero, scene
from tests.web.still import still_pages

_LISTENING = """
window.played = [];
window.AudioContext = class extends AudioContext { get state() { return "running"; } };
AudioBufferSourceNode.prototype.start = function () { played.push([...this.buffer.getChannelData(0)]); };
"""


@pytest.mark.parametrize(
    ("asked", "most"),
    [
        ("--heroes 0 12 --moments boss --layouts strip arena", 0.15),
        ("--heroes 0 1 --moments boss --layouts lane", 0.15),
        # Names are most of what the lane draws, and those that compete for room may settle differently.
        ("--heroes 12 --moments boss --layouts lane", 1 / 3),
        (
            "--heroes 3 --moments break --layouts lane --settings "
            '{"keep_side":"right","scale":1.25,"margin_left":10,"ground":"solid","grid":"always"}',
            0.15,
        ),
    ],
    ids=["field", "lane", "crowded lane", "set"],
)
def test_few_pixels_differ_at_480p(asked, most):
    require("Xvfb")
    require("chromium")
    command = [sys.executable, "-m", "tests.tools.side_by_side", "--frames", "10", *asked.split()]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[2]).splitlines()
    differing = {found["picture"]: found["differs"] for found in map(json.loads, lines)}
    assert max(differing.values()) < most, differing


@pytest.mark.parametrize(
    ("query", "setting", "heard"),
    [
        ("", True, ["hit", "victory"]),
        ("", False, []),
        ("?sound=off", True, []),
        ("?sound=on", False, ["hit", "victory"]),
    ],
)
async def test_it_plays_the_windows_jingles_if_sound_is_on(query, setting, heard):
    cues = [Amount(NOW_MS, 1, (0, 0), (0, 0), 5, "hit")] * 9 + [Headline(NOW_MS, "Won", "good", banner=True)]
    frame, broadcast = scene([hero()], picture=Picture(sound=setting)).frame, Broadcast()
    script = Path(__file__).with_name("by_hand.js").read_text(encoding="utf-8") + _LISTENING
    async with (
        still_pages() as pages,
        pages.visit(f"/overlay{query}", ChatSettings(), [], script=script) as page,
    ):
        await page.wait_for_function("() => isReady()", polling=20)
        for time_ms in range(NOW_MS - 100, NOW_MS + 300, 100):
            broadcast.hear(cues if time_ms == NOW_MS else [])
            now = replace(frame, time_ms=time_ms)
            views = filter(None, [broadcast.roster(now), field_view(broadcast, now)])
            encoded = [base64.b64encode(view).decode() for view in views]
            await page.evaluate("step => show(...step)", [encoded, time_ms, 100])
        played = await page.evaluate("played")

    assert len(played) == len(heard)
    for name, samples in zip(heard, sorted(played, key=len), strict=True):
        with wave.open(io.BytesIO(wav(JINGLES[name]))) as file:
            windows = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32767
        # Each makes its own hiss.
        assert np.abs(samples - windows).max() <= 2 * JINGLES[name].noise * JINGLES[name].volume + 1e-3
