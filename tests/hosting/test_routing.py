"""A viewer may reach any server, whichever one runs the battle."""

import asyncio
import json

import pytest
from aiohttp import WSMsgType

from app.config import HostingSettings
from app.runtime.hosted.server import serve
from app.store.queries import players
from app.toml_files import InputError
from tests.support.twitch import wait_until


async def told(socket, kind, **fields):
    async for message in socket:
        body = json.loads(message.data) if message.type == WSMsgType.TEXT else {}
        if {"type": kind, **fields}.items() <= body.items():
            return body
    raise AssertionError(f"the socket closed with no {kind} {fields}")


async def view(socket):
    while (message := await socket.receive()).type == WSMsgType.TEXT:
        pass
    return message.data


async def test_a_viewer_on_another_server_sees_the_field_and_commands_their_hero(service):
    owner, other = await service.server(), await service.server()
    overlay = await service.overlay(owner, "alpha")
    token = await service.token(other, "alpha", "42")
    socket = await service.live(other, token=token)
    assert (await told(socket, "welcome"))["guide"]["channel"] == "alpha"
    await told(socket, "online", online=True)

    assert await service.command(other, token, "join", **{"class": "mage"}) == (202, {"id": "0"})
    await told(socket, "outcome", id="0", state="done")
    assert await service.command(other, token, "skill", slot=4) == (409, "not_possible")
    assert await service.roster(other, "alpha") == {"42"}
    await service.twitch.say("42", "Ada", "!attack most-hp", channel="alpha")
    while (hero := (await told(socket, "me"))["hero"])["policy"] != "most-hp":
        pass
    assert (hero["class"], hero["on_field"]) == ("mage", True)
    assert not other.ownership.owned

    # A latecomer on either server gets the cast before any frame.
    for server in (owner, other):
        late = await service.live(server, channel="alpha")
        assert b'"type":"cast"' in await view(late)
        while b'"type":"field"' not in await view(late):
            pass

    await overlay.close()
    await told(socket, "online", online=False)


async def test_a_command_repeated_through_two_servers_spends_once(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    await service.join(owner, "alpha", "42")
    await service.database.run(players.change, "42", lambda profile: setattr(profile, "gold", 1000))
    token = await service.token(other, "alpha", "42")
    before = (await service.call(other, "GET", "/api/v1/me", token))[1]["belt"]["potion"]

    for server in (other, owner, other):
        assert (await service.command(server, token, "buy", command_id="once", ware="potion"))[0] == 202
    assert (await service.call(other, "GET", "/api/v1/me", token))[1]["belt"]["potion"] == before + 1


async def test_a_page_links_through_another_server_and_for_its_own_channel_only(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    service.key("beta")
    assert await service.call(other, "POST", "/api/v1/links") == (404, "no_channel")
    _, offer = await service.call(other, "POST", "/api/v1/links", json={"channel": "alpha"})
    socket = await service.live(other, token=offer["token"])
    await told(socket, "welcome", you="pending")

    await service.twitch.say("42", "Ada", f"!link {offer['code']}", channel="alpha")
    await told(socket, "welcome", you="player")
    assert (await service.command(other, offer["token"], "join"))[0] == 202
    assert await service.command(other, offer["token"].replace("alpha", "beta"), "join") == (401, "bad_token")

    await service.twitch.say("42", "Ada", "!unlink", channel="alpha")
    assert (await told(socket, "error"))["error"]["code"] == "bad_token"


async def test_a_channel_may_have_chat_settings_of_its_own(service):
    server = await service.server(hosting=HostingSettings(chat={"Alpha": {"prefix": "?"}}))
    for channel in ("alpha", "beta"):
        await service.overlay(server, channel)
        await service.twitch.say(f"{channel} 1", "Ada", "!join", channel=channel)
        await service.twitch.say(f"{channel} 2", "Bob", "?join", channel=channel)
    assert await service.until(lambda: service.roster(server, "alpha")) == {"alpha 2"}
    assert await service.until(lambda: service.roster(server, "beta")) == {"beta 1"}
    assert (await told(await service.live(server, channel="alpha"), "welcome"))["guide"]["prefix"] == "?"

    mistaken = HostingSettings(chat={"alpha": {"aliases": {"go": "juggle"}}})
    with pytest.raises(InputError, match=r"hosting\.chat\.alpha: .*juggle"):
        await serve(service.settings.model_copy(update={"hosting": mistaken}), asyncio.Event())


async def test_a_ban_holds_on_every_server(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    await service.join(other, "alpha", "42")
    token = await service.token(other, "alpha", "42")
    assert "42" in await service.leaders(other, "alpha")

    await service.twitch.ban("42", channel="alpha")
    await service.until(lambda: service.leaders(other, "alpha"), lambda leaders: not leaders)
    assert await service.command(other, token, "join") == (403, "banned")


async def test_a_hero_carries_its_pay_to_another_channel_and_each_has_its_own_leaders(service):
    one, two = await service.server(), await service.server()
    service.worker()
    await service.overlay(one, "alpha")
    await service.overlay(two, "beta")
    await service.join(one, "alpha", "42")
    await service.join(one, "alpha", "7")
    await service.twitch.say("1", "Alpha", "!keep wave", badges=["broadcaster"], channel="alpha")
    earned = await service.until(lambda: service.leaders(two, "alpha"), lambda leaders: all(leaders.values()))

    await service.join(one, "beta", "42")
    assert await service.roster(two, "alpha") == {"7"}
    assert await service.leaders(one, "beta") == {"42": earned["42"]}
    assert one.ownership.owned["alpha"].host.battle.wave == 2
    assert two.ownership.owned["beta"].host.battle.wave == 1


async def test_a_channel_that_no_server_runs_is_offline_and_one_with_no_key_is_unknown(service):
    server = await service.server()
    service.key("alpha")
    assert await service.call(server, "GET", "/api/v1/channels/Alpha/roster") == (200, {"heroes": []})
    assert await service.call(server, "POST", "/api/v1/links", json={"channel": "alpha"}) == (409, "offline")
    await told(await service.live(server, channel="alpha"), "online", online=False)
    for login in ("nobody", "a%00b"):
        assert await service.call(server, "GET", f"/api/v1/channels/{login}/roster") == (
            404,
            "unknown_channel",
        )


async def test_without_redis_a_server_is_unready_but_its_battles_go_on_and_it_recovers(service, redis_server):
    owner, other = await service.server(), await service.server()
    overlay = await service.overlay(owner, "alpha")
    fence = owner.ownership.owned["alpha"].store.fence
    redis_server.stop()
    assert await service.call(owner, "GET", "/readyz") == (503, "not_ready")
    assert await service.call(other, "GET", "/api/v1/channels/alpha/roster") == (503, "unanswered")
    await service.join(owner, "alpha", "42")
    await wait_until(lambda: overlay.session.world.players)

    redis_server.start()
    await service.until(lambda: service.roster(other, "alpha"))
    assert owner.ownership.owned["alpha"].store.fence == fence


async def test_metrics_count_commands_rejections_and_what_is_unpaid(service):
    server = await service.server()
    await service.overlay(server, "alpha")
    await service.join(server, "alpha", "42")
    await service.command(server, await service.token(server, "alpha", "42"), "skill", slot=4)
    await service.twitch.say("1", "Alpha", "!keep wave", badges=["broadcaster"], channel="alpha")

    async def metrics():
        lines = (await service.call(server, "GET", "/metrics"))[1].splitlines()
        pairs = (line.removeprefix("chatkeep_").rsplit(" ", 1) for line in lines if line[0] != "#")
        return {name: float(value) for name, value in pairs}

    now = await service.until(metrics, lambda now: now["unpaid_waves"] == now["stream_entries"] > 0)
    assert (now["channels"], now["heroes"], now["overlays"], now["chats"]) == (1, 1, 1, 1)
    assert now['command_seconds_count{source="chat"}'] == 2
    assert now['rejections_total{by="api",reason="not_possible"}'] == now["routed_command_seconds_count"] == 1
    assert now["batch_seconds_count"] and now["stream_lag_seconds"] and now["oldest_unpaid_seconds"]

    service.worker()
    await service.until(metrics, lambda now: now["unpaid_waves"] == now["stream_entries"] == 0)


async def test_a_relic_is_picked_through_any_server(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    await service.join(other, "alpha", "42")
    battle = owner.ownership.owned["alpha"].host.battle
    await service.twitch.say("1", "Alpha", "!keep wave", badges=["broadcaster"], channel="alpha")

    async def offer():
        return battle.sieges.current and battle.sieges.current.offer

    wanted = (await service.until(offer, bool))[1]
    await service.command(other, await service.token(other, "alpha", "42"), "pick", number=2)
    assert battle.sieges.state.votes == {"42": wanted}
