"""What the footer teaches. To add a hint, add a row to the table of its phase."""

from functools import lru_cache

from app.rules.command_words import CommandWords
from overlay.hud.crises import open_crises
from overlay.hud.state import HudState
from overlay.hud.widgets import Text, Widgets

# An example, by the commands' own words, and then what it does. Each command in an example starts a string.
_Hint = tuple[str, ...]
_RESTING = ("join", "to defend the keep")
_IN_A_WAVE: tuple[_Hint, ...] = (
    ("attack 3", "picks a monster by its number"),
    ("goto gate", "moves you to a zone"),
    ("skill 1", "casts your first skill"),
    ("me", "shows where your hero is"),
    ("goto e2", "moves you to a cell"),
    ("use 1", "drinks a potion"),
    ("attack most-hp", "hunts the toughest"),
    ("why", "explains your hero's choice"),
)
_IN_A_BREAK: tuple[_Hint, ...] = (
    ("build", "helps raise the project"),
    ("shop", "lists what your gold buys"),
    ("repair", "mends the walls"),
    ("when hp<30", "use 1", "saves a tactic"),
    ("stats", "shows your level and gold"),
    ("spec", "lists other ways to play your class"),
    ("forge weapon", "spends gold on a stronger weapon"),
    ("help", "lists the commands"),
)
# A newcomer is never more than this many hints from learning how to join.
_BETWEEN_JOINS = 3


def legend(state: HudState) -> Widgets:
    goto = state.words.typed("goto")
    return (Text(goto, "good"),) if goto else ()


def joining(state: HudState) -> Widgets:
    return next(iter(_worded(state.words, _RESTING, ())), ())


def in_turn(state: HudState) -> tuple[Widgets, ...]:
    """In the streamer's words. A hint for a command that is switched off is left out."""
    town, phase = state.frame.town, state.frame.status.phase
    if phase == "rest":
        return _worded(state.words, _RESTING, ())
    join = ("join [class]", " ".join(town.classes[:6])) if town.classes else _RESTING
    if answers := tuple((it.answer, it.warning) for it in open_crises(state.frame)):
        return tuple(hint for answer in answers for hint in _worded(state.words, answer, ()))
    if phase == "wave":
        return _worded(state.words, join, _IN_A_WAVE)
    hints = list(_IN_A_BREAK)
    if town.offers:
        hints.insert(1, (f"vote {town.next_up or town.offers[0].id}", "picks the next project"))
    if town.materials:
        hints.insert(0, (f"gather {town.materials[0]}", " ".join(f"or {it}" for it in town.materials[1:4])))
    return _worded(state.words, join, tuple(hints))


@lru_cache(maxsize=16)
def _worded(words: CommandWords, join: _Hint, hints: tuple[_Hint, ...]) -> tuple[Widgets, ...]:
    def usable(*some: _Hint) -> list[Widgets]:
        lines = ((words.typed(*example), meaning) for *example, meaning in some)
        return [(Text(line, "good"), Text(meaning)) for line, meaning in lines if line]

    joining, others = usable(join), usable(*hints)
    starts = range(0, max(len(others), 1), _BETWEEN_JOINS)
    return tuple(hint for start in starts for hint in joining + others[start : start + _BETWEEN_JOINS])
