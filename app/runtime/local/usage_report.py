"""What a rehearsal cost the PC, and what to do about it, in a streamer's words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.config import OverlaySettings
from app.rules.readiness import TICK_MS

# Readings come once a second.
_BUSY_READINGS = 5
_FULL_SPEED = 0.95
_SMOOTH_SHARE_OF_FPS, _MOST_SLOW_FRAMES = 0.9, 0.02
_MOST_OF_THE_PROCESSOR, _MOST_OF_THE_MEMORY = 0.25, 0.15
_LOWEST_FPS = 20
_SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|basic render|software", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Machine:
    cores: int
    memory_bytes: int


@dataclass(frozen=True, slots=True)
class Reading:
    """CPU, frames and ticks are running totals."""

    at_s: float
    overlay_cpu_s: float
    service_cpu_s: float
    memory_bytes: int
    frames: int
    slow_frames: int
    ticks_on_time: int
    heroes: int
    phase: str


def _rate(first: Reading, last: Reading, total: Callable[[Reading], float]) -> float:
    return (total(last) - total(first)) / (last.at_s - first.at_s)


def _cpu_s(reading: Reading) -> float:
    return reading.overlay_cpu_s + reading.service_cpu_s


def _battle_speed(readings: Sequence[Reading]) -> float | None:
    """The share of its ticks that were played on time in the waves, which are what strains a PC."""
    fought = [(a, b) for a, b in pairwise(readings) if a.phase == b.phase == "wave"]
    due = sum(b.at_s - a.at_s for a, b in fought) * 1000 / TICK_MS
    played = sum(b.ticks_on_time - a.ticks_on_time for a, b in fought)
    return min(played / due, 1) if len(fought) >= _BUSY_READINGS else None


def _battle(speed: float | None) -> str:
    if speed is None:
        return "not measured, as it stopped before a wave was fought"
    return "kept up" if speed >= _FULL_SPEED else f"fell behind, and played {speed:.0%} of its moves on time"


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def report(readings: Sequence[Reading], machine: Machine, overlay: OverlaySettings, graphics: str) -> str:
    """`graphics` names what drew the window. It is empty if there was none."""
    if len(readings) <= _BUSY_READINGS:
        return "That was too short to tell what it costs your PC. Let it run for two minutes."
    first, last, heroes = readings[0], readings[-1], max(reading.heroes for reading in readings)
    spells = zip(readings, readings[_BUSY_READINGS:], strict=False)
    busiest = max(_rate(*spell, _cpu_s) for spell in spells) / machine.cores
    memory, speed = max(reading.memory_bytes for reading in readings), _battle_speed(readings)
    frames, slow = last.frames - first.frames, last.slow_frames - first.slow_frames
    fps = frames / (last.at_s - first.at_s)
    stuttered = bool(graphics) and (
        fps < _SMOOTH_SHARE_OF_FPS * overlay.fps or slow > _MOST_SLOW_FRAMES * frames
    )
    lagged = speed is not None and speed < _FULL_SPEED
    picture = f"{fps:.0f} frames a second of the {overlay.fps} asked for; {slow:,} of {frames:,} came late"

    lines = [
        f"What {heroes:,} {'hero' if heroes == 1 else 'heroes'} cost this PC, "
        f"over {last.at_s - first.at_s:.0f} seconds:",
        f"  Processor: {_percent(_rate(first, last, _cpu_s) / machine.cores)} on average and "
        f"{_percent(busiest)} at the busiest, where 100% is all {machine.cores} cores.",
        f"  Memory:    {memory / 2**20:,.0f} MB at most, of your {machine.memory_bytes / 2**30:.0f} GB.",
        f"  Picture:   {picture if graphics else 'not measured, as there was no window'}.",
        f"  Battle:    {_battle(speed)}.",
    ]
    hungry = busiest > _MOST_OF_THE_PROCESSOR or memory > _MOST_OF_THE_MEMORY * machine.memory_bytes
    advice = []
    if (lagged or stuttered or hungry) and _SOFTWARE.search(graphics):
        advice.append(
            "No graphics card is drawing the window. Install your card's driver, and rehearse again."
        )
    elif lagged or stuttered or hungry:
        advice += [_for_the_picture(overlay)] if stuttered else []
        advice += _for_the_load(heroes, strained=lagged or stuttered)
    elif speed is not None:
        advice.append("This PC can take that crowd. To be sure, rehearse with your game and OBS running.")
    if speed is None:
        advice.append("Waves cost the most, so let it run for two minutes.")
    return "\n".join([*lines, *advice])


def _for_the_picture(overlay: OverlaySettings) -> str:
    lower = f"set fps = {_LOWEST_FPS} or " * (overlay.fps > _LOWEST_FPS)
    return f"The picture stuttered. Under [overlay] in config.toml, {lower}lower the width and height."


def _for_the_load(heroes: int, *, strained: bool) -> list[str]:
    verdict = (
        "This crowd is too much for this PC as it is."
        if strained
        else "It kept up, but took enough to slow a demanding game."
    )
    if (half := heroes // 2) < 10:
        return [f"{verdict} Close other programs, and rehearse again."]
    return [
        f"{verdict} Rehearse again with --viewers {half}.",
        f"If that goes well, set cap = {half} under [field] in config.toml: past it, idle heroes make way.",
    ]
