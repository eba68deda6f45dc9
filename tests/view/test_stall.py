import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from overlay.frame import Amount, Burst, Shot
from tests.view.viewer import View


def test_a_stalled_window_leaves_the_battle_on_time_with_no_burst_after(display, tmp_path):
    (tmp_path / "config.toml").write_text(
        "[waves]\nbreak_seconds = 1\n[overlay]\nwidth = 320\nheight = 180\nfps = 10\n", encoding="utf-8"
    )
    options = ["--viewers", 12, "--seconds", 120, "--port", 0, "--config", tmp_path / "config.toml"]
    command = [sys.executable, "-m", "tests.view.stalled", tmp_path / "seen", "run", *options]
    subprocess.run(
        list(map(str, [*command, "--data-dir", tmp_path])),
        env=os.environ | {"DISPLAY": display},
        cwd=Path(__file__).parents[2],
        check=True,
    )
    before, stalled_s, after = pickle.loads((tmp_path / "seen").read_bytes())

    assert after.frame.time_ms - before.frame.time_ms == pytest.approx(stalled_s * 1000, rel=0.2)
    blows_ms = [cue.time_ms for cue in after.cues if isinstance(cue, Amount)]
    assert len({time_ms // 1000 for time_ms in blows_ms}) >= 4

    def drawn(since_ms):
        cues = [c for c in after.cues if isinstance(c, Amount | Shot | Burst) and c.time_ms >= since_ms]
        return View("strip").show(replace(after, cues=cues)).picture.quads

    assert np.array_equal(drawn(0), drawn(after.frame.time_ms - 3000))
