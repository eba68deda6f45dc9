"""The shape of `[chronicle]`, `[quests]`, `[seasons]`, `[rooms]` and `[headlines]` in the content files."""

from string import Formatter
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from app.rules.content_types import Count, Entry, Income, Milliseconds, Share, Weight
from app.rules.field import TILES_ACROSS, TILES_DOWN
from app.rules.regions.content import Line
from app.rules.sieges.content import Rule

Counted = Literal["waves", "bosses", "elites", "sieges", "unharmed"]
Story = Literal[
    "nemesis", "last_stand", "keep_held", "boss_escaped", "record", "piece", "room", "siege", "boss", "elite",
    "damage", "healing", "tanking",
]  # fmt: skip
_BLANKS = ("name", "what", "figure", "wave")

_Word = Annotated[str, Field(min_length=1, max_length=12)]
_Tile = tuple[Annotated[int, Field(ge=0, lt=TILES_ACROSS)], Annotated[int, Field(ge=0, lt=TILES_DOWN)]]


def _has_known_blanks(wording: str) -> str:
    try:
        blanks = [(name, bool(form or turn)) for _, name, form, turn in Formatter().parse(wording)]
    except ValueError:
        blanks = []
    if ("name", False) not in blanks or any(odd or name not in (*_BLANKS, None) for name, odd in blanks):
        raise ValueError("a headline holds {name}, and may hold {what}, {figure} and {wave}")
    return wording


Wording = Annotated[str, Field(max_length=120), AfterValidator(_has_known_blanks)]


class ChronicleRules(Entry):
    """`app/content/chronicle.toml` explains each."""

    quests: int = Field(3, ge=0, le=3)
    nemesis_names: tuple[_Word, ...] = ()
    nemesis_titles: tuple[_Word, ...] = ()
    bounty: Income = 0
    nemesis_wounds: Annotated[Share, Field(lt=1)] = 0
    season_weeks: int = Field(8, ge=1, le=520)
    material_worth: Count = 5
    headline_ms: Annotated[Milliseconds, Field(ge=10_000)] = 300_000


class Quest(Entry):
    does: Line
    counts: Counted
    count: Count
    tag: str = ""  # only waves that bring such a monster count
    xp: Weight = 1  # times the budget of a siege's first wave
    gold: Weight = 1


class Season(Rule):
    price: str = Field("", max_length=24)


class Room(Rule):
    """Its rule holds in every siege, once for each time that it was built."""

    waves: Count  # that it takes the townsfolk alone
    gold: Count  # for each hero, that would buy it outright
    times: int = Field(1, ge=0, le=200)
    relics: tuple[str, ...] = ()  # offered only once it stands
    building: str = ""
    tiles: tuple[_Tile, ...] = ()
