"""Reading and replying with a login."""

import asyncio
import logging
from types import SimpleNamespace

import pytest

from app.rules.viewer import Reply, Viewer
from chat_bot import bot, replies
from chat_bot.twitch.auth.tokens import load_credentials
from chat_bot.twitch.eventsub import sender
from tests.support.twitch import wait_until

POST = "/helix/chat/messages"
SUBSCRIBE = "/helix/eventsub/subscriptions"


def answer(stream, text, name="Ada"):
    stream.bot.reply(Reply(Viewer(name, name), text, asked=True))


@pytest.fixture
def no_gap(monkeypatch):
    """For tests in which the loopback accepts only one line."""
    monkeypatch.setattr(replies, "GAP_S", 0)
    monkeypatch.setattr(replies, "FIRST_PAUSE_S", 0.05)


@pytest.mark.parametrize("account", ["streamer", "bot_account"])
async def test_a_reply_is_posted_and_never_read_back(stream, twitch, account):
    stream.log_in(getattr(twitch, account))
    await stream.start()
    answer(stream, "!join")
    await wait_until(lambda: twitch.sent)
    await twitch.say("42", "Ada", "[Keep] said by a viewer")

    assert twitch.sent == ["[Keep] @Ada !join"]
    assert await stream.heard() == ["[Keep] said by a viewer"]
    assert stream.bot.channel_id == twitch.channel_id


@pytest.mark.parametrize("account", ["streamer", "bot_account"])
async def test_a_crowd_is_answered_within_twitchs_limits(stream, twitch, account):
    stream.log_in(getattr(twitch, account))
    await stream.start()
    for n in range(200):
        answer(stream, f"Level {n} warrior", name=f"viewer{n}")
    await wait_until(lambda: len(twitch.sent) == 2)

    assert all(line.count("@") > 10 for line in twitch.sent)
    assert twitch.helix.broken_rules == []


async def test_by_default_only_questions_are_answered_and_a_spammer_gets_one_turn(stream, twitch):
    stream.log_in()
    await stream.start()
    stream.bot.reply(Reply(Viewer("7", "Cy"), "Level up", asked=False))
    for n in range(1000):
        answer(stream, f"spam {n}")
    answer(stream, "hello", name="Bo")
    await wait_until(lambda: twitch.sent)

    assert twitch.sent == ["[Keep] @Ada spam 999 | @Bo hello"]


async def test_a_reply_that_went_stale_in_an_outage_is_dropped(stream, twitch, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(bot, "time", clock)
    monkeypatch.setattr(sender, "time", clock)
    stream.log_in()
    twitch.down = True
    stream.launch()
    answer(stream, "old")
    clock.monotonic = lambda: 31
    answer(stream, "fresh", name="Bo")
    twitch.down = False
    await wait_until(lambda: twitch.sent)

    assert twitch.sent == ["[Keep] @Bo fresh"]


async def test_a_throttled_reply_is_sent_later(stream, twitch, no_gap):
    stream.log_in()
    await stream.start()
    twitch.fail_next(POST, 429)
    twitch.helix.drop_next.append("msg_ratelimit")
    answer(stream, "hello")
    await wait_until(lambda: twitch.sent)

    assert twitch.sent == ["[Keep] @Ada hello"]
    assert twitch.requests.count(POST) == 3


async def test_a_refused_or_lost_reply_is_reported_once_and_not_repeated(stream, twitch, no_gap):
    stream.log_in()
    await stream.start()
    twitch.fail_next(POST, 500, 403)
    twitch.helix.drop_next += ["automod_held", "automod_held"]
    for n in range(1, 6):
        answer(stream, f"try {n}")
        await wait_until(lambda n=n: twitch.requests.count(POST) == n)
    await wait_until(lambda: twitch.sent)

    assert twitch.sent == ["[Keep] @Ada try 5"]
    lost, forbidden, held = stream.console(logging.WARNING)
    assert "did not reach" in lost
    assert "403" in forbidden
    assert "automod_held" in held
    assert len(twitch.eventsub.peers) == 1


@pytest.mark.parametrize("lifetime_s", [0, 600])
async def test_an_old_token_is_renewed_at_the_start(stream, twitch, lifetime_s):
    stream.log_in(lifetime_s=lifetime_s)
    await stream.start()
    _, renewed = twitch.oauth.grants
    assert load_credentials(stream.data_dir).refresh_token == renewed.refresh_token
    assert twitch.eventsub.readers()


async def test_a_token_that_expires_mid_stream_is_renewed_once_and_stored_at_once(stream, twitch):
    stream.log_in()
    await stream.start()
    twitch.oauth.expire_access_tokens()
    answer(stream, "one")
    await wait_until(lambda: twitch.sent)
    assert load_credentials(stream.data_dir).refresh_token == twitch.oauth.grants[1].refresh_token

    answer(stream, "two")
    await wait_until(lambda: len(twitch.sent) == 2)
    assert twitch.requests.count("/oauth2/token") == 1


async def test_a_broken_login_service_is_not_taken_for_a_revoked_login(stream, twitch):
    stream.log_in(lifetime_s=0)
    twitch.fail_next("/oauth2/token", 500, 429)
    await stream.start()
    assert twitch.eventsub.readers()
    assert twitch.irc.peers == []


async def test_a_failed_resubscribe_does_not_leave_it_deaf(stream, twitch):
    stream.log_in()
    await stream.start()
    twitch.fail_next(SUBSCRIBE, 500, 429, 409)
    twitch.drop_connections()

    assert await stream.heard() == []
    await wait_until(lambda: len(twitch.open_connections()) == 1)


async def test_a_token_that_expired_unnoticed_does_not_stop_a_reconnect(stream, twitch):
    stream.log_in()
    await stream.start()
    twitch.oauth.expire_access_tokens()
    twitch.drop_connections()

    assert await stream.heard() == []
    assert load_credentials(stream.data_dir).refresh_token == twitch.oauth.grants[1].refresh_token
    assert twitch.irc.peers == []


@pytest.mark.parametrize("same_id", [False, True])
async def test_a_requested_move_loses_no_message(stream, twitch, same_id):
    stream.log_in()
    await stream.start()
    twitch.eventsub.may_welcome.clear()
    await twitch.eventsub.ask_to_move(same_id=same_id)
    await wait_until(lambda: len(twitch.eventsub.peers) == 2)
    await twitch.say("42", "Ada", "during")
    twitch.eventsub.may_welcome.set()
    await wait_until(lambda: not twitch.eventsub.peers[0].open)
    await twitch.say("42", "Ada", "after")

    assert await stream.heard() == ["during", "after"]
    assert twitch.requests.count(SUBSCRIBE) == 3
    await stream.stop()
    await wait_until(lambda: not twitch.open_connections())


async def test_cancelling_before_the_welcome_closes_the_socket(stream, twitch):
    twitch.eventsub.may_welcome.clear()
    stream.log_in()
    stream.launch()
    await wait_until(twitch.open_connections)
    await asyncio.sleep(0.1)
    await stream.stop()
    await wait_until(lambda: not twitch.open_connections())
    assert twitch.requests.count(SUBSCRIBE) == 0


@pytest.mark.parametrize("found", ["at the start", "by a notice", "by replying"])
async def test_a_revoked_login_falls_back_to_guest_reading(stream, twitch, found):
    stream.log_in()
    if found == "at the start":
        twitch.oauth.revoke_all()
    await stream.start()
    if found == "by a notice":
        await twitch.revoke_login()
    elif found == "by replying":
        twitch.oauth.revoke_all()
        answer(stream, "hello")
    await stream.told("Reading #keepstreamer as a guest")
    await twitch.say("42", "Ada", "!join")

    assert await stream.heard() == ["!join"]
    (warning,) = stream.console(logging.WARNING)
    assert "chatkeep login" in warning
    assert stream.bot.status == bot.ChatStatus(connected=True, logged_in=False, detail=warning)


async def test_logging_in_again_mends_a_revoked_login(stream, twitch):
    stream.log_in()
    await stream.start()
    await twitch.revoke_login()
    await stream.told("Reading #keepstreamer as a guest")

    stream.log_in(twitch.bot_account)
    await stream.told("as keepbot")
    assert stream.bot.status == bot.ChatStatus(True, True, "Reading #keepstreamer as keepbot.")
    await twitch.say("42", "Ada", "!join")
    assert await stream.heard() == ["!join"]


async def test_an_account_that_was_timed_out_comes_back_by_itself(stream, twitch, monkeypatch):
    monkeypatch.setattr(bot, "RETRY_LOGIN_S", 0.1)
    twitch.fail_next(SUBSCRIBE, 403, 403)
    stream.log_in(twitch.bot_account)
    stream.launch()
    await stream.told("as keepbot")
    await wait_until(lambda: not twitch.irc.readers())

    assert len(stream.console(logging.WARNING)) == 1
    assert await stream.heard() == []
