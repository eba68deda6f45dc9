"""Rules of hosting, on a fake clock: nothing is spent twice, or lost to a wave that never ends."""

import asyncio
import contextlib
import secrets
import time
from collections import deque
from random import Random
from unittest.mock import AsyncMock

import pytest

from app.cluster.owned_battle import AttachedOverlay, OwnedBattle, ServerResources
from app.cluster.rpc import NoOwnerError
from app.config import Settings
from app.content.loader import load_catalog
from app.master.host import Host
from app.rewards.relay import Relay
from app.rules.commands import Buy, Join, Source
from app.rules.readiness import TICK_MS
from app.rules.viewer import Viewer
from app.runtime.wiring import ChatInput
from app.store.database import Database, StoreError
from app.store.queries import overlay_keys, players
from app.store.queries.ownership import FencedOutError
from app.store.tables import escrow, outbox, posts, tenures
from overlay.session import Session
from tests.support.books import rows
from tests.support.quick_content import write_quick_content

ADA, BOB = Viewer("42", "Ada"), Viewer("7", "Bob")


class Stream:
    """A tenure and its overlay."""

    def __init__(self, realm, owned_battle):
        self.realm, self.owned_battle, self.host = realm, owned_battle, owned_battle.host
        self.battle, self._session, self._arrived = owned_battle.host.battle, Session(), deque()
        self._chat = ChatInput(self.host, realm.resources.settings)
        owned_battle.attach_overlay(AttachedOverlay("", "", self._arrived.append, lambda: None))

    async def join(self, viewer):
        return await self.host.submit(viewer, Join(), Source.CHAT)

    async def say(self, viewer, text):
        self._chat.hear(viewer, text)
        await self.host.commands_served()

    def play_until(self, holds):
        for _ in range(5000):
            if holds():
                return
            self.realm.now_ms += TICK_MS
            while self._arrived:
                self._session.receive(self._arrived.popleft(), self.realm.now_ms)
            for batch in self._session.advance(self.realm.now_ms):
                self.owned_battle.receive(batch)
            self.host.beat()
        raise AssertionError("it never happened")

    def start_wave(self):
        self.play_until(lambda: self.battle.schedule.phase != "rest")
        self.battle.schedule.starts_ms = self.battle.referee.now_ms
        self.play_until(lambda: self.battle.spawner)

    def finish_wave(self):
        self.play_until(lambda: not self.battle.spawner)

    async def stored(self):
        await self.host.store_sealed(time.time())

    def tonics(self, viewer):
        return self.battle.roster.heroes[viewer.user_id].fighter.items["tonic"]

    async def drink(self, viewer):
        if not self.battle.spawner:
            await self.stored()
            self.start_wave()
        before = self.tonics(viewer)
        await self.say(viewer, "!use 2")
        self.play_until(lambda: self.tonics(viewer) < before or not self.battle.spawner)


class Realm:
    def __init__(self, database, catalog):
        self.now_ms, self.database, self.streams, self.tenures = 0, database, {}, []
        settings = Settings.model_validate({"waves": {"break_seconds": 3600}})
        self.resources = ServerResources(
            settings, catalog, database, Relay(), self._recall, lambda: self.now_ms
        )

    async def open(self, channel):
        """Over the head of any earlier owner."""
        await self.database.run(overlay_keys.add, overlay_keys.IssuedKey(secrets.token_hex(), channel, 0))
        self.tenures.append(await OwnedBattle.begin(self.resources, channel, only_if_live=False))
        self.streams[channel] = Stream(self, self.tenures[-1])
        await self.streams[channel].owned_battle.hero_claims.follow_the_field()
        return self.streams[channel]

    async def give(self, viewer, *, tonics, gold=0):
        def edit(profile):
            profile.holdings["tonic"], profile.gold = tonics, gold

        await self.database.run(players.enrol, "", players.Profile(viewer.user_id, viewer.name, "warrior"))
        await self.database.run(players.change, viewer.user_id, edit)

    async def profile(self, viewer):
        return (await self.database.run(players.load, [viewer.user_id]))[viewer.user_id]

    async def tonics(self, viewer):
        return (await self.profile(viewer)).holdings["tonic"]

    async def _recall(self, channel, user_id):
        if channel not in self.streams:
            raise NoOwnerError
        await self.streams[channel].owned_battle.hero_claims.let_go(user_id)


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    folder = write_quick_content(tmp_path_factory.mktemp("content"))
    (folder / "tonic.toml").write_text("[items.tonic]\ncooldown_ms = 100\n", encoding="utf-8")
    return load_catalog(folder)


@pytest.fixture(params=["sqlite", "postgresql"])
async def realm(request, catalog):
    url = "sqlite://" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with contextlib.closing(Database(url, threads=4)) as database:
        realm = Realm(database, catalog)
        await realm.give(ADA, tonics=2)
        yield realm
        for owned_battle in realm.tenures:
            await owned_battle.drop()


async def ada_drinks_in_a_wave(realm, *others):
    alpha = await realm.open("alpha")
    for viewer in (ADA, *others):
        await alpha.join(viewer)
    await alpha.drink(ADA)
    assert alpha.battle.spawner
    return alpha, await realm.open("beta")


async def test_a_hero_who_moves_in_mid_wave_does_not_bring_what_they_drank(realm):
    alpha, beta = await ada_drinks_in_a_wave(realm, BOB)
    assert await beta.join(ADA) is None
    assert list(alpha.battle.roster.heroes) == [BOB.user_id]
    assert beta.tonics(ADA) == 1

    alpha.finish_wave()
    await alpha.stored()
    await alpha.owned_battle.hero_claims.follow_the_field()
    assert await realm.tonics(ADA) == 1
    assert not await rows(realm.database, escrow)


async def test_a_hero_who_has_left_is_shown_each_drink_taken_off_once(realm):
    alpha, beta = await ada_drinks_in_a_wave(realm, BOB)
    await alpha.say(ADA, "!leave")
    await alpha.owned_battle.hero_claims.follow_the_field()
    assert await rows(realm.database, escrow)
    for stream in alpha, beta:
        profile = await stream.host.command_handler.profile_of(ADA.user_id)
        assert stream.battle.roster.belt(profile)["tonic"] == 1


async def test_a_hero_who_comes_back_to_the_same_wave_pays_once(realm):
    alpha, beta = await ada_drinks_in_a_wave(realm, BOB)
    await beta.join(ADA)
    await alpha.join(ADA)
    assert alpha.tonics(ADA) == 1
    alpha.finish_wave()
    await alpha.stored()
    assert await realm.tonics(ADA) == 1


@pytest.mark.parametrize("end", ["abandoned", "owner died", "stream over"])
async def test_a_wave_that_never_ends_gives_the_drink_back(realm, end):
    alpha, beta = await ada_drinks_in_a_wave(realm)
    await beta.join(ADA)
    assert await realm.tonics(ADA) == 1
    if end == "abandoned":
        alpha.finish_wave()
        await alpha.owned_battle.hero_claims.follow_the_field()
    elif end == "owner died":
        await realm.open("alpha")
    else:
        await alpha.owned_battle.retire()
    assert await realm.tonics(ADA) == 2


async def test_a_wave_passed_to_another_server_carries_on_and_keeps_its_escrow(realm):
    alpha, beta = await ada_drinks_in_a_wave(realm, BOB)
    await beta.join(ADA)
    await alpha.owned_battle.pass_on()
    heir = await realm.open("alpha")
    assert heir.battle.spawner.state == alpha.battle.spawner.state
    assert await realm.tonics(ADA) == 1

    heir.finish_wave()
    await heir.stored()
    assert await realm.tonics(ADA) == 1
    assert [row.wave for row in await rows(realm.database, outbox) if row.wave] == [1]


async def test_a_paused_former_owner_cannot_seal_its_wave_or_spend(realm):
    paused, _ = await ada_drinks_in_a_wave(realm, BOB)
    await paused.stored()
    heir = await realm.open("alpha")
    assert set(heir.battle.roster.heroes) == {ADA.user_id, BOB.user_id}
    assert heir.tonics(ADA) == 2

    paused.finish_wave()
    with pytest.raises(FencedOutError):
        await paused.stored()
    assert "could not save" in await paused.host.submit(ADA, Buy(ware="tonic"), Source.CHAT)
    assert paused.owned_battle.has_failed
    assert not [row for row in await rows(realm.database, outbox) if row.wave]
    assert await realm.tonics(ADA) == 2


async def test_one_coin_buys_one_thing_however_many_channels_ask_at_once(realm):
    price = realm.resources.catalog.content.items["tonic"].price
    await realm.give(ADA, tonics=0, gold=price)
    streams = [await realm.open(channel) for channel in ("alpha", "beta", "gamma")]
    declined = await asyncio.gather(*(s.host.submit(ADA, Buy(ware="tonic"), Source.CHAT) for s in streams))
    assert declined.count(None) == 1
    assert ((await realm.profile(ADA)).gold, await realm.tonics(ADA)) == (0, 1)


async def test_a_purchase_sent_again_to_the_next_owner_is_made_once(realm):
    await realm.give(ADA, tonics=0, gold=1000)
    for ticket in ("first", "first", "second"):
        stream, viewer = await realm.open("alpha"), Viewer(ADA.user_id, "", ticket=ticket)
        assert await stream.host.submit(viewer, Buy(ware="tonic"), Source.WEB) is None
    assert await realm.tonics(ADA) == 2


async def test_a_hidden_game_stays_hidden_when_its_server_dies(realm):
    (await realm.open("alpha")).battle.stage(hidden=True)
    while not ((await rows(realm.database, tenures))[0].staging or {}).get("hidden"):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    assert (await realm.open("alpha")).battle.schedule.staging.hidden


async def test_a_takeover_that_fails_leaves_the_battle_for_the_next(realm, monkeypatch):
    alpha, _ = await ada_drinks_in_a_wave(realm)
    await alpha.owned_battle.pass_on()
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(Host, "load", AsyncMock(side_effect=StoreError))
        await realm.open("alpha")
    assert (await realm.open("alpha")).battle.spawner


async def test_an_overlay_cannot_flood_its_viewers(realm):
    alpha, shown = await realm.open("alpha"), []
    alpha.host.watch(lambda view, is_roster: shown.append(len(view)))
    for size in [2**22, *[10_000] * 1000]:
        realm.now_ms += 10
        alpha.owned_battle.receive(b"F" + bytes(size))
    assert max(shown) == 10_000 and 1_500_000 <= sum(shown) <= 1_800_000


async def test_a_newcomer_who_joins_everywhere_at_once_fights_in_one_place(realm):
    streams = [await realm.open(channel) for channel in ("alpha", "beta", "gamma")]
    await asyncio.gather(*(stream.join(BOB) for stream in streams))
    (post,) = await rows(realm.database, posts)
    assert [s.host.channel for s in streams if s.battle.roster.heroes] == [post.channel]


async def test_whatever_happens_the_tonics_gone_are_those_of_sealed_periods(realm):
    dice, sealed = Random(1), []
    await realm.give(ADA, tonics=99)

    async def begin(channel):
        stream = await realm.open(channel)
        stored = stream.battle.stored
        stream.battle.stored = lambda period: (sealed.append(period), stored(period))
        await stream.join(Viewer(channel, channel))

    for channel in ("alpha", "beta"):
        await begin(channel)
    for _ in range(80):
        stream = realm.streams[channel := dice.choice(["alpha", "beta"])]
        deed = dice.choices(["drink", "leave", "wave", "die", "pass on"], [8, 2, 3, 1, 1])[0]
        if deed == "drink":
            if await stream.join(ADA) is None:
                await stream.drink(ADA)
        elif deed == "leave":
            await stream.say(ADA, "!leave")
            await stream.owned_battle.hero_claims.follow_the_field()
        elif deed == "wave":
            stream.finish_wave() if stream.battle.spawner else stream.start_wave()
        else:
            await (stream.owned_battle.drop() if deed == "die" else stream.owned_battle.pass_on())
            await begin(channel)
        await realm.streams[channel].stored()
        assert sum(ADA.user_id in s.battle.roster.heroes for s in realm.streams.values()) <= 1
    for stream in realm.streams.values():
        await stream.owned_battle.retire()
    used = sum(period.used.get(ADA.user_id, {}).get("tonic", 0) for period in sealed)
    assert used > 10
    assert await realm.tonics(ADA) == 99 - used


async def test_talk_takes_no_hero_from_another_channel_and_a_look_travels_with_them(realm):
    here, there = await realm.open("here"), await realm.open("there")
    await realm.give(ADA, tonics=0, gold=30)
    await here.join(ADA)
    await here.say(ADA, "!look buy party")
    await there.join(ADA)

    await here.say(ADA, "hello from next door")

    assert (list(here.battle.roster.heroes), list(there.battle.roster.heroes)) == ([], [ADA.user_id])
    assert next(there.battle.roster.recap()).player.style.hat == "party"

    await there.say(ADA, "!leave")
    await there.owned_battle.hero_claims.follow_the_field()
    here, there = await realm.open("here"), await realm.open("there")
    await there.say(ADA, "bye")
    await here.say(ADA, "hello again")
    assert (list(here.battle.roster.heroes), list(there.battle.roster.heroes)) == ([ADA.user_id], [])
    assert [row.channel for row in await rows(realm.database, posts)] == ["here"]
