import logging

import pytest

from chat_bot.twitch.auth.tokens import Credentials
from chat_bot.twitch.redaction import guard_library_logs

SECRET = "s3cr3t%2Fvalue"


@pytest.mark.parametrize("logger", ["twitchio.authentication.tokens", "asyncio"])
@pytest.mark.parametrize(
    "leak",
    [
        f"Request http://127.0.0.1/oauth2/token?client_id=a&refresh_token={SECRET}&x=1 failed",
        f"Request http://127.0.0.1/oauth2/token?device_code={SECRET} failed",
        f'Please re-authenticate user with token: "{SECRET}"',
        f"headers=<'Authorization': 'Bearer {SECRET}'>",
        f"headers=<'Proxy-Authorization': 'Basic {SECRET}'>",
        f"headers=<'Authorization': 'OAuth {SECRET}'>",
        f"{{'access_token': '{SECRET}'}}",
    ],
)
def test_a_library_cannot_log_a_token(caplog, logger, leak):
    caplog.set_level(logging.DEBUG)
    guard_library_logs()
    logging.getLogger(logger).error("Failed: %s", leak, exc_info=RuntimeError(leak))
    assert caplog.text.count("[hidden]") == 2
    assert "s3cr3t" not in caplog.text


def test_twitchio_stays_off_the_streamers_console(caplog):
    caplog.set_level(logging.INFO)
    guard_library_logs()
    logging.getLogger("twitchio.client").warning("Install Starlette")
    assert [record for record in caplog.records if record.name.startswith("chat_bot")] == []
    assert not logging.getLogger("twitchio").propagate


def test_printed_credentials_show_no_token():
    assert SECRET not in repr(Credentials("client", "42", "ada", SECRET, SECRET))
