"""Another platform's chat plays beside Twitch's."""

import asyncio

import pytest

from app.config import Settings
from app.content.loader import load_catalog
from app.rules.channel_events import Banned, Raid
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from chat_bot.source import ChatSink, ChatStatus
from chat_bot.sources import ChatSources


class Scripted:
    """A source that a test speaks through."""

    def __init__(self, sink, detail):
        self.sink, self.replies, self.running = sink, [], asyncio.Event()
        self.status = ChatStatus(connected=True, logged_in=False, detail=detail)

    async def run(self):
        self.running.set()
        await asyncio.Event().wait()

    def reply(self, reply):
        self.replies.append(reply)


class Stream:
    def __init__(self, rig):
        self.rig, sink = rig, ChatSink(rig.chat.hear, rig.host.happen)
        self.twitch = Scripted(sink, "Reading Twitch.")
        self.sources = ChatSources(
            rig.settings, sink, self.twitch, {"tube": self._tube, "off": lambda *_: None}
        )
        rig.host.on_reply = self.sources.reply

    def _tube(self, settings, sink):
        self.tube = Scripted(sink, "Reading the tube.")
        return self.tube

    async def say(self, source, viewer, text):
        source.sink.on_message(viewer, text)
        await self.rig.tick()

    @property
    def heroes(self):
        return {user_id: hero.profile.name for user_id, hero in self.rig.host.battle.roster.heroes.items()}


@pytest.fixture
async def stream():
    async with Rig.open(load_catalog(), Settings(), seed=1) as rig:
        stream = Stream(rig)
        await stream.say(stream.twitch, Viewer("42", "Ada", "ada"), "!join")
        await stream.say(stream.tube, Viewer("42", "Bo", "demo"), "!join")
        yield stream


def test_the_same_id_on_two_platforms_is_two_heroes_and_twitchs_stays_bare(stream):
    assert stream.heroes == {"42": "Ada", "tube:42": "Bo"}


async def test_an_answer_goes_back_to_its_own_platform_under_that_platforms_id(stream):
    await stream.say(stream.tube, Viewer("42", "Bo", "demo"), "!stats")

    assert [(reply.viewer.user_id, reply.viewer.login) for reply in stream.tube.replies] == [("42", "demo")]
    assert stream.twitch.replies == []


async def test_a_ban_and_a_raid_concern_only_their_own_platforms_viewer(stream):
    stream.tube.sink.on_event(Banned("42"))
    stream.tube.sink.on_event(Raid(Viewer("7", "Cy"), 10))
    await stream.rig.tick()

    assert stream.heroes == {"42": "Ada"}
    assert stream.rig.host.battle.raids_and_subs.state.warbands[0].banner.user_id == "tube:7"


async def test_the_channels_name_on_another_platform_does_not_make_the_streamer(stream):
    await stream.say(stream.tube, Viewer("42", "Bo", "demo"), "!overrule tower")

    assert "only the streamer" in stream.tube.replies[-1].text


async def test_every_source_runs_and_tells_its_state(stream):
    running = asyncio.create_task(stream.sources.run())
    await asyncio.gather(stream.twitch.running.wait(), stream.tube.running.wait())
    running.cancel()
    stream.tube.status = ChatStatus(connected=False, logged_in=False, detail="The tube is down.")

    assert stream.sources.status == ChatStatus(False, False, "Reading Twitch. The tube is down.")


def test_an_event_of_no_known_kind_is_not_taken_for_a_sub(stream):
    with pytest.raises(AssertionError):
        stream.rig.host.happen(object())

    assert not stream.rig.host.battle.raids_and_subs.state.boon_waits
