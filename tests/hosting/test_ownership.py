"""One server runs a channel's battle at a time, and one overlay plays it."""

import asyncio
import gc
import weakref

import pytest
from aiohttp import WSServerHandshakeError

from app.admin import overlay_keys as key_queries
from app.cluster import ownership as ownership_queries
from app.store.tables import overlay_keys, posts, tenures
from tests.support.books import rows
from tests.support.twitch import wait_until


async def refusal(service, *arguments, **options):
    with pytest.raises(WSServerHandshakeError) as refused:
        await service.overlay(*arguments, **options)
    return refused.value.status


async def test_a_key_is_stored_hashed_opens_one_channel_and_is_cut_off_when_revoked(service):
    server = await service.server()
    key, _ = service.key("alpha"), service.key("beta")
    assert key.partition(".")[2] not in str(await rows(service.database, overlay_keys))
    assert await refusal(service, server, "beta", key) == 401
    assert await refusal(service, server, "beta", key.replace("alpha", "beta")) == 401

    overlay = await service.overlay(server, "alpha", key)
    key_queries.revoke(service.settings, "alpha")
    await wait_until(lambda: overlay.socket.closed)
    assert await refusal(service, server, "alpha", key) == 401


async def test_the_battle_follows_its_overlay_but_a_second_overlay_waits(service):
    one, two = await service.server(), await service.server()
    first = await service.overlay(one, "alpha")
    await service.join(one, "alpha", "42")
    await service.twitch.say("42", "Viewer42", "!attack most-hp", channel="alpha")
    battle = one.ownership.owned["alpha"].host.battle
    await wait_until(lambda: battle.roster.heroes["42"].standing)
    for server in (one, two):
        assert await refusal(service, server, "alpha", instance="another") == 409

    await service.overlay(two, "alpha")
    assert first.socket.closed and not one.ownership.owned
    carried_on = two.ownership.owned["alpha"].host.battle
    assert carried_on.roster.heroes["42"].standing == battle.roster.heroes["42"].standing
    assert carried_on.schedule.starts_ms == battle.schedule.starts_ms


async def test_a_server_that_stops_leaves_its_battles_for_another_to_adopt(service):
    one, two = await service.server(), await service.server()
    await service.overlay(one, "alpha")
    await service.join(one, "alpha", "42")
    await service.twitch.say("1", "Alpha", "!keep pause", badges=["broadcaster"], channel="alpha")
    await wait_until(lambda: one.ownership.owned["alpha"].host.battle.clock.stopped)

    await service.stop(one)
    await wait_until(lambda: two.chat.is_reading("alpha"))
    await service.join(two, "alpha", "7")
    assert await service.roster(two, "alpha") == {"42", "7"}
    assert two.ownership.owned["alpha"].host.battle.clock.stopped


async def test_a_flush_of_redis_moves_no_battle(service, redis_server):
    one, two = await service.server(), await service.server()
    await service.overlay(one, "alpha")
    await service.join(one, "alpha", "42")
    owned_battle = one.ownership.owned["alpha"]

    redis_server.flush()
    await service.until(lambda: service.roster(two, "alpha"))
    await two.ownership.adopt()
    assert one.ownership.owned == {"alpha": owned_battle} and not two.ownership.owned


async def test_a_channel_whose_overlay_stays_away_is_retired_and_frees_its_heroes(service, monkeypatch):
    server = await service.server()
    overlay = await service.overlay(server, "alpha")
    await service.join(server, "alpha", "42")
    token = await service.token(server, "alpha", "42")
    await overlay.close()

    monkeypatch.setattr(ownership_queries, "RETIRE_AFTER_SECONDS", 0)
    await service.until(lambda: rows(service.database, posts), lambda found: not found)
    await service.until(
        lambda: service.command(server, token, "join"), lambda answer: answer == (409, "offline")
    )
    status, hero = await service.call(server, "GET", "/api/v1/me", token)
    assert (status, hero["on_field"]) == (200, False)
    await wait_until(lambda: not service.twitch.readers(channel="alpha"))


async def test_a_battle_that_has_moved_on_leaves_nothing_in_memory(service):
    one, two = await service.server(), await service.server()
    await service.overlay(one, "alpha")
    assert (await service.command(one, await service.token(one, "alpha", "42"), "join"))[0] == 202
    battle = weakref.ref(one.ownership.owned["alpha"].host.battle)
    await service.overlay(two, "alpha")
    async with asyncio.timeout(20):
        while (gc.collect(), battle())[1]:  # noqa: ASYNC110
            await asyncio.sleep(0.3)


async def test_a_server_that_stops_while_it_takes_a_channel_passes_it_on(service):
    server = await service.server()
    service.key("alpha")
    taking = asyncio.create_task(server.ownership.take("alpha", ""))
    await asyncio.sleep(0)
    await service.stop(server)
    await asyncio.gather(taking, return_exceptions=True)
    (row,) = await rows(service.database, tenures)
    assert row.save and not server.ownership.owned
