"""What the streamer is told. None holds a secret."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, RootModel


class Done(BaseModel):
    """`message` says what came of it, in plain words."""

    done: str
    message: str = ""


class Heard(BaseModel):
    """`error` is a hint, or why the command was declined. Both are null for talk."""

    user_id: str
    parsed: str | None
    error: str | None


class Person(BaseModel):
    user_id: str
    name: str
    about: str = ""


class EffectName(BaseModel):
    name: str
    title: str
    points: int


class EffectState(BaseModel):
    name: str
    title: str
    does: str
    kind: Literal["friendly", "hostile", "show"]
    visual: str
    obstacle: str  # why it cannot happen now, else empty


class Overview(BaseModel):
    channel: str
    prefix: str
    window_connected: bool
    paused: bool
    hidden: bool
    closing: bool
    layout: str
    phase: Literal["rest", "break", "wave"]
    wave: int
    starts_in_s: int
    ads_end_in_s: int
    lives: int | None
    peril: int | None
    chosen_peril: int | None
    highest_peril: int | None
    hero_count: int
    heroes: list[Person]  # the most lately active
    blocked: list[Person]
    effects: list[EffectState]
    effects_waiting: int
    scene: str | None
    scenes: list[str]


class SettingsBySection(RootModel[dict[str, dict[str, Any] | list[Any]]]):
    """By section and key, as in config.toml."""


class FormField(BaseModel):
    key: str
    group: str
    label: str
    help: str
    kind: str
    least: float | None
    most: float | None
    step: float | None
    choices: dict[str, str]
    value: Any  # for a secret, whether there is one
    is_default: bool
    secret: bool
    locked_by: str
    applies: Literal["now", "between waves", "restart"]
    is_pending: bool  # it has changed, and not yet applied


class Preset(BaseModel):
    name: str
    about: str
    values: dict[str, Any]


class WebhookState(BaseModel):
    name: str
    host: str
    locked_by: str
    trouble: str


class Form(BaseModel):
    fields: list[FormField]
    presets: list[Preset]
    effects: list[EffectName]
    webhooks: list[WebhookState] | None  # none on a hosted server


class LoginState(BaseModel):
    account: str  # empty with no stored login
    has_client_id: bool
    code: str  # while Twitch waits for approval
    address: str
    failure: str
    troubles: list[str]


class ObsState(BaseModel):
    state: Literal["off", "connecting", "absent", "no_password", "wrong_password", "connected"]
    detail: str
    has_source: bool


class JobOutcome(BaseModel):
    """Of the last job for which the game had to stop."""

    id: str
    ok: bool
    message: str


class PcState(BaseModel):
    version: str
    rehearsal: int  # its simulated viewers
    can_rehearse: bool
    login: LoginState
    obs: ObsState
    settings_mistake: str
    content_mistake: str
    content_notes: list[str]
    content_is_pending: bool
    content_loads: int  # it differs once new content is in play
    viewers_address: str  # empty while only this PC can reach the game
    job: JobOutcome | None


class OwnPc(BaseModel):
    """What a hosted channel keeps on its streamer's PC."""

    form: Form
    obs: ObsState
    settings_mistake: str


class Started(BaseModel):
    """The game stops for a moment. `PcState.job` then has this id."""

    job: str


class MonsterCard(BaseModel):
    id: str
    name: str
    sprite: str
    tint: str
    boss: bool
    hp: int
    first_wave: int
    attacks: list[str]
    is_own: bool  # new, or changed from the game's


class Monsters(BaseModel):
    monsters: list[MonsterCard]


class BackupRow(BaseModel):
    number: int
    made: str
    reason: str
    holds: str
    is_good: bool


class HeldWave(BaseModel):
    id: str
    title: str
    sealed_at: float
    reason: str


class DataState(BaseModel):
    backups: list[BackupRow]
    held: list[HeldWave]


class People(BaseModel):
    people: list[Person]


class DoctorFinding(BaseModel):
    subject: str
    verdict: Literal["ok", "note", "MEND"]
    text: str


class Findings(BaseModel):
    findings: list[DoctorFinding]


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


# Text is JSON that another server has made.
Answer = BaseModel | Download | str
