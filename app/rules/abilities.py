"""The shape of weapons, skills and items in the content files."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from app.rules.content_types import (
    SLOTS,
    Aim,
    Count,
    Described,
    Entry,
    Layer,
    Milliseconds,
    Named,
    Positive,
    Share,
    Span,
    Weight,
)
from app.rules.effects import EFFECTS, EffectKind


class Effect(Entry):
    kind: EffectKind
    amount: Span = (0, 0)  # a burn deals this each second
    factor: Weight = 0  # a slow multiplies speed; a buff multiplies damage and healing
    duration_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _has_its_keys(self) -> Self:
        given = {"amount": self.amount[1], "factor": self.factor, "duration_ms": self.duration_ms}
        for key, value in given.items():
            if bool(value) != (key in EFFECTS[self.kind].keys):
                raise ValueError(f"a {self.kind} effect {'takes no' if value else 'needs'} {key}")
        return self

    @property
    def harms(self) -> bool:
        return EFFECTS[self.kind].harms

    def in_words(self) -> str:
        return EFFECTS[self.kind].wording.format(
            amount=f"{self.amount[0]}-{self.amount[1]}",
            factor=f"{self.factor:.0%}",
            gain=f"{self.factor - 1:+.0%}",
            seconds=f"{self.duration_ms / 1000:g}",
        )


class Ability(Named):
    visual: str = "slash"
    range: Weight = 0
    radius: Weight = 0
    max_targets: Count = 1
    cooldown_ms: Annotated[Milliseconds, Field(ge=50)]
    hits: tuple[Layer, ...] = Field(("ground", "air"), min_length=1)
    effects: tuple[Effect, ...] = Field(min_length=1)
    against_buildings: Weight = 1

    @model_validator(mode="after")
    def _radius_matches_targets(self) -> Self:
        if bool(self.radius) != (self.max_targets > 1):
            raise ValueError("an area needs both a radius and max_targets above 1")
        return self


class Weapon(Ability):
    """Instant with no `flight_ms`, a projectile with one, and an area weapon with a `radius`."""

    range: Positive
    windup_ms: Milliseconds = 300
    flight_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _lands_before_the_next_swing(self) -> Self:
        if self.windup_ms + self.flight_ms > self.cooldown_ms:
            raise ValueError("windup_ms and flight_ms together cannot pass cooldown_ms")
        if any(not effect.harms for effect in self.effects):
            raise ValueError("a weapon's effects must harm its target")
        return self


class Spell(Ability, Described):
    aim: Aim = "enemy"
    gcd: bool = True

    @model_validator(mode="after")
    def _aim_suits_the_rest(self) -> Self:
        for effect in self.effects:
            if effect.harms != (self.aim in ("enemy", "around")):
                raise ValueError(f'a {effect.kind} effect does not go with aim = "{self.aim}"')
        needed = {"enemy": "range", "ally": "range", "around": "radius", "allies": "radius"}.get(self.aim)
        if needed and not getattr(self, needed):
            raise ValueError(f'aim = "{self.aim}" needs a {needed}')
        return self


class Skill(Spell):
    level: Count = 1
    warning_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _warns_of_an_area(self) -> Self:
        if self.warning_ms and not (self.radius and self.aim in ("enemy", "around")):
            raise ValueError("only a harmful skill with a radius can have warning_ms")
        return self


class Item(Spell):
    slot: int = Field(ge=1, le=SLOTS)
    price: Count
    start_with: int = Field(0, ge=0, le=99)
    drop_chance: Share = 0
