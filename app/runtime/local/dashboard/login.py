"""The Twitch login, done in the page."""

import asyncio
import importlib
from collections.abc import Callable
from pathlib import Path

from app.config import Settings
from chat_bot.bot import ChatBot
from chat_bot.twitch import features
from chat_bot.twitch.auth import tokens
from chat_bot.twitch.auth.client_id import client_id_for, may_be_a_client_id
from extension_api.dashboard.answers import LoginState
from extension_api.errors import ApiError

_WRONG_ID = "Twitch does not know that Client ID. Copy it again from your application's Manage page."
_CONFIDENTIAL = (
    "That application is Confidential, so its login would stop working within hours. "
    "Register another, with the client type Public."
)


class PageLogin:
    def __init__(self, data_dir: Path) -> None:
        self.bot: ChatBot | None = None
        self._data_dir = data_dir
        self._flow: asyncio.Task[None] | None = None
        self._address = self._code = self._failure = ""

    def state(self, settings: Settings) -> LoginState:
        account = tokens.stored_login(self._data_dir) or ""
        troubles = self.bot.troubles if self.bot else []
        if not account and (wanted := features.switched_on(settings)):
            troubles = [
                *troubles,
                f"Log in for these to work: {', '.join(it.name.lower() for it in wanted)}.",
            ]
        return LoginState(
            account=account,
            has_client_id=bool(client_id_for(settings, self._data_dir)),
            code=self._code,
            address=self._address,
            failure=self._failure,
            troubles=troubles,
        )

    async def begin(self, settings: Settings, typed_id: str) -> None:
        """Returns once Twitch has given a code. Raises ApiError."""
        client_id = typed_id or client_id_for(settings, self._data_dir)
        if not may_be_a_client_id(client_id):
            raise ApiError(
                422, "malformed", _WRONG_ID if client_id else "Paste your application's Client ID first."
            )
        await self.call_off()
        self._flow = flow = asyncio.create_task(self._log_in(settings, client_id))
        while not (self._code or flow.done()):  # noqa: ASYNC110 (no event to wait on)
            await asyncio.sleep(0.01)
        if self._failure:
            failure, self._failure = self._failure, ""
            raise ApiError(409, "not_possible", failure)

    async def call_off(self) -> None:
        if self._flow:
            self._flow.cancel()
            await asyncio.wait([self._flow])
        self._failure = ""

    async def log_out(self, settings: Settings) -> str:
        """Returns what was done. Raises ApiError or OSError."""
        await self.call_off()
        file, gone = self._data_dir / tokens.FILE_NAME, list[tokens.Credentials | None]()
        if not file.exists():
            raise ApiError(409, "not_possible", "Nobody is logged in.")

        def delete() -> None:
            gone.append(tokens.load_credentials(self._data_dir))
            file.unlink(missing_ok=True)

        await self._replace(delete)
        await _load_twitchio()
        from chat_bot.twitch.auth.oauth import revoke

        if credentials := gone[0]:
            await revoke(settings.twitch, credentials)
        return "Logged out. The game reads chat as a guest."

    async def _log_in(self, settings: Settings, client_id: str) -> None:
        await _load_twitchio()
        from chat_bot.twitch.auth import device_flow

        def show(address: str, code: str) -> None:
            self._address, self._code = address if address.startswith(("https://", "http://")) else "", code

        try:
            scopes = features.scopes_for(settings)
            login = await device_flow.authorise(
                settings.twitch, client_id, lambda _: None, scopes=scopes, on_code=show
            )
            await self._replace(lambda: tokens.save_credentials(self._data_dir, login))
        except device_flow.ConfidentialClient:
            self._failure = _CONFIDENTIAL
        except device_flow.UnknownClient:
            self._failure = _WRONG_ID
        except device_flow.NotAuthorised as error:
            self._failure = str(error)
        except OSError as error:
            self._failure = f"The login could not be saved in the data folder: {error.strerror}."
        finally:
            self._address = self._code = ""

    async def _replace(self, change: Callable[[], None]) -> None:
        if self.bot:
            await self.bot.drop_login(change)
        else:
            change()


async def _load_twitchio() -> None:
    """It is slow to load, and the battle must not wait for it."""
    await asyncio.to_thread(importlib.import_module, "chat_bot.twitch.auth.device_flow")
