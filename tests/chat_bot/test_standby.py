"""While the login fails, a guest reads. Each line counts once, whichever of them heard it."""

import asyncio
import logging

import pytest

from app.rules.channel_events import Banned, Raid, Subscribed
from app.rules.viewer import Reply, Viewer
from chat_bot.twitch import timing
from tests.support.twitch import wait_until

SUBSCRIBE = "/helix/eventsub/subscriptions"


@pytest.fixture
async def both_reading(stream, twitch, monkeypatch):
    monkeypatch.setattr(timing, "STANDBY_AFTER_S", 0)
    monkeypatch.setattr(timing, "DRAIN_S", 0.1)
    twitch.eventsub.keepalive_s = 0.05
    stream.log_in()
    await stream.start()
    await wait_until(twitch.irc.readers)
    await asyncio.sleep(0.15)


def cut_off_login(twitch):
    twitch.broken_paths["/ws"] = 500
    for peer in twitch.eventsub.peers:
        peer.drop()


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/ws", 502, "error 502, so the trouble is at its end"),
        ("/helix/users", 500, "error 500, so the trouble is at its end"),
        ("/oauth2/validate", 429, "too many requests"),
        (SUBSCRIBE, 429, "too many connections"),
    ],
)
async def test_a_login_that_fails_from_the_start_leaves_chat_to_a_guest_until_it_works(
    stream, twitch, monkeypatch, path, status, cause
):
    monkeypatch.setattr(timing, "GUEST_AFTER_S", 0.05)
    twitch.broken_paths[path] = status
    stream.log_in()
    stream.launch()
    await stream.told("reading chat as a guest", logging.WARNING)
    await twitch.say("42", "Ada", "!join")
    stream.bot.reply(Reply(Viewer("42", "Ada"), "welcome", asked=True))

    assert await stream.heard() == ["!join"]
    assert stream.bot.status.connected and cause in stream.bot.status.detail
    assert "Check your internet" not in "".join(stream.console())

    twitch.broken_paths.clear()
    await wait_until(lambda: twitch.sent == ["[Keep] @Ada welcome"])
    assert stream.bot.status.detail == "Reading #keepstreamer as keepstreamer."
    assert await stream.heard() == []


@pytest.mark.parametrize("fault", ["dropped", "silent", "revoked"])
async def test_a_busy_chat_is_heard_whole_and_once_through_a_fault_and_back(
    stream, twitch, both_reading, monkeypatch, fault
):
    said = []

    async def chat_until(condition):
        more = 20
        async with asyncio.timeout(30):
            while more:
                more -= bool(condition())
                said.append(f"line {len(said)}")
                await twitch.say("42", "Ada", said[-1])
                await asyncio.sleep(0.02)  # Windows does not wait for less than 16 ms.

    await chat_until(lambda: True)
    if fault == "dropped":
        cut_off_login(twitch)
    elif fault == "silent":
        twitch.broken_paths["/ws"] = 500
        twitch.eventsub.peers[0].hung = True
        monkeypatch.setattr(timing, "SILENCE_S", 1)
    else:
        await twitch.revoke_login()
    await chat_until(lambda: stream.console(logging.WARNING))
    assert await stream.heard() == said

    said.clear()
    twitch.broken_paths.clear()
    if fault == "revoked":
        stream.log_in()
    await chat_until(twitch.eventsub.readers)
    assert sorted(await stream.heard()) == sorted(said)


async def test_a_line_that_reaches_the_guest_just_after_the_login_is_back_still_counts(
    stream, twitch, both_reading, monkeypatch
):
    monkeypatch.setattr(timing, "DRAIN_S", 20)
    cut_off_login(twitch)
    await stream.told("as a guest", logging.WARNING)
    twitch.broken_paths.clear()
    await wait_until(lambda: "as keepstreamer" in stream.bot.status.detail)
    await twitch.irc.send("@id=late;user-id=42 :ada!ada@ada PRIVMSG #keepstreamer :!join\r\n")
    await wait_until(lambda: stream.messages)
    assert await stream.heard() == ["!join"]


async def test_bans_raids_and_subs_count_once_too(stream, twitch, both_reading):
    async def happenings():
        await twitch.ban("7")
        await twitch.ban("7")
        await twitch.raid("8", "Sunny", 12)
        for notice in twitch.gift_bomb("9", "Cy", 3):
            await twitch.deliver(notice)
        await stream.heard()

    await happenings()
    cut_off_login(twitch)
    await stream.told("as a guest", logging.WARNING)
    await happenings()

    assert [type(event) for event in stream.events] == [Banned, Banned, Raid, Subscribed] * 2


async def test_a_standby_is_not_heard_or_mentioned_while_the_login_works(stream, twitch, both_reading):
    await twitch.irc.send("@id=other;user-id=42 :ada!ada@ada PRIVMSG #keepstreamer :!skill 1\r\n")
    assert await stream.heard() == []
    twitch.irc.refuses_guests = True
    twitch.irc.peers[0].drop()
    await wait_until(lambda: len(twitch.irc.peers) > 2)
    assert stream.console() == []
    assert stream.bot.status.detail == "Reading #keepstreamer as keepstreamer."


async def test_stopping_closes_the_standby(stream, twitch, both_reading):
    await stream.stop()
    await wait_until(lambda: not twitch.open_connections())
