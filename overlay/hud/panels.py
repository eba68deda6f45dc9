"""The panels along the top. To add one, write its function and list it at the end of this file."""

import math
from collections.abc import Callable

import numpy as np

from overlay.art.outfits import known_sprite, load_of
from overlay.frame import Pose
from overlay.hud import crises, sieges
from overlay.hud.state import HudState
from overlay.hud.style import AN_ARMY
from overlay.hud.widgets import Countdown, Fill, Icon, Meter, Panel, Text, Widget, clipped

_MOST_MATERIALS = 4
_MOST_PREVIEWED = 5
_BOSS_BESIDE_A_CRISIS = 140
_BOSS_BESIDE_ITS_CALLER = 180


def status(state: HudState) -> Panel:
    now = state.frame.status
    percent = math.ceil(round(now.keep_health * 100, 3))
    fill: Fill = "green" if percent > 60 else "orange" if percent > 30 else "red"
    doing: Widget
    match now.phase:
        case "rest":
            doing = Text("waits")
        case "break":
            doing = Countdown(now.starts_ms, "in ", "s")
        case "wave":
            doing = Text(f"{now.monsters_left} left")
    return Panel(
        (
            Icon("castle", 18),
            Meter("The keep's health", percent / 100, fill, 110, f"{percent}%"),
            Text(f"RAGE {now.wave}", "bad") if now.enraged else Text(f"WAVE {now.wave}", "title"),
            *sieges.hearts(state.frame.siege.lives if state.frame.siege else 0),
            Icon("skull", 18),
            doing,
            Icon("helm", 18),
            Text(str(now.heroes)),
        )
    )


def stockpile(state: HudState) -> Panel | None:
    town = state.frame.town
    widgets: list[Widget] = []
    for material in town.materials[:_MOST_MATERIALS]:
        amount = town.stock.get(material, 0)
        brief = str(amount) if amount < 10_000 else f"{amount // 1000}k"
        widgets += Icon(load_of(material), 18), Text(brief, small=True)
    if town.project:
        widgets.append(Meter("The project", round(town.progress, 2), "blue", 130, town.project, small=True))
    # Work stops for a wave, and the strip needs the space for names.
    return Panel(tuple(widgets), optional=state.frame.status.phase == "wave") if widgets else None


def next_wave(state: HudState) -> Panel | None:
    now = state.frame.status
    if now.phase != "break" or not now.coming:
        return None
    threat = state.frame.siege.threat if state.frame.siege else None
    name = threat.name if threat else now.boss_next
    title = Text(clipped(name, 19) or "next", "bad" if name else "note", small=True)
    coming = (known_sprite(sprite, "monster") for sprite in now.coming[:_MOST_PREVIEWED])
    return Panel((title, *(Icon(sprite, 24, mirrored=True) for sprite in coming)))


def boss(state: HudState, width: int = 330) -> Panel | None:
    """With several, the first one's name and their mean health."""
    frame, width = state.frame, min(width, _BOSS_BESIDE_A_CRISIS) if crises.calls(state) else width
    if frame.status.phase == "break":
        return None
    is_boss = np.array([look.role == "boss" for look in frame.looks], np.bool_)
    rows = [row for row in is_boss[frame.look].nonzero()[0].tolist() if frame.pose[row] != Pose.DEAD.value]
    if not rows:
        return None
    first = min(rows, key=frame.ids.item)
    which = f"#{frame.number[first]}" if len(rows) == 1 else f"+{len(rows) - 1}"
    plate = frame.plates.get(frame.ids.item(first))
    # A viewer's name may need a font that a meter lacks, so it stands beside it, unless a crisis does.
    caller = (sieges.named(plate),) if plate and plate.user_id and not crises.calls(state) else ()
    width = min(width, _BOSS_BESIDE_ITS_CALLER) if caller else width
    name = plate.name if plate and not plate.user_id else frame.looks[frame.look[first]].name
    title = f"{clipped(name, 22)} {which}"
    # To within a point or so of the bar's length, so that not every blow is news.
    health = math.ceil(sum(map(frame.health.item, rows)) / len(rows) * 250) / 250
    return Panel((Icon("skull", 18), Meter("The boss", health, "red", width, title), *caller))


def balance(state: HudState) -> Panel | None:
    """Who is winning, where there are too many to tell: the heroes' health against the wave that is left."""
    frame, now = state.frame, state.frame.status
    if now.phase != "wave" or now.heroes < AN_ARMY or not now.monsters_left:
        return None
    is_hero = np.array([look.role == "hero" for look in frame.looks], np.bool_)[frame.look]
    ours = float(frame.health @ is_hero) / now.heroes
    theirs = now.monsters_left / max(state.lately.most_monsters, now.monsters_left)
    share = round(ours / (ours + theirs) * 50) / 50
    verdict = "Chat is winning" if share > 0.55 else "Monsters are winning" if share < 0.45 else "Even"
    meter = Meter("The heroes' share of the strength", share, "blue", 220, verdict, rest="red")
    return Panel((Icon("helm", 18), meter, Icon("skull", 18)))


PANELS: tuple[Callable[[HudState], Panel | None], ...] = (sieges.progress, stockpile)
THREATS: tuple[Callable[[HudState], Panel | None], ...] = (boss, balance, next_wave)
