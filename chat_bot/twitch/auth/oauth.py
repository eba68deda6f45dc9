"""Twitch's login service, through twitchio. Its exceptions hold tokens: never show their text."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

import aiohttp
from twitchio import HTTPException, Scopes
from twitchio.authentication import OAuth
from twitchio.http import Route

from app.config import TwitchSettings
from app.outward import cause_of_failure, cause_of_status, client_session
from chat_bot.twitch import timing
from chat_bot.twitch.auth.tokens import Credentials, TokenStore
from chat_bot.twitch.features import CHAT_SCOPES
from chat_bot.twitch.reconnect import LoginUnusable
from chat_bot.twitch.redaction import guard_library_logs

SCOPES = CHAT_SCOPES
# twitchio renews a token with an hour left as it takes it, and loses the new pair if its next call fails.
# Renewing sooner ourselves keeps it off that path.
_RENEW_WITHIN_S = 3900


def prepare_twitchio(twitch: TwitchSettings) -> None:
    """Both changes are process-wide: twitchio has no setting for either."""
    guard_library_logs()
    Route.BASE, Route.ID_BASE = twitch.api_url, twitch.auth_url


@contextlib.asynccontextmanager
async def login_service(client_id: str, scopes: Sequence[str] = SCOPES) -> AsyncIterator[OAuth]:
    async with client_session(timing.STEP_S) as session:
        yield OAuth(client_id=client_id, scopes=Scopes(list(scopes)), session=session)


def is_refusal(error: HTTPException) -> bool:
    """Twitch said no, rather than being busy or broken."""
    return error.status in (400, 401, 403)


def wants_secret(error: HTTPException) -> bool:
    """The app is a Confidential one: it may log in without its secret, but never renew the login."""
    return "client secret" in str(error.extra.get("message", "")).lower()


def cause_of(error: Exception) -> str:
    if not isinstance(error, HTTPException):
        return cause_of_failure(error)
    # With no route, twitchio has made up the status for an answer that was not JSON.
    return cause_of_status(error.status if error.route else 200)


async def working_credentials(credentials: Credentials, store: TokenStore) -> Credentials:
    """Check the login, and renew it if it has run out or soon will. Raises LoginUnusable."""
    async with login_service(credentials.client_id) as service:
        try:
            token = await service.validate_token(credentials.access_token)
        except HTTPException as error:
            if not is_refusal(error):
                raise
        else:
            if token.expires_in > _RENEW_WITHIN_S:
                return credentials
        try:
            pair = await service.refresh_token(credentials.refresh_token)
        except HTTPException as error:
            if not is_refusal(error):
                raise
            if wants_secret(error):
                raise LoginUnusable(
                    f"The login of {credentials.login} cannot be renewed, since its Twitch app is "
                    "Confidential. Set twitch.client_id to the id of a Public one."
                ) from None
            raise LoginUnusable(f"Twitch no longer accepts the login of {credentials.login}.") from None
        return store.renew(credentials, pair.access_token, pair.refresh_token)


async def revoke(twitch: TwitchSettings, credentials: Credentials) -> None:
    """If Twitch cannot be told, the token lapses by itself within hours."""
    prepare_twitchio(twitch)
    with contextlib.suppress(HTTPException, aiohttp.ClientError, OSError):
        async with login_service(credentials.client_id) as service:
            params: Any = {"client_id": credentials.client_id, "token": credentials.access_token}
            await service.request(Route("POST", "oauth2/revoke", use_id=True, params=params))
