"""The lane's panels. It lies over the streamer's game, so each shows only while it has news."""

from overlay.hud import cards, chronicle, crises, hints, panels, sieges
from overlay.hud.state import HudState
from overlay.hud.style import BANNER_MS, HINT_MS
from overlay.hud.widgets import Icon, Panel, Text, Widget

_NEWS_MS = 5000
_COUNTDOWN_MS = 5000
_KEEP_IN_PERIL = 0.3
_OFFER_MS, _OFFERS_IN_TURN = 4000, 3
_HINT_EVERY_MS = 5 * HINT_MS
_MOST_CREDITED = 3
_BOSS_BAR = 230


def news(state: HudState) -> tuple[Panel, ...]:
    """The most pressing first, since a narrow lane leaves out the last."""
    match state.frame.status.phase:
        case "wave":
            found = _in_a_wave(state)
        case "break":
            found = _in_a_break(state)
        case "rest":
            found = []
    return tuple(filter(None, found)) or _hint(state)


def invitation(state: HudState) -> Panel | None:
    """With nobody joined, the lane shows nothing else."""
    status = state.frame.status
    if status.heroes or status.phase == "wave" or status.closing:
        return None
    words, siege = hints.joining(state), state.frame.siege
    if words and siege and siege.results:
        words = words[0], Text(f"the siege waits at wave {status.wave}")
    return Panel((Icon("castle", 18), *words) if words else ())


def _in_a_wave(state: HudState) -> list[Panel | None]:
    lately, boss = state.lately, panels.boss(state, _BOSS_BAR)
    has_begun = not boss and state.within(lately.phase_ms, BANNER_MS + _NEWS_MS)
    in_peril = state.within(lately.keep_hit_ms, _NEWS_MS) or state.frame.status.keep_health <= _KEEP_IN_PERIL
    if calls := crises.calls(state):
        return [*calls, boss]
    return [boss, panels.balance(state), panels.status(state) if has_begun or in_peril else None]


def _in_a_break(state: HudState) -> list[Panel | None]:
    frame, lately = state.frame, state.lately
    if frame.status.starts_ms - frame.time_ms <= _COUNTDOWN_MS:
        return [panels.status(state), sieges.progress(state), panels.next_wave(state)]
    if recap := cards.recap(state):
        best: list[Widget] = [widget for row in recap.rows[:_MOST_CREDITED] for widget in row.left]
        return [Panel((*recap.title.left, *best))]
    if state.within(lately.voted_ms, _NEWS_MS):
        return [_offer(state, 0), panels.stockpile(state)]
    if state.within(lately.phase_ms, cards.RECAP_MS + _OFFERS_IN_TURN * _OFFER_MS):
        turn = (frame.time_ms - lately.phase_ms) // _OFFER_MS
        quest = chronicle.panel(state, turn + frame.status.wave // 4)
        return [quest] if quest else [_offer(state, turn), panels.stockpile(state)]
    return []


def _offer(state: HudState, turn: int) -> Panel | None:
    town = state.frame.town
    if not town.offers or town.overruled:
        return None
    offers = cards.leading(town)[:_OFFERS_IN_TURN]
    offer = offers[turn % len(offers)]
    if not (vote := state.words.typed(f"vote {offer.id}")):
        return None
    row = cards.offer_row(town, offer, offer.id, lit=False)
    return Panel((row.left[0], Text(vote, "good"), *row.left[2:], *row.right))


def _hint(state: HudState) -> tuple[Panel, ...]:
    turn, since_ms = divmod(state.frame.time_ms, _HINT_EVERY_MS)
    taught = hints.in_turn(state) if since_ms < HINT_MS else ()
    return (Panel(taught[turn % len(taught)]),) if taught else ()
