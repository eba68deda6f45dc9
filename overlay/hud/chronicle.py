"""What the HUD says of the chronicle. In every fourth break, the quests take the ballot's place."""

from overlay.hud.state import HudState
from overlay.hud.widgets import Card, Icon, Meter, Panel, Row, Text, clipped

_ONE_BREAK_IN = 4
_METER_WIDTH = 90


def card(state: HudState) -> Card | None:
    if not (rows := _rows(state)):
        return None
    return Card(Row((Icon("chest", 20), Text("Today's quests", "title"))), rows)


def panel(state: HudState, turn: int) -> Panel | None:
    """One row of the card, for the lane."""
    rows = _rows(state)
    return Panel((*rows[turn % len(rows)].left, *rows[turn % len(rows)].right)) if rows else None


def _rows(state: HudState) -> tuple[Row, ...]:
    frame, news = state.frame, state.frame.chronicle
    is_its_turn = frame.status.wave % _ONE_BREAK_IN == 0 or not frame.town.offers
    if not (news and news.quests and is_its_turn and frame.status.phase == "break"):
        return ()
    rows = [
        Row(
            (Text(it.does, "note" if it.done == it.needed else "plain"),),
            (_meter(it.done / it.needed, f"{it.done}/{it.needed}"),),
        )
        for it in news.quests
    ]
    if news.room:
        typed = state.words.typed("donate 100")
        left = (Text(typed, "good"),) * bool(typed) + (Text(clipped(news.room, 16)),)
        rows.append(Row(left, (_meter(news.room_share, f"{news.room_share:.0%}"),)))
    return tuple(rows)


def _meter(share: float, text: str) -> Meter:
    return Meter(
        "How much is done", round(share, 2), "green" if share >= 1 else "blue", _METER_WIDTH, text, small=True
    )
