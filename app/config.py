"""Settings. Flags beat variables, which beat the file, which beats the defaults."""

import logging
import re
import string
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.key_mistakes import Mistake, shown
from app.picture import LONGEST_MESSAGE, PICTURE_KEYS, Grid, Ground, Layout, Picture, Side
from app.rules.command_words import CommandWords
from app.rules.game_events import NEWS
from app.rules.house_rules import HouseRule
from app.rules.stream_effects.triggers import DEFAULT_TRIGGERS, ChannelTrigger
from app.setting_types import LOGIN_PATTERN as LOGIN_PATTERN
from app.setting_types import (
    AnyCase,
    AnyKey,
    Background,
    Base64Secret,
    EventType,
    Folder,
    HelixUrl,
    Key,
    Login,
    Logins,
    ObsUrl,
    PartsOfNames,
    SceneName,
    SecretWebUrl,
    ShortName,
    Site,
    SocketUrl,
    WebUrl,
    Word,
)
from app.setting_variables import ENV_PREFIX as ENV_PREFIX
from app.setting_variables import read_variables
from app.toml_files import InputError, Layers, is_file, listed, misnamed_copy, read_toml, validated

logger = logging.getLogger(__name__)
_COMMON_BOTS = (
    "nightbot",
    "streamelements",
    "streamlabs",
    "moobot",
    "fossabot",
    "wizebot",
    "sery_bot",
    "botrixoficial",
)
MouseButton = Literal["left", "right", "middle", "back", "forward"]
Modifier = Literal["shift", "ctrl", "alt"]
SceneRule = Literal["lane", "strip", "arena", "break", "closing", "hidden", "unchanged"]
USUAL_OBS_URL = "ws://127.0.0.1:4455"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        """Refuse what would otherwise be misread without a word."""
        if isinstance(value, bool) and cls.model_fields[info.field_name or ""].annotation in (int, float):
            raise ValueError("write a number, not true or false")
        # TOML reads the \n of "D:\new" as a line break.
        if isinstance(value, str) and re.search(r"[\x00-\x1f]", value.strip()):
            raise ValueError("it holds a control character. Write a Windows path with / instead of \\")
        return value


class TwitchSettings(Section):
    channel: Login = ""
    client_id: str = ""
    irc_url: SocketUrl = "wss://irc-ws.chat.twitch.tv:443"
    eventsub_url: SocketUrl = "wss://eventsub.wss.twitch.tv/ws"
    api_url: HelixUrl = "https://api.twitch.tv/helix/"
    auth_url: WebUrl = "https://id.twitch.tv/"
    hold_for_ads: bool = False


def typed_channel(typed: str) -> str:
    """The login that a name or an address stands for; empty if it stands for none."""
    try:
        return TwitchSettings(channel=typed).channel
    except ValidationError:
        return ""


class ChatSettings(Section):
    prefix: str = Field("!", min_length=1, max_length=8)
    replies: Annotated[Literal["off", "asked", "all"], AnyCase] = "asked"
    aliases: dict[Word, Word] = Field(default_factory=dict)
    disabled: tuple[Word, ...] = ()
    shared_chat: bool = False
    subscribers_only: bool = False
    name_blocklist: PartsOfNames = ()
    ignore: Logins = _COMMON_BOTS
    auto_join: Annotated[Literal["off", "returning", "anyone"], AnyCase] = "returning"

    @property
    def words(self) -> CommandWords:
        return CommandWords(self.prefix, tuple(self.aliases.items()), self.disabled)

    def word_for(self, command: str) -> str:
        return self.words.word_for(command)

    def reworded(self, text: str) -> str:
        return self.words.reworded(text)


class ExtensionSettings(Section):
    secrets: tuple[Base64Secret, ...] = ()


class ServerSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8737, ge=0, le=65535)
    # Secret because a URL can hold a password.
    redis_url: SecretStr = SecretStr("")
    database_url: SecretStr = SecretStr("")
    max_pages: int = Field(40, ge=0, le=100_000)
    public_url: Site = ""

    @field_validator("redis_url")
    @classmethod
    def _is_redis(cls, url: SecretStr) -> SecretStr:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("the address must start with redis:// or rediss://")
        return url


class HostingSettings(Section):
    # By channel. What one leaves out comes from [chat].
    chat: dict[Login, ChatSettings] = Field(default_factory=dict)
    other_platforms: bool = True


class CombatSettings(Section):
    gcd_ms: int = Field(1500, ge=50, le=10_000)


class WaveSettings(Section):
    mode: Annotated[Literal["siege", "endless"], AnyCase] = "siege"
    break_seconds: float = Field(20, ge=0, le=3600)
    difficulty: Annotated[Literal["gentle", "normal", "hard"], AnyCase] = "normal"


class FieldSettings(Section):
    cap: int = Field(1000, ge=1, le=20_000)


class EffectSettings(Section):
    friendly_per_wave: int = Field(3, ge=0, le=20)
    hostile_per_wave: int = Field(2, ge=0, le=20)
    gap_seconds: float = Field(1, ge=0, le=600)
    most_waiting: int = Field(30, ge=0, le=200)


class DataSettings(Section):
    backups: int = Field(10, ge=1, le=1000)
    log_megabytes: float = Field(50, ge=0, le=100_000)


class ContentSettings(Section):
    folder: Folder = ""


class KeySettings(Section):
    move: Key = "m"
    attack_move: Key = "a"
    patrol: Key = "p"
    stop: Key = "s"
    hold: Key = "h"
    auto: Key = "r"
    army: Key = "z"
    build: Key = "b"
    layout: Key = "l"
    cancel: AnyKey = "escape"
    group_1: AnyKey = "1"
    group_2: AnyKey = "2"
    group_3: AnyKey = "3"
    group_4: AnyKey = "4"
    group_5: AnyKey = "5"
    select: Annotated[MouseButton, AnyCase] = "left"
    order: Annotated[MouseButton, AnyCase] = "right"
    queue: Annotated[Modifier, AnyCase] = "shift"
    store: Annotated[Modifier, AnyCase] = "ctrl"
    zoom_in: Annotated[Literal["wheel-up", "wheel-down"], AnyCase] = "wheel-up"

    @model_validator(mode="after")
    def _one_job_each(self) -> Self:
        jobs: dict[str, str] = {}
        for job, key in self:
            if jobs.setdefault(key, job) != job:
                raise ValueError(f"{jobs[key]} and {job} have the same key")
        return self


class OrderSettings(Section):
    hooks: tuple[HouseRule, ...] = ()


class OverlaySettings(Section):
    layout: Annotated[Layout, AnyCase] = "strip"
    background: Background = "transparent"
    width: int = Field(1280, ge=320, le=7680)
    height: int = Field(720, ge=180, le=4320)
    fps: int = Field(30, ge=1, le=240)
    sound: bool = False
    sprites: Folder = ""
    key: SecretStr = SecretStr("")  # for a hosted server
    keys: KeySettings = KeySettings()
    scale: float = Field(1.0, ge=0.5, le=2)
    ground: Annotated[Ground, AnyCase] = "auto"
    grid: Annotated[Grid, AnyCase] = "auto"
    margin_left: float = Field(0.0, ge=0, le=30)
    margin_right: float = Field(0.0, ge=0, le=30)
    margin_bottom: float = Field(0.0, ge=0, le=50)
    keep_side: Annotated[Side, AnyCase] = "left"
    hide_when_empty: bool = False
    message: str = Field("", max_length=LONGEST_MESSAGE)

    @model_validator(mode="before")
    @classmethod
    def _auto_is_unset(cls, values: object) -> object:
        """The data folder then decides the layout."""
        if isinstance(values, dict) and str(values.get("layout")).strip().lower() == "auto":
            return {key: value for key, value in values.items() if key != "layout"}
        return values

    @property
    def picture(self) -> Picture:
        values = {key: getattr(self, key) for key in PICTURE_KEYS}
        return Picture(**values, usual_layout="lane" if self.layout == "lane" else "strip", sound=self.sound)


class ObsSettings(Section):
    url: ObsUrl = ""
    password: SecretStr = SecretStr("")
    scenes: dict[SceneName, Annotated[SceneRule, AnyCase]] = Field(default_factory=dict, max_length=200)
    other_scenes: Annotated[SceneRule, AnyCase] = "hidden"
    break_seconds: float = Field(10, ge=0, le=3600)
    closing_card: bool = True

    @property
    def address(self) -> str:
        """Empty until the streamer asks for OBS, by giving an address or a password."""
        return self.url or (USUAL_OBS_URL if self.password else "")


class Webhook(Section):
    url: SecretWebUrl  # It often holds a token.
    events: tuple[EventType, ...] = NEWS
    format: Annotated[Literal["plain", "firebot", "sammi"], AnyCase] = "plain"


class Settings(Section):
    twitch: TwitchSettings = TwitchSettings()
    chat: ChatSettings = ChatSettings()
    extension: ExtensionSettings = ExtensionSettings()
    server: ServerSettings = ServerSettings()
    combat: CombatSettings = CombatSettings()
    waves: WaveSettings = WaveSettings()
    field: FieldSettings = FieldSettings()
    effects: EffectSettings = EffectSettings()
    content: ContentSettings = ContentSettings()
    data: DataSettings = DataSettings()
    orders: OrderSettings = OrderSettings()
    overlay: OverlaySettings = OverlaySettings()
    triggers: tuple[ChannelTrigger, ...] = Field(DEFAULT_TRIGGERS, max_length=100)
    obs: ObsSettings = ObsSettings()
    webhooks: dict[ShortName, Webhook] = Field(default_factory=dict, max_length=10)
    hosting: HostingSettings = HostingSettings()

    def for_hosted(self, channel: str) -> Self:
        if (own := self.hosting.chat.get(channel)) is None:
            return self
        chat = self.chat.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
        return self.model_copy(update={"chat": chat})


class _Variables(Settings, BaseSettings):
    """The same keys, in the form that pydantic-settings reads variables for."""

    model_config = SettingsConfigDict()


def default_data_dir() -> Path:
    return platformdirs.user_data_path("Chatkeep", appauthor=False)


def _read_file(file: Path) -> dict[str, Any]:
    values = read_toml(file, Settings)
    # A folder is found beside the file that names it, wherever the game is started from.
    for section, key in (("content", "folder"), ("overlay", "sprites")):
        table = values.get(section)
        folder = table.get(key) if isinstance(table, dict) else None
        if isinstance(folder, str) and folder.strip() and not folder.strip().startswith("~"):
            values[section][key] = str(file.parent / folder.strip())
    return values


def _changes_nothing(values: Mapping[str, Any]) -> bool:
    try:
        return Settings.model_validate(values) == Settings()
    except ValidationError:
        return False


def _doubts(settings: Settings) -> Iterator[Mistake]:
    own = {("hosting", "chat", channel): chat for channel, chat in settings.hosting.chat.items()}
    for key, chat in [(("chat",), settings.chat), *own.items()]:
        if chat.prefix.startswith("/"):
            yield Mistake((*key, "prefix"), "Twitch keeps lines that start with / for its own commands")
        for entry in chat.name_blocklist:
            if any(sign in entry for sign in string.punctuation.replace("_", "")):
                cause = f'"{shown(entry)}" is in no Twitch name. Write a part of a name, with no sign but _'
                yield Mistake((*key, "name_blocklist"), cause)


def load_settings(
    file: Path | None = None,
    flags: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    warn: Callable[[str], None] = logger.warning,
) -> Settings:
    """Read `file` (else ./config.toml, if it is there). Raises InputError, naming where a mistake is.

    `warn` is told of what the game can run with, and is unlikely to be what was meant.
    """
    layers = setting_layers(file, flags, warn=warn)
    settings = validated(Settings, layers)
    if text := listed(_doubts(settings), layers):
        warn(text)
    return settings


def setting_layers(
    file: Path | None, flags: Mapping[str, Mapping[str, Any]] | None, *, warn: Callable[[str], None]
) -> Layers:
    """The file's values, the variables' and the flags', unchecked. Raises InputError."""
    path = file or Path("config.toml")
    misnamed = misnamed_copy(path)
    # With a misnamed copy and no file, the copy's name is the cause to give.
    in_file = _read_file(path) if is_file(path) or (file and not misnamed) else {}
    if misnamed:
        message = f"{misnamed}: this file is not read. Rename it to {path.name}, or delete it."
        if not is_file(path) or _changes_nothing(in_file):
            raise InputError(f"{message} Windows may hide the end of its name.")
        warn(message)
    return [
        (str(path), in_file),
        (f"{ENV_PREFIX} variables", read_variables(_Variables)),
        ("command line", flags or {}),
    ]
