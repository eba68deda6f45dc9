"""The shape of `[effects]` in the content files: what Bits, points or a streamer's tool can set off."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.rules.content_types import Entry, Milliseconds, Named, Share
from app.rules.sieges.content import Consequence

Motion = Literal["rain", "rise", "strike", "fireworks", "charge"]
Audience = Literal["heroes", "monsters", "walls"]


class Display(Entry):
    """`visual` is a picture as a skill names one. It moves like this, over those."""

    visual: str
    motion: Motion
    over: Audience = "heroes"


class StreamEffect(Named):
    """`app/content/effects.toml` explains each key."""

    does: str = Field(min_length=1, max_length=60)
    deed: str = Field(min_length=1, max_length=30)
    kind: Literal["friendly", "hostile", "show"]
    display: Display
    cooldown_ms: Milliseconds = 20_000
    in_breaks: bool = False
    points: int = Field(500, ge=1, le=1_000_000)
    help: Share = 0.15
    sweeps: tuple[Consequence, ...] = Field((), max_length=6)
    boon: bool = False
    allies: Annotated[float, Field(ge=0, le=3)] = 0
    ambush: Share = 0
    boss: str = ""
    boss_health: Share = 0.4
    boss_power: Share = 0.5
    emote: Literal["", "wave", "dance", "clap"] = ""

    @model_validator(mode="after")
    def _is_of_its_kind(self) -> Self:
        """The limits go by the kind, so a wrong one would slip past them."""
        harms_the_town = any(
            (it.do == "harm") == (it.who not in ("monsters", "bosses")) for it in self.sweeps
        )
        if (harms_the_town or self.ambush or self.boss) and self.kind != "hostile":
            raise ValueError('it works against the town, so write kind = "hostile"')
        if self.kind == "show" and (self.sweeps or self.boon or self.allies):
            raise ValueError('it changes the fight, so write kind = "friendly"')
        if self.kind == "hostile" and self.in_breaks:
            raise ValueError("a hostile effect needs a wave, so leave in_breaks out")
        return self
