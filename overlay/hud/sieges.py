"""What the HUD says of a siege: its pips and lives, the relics and regions on offer, and its end."""

import json
from collections.abc import Sequence
from typing import Literal

from app.rules.sieges.news import SiegeNews
from overlay.art.legibility import LEGIBLE_BRIGHTNESS, brightened
from overlay.art.outfits import load_of
from overlay.frame import Nameplate
from overlay.hud.state import HudState
from overlay.hud.style import WIDE_CARD_WIDTH
from overlay.hud.widgets import Card, Choice, Countdown, Icon, Panel, Row, Text, Widgets

_MOST_HEARTS = 4
_LEFT_TO_NAMES_MS = 7000


def named(plate: Nameplate) -> Text:
    colour = brightened(plate.colour, LEGIBLE_BRIGHTNESS)
    return Text(plate.name.strip() or plate.login, colour=colour, fallback=plate.login)


def hearts(lives: int) -> Widgets:
    return (Icon("heart", 16),) * lives if lives <= _MOST_HEARTS else (Icon("heart", 16), Text(str(lives)))


def progress(state: HudState) -> Panel | None:
    if (siege := state.frame.siege) is None:
        return None
    peril = (Text(f"peril {siege.peril}", "note", small=True),) if siege.peril else ()
    return Panel((*peril, *_pips(siege, siege.results)), optional=state.frame.status.phase == "wave")


def _pips(siege: SiegeNews, results: Sequence[bool]) -> Widgets:
    marks = ["won" if won else "lost" for won in results] + ["next"] + ["later"] * siege.waves
    return tuple(
        Icon(f"pip.{mark}", 10 if wave % siege.boss_every else 15)
        for wave, mark in enumerate(marks[: siege.waves], 1)
    )


def relics(state: HudState) -> Card | None:
    siege, words = state.frame.siege, state.words
    if not (siege and siege.offer) or state.frame.status.phase != "break":
        return None
    rows = tuple(
        Row(
            (Text(words.typed(f"pick {number}") or "-", "good"), Text(relic.name, "title"), Text(relic.does)),
            (Text(relic.price, "bad"), *((Text(f"+{relic.votes}", "note"),) if relic.votes else ())),
        )
        for number, relic in enumerate(siege.offer, 1)
    )
    title = Row(
        (Icon("chest", 20), Text("Pick a relic for this siege", "title")), (Text("its price", "note"),)
    )
    # In the lane it leaves no room for the names below it, so they get the end of the break.
    in_lane = state.frame.status.starts_ms - state.frame.time_ms > _LEFT_TO_NAMES_MS
    return Card(title, rows, WIDE_CARD_WIDTH, in_lane)


def regions(state: HudState) -> Card | None:
    siege, words = state.frame.siege, state.words
    if not (siege and siege.regions) or state.frame.status.phase != "break":
        return None
    rows = tuple(
        Row(
            (
                Text(words.typed(f"pick {number}") or "-", "good"),
                Text(region.name, "title"),
                Text(region.does),
            ),
            (
                Icon(load_of(region.price), 19),
                Text(region.price, "note"),
                *(Text(f"+{region.votes}", "note"),) * bool(region.votes),
            ),
        )
        for number, region in enumerate(siege.regions, 1)
    )
    title = Row(
        (Icon("flag", 20), Text("Where is the next siege?", "title")),
        (Countdown(state.frame.status.starts_ms, "in ", "s"),),
    )
    return Card(title, rows, WIDE_CARD_WIDTH, in_lane=True)


def ending(state: HudState) -> Card | None:
    frame = state.frame
    if not (frame.siege and (end := frame.siege.ending)) or frame.status.phase != "break":
        return None
    verdict = (
        Text("The siege is won!", "good")
        if end.won
        else Text(f"The keep fell at wave {len(end.results)}", "bad")
    )
    pips = _pips(frame.siege, end.results)[: len(end.results)]
    best = [named(frame.plates[unit]) for unit in end.best if unit in frame.plates]
    rows = [Row((Icon("helm", 20), Text("Best", "title"), *best))]
    if rule := end.unlocked:
        rows.append(
            Row(
                (
                    Icon("chest", 20),
                    Text("A chest each. New peril:", "title"),
                    Text(f"{rule.name}, {rule.does}"),
                )
            )
        )
    elif end.won:
        rows.append(Row((Icon("chest", 20), Text("A chest for everyone", "title"))))
    again = f"Next: a siege at peril {end.next_peril}" if end.next_peril else "Next: a new siege"
    rows.append(Row((Icon("skull", 20), Text(again), Countdown(frame.status.starts_ms, "in ", "s"))))
    return Card(Row((verdict, *hearts(end.lives)), pips), tuple(rows), WIDE_CARD_WIDTH, in_lane=True)


def choices(state: HudState) -> list[Choice]:
    if (siege := state.frame.siege) is None:
        return []
    kind: Literal["offer", "region"] = "region" if siege.regions else "offer"
    offer = [
        Choice(kind, it.name, it.does, json.dumps({"type": "pick", "number": number}), it.price, it.votes)
        for number, it in enumerate(siege.regions or siege.offer, 1)
    ]
    return offer + [Choice("relic", it.name, it.does, price=it.price) for it in siege.relics]
