"""What holds for a guest and for a logged-in account alike."""

import asyncio
import logging

import pytest

from app.rules.viewer import Viewer
from chat_bot.bot import ChatStatus
from chat_bot.twitch import timing
from tests.support.tasks import running_tasks
from tests.support.twitch import wait_until

pytestmark = pytest.mark.usefixtures("service")


async def test_a_line_arrives_raw_with_its_viewer(stream, twitch, service):
    await stream.start()
    await twitch.say("42", "Ada", "@bo  !join :mage \u2028\U000e0000", colour="#00FF7F")
    await twitch.say("43", "", "hi", login="bo", colour="#000000")
    await twitch.say("44", "\u732b", "hi", login="neko")
    await wait_until(lambda: len(stream.messages) == 3)

    assert stream.messages == [
        (Viewer("42", "Ada", "ada", "#00ff7f"), "@bo  !join :mage \u2028\U000e0000"),
        (Viewer("43", "bo", "bo", "#000000"), "hi"),
        (Viewer("44", "\u732b", "neko", ""), "hi"),
    ]
    assert stream.bot.channel_id == twitch.channel_id
    assert twitch.readers() == service.readers()


async def test_the_streamers_own_commands_count(stream, twitch):
    await stream.start()
    await twitch.say(twitch.channel_id, twitch.channel, "!join")
    assert await stream.heard() == ["!join"]


async def test_a_duplicate_acts_once_but_a_repeat_acts_again(stream, twitch):
    await stream.start()
    await twitch.deliver(await twitch.say("42", "Ada", "!skill 1"))
    await twitch.say("42", "Ada", "!skill 1")
    assert await stream.heard() == ["!skill 1", "!skill 1"]


async def test_shared_chat_counts_only_this_channel(stream, twitch):
    await stream.start()
    await twitch.say("42", "Ada", "theirs", source_channel_id="777")
    await twitch.say("42", "Ada", "ours", source_channel_id=twitch.channel_id)
    assert await stream.heard() == ["ours"]


async def test_shared_chat_can_be_let_in_but_its_badges_grant_nothing(stream, twitch):
    await stream.start(chat={"shared_chat": True})
    badges = ["broadcaster", "moderator", "subscriber"]
    await twitch.say("42", "Ada", "theirs", source_channel_id="777", badges=badges)
    await twitch.say("43", "Bo", "ours", source_channel_id=twitch.channel_id, badges=badges)
    await wait_until(lambda: len(stream.messages) == 2)

    assert stream.messages == [
        (Viewer("42", "Ada", "ada"), "theirs"),
        (Viewer("43", "Bo", "bo", moderator=True, subscriber=True), "ours"),
    ]


async def test_rights_come_from_badges(stream, twitch):
    await stream.start()
    for badge in ("moderator", "lead_moderator", "subscriber", "founder", "vip", "sub-gifter"):
        await twitch.say("42", "Ada", badge, badges=["premium", badge])
    await twitch.say(twitch.channel_id, twitch.channel, "streamer")
    await wait_until(lambda: len(stream.messages) == 7)

    assert [text for who, text in stream.messages if who.moderator] == [
        "moderator",
        "lead_moderator",
        "streamer",
    ]
    assert [text for who, text in stream.messages if who.subscriber] == ["subscriber", "founder"]


async def test_bad_frames_cost_nothing(stream, service):
    await stream.start()
    notification = '{"metadata": {"message_type": "notification"}, "payload": {}}'
    move = '{"metadata": {"message_type": "session_reconnect"}}'
    for frame in ["", "{", "[]", "{}", "null", notification, move, "@", ":", "@a=\\ :x PRIVMSG", "ROOMSTATE"]:
        await service.send(frame)

    assert await stream.heard() == []
    assert len(service.peers) == 1


async def test_a_failing_game_does_not_stop_reading_or_flood_the_console(stream, twitch):
    def fragile(viewer, text):
        if text == "boom":
            raise RuntimeError("a bug")
        stream.record(viewer, text)

    await stream.start(fragile)
    for text in ("boom", "boom", "!join"):
        await twitch.say("42", "Ada", text)

    assert await stream.heard() == ["!join"]
    assert len(stream.console(logging.WARNING)) == 1


async def test_a_dropped_connection_is_reopened_without_a_fuss(stream, twitch):
    await stream.start()
    line = await twitch.say("42", "Ada", "before")
    assert await stream.heard() == ["before"]

    twitch.drop_connections()
    await twitch.wait_for_reader()
    await twitch.deliver(line)
    await twitch.say("42", "Ada", "after")

    assert await stream.heard() == ["after"]
    assert stream.console(logging.WARNING) == []


@pytest.mark.parametrize("code", [1000, 4001, 4003])
async def test_a_closed_connection_is_reopened(stream, service, code):
    await stream.start()
    await service.peers[0].socket.close(code=code)
    assert await stream.heard() == []
    assert len(service.peers) == 2


async def test_a_quiet_connection_is_kept_and_a_dead_one_replaced(stream, twitch, service, monkeypatch):
    monkeypatch.setattr(timing, "SILENCE_S", 0.8)
    twitch.eventsub.keepalive_s = 0.05
    await stream.start()
    await asyncio.sleep(1)
    assert len(service.peers) == 1

    twitch.hang_connections()
    assert await stream.heard() == []
    await wait_until(lambda: not service.peers[0].open)


async def test_a_missing_welcome_does_not_leave_it_deaf(stream, service, monkeypatch):
    monkeypatch.setattr(timing, "STEP_S", 0.3)
    service.may_welcome.clear()
    stream.launch()
    await wait_until(lambda: len(service.peers) >= 2)
    assert "Cannot reach Twitch" in stream.console(logging.WARNING)[0]
    monkeypatch.setattr(timing, "STEP_S", 10)
    service.may_welcome.set()
    await stream.told("Reading #")

    assert await stream.heard() == []
    await wait_until(lambda: not service.peers[0].open)


async def test_a_busy_chat_is_heard_whole_and_once_through_two_moves(stream, twitch, service):
    await stream.start()
    said = []

    async def chat_until(condition):
        while not condition():
            said.append(f"line {len(said)}")
            await twitch.say("42", "Ada", said[-1])
            await asyncio.sleep(0.005)

    async with asyncio.timeout(20):
        for move in range(2):
            service.may_welcome.clear()
            await service.ask_to_move()
            await chat_until(lambda move=move: len(service.peers) == move + 2 and len(said) > 10)
            service.may_welcome.set()
            await chat_until(lambda move=move: not service.peers[move].open)

    assert sorted(await stream.heard()) == sorted(said)
    assert stream.console(logging.WARNING) == []


async def test_a_requested_move_outlasts_a_failed_try(stream, twitch, service):
    await stream.start()
    service.may_welcome.clear()
    twitch.fail_next(service.peers[0].request.path, 500, 500)
    await service.ask_to_move()
    await wait_until(lambda: len(service.peers) == 2)
    await twitch.say("42", "Ada", "during")
    service.may_welcome.set()
    await wait_until(lambda: not service.peers[0].open)

    assert await stream.heard() == ["during"]
    assert stream.console(logging.WARNING) == []


async def test_a_move_that_is_cut_off_is_followed_at_once_by_a_fresh_start(
    stream, twitch, service, monkeypatch
):
    monkeypatch.setattr(timing, "STEP_S", 3600)
    await stream.start()
    service.may_welcome.clear()
    await service.ask_to_move()
    await wait_until(lambda: len(service.peers) == 2)
    twitch.drop_connections()
    service.may_welcome.set()

    assert await stream.heard() == []
    await wait_until(lambda: len(twitch.open_connections()) == 1)


async def test_the_status_follows_the_connection(stream, twitch, service):
    logged_in = service is twitch.eventsub
    stream.launch()
    assert stream.bot.status == ChatStatus(False, False, "Connecting to Twitch chat.")
    await stream.told("Reading #")
    reading = ChatStatus(True, logged_in, stream.console()[0])
    assert stream.bot.status == reading

    twitch.down = True
    twitch.drop_connections()
    await stream.told("Cannot reach", logging.WARNING)
    assert stream.bot.status == ChatStatus(False, logged_in, stream.console()[-1])

    twitch.down = False
    await wait_until(lambda: stream.bot.status == reading)
    await stream.stop()
    assert not stream.bot.status.connected


async def test_an_outage_is_reported_once_and_so_is_its_end(stream, twitch):
    await stream.start()
    twitch.down = True
    twitch.requests.clear()
    twitch.drop_connections()
    await wait_until(lambda: len(twitch.requests) >= 4)
    twitch.down = False
    await wait_until(lambda: len(stream.console()) == 3)

    reading, trouble, reading_again = stream.console()
    assert "internet connection" in trouble
    assert reading_again == reading
    assert await stream.heard() == []


async def test_a_misspelt_channel_is_reported(stream, monkeypatch):
    monkeypatch.setattr(timing, "STEP_S", 0.5)
    stream.launch(channel="nobody_here")
    await stream.told("Check the spelling", logging.WARNING)
    assert stream.bot.channel_id is None


@pytest.mark.parametrize("hung", [False, True])
async def test_cancelling_leaves_no_connection_or_task(stream, twitch, hung):
    before = running_tasks()
    await stream.start()
    if hung:
        twitch.hang_connections()
    await stream.stop()

    def left_over():
        # The loopback's own handlers end as their sockets close.
        return twitch.open_connections() or running_tasks() - before

    await wait_until(lambda: not left_over(), timeout_s=5)
    assert stream.task.cancelled()
