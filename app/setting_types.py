"""The kinds of value that settings take, each read as people type it."""

import base64
import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from yarl import URL

from app.key_mistakes import suggestion
from app.key_shapes import takes
from app.rules.command_words import command_word
from app.rules.game_events import EVENT_TYPES

LOGIN_PATTERN = r"[a-z0-9_]{1,25}"
_LOGIN = "a name as it is after twitch.tv/ (letters, digits and _)"
_CHANNEL_ADDRESS = re.compile(
    r"""(?:https?://)?(?:
        (?:(?:www|m|go)\.)?twitch\.tv/(?:popout/|moderator/|embed/|subs/)*
        | dashboard\.twitch\.tv/(?:popout/)?u/
        | player\.twitch\.tv/?\?(?:[^#]*&)?channel=
    )([^/?#&]+).*""",
    re.VERBOSE,
)
# What follows twitch.tv/ in the address of a page that is no channel's.
_TWITCH_PAGES = frozenset(
    {"collections", "directory", "downloads", "drops", "embed", "following", "inventory", "jobs", "login"}
    | {"moderator", "p", "popout", "search", "settings", "signup", "subs", "subscriptions", "team", "turbo"}
    | {"u", "videos", "wallet"}
)
# Twitch's shortest login. Without its sign, a shorter entry such as "@ss" would bar harmless names.
_SHORTEST_LOGIN = 4
_BACKGROUND = '"transparent" or a colour such as "#ff00ff"'
_SOCKET_URL = "an address that starts with wss:// or ws://"
_WEB_URL = "an address that starts with https:// or http:// and ends in /"
_HELIX_URL = f"{_WEB_URL}helix/"
_OBS_URL = "an address such as ws://127.0.0.1:4455"
_SITE = "an address that starts with https:// or http://"
_SHORT_NAME = "a name of up to 30 small letters, digits, _ and -"
_KEY = "a letter, f1 to f12, tab or space"


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _channel_login(typed: str) -> str:
    text = typed.strip().lower()
    address = _CHANNEL_ADDRESS.fullmatch(text)
    if (address and address[1] in _TWITCH_PAGES) or (not address and "twitch.tv/" in text):
        raise ValueError("this address names no channel. Write the channel's own name")
    login = (address[1] if address else text).lstrip("#@")
    if text and not re.fullmatch(LOGIN_PATTERN, login):
        raise ValueError("write the name as it is after twitch.tv/ (letters, digits and _)")
    return login


def _one_to_an_item(value: object) -> object:
    """No name holds a comma, so "rude, spammer" is two."""
    if not isinstance(value, list | tuple):
        return value
    names: list[object] = []
    for item in value:
        parts = re.split("[,;\u3001\uff0c]", item) if isinstance(item, str) else []
        names += [part for part in parts if part.strip()] or [item]
    return names


def _part_of_a_name(entry: str) -> str:
    if address := _CHANNEL_ADDRESS.fullmatch(entry):
        return _channel_login(address[0])
    name = entry.lstrip("@#*").rstrip("*")
    return name if len(name) >= _SHORTEST_LOGIN else entry


def _matching(pattern: str, words: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"write {words}")
        return value

    return AfterValidator(check)


def _base64(secret: SecretStr) -> SecretStr:
    try:
        if base64.b64decode(secret.get_secret_value(), validate=True):
            return secret
    except ValueError:
        pass
    raise ValueError("paste the secret exactly as Twitch shows it (base64)")


def _address(typed: str, schemes: tuple[str, str], words: str) -> str:
    """One that is typed without its start, as OBS shows it, gets the first of the `schemes`."""
    try:
        url = URL(text := typed if "://" in typed else f"{schemes[0]}://{typed}")
        if (
            url.scheme in schemes
            and re.fullmatch(r"[\w.:-]+", url.host or "")
            and url.port
            and " " not in text
        ):
            return text
    except ValueError:
        pass
    raise ValueError(f"write {words}")


def _obs_url(typed: str) -> str:
    return typed and _address(typed, ("ws", "wss"), _OBS_URL)


def _site(typed: str) -> str:
    return typed and _address(typed, ("https", "http"), _SITE).removesuffix("/").removesuffix("/play")


def _secret_web_url(url: SecretStr) -> SecretStr:
    return SecretStr(_address(url.get_secret_value().strip(), ("http", "https"), _SITE))


def _event_type(name: str) -> str:
    if name not in EVENT_TYPES:
        raise ValueError(f"there is no such event{suggestion(name, EVENT_TYPES)}")
    return name


AnyCase = BeforeValidator(_lower)
Login = Annotated[str, AfterValidator(_channel_login), takes(_LOGIN)]
Logins = Annotated[tuple[Login, ...], BeforeValidator(_one_to_an_item)]
_PartOfAName = Annotated[
    str, Field(min_length=1), AnyCase, AfterValidator(_part_of_a_name), takes("a name or a part of one")
]
PartsOfNames = Annotated[tuple[_PartOfAName, ...], BeforeValidator(_one_to_an_item)]
Word = Annotated[str, AfterValidator(command_word), takes("a command's word")]
Key = Annotated[str, AnyCase, _matching(r"[a-z]|f([1-9]|1[0-2])|tab|space", _KEY), takes(_KEY)]
_ANY_KEY = "a letter, a digit, f1 to f12, tab, space, escape, enter, backspace or delete"
AnyKey = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AnyCase,
    _matching(r"[a-z0-9]|f([1-9]|1[0-2])|tab|space|escape|enter|backspace|delete", _ANY_KEY),
    takes(_ANY_KEY),
]
Background = Annotated[str, AnyCase, _matching(r"transparent|#[0-9a-f]{6}", _BACKGROUND), takes(_BACKGROUND)]
Base64Secret = Annotated[SecretStr, AfterValidator(_base64), takes("a secret as Twitch shows it")]
SocketUrl = Annotated[str, _matching("wss?://.*", _SOCKET_URL), takes(_SOCKET_URL)]
WebUrl = Annotated[str, _matching("https?://.*/", _WEB_URL), takes(_WEB_URL)]
HelixUrl = Annotated[str, _matching("https?://.*/helix/", _HELIX_URL), takes(_HELIX_URL)]
Folder = Annotated[str, takes("a folder's path")]
ObsUrl = Annotated[str, AfterValidator(_obs_url), takes(_OBS_URL)]
Site = Annotated[str, AfterValidator(_site), takes(_SITE)]
SecretWebUrl = Annotated[SecretStr, AfterValidator(_secret_web_url), takes(_SITE)]
SceneName = Annotated[str, Field(min_length=1, max_length=200)]
ShortName = Annotated[str, _matching("[a-z0-9_-]{1,30}", _SHORT_NAME), takes(_SHORT_NAME)]
EventType = Annotated[str, AnyCase, AfterValidator(_event_type), takes("an event's type")]
