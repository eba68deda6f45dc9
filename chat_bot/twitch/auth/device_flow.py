"""Twitch's device flow: show a code, then wait while the streamer approves it in a browser."""

import asyncio
import logging
from collections.abc import Callable, Sequence

import aiohttp
from twitchio import HTTPException, Scopes
from twitchio.authentication import OAuth
from twitchio.http import Route

from app.config import TwitchSettings
from chat_bot.twitch.auth.oauth import (
    SCOPES,
    cause_of,
    is_refusal,
    login_service,
    prepare_twitchio,
    wants_secret,
)
from chat_bot.twitch.auth.tokens import Credentials
from chat_bot.twitch.redaction import redacted_traceback

logger = logging.getLogger(__name__)

SLOW_DOWN_S = 5.0
_MAX_FAILED_POLLS = 5
_NETWORK_FAULTS = (HTTPException, aiohttp.ClientError, OSError)
_EXPIRED = "The code expired before it was approved."


class UnknownClient(Exception):
    """Twitch refused the client id."""


class ConfidentialClient(UnknownClient):
    """Its login would work for a few hours, and could not be renewed."""


class NotAuthorised(Exception):
    """The message is ready to show."""


async def authorise(
    twitch: TwitchSettings,
    client_id: str,
    say: Callable[[str], None],
    *,
    scopes: Sequence[str] = SCOPES,
    on_code: Callable[[str, str], None] = lambda _address, _code: None,
) -> Credentials:
    prepare_twitchio(twitch)

    def show(address: str, code: str) -> None:
        on_code(address, code)
        say(f"Open {address} and enter the code {code}")
        say("Sign in there as the account that should answer in chat: your own, or one made for the bot.")

    try:
        async with login_service(client_id, scopes) as service:
            return await _authorise(service, show)
    # A Wi-Fi sign-in page or a proxy can answer with anything at all.
    except (*_NETWORK_FAULTS, KeyError, TypeError, ValueError) as error:
        logger.debug("The login failed: %s", redacted_traceback(error))
        raise NotAuthorised(f"Cannot reach Twitch. {cause_of(error)}") from None


async def _authorise(service: OAuth, show: Callable[[str, str], None]) -> Credentials:
    try:
        offer = await service.device_code_flow()
    except HTTPException as error:
        if is_refusal(error):
            raise UnknownClient from None
        raise
    show(offer["verification_uri"], offer["user_code"])
    deadline = asyncio.timeout(offer["expires_in"])
    try:
        async with deadline:
            pair = await _wait_for_approval(service, offer["device_code"], offer["interval"])
    except TimeoutError:
        if deadline.expired():
            raise NotAuthorised(_EXPIRED) from None
        raise
    # Only a renewal shows what type the app is.
    try:
        renewed = await service.refresh_token(pair["refresh_token"])
    except HTTPException as error:
        if wants_secret(error):
            raise ConfidentialClient from None
        raise
    account = await service.validate_token(renewed.access_token)
    if not account.user_id or not account.login:
        raise NotAuthorised("Twitch did not say which account approved the code.")
    return Credentials(
        service.client_id, account.user_id, account.login, renewed.access_token, renewed.refresh_token
    )


async def _wait_for_approval(service: OAuth, device_code: str, interval_s: float) -> dict[str, str]:
    # twitchio's own loop gives up at the first network fault, and crashes on `slow_down` or a decline.
    params = {
        "client_id": service.client_id,
        "scopes": (service.scopes or Scopes()).urlsafe(),
        "device_code": device_code,
        "grant_type": "urn:ietf:params:oauth:grant-type:device_code",
    }
    failed_polls = 0
    while True:
        await asyncio.sleep(interval_s)
        try:
            return dict(
                await service.request_json(Route("POST", "oauth2/token", use_id=True, params={**params}))
            )
        except _NETWORK_FAULTS as error:
            if not (isinstance(error, HTTPException) and is_refusal(error)):
                failed_polls += 1
                if failed_polls == _MAX_FAILED_POLLS:
                    raise
                continue
            answer = str(error.extra.get("message", "")).lower()
        failed_polls = 0
        if answer == "slow_down":
            interval_s += SLOW_DOWN_S
        elif answer in ("expired_token", "invalid device code"):
            raise NotAuthorised(_EXPIRED)
        elif answer != "authorization_pending":
            raise NotAuthorised("The login was declined on Twitch.")
