"""The signs on the field: what is about to land, where and when, and the names that are no hero's."""

import math

import numpy as np
from msgspec import structs

from app.rules.field import ZONES, cell_at
from overlay.frame import Danger, Frame, Pose
from overlay.hud.sieges import named
from overlay.hud.state import HudState
from overlay.hud.style import AN_ARMY
from overlay.hud.widgets import Countdown, Sign, Text, clipped

_MOST_SIGNS = 6
_GRID_MS = 6000
_CLEAR_BY = 5
_SIDES = {"hero": 1, "militia": 1, "monster": -1, "boss": -1}


def soonest(frame: Frame) -> list[Danger]:
    return sorted(frame.dangers, key=lambda danger: danger.lands_ms)[:_MOST_SIGNS]


def dangers(state: HudState) -> tuple[Sign, ...]:
    return tuple(_warning(state, danger) for danger in soonest(state.frame) if not danger.crisis)


def names(state: HudState) -> list[Sign]:
    """An elite's, and in a break the donor's that the monument bears. A boss's is on its bar."""
    frame, found = state.frame, []
    if len(frame.plates) <= frame.status.heroes:
        return []
    is_hero = np.array([look.role == "hero" for look in frame.looks], np.bool_)[frame.look]
    for row in np.flatnonzero(~is_hero & (frame.pose != Pose.DEAD.value)).tolist():
        plate, role = frame.plates.get(frame.ids.item(row)), frame.looks[frame.look[row]].role
        # To the nearest few steps, so that not every one is news.
        x, y = ((frame.position[row] / 2).round() * 2).tolist() if plate else (0, 0)
        if plate and role == "monster":
            found.append(
                Sign((x, y + 1), (Text(f"{plate.name} #{frame.number[row]}", "title", small=True),), True)
            )
        elif plate and role == "building" and frame.status.phase == "break":
            thanks = Text("Thanks", "note", small=True), structs.replace(named(plate), small=True)
            found.append(Sign((x, y + 2), thanks, True))
    return found[:_MOST_SIGNS]


def needs_grid(state: HudState) -> bool:
    """While a sign names a cell, and for a moment after a viewer named one or was told how to."""
    moments_ms = state.frame.status.placed_ms, state.lately.taught_goto_ms
    return any(not danger.crisis for danger in state.frame.dangers) or any(
        state.within(ms, _GRID_MS) for ms in moments_ms
    )


def front_line(state: HudState) -> int | None:
    """Only where there are too many to see it. The few who are farthest forward do not count."""
    frame = state.frame
    if frame.status.phase != "wave" or frame.status.heroes < AN_ARMY:
        return None
    sides = np.array([_SIDES.get(look.role, 0) for look in frame.looks])[frame.look] * (frame.health > 0)
    ours, theirs = (np.sort(frame.position[:, 0][sides == side]) for side in (1, -1))
    if not len(ours) or not len(theirs):
        return None
    ours_end, theirs_begin = ours.item(len(ours) * 19 // 20), theirs.item(len(theirs) // 10)
    return int((ours_end + min(ours_end, theirs_begin) + 1) / 2)


def _warning(state: HudState, danger: Danger) -> Sign:
    x, y = danger.at
    words = f"{clipped(danger.name, 20)} on {cell_at((max(x, 0), max(y, 0)))}: "
    away = {zone: math.dist(point, danger.at) for zone, point in ZONES.items()}
    safe = min(
        (zone for zone in away if away[zone] > danger.radius + _CLEAR_BY), key=away.__getitem__, default=""
    )
    escape = (Text(typed),) if safe and (typed := state.words.typed(f"goto {safe}")) else ()
    return Sign((round(x, 2), round(y + danger.radius, 2)), (Countdown(danger.lands_ms, words), *escape))
