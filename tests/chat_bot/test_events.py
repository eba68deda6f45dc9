"""Bans, raids, subs and gifts, for a guest and for a logged-in account alike."""

import asyncio
import logging

import pytest

from app.rules.channel_events import Banned, Raid, Subscribed
from app.rules.viewer import Viewer
from chat_bot.bot import ChatBot
from chat_bot.twitch import gifts
from tests.support.twitch import wait_until
from tests.support.twitch_sockets import Notice

pytestmark = pytest.mark.usefixtures("service")

ADA = Viewer("42", "Ada", "ada")


async def events(stream):
    assert await stream.heard() == []
    return stream.events


async def test_a_ban_or_timeout_names_its_viewer_and_clearing_chat_names_nobody(stream, twitch, service):
    await stream.start()
    await twitch.clear_chat()
    await twitch.deliver(await twitch.ban("42"))
    await twitch.ban("43", seconds=600)
    await twitch.ban("42")

    told_length = 600 if service is twitch.irc else None
    assert await events(stream) == [Banned("42"), Banned("43", told_length), Banned("42")]


async def test_a_ban_never_overtakes_the_line_before_it(stream, twitch):
    await stream.start(lambda _, text: stream.events.append(text))
    await twitch.say("42", "Ada", "!join")
    await twitch.ban("42")
    await wait_until(lambda: len(stream.events) == 2)
    assert stream.events == ["!join", Banned("42")]


async def test_raids_subs_and_resubs_act_once_and_other_notices_not_at_all(stream, twitch):
    await stream.start()
    await twitch.deliver(await twitch.raid("42", "Ada", 250))
    await twitch.deliver(Notice("announcement", "42", "Ada"))
    await twitch.deliver(await twitch.subscribe("42", "Ada"))
    await twitch.deliver(Notice("resub", "42", "Ada"))

    assert await events(stream) == [Raid(ADA, 250), Subscribed(ADA), Subscribed(ADA)]


async def test_another_channels_notices_never_count(stream, twitch):
    await stream.start(chat={"shared_chat": True})
    await twitch.raid("43", "Bo", 9, source_channel_id="777")
    await twitch.subscribe("43", "Bo", source_channel_id="777")
    await twitch.subscribe("42", "Ada", source_channel_id=twitch.channel_id)

    assert await events(stream) == [Subscribed(ADA)]


async def test_a_gift_bomb_is_one_event_in_any_order(stream, twitch):
    await stream.start()
    for place in range(4):
        summary, *notices = twitch.gift_bomb("42", "Ada", 3)
        notices.insert(place, summary)
        for notice in notices * 2:
            await twitch.deliver(notice)
    assert await events(stream) == [Subscribed(ADA, 3)] * 4


async def test_gifts_on_either_side_of_their_summary_add_nothing_later(stream, twitch, monkeypatch):
    monkeypatch.setattr(gifts, "SUMMARY_WAIT_S", 0.5)
    await stream.start()
    summary, early, late = twitch.gift_bomb("42", "Ada", 2)
    # The last one has no summary, so it is announced only once every earlier wait is over.
    for notice in (early, summary, late, twitch.gift_bomb(None, "", 5)[1]):
        await twitch.deliver(notice)
    await wait_until(lambda: Subscribed(None, 1) in stream.events)

    assert stream.events == [Subscribed(ADA, 2), Subscribed(None, 1)]


async def test_two_bombs_at_once_stay_apart_and_a_giver_may_be_anonymous(stream, twitch):
    await stream.start()
    named, anonymous = twitch.gift_bomb("42", "Ada", 2), twitch.gift_bomb(None, "", 2)
    for pair in zip(named[::-1], anonymous, strict=True):
        for notice in pair:
            await twitch.deliver(notice)

    assert await events(stream) == [Subscribed(None, 2), Subscribed(ADA, 2)]


async def test_each_lone_gift_is_one_event(stream, twitch, monkeypatch):
    monkeypatch.setattr(gifts, "SUMMARY_WAIT_S", 0.02)
    await stream.start()
    await twitch.deliver(await twitch.gift("42", "Ada"))
    await twitch.gift("42", "Ada")
    await twitch.gift(None, "")
    await wait_until(lambda: len(stream.events) >= 3)

    # In any order: on Windows, timers that are set within 16 ms are due at the same time.
    assert sorted(stream.events, key=str) == [Subscribed(None, 1), Subscribed(ADA, 1), Subscribed(ADA, 1)]


async def test_a_game_that_fails_on_an_event_does_not_stop_reading(stream, twitch, service):
    def fragile(_):
        raise RuntimeError("a bug")

    bot = ChatBot(stream.settings(), stream.data_dir, stream.record, fragile)
    stream.task = asyncio.create_task(bot.run())
    await stream.told("Reading #")
    await twitch.ban("42")

    assert await stream.heard() == []
    assert len(stream.console(logging.ERROR)) == 1
    assert len(service.peers) == 1
