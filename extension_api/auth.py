"""Who a request is from. The channel and the viewer come from the token alone."""

import base64
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import jwt
from aiohttp import web
from pydantic import SecretStr

from extension_api.errors import ApiError

_VIEWER_ROLES = ("viewer", "moderator", "broadcaster")


@dataclass(frozen=True)
class Caller:
    channel_id: str
    user_id: str | None  # None until the viewer shares their identity
    expires_at: float


def bearer_token(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip() or not token.isascii():
        raise ApiError(401, "bad_token", "Send the header Authorization: Bearer TOKEN.")
    return token.strip()


def verify_extension_token(token: str, secrets: Sequence[SecretStr]) -> Caller:
    caller = _verified(token, tuple(secrets))
    if time.time() >= caller.expires_at:
        raise _expired()
    return caller


def _expired() -> ApiError:
    return ApiError(401, "expired_token", "The token has expired.")


# A page sends one token with every command. Only a good one is kept.
@lru_cache(maxsize=8192)
def _verified(token: str, secrets: tuple[SecretStr, ...]) -> Caller:
    # Several secrets are live while Twitch rotates them.
    for secret in secrets:
        try:
            key = base64.b64decode(secret.get_secret_value())
            # A PC's clock is often a little slow, which would put a fresh token's `iat` in the future.
            claims = jwt.decode(
                token,
                key,
                algorithms=["HS256"],
                options={"require": ["exp", "channel_id", "role"], "verify_iat": False},
            )
        except jwt.ExpiredSignatureError:
            raise _expired() from None
        except (jwt.PyJWTError, RecursionError):
            continue
        # One secret signs everything, and an `external` token carries the owner's user id.
        if claims["role"] not in _VIEWER_ROLES:
            raise ApiError(403, "not_allowed", "This token's role cannot play.")
        shared = claims.get("user_id") and str(claims.get("is_unlinked")).lower() != "true"
        return Caller(
            str(claims["channel_id"]), str(claims["user_id"]) if shared else None, float(claims["exp"])
        )
    raise ApiError(401, "bad_token", "The token is not one of this Extension's.")


def control_token(request: web.Request) -> str:
    # A Stream Deck's own Website action can send no header.
    return request.query.get("token") or bearer_token(request)
