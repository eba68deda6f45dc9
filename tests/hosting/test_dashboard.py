"""A hosted channel's dashboard, reached through a server that does not own its battle."""

import asyncio

from app.config import ChatSettings, HostingSettings

CONTROL = "/api/v1/control"


async def test_a_streamer_sets_what_is_theirs_and_it_outlasts_the_server(service):
    hosting = HostingSettings(chat={"alpha": ChatSettings(auto_join="off")})
    owner, other = await service.server(hosting=hosting), await service.server(hosting=hosting)
    key, neighbours = service.key("alpha"), service.key("beta")

    def call(method, path, token=key, **options):
        return service.call(other, method, CONTROL + path, token, **options)

    assert await call("GET", "/overview") == (409, "offline")
    assert "heal" in {effect["name"] for effect in (await call("GET", "/form"))[1]["effects"]}
    assert (await call("PATCH", "/settings", json={"chat": {"prefix": "#"}}))[0] == 200
    await service.overlay(owner, "alpha", key)
    assert (await call("GET", "/overview"))[1]["prefix"] == "#"

    status, settings = await call(
        "PATCH", "/settings", json={"chat": {"prefix": "?"}, "overlay": {"scale": 2}}
    )
    assert (status, settings["overlay"]["scale"], "server" in settings) == (200, 2, False)
    for not_theirs in (
        {"effects": {"friendly_per_wave": 20}},
        {"chat": {"auto_join": "anyone"}},
        {"chat": {"aliases": {"lurk": "buy"}}},
        {"chat": {"prefix": "I"}},
        {"webhooks": {"a": {"url": f"127.0.0.1:{other.port}"}}},
    ):
        assert (await call("PATCH", "/settings", json=not_theirs))[0] == 422
    locks = {it["key"]: it["locked_by"] for it in (await call("GET", "/form"))[1]["fields"]}
    assert (locks["chat.auto_join"], locks["chat.prefix"]) == ("your host", "")
    assert (await call("GET", "/settings", neighbours))[1]["chat"]["prefix"] == "!"
    assert (await call("GET", "/settings", key[:-2]))[0] == 401
    assert (await call("GET", "/pc"))[0] == 404

    await service.twitch.say("42", "Ada", "?join", channel="alpha")
    await service.until(lambda: service.roster(other, "alpha"), lambda roster: "42" in roster)
    await service.stop(owner)
    await service.overlay(other, "alpha", key, "two")
    assert (await call("GET", "/overview"))[1]["prefix"] == "?"


async def test_tools_on_the_streamers_pc_reach_a_hosted_battle(service):
    owner, other = await service.server(), await service.server()
    key = service.key("alpha")
    await service.overlay(owner, "alpha", key)
    address = f"http://127.0.0.1:{other.port}"

    def call(method, path, **options):
        return service.call(other, method, CONTROL + path, key, **options)

    async with service.http.ws_connect(f"{address}{CONTROL}/events?token={key}&types=news") as socket:
        await service.until(lambda: call("GET", "/overview"), lambda answer: answer[1]["window_connected"])
        line = {"platform": "kick", "user_id": "7", "name": "Kicker", "text": "!join"}
        assert (await call("POST", "/say", json=line))[0] == 200
        assert (await call("GET", "/effects/fireworks?by=Ada&wait=5"))[0] == 200
        told = [await asyncio.wait_for(socket.receive_json(), 30) for _ in range(2)]
    assert [(event["type"], event["name"]) for event in told] == [
        ("hero_joined", "Kicker"),
        ("effect", "fireworks"),
    ]
    assert (await call("GET", "/keep/block?subject=id:kick:7"))[0] == 200
    assert (await call("GET", "/overview"))[1]["blocked"][0]["name"] == "Kicker [KICK]"
