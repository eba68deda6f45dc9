import sys
from dataclasses import replace
from pathlib import Path

import pytest

from app.toml_files import InputError
from chat_bot.twitch.auth import device_flow
from chat_bot.twitch.auth.login import LoginError, login
from chat_bot.twitch.auth.tokens import (
    FILE_NAME,
    Credentials,
    TokenStore,
    load_credentials,
    save_credentials,
    stored_login,
)

ADA = Credentials("client", "42", "ada", "old-access", "old-refresh")


async def log_in(stream, say=lambda line: None, **twitch):
    settings = stream.settings(**{"client_id": stream.twitch.client_id, **twitch})
    return await login(settings, stream.data_dir, say)


async def test_login_shows_the_code_and_stores_a_token_that_the_bot_can_use(stream, twitch):
    stream.data_dir /= "n\u00e9w folder"
    twitch.oauth.approver = twitch.bot_account
    assert stored_login(stream.data_dir) is None
    said = []

    assert await log_in(stream, said.append) == "keepbot"

    assert "/activate" in said[0]
    assert twitch.oauth.user_code in said[0]
    assert not any(secret in line for secret in twitch.oauth.secrets for line in said)
    assert stored_login(stream.data_dir) == "keepbot"
    await stream.start()  # With no client id in its settings.
    assert stream.console() == ["Reading #keepstreamer as keepbot."]


async def test_the_client_id_is_remembered_for_the_next_login(stream, twitch):
    await log_in(stream)
    twitch.oauth.approver = twitch.bot_account
    assert await log_in(stream, client_id="") == "keepbot"


@pytest.mark.parametrize("client_id", ["", "unknown", "\u201cpasted with quotes\u201d"])
async def test_a_missing_or_wrong_client_id_gets_the_steps(stream, client_id):
    with pytest.raises(InputError, match=r"dev\.twitch\.tv/console"):
        await log_in(stream, client_id=client_id)


async def test_a_confidential_client_id_is_found_at_login_and_the_old_login_is_kept(stream, twitch):
    save_credentials(stream.data_dir, ADA)
    twitch.oauth.confidential = True
    with pytest.raises(InputError, match=r'(?s)Confidential.*Set the client type to "Public"'):
        await log_in(stream)
    assert load_credentials(stream.data_dir) == ADA


async def test_the_login_that_is_stored_can_still_be_renewed(stream, twitch):
    await log_in(stream)
    twitch.oauth.expire_access_tokens()
    await stream.start()
    assert stream.console() == ["Reading #keepstreamer as keepstreamer."]


async def test_an_earlier_login_with_a_confidential_client_id_says_why_it_has_died(stream, twitch):
    twitch.oauth.confidential = True
    stream.log_in(lifetime_s=0)
    await stream.start()
    assert "Confidential" in stream.bot.status.detail


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("authorization_declined", "declined"),
        ("expired_token", "expired"),
        ("invalid device code", "expired"),
    ],
)
async def test_a_failed_login_says_why_and_keeps_the_old_one(stream, twitch, answer, words):
    save_credentials(stream.data_dir, ADA)
    twitch.oauth.poll_answers.append(answer)
    with pytest.raises(LoginError, match=words):
        await log_in(stream)
    assert load_credentials(stream.data_dir) == ADA


async def test_a_code_that_nobody_approves_expires(stream, twitch):
    twitch.oauth.poll_answers *= 1000
    twitch.oauth.code_lifetime_s = 0.1
    with pytest.raises(LoginError, match="expired"):
        await log_in(stream)


async def test_login_outlasts_a_hiccup_and_a_request_to_slow_down(stream, twitch, monkeypatch):
    monkeypatch.setattr(device_flow, "SLOW_DOWN_S", 0.01)
    twitch.fail_next("/oauth2/token", 500, 429)
    twitch.oauth.poll_answers.append("slow_down")
    assert await log_in(stream) == twitch.channel


@pytest.mark.parametrize("path", ["/oauth2/device", "/oauth2/token", "/oauth2/validate"])
async def test_an_unreachable_twitch_is_a_plain_error(stream, twitch, path):
    twitch.fail_next(path, *[500] * 20)
    with pytest.raises(LoginError, match="Cannot reach Twitch") as caught:
        await log_in(stream)
    assert caught.value.__suppress_context__  # The errors behind it hold the device code.


async def test_a_data_folder_that_cannot_be_written_is_a_plain_error(stream):
    stream.data_dir /= "a file"
    stream.data_dir.touch()
    with pytest.raises(LoginError, match="could not be saved"):
        await log_in(stream)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_login(tmp_path):
    save_credentials(tmp_path, ADA)
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0


def test_a_failed_save_keeps_the_old_file_and_the_new_token(tmp_path, monkeypatch, caplog):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    save_credentials(tmp_path, ADA)
    monkeypatch.setattr(Path, "replace", full_disk)
    store = TokenStore(tmp_path)
    store.renew(ADA, "new-access", "new-refresh")

    assert store.newest().refresh_token == "new-refresh"
    assert load_credentials(tmp_path) == ADA
    assert [path.name for path in tmp_path.iterdir()] == [FILE_NAME]
    assert "could not be saved" in caplog.text


def test_a_renewal_never_overwrites_a_newer_login(tmp_path):
    save_credentials(tmp_path, ADA)
    store = TokenStore(tmp_path)
    running = store.newest()
    save_credentials(tmp_path, replace(ADA, login="bo"))
    store.renew(running, "new-access", "new-refresh")
    assert stored_login(tmp_path) == "bo"
