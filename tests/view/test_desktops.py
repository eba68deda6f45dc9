"""The window as OBS copies it, as Windows drags it and as a Mac runs it. See `desktops.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def seen_by(display):
    def run(name):
        command = [sys.executable, "-m", "tests.view.desktops", name]
        environment, root = os.environ | {"DISPLAY": display}, Path(__file__).parents[2]
        return json.loads(subprocess.check_output(command, env=environment, cwd=root, timeout=120))

    return run


def test_obs_keeps_nothing_of_the_arena_above_the_strip(seen_by):
    assert seen_by("obs") == {"covered above the strip": [1, 0, 0], "premultiplied": True}


def test_the_game_is_drawn_while_windows_drags_the_window(seen_by):
    seen = seen_by("windows_drag")
    assert seen["swaps"] == seen["scenes"] >= 5
    assert seen["empty"] == 0 and seen["went on"]


def test_a_mac_runs_its_own_loop_and_a_signal_stops_the_game_in_good_order(seen_by):
    seen = seen_by("mac_signals")
    assert seen["swaps"] == seen["scenes"] >= 2
    assert 60 <= seen["wakes a second"] <= 240


def test_a_fault_in_a_frame_is_not_lost_in_a_macs_timer(seen_by):
    assert seen_by("mac_fault") == "division by zero"
