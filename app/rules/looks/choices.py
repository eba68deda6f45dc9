"""The shape of `looks.toml`."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from app.key_shapes import takes
from app.rules.content_types import Entry, Id
from app.rules.looks.style import NONE

# A word that is a choice for several parts means the first of them.
Part = Literal["hat", "haircut", "title", "colour", "hair", "skin"]
PARTS: tuple[Part, ...] = get_args(Part)
# The choice that puts one part back as it was at first.
DEFAULT = "default"
LONGEST_TITLE = 16


def _free_to_use(name: str) -> str:
    if name in (NONE, DEFAULT) or len(name) > 40:
        raise ValueError(f"a name here has at most 40 letters, and is neither {NONE} nor {DEFAULT}")
    return name


_Name = Annotated[Id, AfterValidator(_free_to_use)]
_Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$"), takes('a colour such as "#44dd66"')]
_Figure = Annotated[int, Field(ge=0, le=10**12)]


class Needs(Entry):
    """What a hero must have done, in all channels together."""

    level: _Figure = 0
    waves: _Figure = 0  # fought, whether won or lost
    reached: _Figure = 0  # the number of the highest wave fought
    damage: _Figure = 0
    healing: _Figure = 0
    tanking: _Figure = 0
    gathering: _Figure = 0
    mastery: _Figure = 0  # ranks
    season: _Figure = 0  # points


class Prize(Entry):
    """A hat or a title. With no price and no needs, everyone has it."""

    name: str = Field(min_length=1, max_length=40)
    price: _Figure = 0
    needs: Needs = Needs()
    words: tuple[str, ...] = ()  # what else viewers call it
    offered: bool = True
    of: str = ""  # the spec whose ranks it needs, or the season whose points

    @cached_property
    def wants(self) -> dict[str, int]:
        """Its needs, by the names of a hero's deeds."""
        named = {deed: f"{deed}.{self.of}" for deed in ("mastery", "season") if self.of}
        return {named.get(deed, deed): count for deed, count in self.needs if count}

    @model_validator(mode="after")
    def _names_its_season(self) -> Self:
        if self.needs.season and not self.of:
            raise ValueError('say whose points it needs, as in of = "embers"')
        return self


class Hat(Prize):
    sprite: str = ""  # defaults to the entry's own id


class Title(Prize):
    name: str = Field(min_length=1, max_length=LONGEST_TITLE)


class Looks(Entry):
    skins: dict[_Name, _Colour] = Field(default_factory=dict)
    hairs: dict[_Name, _Colour] = Field(default_factory=dict)
    colours: dict[_Name, _Colour] = Field(default_factory=dict)
    haircuts: tuple[_Name, ...] = ()
    hats: dict[_Name, Hat] = Field(default_factory=dict)
    titles: dict[_Name, Title] = Field(default_factory=dict)
    words: dict[str, str] = Field(default_factory=dict)  # other words for a colour or a haircut

    def prizes(self, part: Part) -> Mapping[str, Prize]:
        """Those on offer. Empty for a part whose choices are all free."""
        table: Mapping[str, Prize] = self.hats if part == "hat" else self.titles if part == "title" else {}
        return {name: prize for name, prize in table.items() if prize.offered}

    def of(self, part: Part) -> Collection[str]:
        free = {"skin": self.skins, "hair": self.hairs, "colour": self.colours, "haircut": self.haircuts}
        return free[part] if part in free else self.prizes(part)
