import asyncio
import contextlib
import logging
from collections import defaultdict

import pytest

from app.rules.channel_events import Banned
from chat_bot.twitch import timing
from chat_bot.twitch.irc import limits
from chat_bot.twitch.irc.hub import ChatHub
from tests.support.tasks import running_tasks
from tests.support.twitch import wait_until


class Hosting:
    """A ChatHub on the loopback Twitch, with what each channel's game was told, in order."""

    def __init__(self, twitch, settings):
        self.twitch = twitch
        self.hub = ChatHub(settings)
        self.told = defaultdict(list)
        self.task = asyncio.create_task(self.hub.run())

    def add(self, login):
        tell = self.told[login].append
        self.hub.add(login, lambda _, text: tell(text), tell, tell)

    async def read(self, *logins):
        for login in logins:
            self.twitch.add_channel(login)
            self.add(login)
        await self.reading(*logins)

    async def reading(self, *logins):
        await wait_until(lambda: all(self.hub.is_reading(one) and self.twitch.readers(one) for one in logins))

    async def heard(self, login):
        """What came after the channel's id. Lines keep their order, so a marker shows where they end."""
        await self.reading(login)
        await self.twitch.say("9", "Marker", "marker", channel=login)
        await wait_until(lambda: self.told[login][-1] == "marker")
        self.told[login].pop()
        return self.told[login][1:]

    def joins(self, login):
        return self.twitch.irc.received.count(f"JOIN #{login}")

    async def stop(self):
        self.task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self.task


@pytest.fixture
async def hosting(stream, twitch, monkeypatch):
    """Three channels fill a connection. Any test that uses it also fails if the hub breaks a limit."""
    monkeypatch.setattr(limits, "CHANNELS_PER_CONNECTION", 3)
    monkeypatch.setattr(timing, "DRAIN_S", 0.1)
    twitch.irc.most_rooms = 3
    hosting = Hosting(twitch, stream.settings())
    yield hosting
    await hosting.stop()
    assert twitch.irc.broken_rules == []


@pytest.fixture
def tight_limits(twitch, monkeypatch):
    """Four joins and two sign-ins a window. The hub's window is the longer by far, for a busy machine."""
    monkeypatch.setattr(limits, "JOINS_PER_WINDOW", 4)
    monkeypatch.setattr(limits, "SIGN_INS_PER_WINDOW", 2)
    monkeypatch.setattr(limits, "WINDOW_S", 0.4)
    twitch.irc.most_in_window = {"JOIN": 4, "NICK": 2}
    twitch.irc.window_s = 0.1


def test_the_limits_are_within_twitchs(twitch):
    assert twitch.irc.most_in_window["JOIN"] >= limits.JOINS_PER_WINDOW
    assert twitch.irc.most_in_window["NICK"] >= limits.SIGN_INS_PER_WINDOW
    assert twitch.irc.window_s < limits.WINDOW_S
    assert twitch.irc.most_rooms >= limits.CHANNELS_PER_CONNECTION


async def test_each_channel_hears_its_id_and_then_only_its_own_lines(hosting, twitch):
    await hosting.read("a", "b")
    await twitch.say("42", "Ada", "for a", channel="a")
    await twitch.say("42", "Ada", "#a :for b", channel="b")
    await twitch.say("42", "Ada", "shared", channel="b", source_channel_id=twitch.add_channel("a"))
    await twitch.ban("42", channel="b")

    assert await hosting.heard("a") == ["for a"]
    assert await hosting.heard("b") == ["#a :for b", Banned("42")]
    assert [hosting.told[login][0] for login in "ab"] == [twitch.add_channel(login) for login in "ab"]


async def test_channels_share_connections_and_an_empty_one_closes(hosting, twitch):
    await hosting.read(*"abcd")
    assert hosting.hub.connections == 2

    hosting.hub.remove("a")
    await hosting.read("e")
    hosting.hub.remove("d")
    await wait_until(lambda: len(twitch.open_connections()) == 1)
    assert hosting.hub.connections == 1
    assert twitch.open_connections()[0].rooms == set("bce")


async def test_a_removed_channel_hears_nothing_more_and_can_be_added_again(hosting, twitch):
    await hosting.read("a", "b")
    hosting.hub.remove("a")
    hosting.hub.remove("never_added")
    assert not hosting.hub.is_reading("a")
    await twitch.say("42", "Ada", "too late", channel="a")
    await hosting.heard("b")
    assert hosting.told.pop("a") == [twitch.add_channel("a")]

    for _ in range(5):
        hosting.add("a")
        await asyncio.sleep(0)
    assert await hosting.heard("a") == []


async def test_joins_and_sign_ins_keep_to_the_limits_through_a_drop(tight_limits, hosting, twitch):
    await hosting.read(*"abcdefg")
    twitch.drop_connections()
    assert [await hosting.heard(login) for login in "abcdefg"] == [[]] * 7
    assert [hosting.joins(login) for login in "abcdefg"] == [2] * 7


async def test_a_paced_move_loses_and_doubles_nothing(tight_limits, hosting, twitch):
    logins = "abcdef"
    await hosting.read(*logins)
    old, said = twitch.open_connections(), []
    await twitch.irc.ask_to_move()
    async with asyncio.timeout(20):
        while any(peer.open for peer in old):
            said.append(f"line {len(said)}")
            for login in logins:
                await twitch.say("42", "Ada", said[-1], channel=login)
            await asyncio.sleep(0.01)

    for login in logins:
        assert sorted(await hosting.heard(login)) == sorted(said)


async def test_a_move_that_is_cut_off_is_finished(hosting, twitch):
    await hosting.read("a", "b")
    twitch.irc.may_welcome.clear()
    await twitch.irc.ask_to_move()
    await wait_until(lambda: len(twitch.irc.peers) == 2)
    twitch.irc.peers[0].drop()
    await wait_until(lambda: not hosting.hub.is_reading("a"))
    twitch.irc.may_welcome.set()
    assert await hosting.heard("a") == await hosting.heard("b") == []


async def test_a_dead_socket_is_replaced_and_no_channel_is_blamed(hosting, twitch, stream, monkeypatch):
    monkeypatch.setattr(timing, "SILENCE_S", 0.8)
    await hosting.read("a")
    twitch.hang_connections()
    monkeypatch.setattr(timing, "STEP_S", 0.3)
    await hosting.read("b")
    assert await hosting.heard("a") == []
    assert not [line for line in stream.console(logging.WARNING) if "#b" in line]


async def test_a_channel_that_cannot_be_joined_waits_and_harms_no_other(hosting, twitch, stream, monkeypatch):
    await hosting.read("a")
    monkeypatch.setattr(timing, "STEP_S", 0.2)
    twitch.irc.suspended.add("suspended")
    hosting.add("misspelt")
    hosting.add("suspended")
    await stream.told("#suspended: it answered 'This channel has been suspended.'", logging.WARNING)
    await stream.told("#misspelt: there was no answer", logging.WARNING)
    assert len(twitch.irc.peers) == 1

    twitch.drop_connections()
    assert await hosting.heard("a") == []
    assert hosting.joins("misspelt") == hosting.joins("suspended") == 1
    assert not hosting.hub.is_reading("suspended")


async def test_a_channel_is_read_again_when_its_suspension_ends(hosting, twitch, stream, monkeypatch):
    monkeypatch.setattr(timing, "REJOIN_DELAYS_S", (0.1,))
    await hosting.read("a")
    twitch.irc.suspended.add("a")
    await twitch.irc.put_out("a")
    await wait_until(lambda: hosting.joins("a") >= 3)
    twitch.irc.suspended.clear()

    assert await hosting.heard("a") == []
    assert len(stream.console(logging.WARNING)) == 1


async def test_an_outage_and_a_refusal_of_guests_are_outlasted(hosting, twitch, stream):
    twitch.down = True
    hosting.add(twitch.channel)
    await stream.told("Cannot reach", logging.WARNING)
    twitch.down, twitch.irc.refuses_guests = False, True
    await stream.told("refusing guests", logging.WARNING)
    twitch.irc.refuses_guests = False
    assert await hosting.heard(twitch.channel) == []


async def test_bad_frames_and_a_failing_game_cost_the_others_nothing(hosting, twitch):
    def fail(*_):
        raise RuntimeError("a bug")

    hosting.hub.add(twitch.channel, fail, fail, fail)
    await hosting.read("a")
    await twitch.say("42", "Ada", "boom")
    for frame in ["", "@", ":", "@a=\\ :x PRIVMSG", "ROOMSTATE", "NOTICE #a", "PART", ":x!x@x PART #a"]:
        await twitch.irc.send(frame)

    assert await hosting.heard("a") == []
    assert len(twitch.irc.peers) == 1


@pytest.mark.parametrize("login", ["", "a b", "a,#b", "a\r\nPART #b", "a\n"])
async def test_what_is_no_login_is_refused(hosting, login):
    with pytest.raises(ValueError, match="not a Twitch login"):
        hosting.add(login)


async def test_cancelling_leaves_no_connection_or_task(hosting, twitch):
    before = running_tasks()
    await hosting.read(*"abcd")
    await hosting.stop()
    await wait_until(lambda: not twitch.open_connections() and running_tasks() <= before)
    assert hosting.hub.connections == 0
