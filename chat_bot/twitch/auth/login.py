"""`chatkeep login`: link a Twitch account."""

from collections.abc import Callable
from pathlib import Path

from app.config import Settings
from app.toml_files import InputError
from chat_bot.twitch.auth.client_id import client_id_for, may_be_a_client_id
from chat_bot.twitch.auth.tokens import save_credentials
from chat_bot.twitch.features import scopes_for

__all__ = ["LoginError", "login"]

_CLIENT_ID_STEPS = """\
To get one (it is free, and needs two-factor authentication on your Twitch account):
  1. Open https://dev.twitch.tv/console/apps and choose "Register Your Application".
  2. Give it any unused name, the redirect URL http://localhost and the category "Chat Bot".
  3. Set the client type to "Public", then choose "Create".
  4. Choose "Manage" and copy the Client ID.
  5. In config.toml, under [twitch], write: client_id = "the id you copied"
Then run `chatkeep login` again."""


class LoginError(Exception):
    """The login did not finish. The message is ready to show."""


async def login(settings: Settings, data_dir: Path, say: Callable[[str], None]) -> str:
    """Run Twitch's device flow, store the token and return the account's login name.

    Raises InputError when the client id is missing or wrong, and LoginError for anything else.
    """
    client_id = client_id_for(settings, data_dir)
    if not client_id:
        raise InputError(f"Logging in needs your own Twitch client id (twitch.client_id). {_CLIENT_ID_STEPS}")
    wrong_id = InputError(f"twitch.client_id is not the id of a public Twitch app. {_CLIENT_ID_STEPS}")
    if not may_be_a_client_id(client_id):
        raise wrong_id

    from chat_bot.twitch.auth import (
        device_flow,  # Only here: twitchio is slow to load, and guests never need it.
    )

    try:
        credentials = await device_flow.authorise(
            settings.twitch, client_id, say, scopes=scopes_for(settings)
        )
    except device_flow.ConfidentialClient:
        raise InputError(
            "twitch.client_id is the id of a Confidential Twitch app, whose login would stop working after "
            f"a few hours. Chatkeep needs the id of a Public one. {_CLIENT_ID_STEPS}"
        ) from None
    except device_flow.UnknownClient:
        raise wrong_id from None
    except device_flow.NotAuthorised as error:
        raise LoginError(f"{error} Run `chatkeep login` to try again.") from None
    try:
        save_credentials(data_dir, credentials)
    except OSError as error:
        raise LoginError(
            f"The login could not be saved in {data_dir} ({error.strerror}). "
            "Check that the folder can be written to, then run `chatkeep login` again."
        ) from None
    return credentials.login
