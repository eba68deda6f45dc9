"""The shape of `[sieges]`, `[crises]`, `[perils]` and `[relics]` in the content files."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.rules.content_types import Entry, Milliseconds, Named, Positive, Share, Weight

# Video runs up to 20 s behind.
SHORTEST_WINDOW_MS = 20_000
Times = Annotated[float, Field(ge=0.01, le=100)]
WaveNumber = Annotated[int, Field(ge=1, le=30)]
Sieges = Annotated[int, Field(ge=0, le=1_000_000)]  # that the town has fought
Side = Literal["heroes", "monsters", "buildings"]
Occasion = Literal["hit", "crit", "kill", "heal", "hurt", "block", "fall", "revive"]
Crowd = Literal["heroes", "monsters", "bosses", "walls", "keep"]
Deed = Literal["harm", "heal", "shield", "buff", "empower"]
LastingDeed = Literal["burn", "slow", "stun", "guard"]
CrisisAnswer = Literal[
    "attack most-hp", "attack most-dmg", "attack number", "goto keep", "goto back", "goto gate", "goto front",
    "skill 1", "skill 2",
]  # fmt: skip


class Trigger(Entry):
    """When one of `who` does or suffers `on`, this is done. `share` is of that blow, or of a life lost."""

    on: Occasion
    who: Side = "heroes"
    only: str = ""  # a kind or a tag, of the one that it happens to
    against: str = ""  # the same, of the other
    chance: Share = 1
    below: Share = 1  # its own health
    other_below: Share = 1
    other_above: Share = 0
    do: Deed | LastingDeed | Literal["raise"]
    to: Literal["self", "other", "ally", "foe", "keep"] = "other"
    share: Annotated[float, Field(gt=0, le=100)]
    duration_ms: Annotated[Milliseconds, Field(ge=1000)] = 5000


class Scales(Entry):
    """Each multiplies what it names."""

    hero_power: Times = 1
    hero_health: Times = 1
    healing: Times = 1
    revive_time: Times = 1
    monsters: Times = 1  # how many come
    monster_power: Times = 1
    monster_health: Times = 1
    boss_power: Times = 1
    boss_health: Times = 1
    deploy_time: Times = 1
    rage_time: Times = 1
    keep_health: Times = 1
    wall_health: Times = 1
    tower_power: Times = 1
    missed_crises: Times = 1
    pay: Times = 1


class Extras(Entry):
    """Each adds to what it names."""

    lives: int = Field(0, ge=0, le=5)
    crit: Share = 0
    block: Share = 0
    militia: Share = 0  # for each defender
    overlap: Share = 0  # the chance of a second crisis beside the first


class Rule(Named):
    """A peril's or a relic's."""

    does: str = Field(min_length=1, max_length=32)
    scales: Scales = Scales()
    adds: Extras = Extras()
    triggers: tuple[Trigger, ...] = Field((), max_length=4)


class Relic(Rule):
    price: str = Field("", max_length=24)
    offered: bool = True
    after_sieges: Sieges = 0


class Consequence(Entry):
    """`share` is of each one's full health, or what is added to its power."""

    who: Crowd
    do: Deed
    share: Annotated[float, Field(gt=0, le=10)]


class Crisis(Named):
    warning: str = Field(min_length=1, max_length=32)
    answer: CrisisAnswer
    first_peril: int = Field(0, ge=0, le=1000)
    with_boss: bool = False
    bosses: tuple[str, ...] = ()  # whose own it is. A boss with none takes any
    replaces: tuple[str, ...] = ()  # skills that the boss then goes without
    target: str = ""  # the monster to attack
    post: Literal["rear", "wall"] = "rear"
    health: Positive = 1  # times that monster's own
    power: Positive = 1
    exposed: Share = 0  # of its health, which it loses when the meter fills
    visual: str = "rock"
    meanwhile: tuple[Consequence, ...] = ()
    missed: tuple[Consequence, ...] = ()
    summons: Share = 0  # of the wave, once more, if it is missed
    answered: tuple[Consequence, ...] = ()
    when_missed: str = Field(min_length=1, max_length=40)
    when_answered: str = Field(min_length=1, max_length=40)

    @property
    def verb(self) -> str:
        return self.answer.split()[0]

    @model_validator(mode="after")
    def _has_its_target(self) -> Self:
        if bool(self.target) != (self.verb == "attack"):
            raise ValueError("give a target if the answer is an attack, and only then")
        return self


class SiegeRules(Entry):
    """`app/content/sieges.toml` explains each."""

    waves: tuple[Times, ...] = Field(min_length=1, max_length=30)
    lives: int = Field(ge=1, le=5)
    rest_ms: Milliseconds
    crowds: tuple[tuple[Annotated[int, Field(ge=1)], Times], ...] = Field(min_length=1, max_length=20)
    counted: Share
    class_weight: Share
    class_health_weight: Share
    lifted_to: Share
    behind_below: Share
    behind_counts: Share
    least_effort: Share
    effort_weight: Annotated[float, Field(ge=0, le=10)]
    potion_below: int = Field(ge=0, le=99)
    peril_strength: tuple[Share, ...] = Field(min_length=1, max_length=100)
    unbuilt_costs: Share = 0
    built_at: int = Field(1, ge=1, le=100)
    rule_worth: Annotated[Share, Field(ge=0.001)]
    peril_from_wave: int = Field(ge=0)
    after_a_win: Weight
    after_a_loss: Weight
    crisis_waves: tuple[WaveNumber, ...]
    crisis_after_ms: Milliseconds
    crisis_ms: Annotated[Milliseconds, Field(ge=SHORTEST_WINDOW_MS)]
    rally_power: Share
    relic_waves: tuple[Annotated[WaveNumber, Field(ge=3)], ...]
    pay_per_peril: Weight
    caller_pay: Share
    behind_pay: Weight
    long_ms: Milliseconds
    long_pay: Weight
    chest_gold: int = Field(ge=0, le=1_000_000)
