"""An overlay's key. It names its channel, so that a streamer needs nothing else."""

import re
import secrets

from app.config import LOGIN_PATTERN

_FORM = re.compile(rf"ck_({LOGIN_PATTERN})\.[A-Za-z0-9_-]{{43}}")


def new_key(channel: str) -> str:
    return f"ck_{channel}.{secrets.token_urlsafe(32)}"


def channel_of_key(key: str) -> str | None:
    found = _FORM.fullmatch(key)
    return found[1] if found else None
