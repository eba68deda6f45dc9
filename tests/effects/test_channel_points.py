"""Rewards and redemptions, through twitchio and the loopback Twitch, into a real battle."""

import asyncio
import contextlib

import pytest

from app.config import Settings
from app.master.saves.checkpoints import keep_checkpoints
from app.rules.commands import Keep
from app.rules.viewer import Viewer
from app.runtime.control.points import PointsInBattle
from app.runtime.headless.rig import Rig
from chat_bot.bot import ChatBot
from chat_bot.twitch.features import CHAT_SCOPES
from chat_bot.twitch.points import redemptions, rewards
from tests.support.arena import catalog_with
from tests.support.twitch import wait_until
from tests.support.twitch_points import SCOPE

REWARDS = [
    {"on": "reward", "effect": "fireworks"},
    {"on": "reward", "effect": "meteor", "title": "Boom", "cost": 7},
]
EAGER = {"effects": {"fireworks": {"cooldown_ms": 0}}}


class Channel:
    def __init__(self, stream, rig):
        self.stream, self.rig, self.points = stream, rig, stream.twitch.points
        self.game, self.shown = PointsInBattle(), []
        self.game.host = rig.host
        rig.host.events.listen(lambda event: self.shown.append(event["by"]), ["effect"])

    async def start(self, account=None):
        stream = self.stream
        stream.log_in(account, scopes=(*CHAT_SCOPES, SCOPE))
        stream.bot = ChatBot(self.rig.host.settings, stream.data_dir, stream.record, points=self.game)
        stream.task = asyncio.create_task(stream.bot.run())
        await wait_until(stream.twitch.eventsub.readers)

    async def opens(self):
        await self.start()
        await wait_until(lambda: len(self.points.rewards) == 2 and not self.is_paused("Fireworks"))

    async def stop(self):
        await self.stream.stop()
        self.stream.task = None

    def set_triggers(self, triggers):
        settings = Settings.model_validate(dict(self.rig.host.settings) | {"triggers": triggers})
        self.rig.host.reconfigure(settings)
        self.stream.bot.reconfigure(settings)

    def is_paused(self, title):
        return self.points.titled(title)["is_paused"]

    async def end_of(self, redemption):
        await wait_until(lambda: self.points.status(redemption) != "UNFULFILLED")
        return self.points.status(redemption)

    async def explains(self, words):
        await wait_until(lambda: any(words in trouble for trouble in self.stream.bot.troubles))


@pytest.fixture
async def channel(stream, tmp_path, monkeypatch):
    for name, seconds in (("LOOK_EVERY_S", 0.01), ("RETRY_S", 0.01), ("CLOSED_WAIT_S", 0.1)):
        monkeypatch.setattr(redemptions, name, seconds)
    monkeypatch.setattr(rewards, "PAUSE_AFTER_S", 0.05)
    sections = {"triggers": REWARDS, "effects": {"gap_seconds": 0}, "waves": {"break_seconds": 3600}}
    async with Rig.open(
        catalog_with(EAGER), Settings(twitch=stream.settings().twitch, **sections), seed=1
    ) as rig:
        rig.chat.hear(Viewer("1", "Hero"), "!join")
        for _ in range(20):
            await rig.tick()
        saving = asyncio.create_task(keep_checkpoints(tmp_path / "battle.save", rig.host.battle))
        yield Channel(stream, rig)
        saving.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await saving


async def test_rewards_are_made_once_and_follow_the_triggers(channel):
    await channel.opens()
    await channel.stop()
    assert channel.is_paused("Fireworks") and channel.is_paused("Boom")
    channel.points.titled("Boom")["title"] = "Renamed on Twitch"
    await channel.opens()
    assert {it["title"]: it["cost"] for it in channel.points.rewards.values()} == {
        "Fireworks": 100,
        "Renamed on Twitch": 7,
    }

    owed = await channel.points.redeem("Renamed on Twitch", is_told=False)
    kept = channel.points.titled("Fireworks")
    channel.set_triggers([REWARDS[0] | {"cost": 5, "title": "Bang"}])
    await wait_until(lambda: [it["cost"] for it in channel.points.rewards.values()] == [5])
    assert channel.points.titled("Bang") is kept
    assert channel.points.status(owed) == "CANCELED"
    channel.set_triggers([])
    await wait_until(lambda: not channel.points.rewards)


async def test_a_redemption_has_one_effect_however_often_it_arrives(channel, twitch):
    await channel.opens()
    redemption = await channel.points.redeem("Fireworks")
    await channel.points.tell(redemption)
    assert await channel.end_of(redemption) == "FULFILLED"
    await channel.points.tell(redemption)
    await channel.end_of(await channel.points.redeem("Fireworks", name="Bo"))
    assert channel.shown == ["Ada", "Bo"]


async def test_one_is_fulfilled_only_once_its_effect_is_saved(channel, tmp_path):
    (tmp_path / "battle.save").mkdir()
    await channel.opens()
    redemption = await channel.points.redeem("Fireworks")
    await channel.end_of(
        await channel.points.redeem("Fireworks", name="Old", redeemed_at="2020-01-01T00:00:00Z")
    )
    assert (channel.shown, channel.points.status(redemption)) == (["Ada"], "UNFULFILLED")
    (tmp_path / "battle.save").rmdir()
    assert await channel.end_of(redemption) == "FULFILLED"


async def test_missed_ones_are_caught_up_after_a_start_a_reconnect_and_twitchs_errors(channel, twitch):
    await channel.opens()
    await channel.stop()
    missed = [await channel.points.redeem("Fireworks", name=f"v{number}") for number in range(60)]
    twitch.fail_next("/helix/channel_points/custom_rewards/redemptions", 500, 429)
    await channel.opens()
    assert {await channel.end_of(it) for it in missed} == {"FULFILLED"}

    late = await channel.points.redeem("Fireworks", name="late", is_told=False)
    twitch.oauth.expire_access_tokens()
    twitch.drop_connections()
    assert await channel.end_of(late) == "FULFILLED"
    assert channel.shown == [*(f"v{number}" for number in range(60)), "late"]


async def test_rewards_are_paused_while_the_game_is_and_one_that_slips_through_is_refunded(channel):
    await channel.opens()
    await channel.rig.host.moderation.keep(Keep(action="pause"))
    await wait_until(lambda: channel.is_paused("Fireworks"))
    assert await channel.end_of(await channel.points.redeem("Fireworks")) == "CANCELED"
    await channel.rig.host.moderation.keep(Keep(action="resume"))
    await wait_until(lambda: not channel.is_paused("Fireworks"))
    assert channel.shown == []


async def test_a_barred_viewer_a_full_queue_and_a_quit_each_refund(channel):
    await channel.opens()
    channel.rig.host.moderation.ban("66", None)
    assert await channel.end_of(await channel.points.redeem("Fireworks", "66", "Troll")) == "CANCELED"
    # A meteor waits for a wave.
    *waiting, one_too_many = [
        await channel.points.redeem("Boom") for _ in range(redemptions.MOST_WAITING + 1)
    ]
    assert await channel.end_of(one_too_many) == "CANCELED"
    assert {channel.points.status(it) for it in waiting} == {"UNFULFILLED"}
    await channel.stop()
    assert ({channel.points.status(it) for it in waiting}, channel.shown) == ({"CANCELED"}, [])


async def test_a_channel_that_is_no_affiliate_is_told_so(channel):
    channel.points.is_affiliate = False
    await channel.start()
    await channel.explains("only to affiliates and partners")


async def test_a_taken_title_and_a_full_list_are_explained(channel):
    channel.points.others += ["Fireworks", *map(str, range(49))]
    await channel.start()
    await channel.explains('"Fireworks" cannot be made: the channel has another with that title')
    await channel.explains('"Boom" cannot be made: a channel may have 50')


async def test_a_bots_login_is_explained(channel, twitch):
    await channel.start(twitch.bot_account)
    await channel.explains(
        "Channel points need the channel's own login, and the game is logged in as keepbot"
    )
    assert not channel.points.rewards
