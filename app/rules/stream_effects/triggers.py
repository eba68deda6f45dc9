"""Which effect each thing that happens in a channel sets off."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Occasion = Literal["reward", "cheer", "sub", "gift", "raid", "follow", "hype_train"]


class ChannelTrigger(BaseModel):
    """`at_least` counts Bits, gifts, raiders or a hype train's level. `title` and `cost` are a reward's."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    on: Occasion
    effect: str = Field(min_length=1, max_length=60)
    at_least: int = Field(1, ge=0, le=10_000_000)
    title: str = Field("", max_length=45)  # else the effect's name
    cost: int = Field(0, ge=0, le=1_000_000_000)  # else the effect's points

    @field_validator("on", "effect", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value


# None needs a login, and none works against the town.
DEFAULT_TRIGGERS = (
    ChannelTrigger(on="cheer", effect="fireworks"),
    ChannelTrigger(on="cheer", effect="heal", at_least=100),
    ChannelTrigger(on="cheer", effect="reinforce", at_least=500),
    ChannelTrigger(on="cheer", effect="meteor", at_least=1000),
    ChannelTrigger(on="sub", effect="hearts"),
    ChannelTrigger(on="gift", effect="hearts"),
    ChannelTrigger(on="gift", effect="reinforce", at_least=5),
    ChannelTrigger(on="gift", effect="meteor", at_least=20),
    ChannelTrigger(on="raid", effect="fireworks"),
)


def effect_for(triggers: Iterable[ChannelTrigger], on: Occasion, size: int) -> str | None:
    """Of the biggest trigger that it reaches."""
    reached = (trigger for trigger in triggers if trigger.on == on and trigger.at_least <= size)
    biggest = max(reached, key=lambda trigger: trigger.at_least, default=None)
    return biggest.effect if biggest else None
