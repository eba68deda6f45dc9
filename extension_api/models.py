"""The shape of every JSON body and socket message. The OpenAPI document is generated from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from app.rules.commands import Command
from app.rules.looks.choices import Part
from extension_api.progress_models import Chronicle as Chronicle
from extension_api.progress_models import HeroProgress, PieceInfo, SpecInfo


class Model(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)


class Health(Model):
    status: Literal["ok"] = "ok"


class Problem(Model):
    code: str
    message: str


class ErrorBody(Model):
    error: Problem


class RosterHero(Model):
    user_id: str
    name: str
    hero_class: str = Field(serialization_alias="class")
    hp: int


class Roster(Model):
    heroes: list[RosterHero]


class Leader(Model):
    user_id: str
    name: str
    level: int
    xp: int
    gold: int
    # With its platform's mark. Left out for Twitch.
    shown_name: str = Field(default="", exclude_if=lambda name: not name)


class Leaderboard(Model):
    players: list[Leader]


class CommandBody(Model):
    id: str = Field(min_length=1, max_length=100)
    command: Command


class Taken(Model):
    id: str


class LinkRequest(Model):
    channel: str | None = Field(default=None, max_length=25, description="Left out, the server's only one.")


class LinkOffer(Model):
    """The token is worth nothing until the viewer types the code in chat."""

    code: str
    token: str
    expires_in: int
    channel: str
    prefix: str


class Forgotten(Model):
    status: Literal["forgotten"] = "forgotten"


class Stats(Model):
    """Shares: `power` and `hp` multiply the class's own, and `crit` and `block` add to its chances."""

    power: float
    hp: float
    crit: float
    block: float


class Button(Model):
    """A skill or a belt slot. Times are battle milliseconds, the clock of the field's frames."""

    slot: int
    id: str
    name: str
    visual: str
    about: str
    cooldown_ms: int
    gcd: bool
    ready_at_ms: int
    unlocks_at: int | None = Field(default=None, description="The level, for a skill not yet learnt.")
    auto: bool | None = Field(default=None, description="Whether the AI casts this skill.")
    count: int | None = Field(default=None, description="How many of this item are left.")


class GearPiece(Model):
    number: int
    name: str
    slot: str
    rarity: str
    tier: int
    equipped: bool
    stats: Stats


class Waiting(Model):
    """A skill or item in the hero's queue."""

    type: Literal["skill", "use"]
    slot: int


class LastReward(Model):
    wave: int
    xp: int
    gold: int
    goods: dict[str, int]
    gear: str | None
    sold: str | None = Field(default=None, description="What a full bag sold to make room for `gear`.")
    sold_for: int = Field(default=0, description="Gold, on top of `gold`.")


class LookChoice(Model):
    """With no price and no needs, everyone has it."""

    part: Part
    id: str
    name: str
    value: str = Field(description="A colour, a hat's or a haircut's name in the art, or a title.")
    price: int = 0
    needs: dict[str, int] = Field(default={}, description="The least `level`, and the least of each deed.")
    needs_in_words: str = ""


class HeroLook(Model):
    worn: dict[Part, str] = Field(description="A part that is left out looks as it did at first.")
    bought: dict[str, list[str]] = Field(description="By part.")
    deeds: dict[str, int]
    chat_colour: str


class Hero(Model):
    user_id: str
    name: str
    hero_class: str = Field(serialization_alias="class")
    next_class: str | None = Field(description="A class chosen in a wave, which starts after it.")
    level: int
    xp: int
    level_xp: int
    next_level_xp: int | None
    gold: int
    materials: dict[str, int]
    belt: dict[str, int]
    on_field: bool
    unit: int | None = Field(description="Its id in the field's frames.")
    hp: int | None
    max_hp: int | None
    revives_at_ms: int | None
    gcd_ends_ms: int
    skills: list[Button]
    items: list[Button]
    queue: list[Waiting] = Field(description="The next to fire comes first.")
    policy: str | None
    order: str | None = Field(description="The last movement or work order, as typed in chat.")
    stance: str
    tactics: list[str]
    tactic_commands: list[dict[str, Any]] = Field(description="The same tactics, as commands to send again.")
    auto_equip: bool
    bag: list[GearPiece]
    stats: Stats
    vote: str | None
    pick: str | None = None  # the name of the relic or the region that they voted for
    last_reward: LastReward | None
    cannot_buy: dict[str, Literal["owned", "belt_full", "bag_full"]] = Field(
        default={}, description="Wares that no amount of gold would buy, and why."
    )
    hits_flyers: bool = True
    look: HeroLook | None = None
    progress: HeroProgress | None = None


class ClassInfo(Model):
    id: str
    name: str
    sprite: str
    hp: int
    can_siege: bool
    skills: list[str]
    about: str = Field(default="", description="What it does, in a few words.")


class Ware(Model):
    id: str
    name: str
    about: str
    price: int
    materials: dict[str, int]
    slot: str | None = Field(description="For gear.")
    stats: Stats | None


class Guide(Model):
    """What does not change while a channel plays."""

    channel: str
    prefix: str
    gcd_ms: int
    classes: list[ClassInfo]
    shop: list[Ware]
    materials: list[str]
    zones: dict[str, tuple[float, float]]
    field: tuple[float, float] = Field(description="Its width and height in world units.")
    words: dict[str, str] = Field(
        default={},
        description="What to type for each command whose own word is off here; empty if nothing works.",
    )
    bag_size: int | None = Field(default=None, description="Past it, new gear sells the poorest spare.")
    most_tactics: int | None = None
    looks: list[LookChoice] = []
    specs: list[SpecInfo] = []
    pieces: list[PieceInfo] = []


class Hello(Model):
    """The client's first message on the live socket. Send it again whenever the token changes."""

    type: Literal["hello"]
    token: str | None = Field(default=None, max_length=4000)
    channel: str | None = Field(default=None, max_length=25, description="Used only without a token.")
    view: int = Field(default=1, description="With 2 or more, the field and the hero come as changes.")
    on_stream: bool = Field(default=False, description="A Browser Source, for which room is kept.")


class Welcome(Model):
    """`watcher` has no token, `unshared` must share their identity, and `pending` must type the link code."""

    type: Literal["welcome"] = "welcome"
    you: Literal["watcher", "unshared", "pending", "player"]
    guide: Guide


class Online(Model):
    """Whether the streamer's game is running the battle."""

    type: Literal["online"] = "online"
    online: bool


class Me(Model):
    """Sent whenever it changes. `hero` is null before the first join."""

    type: Literal["me"] = "me"
    hero: Hero | None
    barred: bool = Field(default=False, description="Banned or blocked here. `hero` is then null.")


class MeChanges(Model):
    """In view 2, how this `Me` differs from the last. See extension_api/compact/json_changes.py."""

    type: Literal["me_changes"] = "me_changes"
    changes: dict[str, Any]


class Outcome(Model):
    """What became of the command with this id. `text` is for the viewer, and answers a question."""

    type: Literal["outcome"] = "outcome"
    id: str
    state: Literal["queued", "done", "refused"]
    text: str


class Refusal(Model):
    """The socket closes after it. The codes are those of the HTTP errors."""

    type: Literal["error"] = "error"
    error: Problem


LiveMessage = Annotated[Welcome | Online | Me | MeChanges | Outcome | Refusal, Field(discriminator="type")]
