"""The words at the end of a rehearsal."""

import pytest

from app.config import OverlaySettings
from app.runtime.local.usage_report import Machine, Reading, report
from overlay.view.display.frame_pacing import FramePacing

PC = Machine(cores=8, memory_bytes=16 * 2**30)


def rehearsal(*, seconds=60, cores=0.4, fps=30, slow=0, ticks=20, phase="wave", heroes=1000, megabytes=300):
    """Each figure is for one second."""
    return [
        Reading(
            s, s * cores * 0.75, s * cores / 4, megabytes * 2**20, s * fps, s * slow, s * ticks, heroes, phase
        )
        for s in range(seconds + 1)
    ]


def told(readings, graphics="GeForce", **overlay):
    return report(readings, PC, OverlaySettings(**overlay), graphics)


def test_a_pc_that_copes_is_told_so():
    assert told(rehearsal()).splitlines() == [
        "What 1,000 heroes cost this PC, over 60 seconds:",
        "  Processor: 5% on average and 5% at the busiest, where 100% is all 8 cores.",
        "  Memory:    300 MB at most, of your 16 GB.",
        "  Picture:   30 frames a second of the 30 asked for; 0 of 1,800 came late.",
        "  Battle:    kept up.",
        "This PC can take that crowd. To be sure, rehearse with your game and OBS running.",
    ]


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"ticks": 14}, ["played 70% of its moves", "too much", "--viewers 500", "cap = 500"]),
        ({"fps": 22}, ["22 frames a second", "set fps = 20", "too much"]),
        ({"slow": 2}, ["120 of 1,800 came late", "stuttered"]),
        ({"cores": 3}, ["38% on average", "It kept up, but", "cap = 500"]),
        ({"megabytes": 4000}, ["4,000 MB", "It kept up, but"]),
        ({"ticks": 10, "heroes": 1}, ["What 1 hero cost", "Close other programs"]),
        ({"phase": "break"}, ["before a wave", "two minutes"]),
        ({"phase": "paused", "ticks": 0}, ["before a wave"]),
        ({"seconds": 3}, ["too short"]),
    ],
)
def test_each_trouble_comes_with_what_to_do(trouble, words):
    text = told(rehearsal(**trouble))
    assert [word for word in words if word not in text] == []
    assert "can take" not in text


def test_advice_on_the_picture_suits_what_drew_it():
    assert "card's driver" in told(rehearsal(fps=9), "llvmpipe (LLVM 15.0.6, 256 bits)")
    assert "set fps" not in told(rehearsal(fps=9), fps=15)
    headless = told(rehearsal(fps=0), "")
    assert "no window" in headless and "stuttered" not in headless


def test_a_frame_is_late_when_it_takes_the_time_of_two():
    pace = FramePacing(fps=10)
    for clock_s in (5, 5.1, 5.25, 5.5, 5.6):
        pace.note_frame(clock_s)
    assert (pace.frames, pace.slow_frames) == (5, 1)
