"""The line at the bottom right that teaches the commands."""

from collections.abc import Mapping

from app.config import ChatSettings
from overlay.frame import Frame
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.projection import FOOTER_HEIGHT, Projection
from overlay.view.drawing.quads import Quads, joined

HINT_S = 7
Hint = tuple[str, str]
_RESTING = ("join", "to defend the keep")
_IN_A_WAVE = (
    ("attack 3", "picks a monster by its number"),
    ("goto gate", "moves you to a zone"),
    ("skill 1", "casts your first skill"),
    ("me", "shows where your hero is"),
    ("goto e2", "moves you to a cell"),
    ("use 1", "drinks a potion"),
    ("attack most-hp", "hunts the toughest"),
    ("why", "explains your hero's choice"),
)
_IN_A_BREAK = (
    ("build", "helps raise the project"),
    ("shop", "lists what your gold buys"),
    ("repair", "mends the walls"),
    ("when hp<30 use 1", "saves a tactic"),
    ("stats", "shows your level and gold"),
    ("help", "lists the commands"),
)


def _hints(frame: Frame, turn: int) -> list[Hint]:
    town = frame.town
    join = ("join [class]", " ".join(town.classes[:6])) if town.classes else _RESTING
    hints = list(_IN_A_WAVE if frame.status.phase == "wave" else _IN_A_BREAK)
    if frame.status.phase == "break" and town.offers:
        hints.insert(1, (f"vote {town.offers[turn % len(town.offers)].id}", "picks the next project"))
    if frame.status.phase == "break" and town.materials:
        hints.insert(0, (f"gather {town.materials[0]}", " or ".join(["", *town.materials[1:4]]).strip()))
    # A newcomer is never more than three hints from learning how to join.
    return [hint for start in range(0, len(hints), 3) for hint in (join, *hints[start : start + 3])]


def hint_for(frame: Frame | None, chat: ChatSettings, clock_s: float) -> Hint:
    turn = int(clock_s / HINT_S)
    hints = [_RESTING] if frame is None or frame.status.phase == "rest" else _hints(frame, turn)
    hints = [hint for hint in hints if chat.word_for(hint[0].split()[0])] or hints
    command, meaning = hints[turn % len(hints)]
    return chat.reworded(chat.prefix + command), meaning


def draw(projection: Projection, labels: Labels, hint: Hint, liveries: Mapping[str, Colour]) -> Quads:
    most = projection.width * 0.385
    command, meaning = labels.fitted(hint[0], 220), hint[1]
    width = labels.width(command) + labels.width(meaning) + 8
    scale = 1 if width < most else min(0.75, most / width)
    right, middle = projection.width - 8, projection.height - FOOTER_HEIGHT + 10
    gap = right - labels.width(meaning, scale) - 8
    parts = [labels.write(command, gap, middle, scale=scale, colour=colours.LIME, align=1)]
    if not liveries.keys() & meaning.split():
        return joined([*parts, labels.write(meaning, right, middle, scale=scale, align=1)])
    # The list of classes is the key to their colours.
    left = gap + 8
    for word in meaning.split():
        parts.append(labels.write(word, left, middle, scale=scale, colour=liveries.get(word, colours.WHITE)))
        left += labels.width(word, scale) + 4 * scale
    return joined(parts)
