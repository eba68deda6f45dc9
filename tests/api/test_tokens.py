import base64
import time

import pytest

JOINED = 202


@pytest.mark.parametrize(
    ("changes", "answer"),
    [
        ({"key": b"another key".ljust(64, b".")}, (401, "bad_token")),
        ({"key": None, "algorithm": "none"}, (401, "bad_token")),
        ({"algorithm": "HS512"}, (401, "bad_token")),
        ({"exp": 1}, (401, "expired_token")),
        ({"exp": None}, (401, "bad_token")),
        ({"channel_id": None}, (401, "bad_token")),
        ({"role": None}, (401, "bad_token")),
        ({"role": "external"}, (403, "not_allowed")),
        ({"user_id": None, "opaque_user_id": "U1"}, (403, "identity_not_shared")),
        ({"is_unlinked": True}, (403, "identity_not_shared")),
        ({"channel_id": "1001"}, (404, "unknown_channel")),
    ],
)
async def test_a_token_that_does_not_stand_is_refused_on_both_routes(api, changes, answer):
    token = api.token(**changes)
    assert await api.command("join", token=token) == answer
    assert await api.call("GET", "/api/v1/me", token) == answer
    assert not api.rig.host.battle.roster.heroes


async def test_what_is_no_viewers_token_is_refused(api):
    endless = base64.urlsafe_b64encode(b"[" * 5001).decode() + ".e30.e30"
    for token in ("a.b.c", "é", endless, api.overlay_token):
        assert await api.call("GET", "/api/v1/me", token) == (401, "bad_token")


async def test_either_secret_any_viewer_role_and_a_slow_clock_are_accepted(api):
    for changes in (
        {"key": api.keys[0]},
        {"role": "moderator"},
        {"role": "broadcaster", "is_unlinked": False},
        {"iat": int(time.time()) + 120},
    ):
        assert (await api.command("join", token=api.token(**changes)))[0] == JOINED, changes
