"""What the HUD says of a crisis: exactly what to type, how many have, and how long is left."""

import json

import numpy as np

from app.rules.sieges.news import CrisisNews
from overlay.frame import Frame
from overlay.hud.state import HudState
from overlay.hud.widgets import Choice, Countdown, Meter, Panel, Sign, Text, Widgets, clipped

# At its far side, where it hides no hero's name.
_ON_MARKED_GROUND = 72.0, 16.0


def open_crises(frame: Frame) -> list[CrisisNews]:
    return [crisis for crisis in frame.siege.crises if not crisis.outcome] if frame.siege else []


def calls(state: HudState) -> list[Panel]:
    return [_call(state, crisis) for crisis in (state.frame.siege.crises if state.frame.siege else ())]


def _call(state: HudState, crisis: CrisisNews) -> Panel:
    name = clipped(crisis.name, 14)
    if crisis.outcome:
        is_good = crisis.outcome == "answered"
        return Panel((Text(f"{name}: {'beaten' if is_good else 'too late'}!", "good" if is_good else "bad"),))
    return Panel(
        (Text(f"{name}!", "bad"), Text(state.words.typed(crisis.answer), "good"), *_progress(crisis))
    )


def _progress(crisis: CrisisNews) -> Widgets:
    is_full, share = crisis.rallies_ms is not None, min(crisis.calls / crisis.needed, 1)
    count = "Rally!" if is_full else f"{crisis.calls}/{crisis.needed}"
    return Meter("The rally", share, "green" if is_full else "orange", 72, count), Countdown(crisis.due_ms)


def signs(state: HudState) -> list[Sign]:
    """What is at stake, by the monster to attack, the boss that channels, or the marked ground."""
    frame, found = state.frame, []
    for crisis in open_crises(frame):
        if crisis.answer.startswith("goto"):
            at = _ON_MARKED_GROUND
        else:
            is_boss = np.array([look.role == "boss" for look in frame.looks], np.bool_)[frame.look]
            rows = np.flatnonzero(frame.ids == crisis.unit if crisis.unit else is_boss)
            # To the nearest few steps, so that not every one is news.
            x, y = (frame.position[rows[0]] / 2).round().tolist() if len(rows) else (36, 8)
            at = x * 2, y * 2 + 1
        found.append(Sign(at, (Text(crisis.warning, small=True),)))
    return found


def choices(state: HudState) -> list[Choice]:
    return [
        Choice(
            "crisis",
            f"{crisis.name}! {crisis.answer.capitalize()}",
            crisis.warning,
            json.dumps(_command(crisis)),
            widgets=_progress(crisis),
        )
        for crisis in open_crises(state.frame)
    ]


def _command(crisis: CrisisNews) -> dict[str, str | int]:
    verb, subject = crisis.answer.split()
    key = {"goto": "place", "skill": "slot"}.get(verb, "target" if subject.isdigit() else "policy")
    return {"type": verb, key: int(subject) if subject.isdigit() else subject}
