"""What `chatkeep overlay` does with an address and a key before it connects."""

import pytest

from app.config import Settings
from app.runtime.hosted.key_format import channel_of_key, new_key
from app.runtime.hosted.overlay import key_for, server_address
from app.runtime.local.saved_answers import KEYS_FILE_NAME, forget_key, last_server, remember_key
from app.toml_files import InputError


@pytest.mark.parametrize("typed", ["keep.example", " https://keep.example/ ", "wss://keep.example?x=1"])
def test_an_address_may_be_pasted_in_any_usual_form(typed):
    assert server_address(typed) == "https://keep.example"


@pytest.mark.parametrize(
    "typed", ["", "ftp://keep.example", "https://", "my server", "https://a:b@keep.example"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(InputError, match="--server"):
        server_address(typed)


def test_a_key_without_tls_draws_a_warning_unless_it_stays_on_this_pc(caplog):
    server_address("http://127.0.0.1:8737")
    assert not caplog.text
    server_address("http://keep.example")
    assert "others on the way can read your key" in caplog.text


def test_a_key_is_remembered_privately_for_one_host_until_it_is_refused(tmp_path):
    key = new_key("alpha")
    remember_key(tmp_path, "https://one.example", key)
    assert (tmp_path / KEYS_FILE_NAME).stat().st_mode & 0o077 == 0
    assert channel_of_key(key_for(Settings(), tmp_path, "https://one.example")) == "alpha"
    with pytest.raises(InputError, match="needs your channel's key"):
        key_for(Settings(), tmp_path, "https://two.example")

    forget_key(tmp_path, key)
    with pytest.raises(InputError, match="needs your channel's key"):
        key_for(Settings(), tmp_path, "https://one.example")


def test_with_no_address_the_host_is_the_last_that_was_played_on(tmp_path):
    for name in ("one", "two", "one"):
        remember_key(tmp_path, f"https://{name}.example", new_key("alpha"))
        assert last_server(tmp_path) == f"https://{name}.example"
