"""Settings. Flags beat variables, which beat the file, which beats the defaults."""

import base64
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from app.rules.command_words import CommandWords
from app.rules.house_rules import HouseRule
from app.toml_files import InputError, explain, merged, read_toml, suggestion

ENV_PREFIX = "CHATKEEP_"
LOGIN_PATTERN = r"[a-z0-9_]{1,25}"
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


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _channel_login(typed: str) -> str:
    address = r"^(https?://)?((www|m)\.)?twitch\.tv/(?:popout/|moderator/)*([^/?#]+).*"
    login = re.sub(address, r"\4", typed.strip().lower()).lstrip("#@")
    if typed.strip() and not re.fullmatch(LOGIN_PATTERN, login):
        raise ValueError("write the name as it is after twitch.tv/ (letters, digits and _)")
    return login


def _background(value: str) -> str:
    if not re.fullmatch(r"transparent|#[0-9a-f]{6}", value):
        raise ValueError('write "transparent" or a colour such as "#ff00ff"')
    return value


def _url(*schemes: str, ending: str = "") -> AfterValidator:
    def check(value: str) -> str:
        if not value.startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise ValueError(f"the address must start with {' or '.join(f'{s}://' for s in schemes)}")
        if not value.endswith(ending):
            raise ValueError(f"the address must end in {ending}")
        return value

    return AfterValidator(check)


def _base64(secret: SecretStr) -> SecretStr:
    try:
        if base64.b64decode(secret.get_secret_value(), validate=True):
            return secret
    except ValueError:
        pass
    raise ValueError("paste the secret exactly as Twitch shows it (base64)")


AnyCase = BeforeValidator(_lower)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        """Refuse what would otherwise be misread without a word."""
        if isinstance(value, bool) and cls.model_fields[info.field_name or ""].annotation in (int, float):
            raise ValueError("write a number")
        # TOML reads the \n of "D:\new" as a line break.
        if isinstance(value, str) and re.search(r"[\x00-\x1f]", value.strip()):
            raise ValueError("it holds a control character. Write a Windows path with / instead of \\")
        return value


class TwitchSettings(Section):
    channel: Annotated[str, AfterValidator(_channel_login)] = ""
    client_id: str = ""
    irc_url: Annotated[str, _url("wss", "ws")] = "wss://irc-ws.chat.twitch.tv:443"
    eventsub_url: Annotated[str, _url("wss", "ws")] = "wss://eventsub.wss.twitch.tv/ws"
    api_url: Annotated[str, _url("https", "http", ending="/helix/")] = "https://api.twitch.tv/helix/"
    auth_url: Annotated[str, _url("https", "http", ending="/")] = "https://id.twitch.tv/"


def typed_channel(typed: str) -> str:
    """The login that a name or an address stands for; empty if it stands for none."""
    try:
        return TwitchSettings(channel=typed).channel
    except ValidationError:
        return ""


def _command_word(value: str) -> str:
    if not re.fullmatch(r"[a-z]{1,20}", word := value.lstrip("!")):
        raise ValueError("a command's word is up to 20 letters, a to z")
    return word


Word = Annotated[str, AnyCase, AfterValidator(_command_word)]


class ChatSettings(Section):
    prefix: str = Field("!", min_length=1, max_length=8)
    replies: Annotated[Literal["off", "asked", "all"], AnyCase] = "asked"
    aliases: dict[Word, Word] = Field(default_factory=dict)
    disabled: tuple[Word, ...] = ()
    shared_chat: bool = False
    subscribers_only: bool = False
    name_blocklist: tuple[Annotated[str, AnyCase, Field(min_length=1)], ...] = ()
    ignore: tuple[Annotated[str, AfterValidator(_channel_login)], ...] = _COMMON_BOTS

    @property
    def words(self) -> CommandWords:
        return CommandWords(self.prefix, tuple(self.aliases.items()), self.disabled)

    def word_for(self, command: str) -> str:
        return self.words.word_for(command)

    def reworded(self, text: str) -> str:
        return self.words.reworded(text)


class ExtensionSettings(Section):
    secrets: tuple[Annotated[SecretStr, AfterValidator(_base64)], ...] = ()


class ServerSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8737, ge=0, le=65535)
    # Secret because a URL can hold a password.
    redis_url: SecretStr = SecretStr("")
    database_url: SecretStr = SecretStr("")
    max_pages: int = Field(40, ge=0, le=100_000)

    @field_validator("redis_url")
    @classmethod
    def _is_redis(cls, url: SecretStr) -> SecretStr:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("the address must start with redis:// or rediss://")
        return url


class HostingSettings(Section):
    # By channel. What one leaves out comes from [chat].
    chat: dict[Annotated[str, AfterValidator(_channel_login)], ChatSettings] = Field(default_factory=dict)


class CombatSettings(Section):
    gcd_ms: int = Field(1500, ge=50, le=10_000)


class WaveSettings(Section):
    break_seconds: float = Field(20, ge=0, le=3600)


class FieldSettings(Section):
    cap: int = Field(1000, ge=1, le=20_000)


class DataSettings(Section):
    backups: int = Field(10, ge=1, le=1000)
    log_megabytes: float = Field(50, ge=0, le=100_000)


class ContentSettings(Section):
    folder: str = ""


def _key_name(value: str) -> str:
    if not re.fullmatch(r"[a-z]|f([1-9]|1[0-2])|tab|space", value):
        raise ValueError("write a letter, f1 to f12, tab or space")
    return value


Key = Annotated[str, AnyCase, AfterValidator(_key_name)]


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
    layout: Annotated[Literal["strip", "arena"], AnyCase] = "strip"
    background: Annotated[str, AnyCase, AfterValidator(_background)] = "transparent"
    width: int = Field(1280, ge=320, le=7680)
    height: int = Field(720, ge=180, le=4320)
    fps: int = Field(30, ge=1, le=240)
    sound: bool = False
    sprites: str = ""
    key: SecretStr = SecretStr("")  # for a hosted server
    keys: KeySettings = KeySettings()


class Settings(Section):
    twitch: TwitchSettings = TwitchSettings()
    chat: ChatSettings = ChatSettings()
    extension: ExtensionSettings = ExtensionSettings()
    server: ServerSettings = ServerSettings()
    combat: CombatSettings = CombatSettings()
    waves: WaveSettings = WaveSettings()
    field: FieldSettings = FieldSettings()
    content: ContentSettings = ContentSettings()
    data: DataSettings = DataSettings()
    orders: OrderSettings = OrderSettings()
    overlay: OverlaySettings = OverlaySettings()
    hosting: HostingSettings = HostingSettings()

    def for_hosted(self, channel: str) -> Self:
        if (own := self.hosting.chat.get(channel)) is None:
            return self
        chat = self.chat.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
        return self.model_copy(update={"chat": chat})


class _Variables(Settings, BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_nested_delimiter="__")


def default_data_dir() -> Path:
    return platformdirs.user_data_path("Chatkeep", appauthor=False)


def _refuse_misspelt_variables() -> None:
    """A variable that is meant for a setting and names none would be ignored without a word."""
    known = [f"{name}__{key}" for name, section in Settings() for key in type(section).model_fields]
    known += [f"overlay__keys__{key}" for key in KeySettings.model_fields]
    for variable in sorted(os.environ):
        name = variable.lower().removeprefix(ENV_PREFIX.lower())
        meant = "__" in name or name.partition("_")[0] in Settings.model_fields
        if variable.upper().startswith(ENV_PREFIX) and meant and name not in known:
            raise InputError(f"{variable}: unknown variable{suggestion(name, known, _variable_for)}")


def _variable_for(key: str) -> str:
    return ENV_PREFIX + key.upper()


def _read_file(file: Path) -> dict[str, Any]:
    values = read_toml(file)
    # A folder is found beside the file that names it, wherever the game is started from.
    for section, key in (("content", "folder"), ("overlay", "sprites")):
        table = values.get(section)
        folder = table.get(key) if isinstance(table, dict) else None
        if isinstance(folder, str) and folder.strip() and not folder.strip().startswith("~"):
            values[section][key] = str(file.parent / folder.strip())
    return values


def load_settings(file: Path | None = None, flags: Mapping[str, Mapping[str, Any]] | None = None) -> Settings:
    """Read `file` (else ./config.toml, if it is there). Raises InputError, naming where a mistake is."""
    if file is None and Path("config.toml").is_file():
        file = Path("config.toml")
    _refuse_misspelt_variables()
    try:
        variables = EnvSettingsSource(_Variables)()
    except SettingsError as error:
        raise InputError(
            f'{ENV_PREFIX} variables: {error}. Write a list as JSON, such as ["one", "two"].'
        ) from None
    layers: list[tuple[str, Mapping[str, Any]]] = [
        (str(file), _read_file(file) if file else {}),
        (f"{ENV_PREFIX} variables", variables),
        ("command line", flags or {}),
    ]
    values: dict[str, Any] = {}
    for _, layer in layers:
        values = merged(values, layer)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise InputError(explain(error, Settings, layers)) from None
