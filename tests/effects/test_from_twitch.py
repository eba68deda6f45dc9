"""Cheers, follows, hype trains and ads, through twitchio and the loopback Twitch."""

import asyncio

import pytest

from app.config import Settings
from app.rules.channel_events import AdBreak, Cheered, Followed, HypeTrain
from chat_bot.bot import ChatBot
from chat_bot.twitch import timing
from chat_bot.twitch.auth.login import login
from chat_bot.twitch.features import CHAT_SCOPES
from tests.support.twitch import wait_until

ALL_ON = [{"on": on, "effect": "hearts"} for on in ("follow", "hype_train")]
SCOPES = (*CHAT_SCOPES, "moderator:read:followers", "channel:read:hype_train", "channel:read:ads")


def everything_on(stream):
    twitch = stream.settings(hold_for_ads=True, client_id=stream.twitch.client_id).twitch
    return Settings(twitch=twitch, triggers=ALL_ON)


async def start(stream, settings):
    stream.bot = ChatBot(settings, stream.data_dir, stream.record, stream.events.append)
    stream.task = asyncio.create_task(stream.bot.run())
    await stream.told("Reading #")


def cheers(stream):
    return [(it.viewer and it.viewer.name, it.bits) for it in stream.events if isinstance(it, Cheered)]


async def test_a_cheer_counts_once_with_or_without_a_login_and_not_from_another_channel(
    stream, twitch, service
):
    await stream.start(chat={"shared_chat": True})
    await twitch.deliver(await twitch.say("42", "Ada", "Cheer100 !join", bits=100))
    await twitch.say("407665396", "AnAnonymousCheerer", "Anon5", bits=5)
    await twitch.say("43", "Bo", "Cheer900", bits=900, source_channel_id="77")
    await twitch.say("44", "Cy", "Cheer1000")
    assert "!join" in await stream.heard()
    assert cheers(stream) == [("Ada", 100), (None, 5)]


async def test_a_cheer_that_the_login_and_the_standby_both_hear_counts_once(stream, twitch, monkeypatch):
    monkeypatch.setattr(timing, "STANDBY_AFTER_S", 0)
    stream.log_in()
    await stream.start()
    await wait_until(twitch.irc.readers)
    await twitch.say("42", "Ada", "Cheer100", bits=100)
    await stream.heard()
    for peer in twitch.eventsub.peers:
        peer.drop()
    await twitch.say("43", "Bo", "Cheer7", bits=7)
    await stream.heard()
    assert cheers(stream) == [("Ada", 100), ("Bo", 7)]


async def test_follows_hype_levels_and_ads_are_heard_once_they_are_switched_on(stream, twitch):
    stream.log_in(scopes=SCOPES)
    await start(stream, everything_on(stream))
    notify = twitch.eventsub.notify
    await notify("channel.follow", {"user_id": "42", "user_login": "ada", "user_name": "Ada"})
    for kind, level in (("progress", 1), ("begin", 1), ("progress", 1), ("progress", 2), ("progress", 2)):
        await notify(f"channel.hype_train.{kind}", {"id": "train", "level": level})
    await notify("channel.ad_break.begin", {"duration_seconds": "90"})
    await stream.heard()
    assert (type(stream.events[0]), stream.events[0].viewer.name) == (Followed, "Ada")
    assert stream.events[1:] == [HypeTrain(1), HypeTrain(2), AdBreak(90)]
    assert stream.bot.troubles == []


async def test_a_login_asks_for_a_scope_only_when_its_feature_is_on(stream, twitch):
    await login(stream.settings(client_id=twitch.client_id), stream.data_dir, print)
    assert set(twitch.oauth.grants[-1].scopes) == set(CHAT_SCOPES)
    await login(everything_on(stream), stream.data_dir, print)
    assert set(twitch.oauth.grants[-1].scopes) == set(SCOPES)


@pytest.mark.parametrize(
    ("account", "scopes", "explanations"),
    [
        (
            "streamer",
            CHAT_SCOPES,
            ["Follows need one more permission", "Hype trains need one", "Ad breaks need one"],
        ),
        (
            "bot_account",
            SCOPES,
            ["Make keepbot a moderator", "Log in as keepstreamer", "Log in as keepstreamer"],
        ),
    ],
)
async def test_a_login_that_cannot_have_a_feature_still_reads_chat_and_says_why(
    stream, twitch, account, scopes, explanations
):
    stream.log_in(getattr(twitch, account), scopes=scopes)
    await start(stream, stream.settings())
    stream.bot.reconfigure(everything_on(stream))
    await wait_until(lambda: stream.bot.troubles and twitch.eventsub.readers())
    assert all(words in said for words, said in zip(explanations, stream.bot.troubles, strict=True))
    await twitch.say("42", "Ada", "!join")
    assert await stream.heard() == ["!join"]
