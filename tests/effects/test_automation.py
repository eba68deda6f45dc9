"""The streamer's own tools, against the running game."""

import asyncio
import json
import socket

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from extension_api.dashboard import events

ODD = '"}]<b>{{x}} $(id) %s\\'


@pytest.fixture
async def tool():
    """It keeps what is posted to /hook, and never answers at /slow."""
    posted = []

    async def keep(request):
        posted.append(await request.json())
        return web.Response()

    async def hang(_):
        await asyncio.Event().wait()

    app = web.Application()
    app.add_routes([web.post("/hook", keep), web.post("/slow", hang)])
    server = TestServer(app)
    await server.start_server(shutdown_timeout=0.05)
    server.posted = posted
    yield server
    await server.close()


def of_type(heard, kind):
    return [event for event in heard if event["type"] == kind]


async def test_tools_set_off_effects_speak_for_other_platforms_and_hear_the_game(pc, tool):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        hooks = {
            "bot": {"url": str(tool.make_url("/hook?key=hush-hush")), "format": "firebot"},
            "slow": {"url": str(tool.make_url("/slow"))},
            "dead": {"url": f"http://127.0.0.1:{dead.getsockname()[1]}/hush-hush"},
        }
        pc.write("data/settings.json", json.dumps({f"webhooks.{name}": hook for name, hook in hooks.items()}))
        async with pc.playing(CHATKEEP_WAVES__BREAK_SECONDS="600") as game, pc.listening() as heard:
            await speak_from_elsewhere(pc)
            await set_effects_off(pc, heard)

            await game.until(lambda: of_type([post["args"] for post in tool.posted], "wave_start"))
            posted = [post["args"] for post in tool.posted]
            for told in (heard, posted):
                assert (
                    of_type(told, "hero_joined")[0].items() >= {"user_id": "youtube:UC1", "name": ODD}.items()
                )
                assert of_type(told, "effect")[0].items() >= {"name": "fireworks", "by": ODD}.items()
            assert not of_type(posted, "command")
            form = await pc.get("/form")
            assert {it["name"]: it["trouble"] for it in form["webhooks"]}["dead"] == "cannot be reached"
            assert "hush" not in json.dumps([form, await pc.get("/settings"), await pc.get(""), game.output])
            await pc.quit()


async def speak_from_elsewhere(pc):
    async def say(text, platform="YouTube", user_id="UC1", name=ODD + "\u202e\n"):
        return await pc.call("GET", "/say", platform=platform, user_id=user_id, name=name, text=text)

    assert await say("!join mage") == (200, {"user_id": "youtube:UC1", "parsed": "join mage", "error": None})
    assert set(await pc.game.listed(pc.twitch.channel, "roster")) == {"youtube:UC1"}
    assert (await pc.get("/overview"))["heroes"][0]["name"] == f"{ODD} [YT]"
    for platform in ("twitch", " Twitch", "", "a:b"):
        assert (await say("!join", platform, "42"))[0] == 422
    assert (await say("!keep pause", name=pc.twitch.channel, user_id="1000"))[1][
        "error"
    ] == "that is for moderators"
    assert not (await pc.get("/overview"))["paused"]

    line = {"platform": "kick", "user_id": 7, "name": "Pest", "text": "!join"}
    assert (await pc.call("POST", "/say", line))[0] == 200
    assert [(await pc.call("POST", "/say", line))[0] for _ in range(20)].count(429) == 1
    assert (await say("!join", "kick", "8", "Troll"))[0] == 200
    assert (await pc.call("POST", "/keep/block", {"subject": "troll"}))[0] == 200
    assert (await say("!join", "kick", "8", "Troll"))[0] == 403


async def set_effects_off(pc, heard):
    async with pc.http.get(f"{pc.server}/api/v1/control/effects/fireworks?token=guess") as refused:
        assert refused.status == 401
    assert (await pc.call("GET", "/effects/fireworks", by=ODD))[0] == 200
    status, reason = await pc.call("POST", "/effects/fireworks")
    assert (status, reason.startswith("that is ready again in")) == (409, True)
    assert await pc.call("GET", "/effects/hael") == (404, "There is no such effect; did you mean heal?")
    assert await pc.call("GET", "/effects/boss") == (409, "that can happen only in a wave")

    waiting = asyncio.create_task(pc.call("POST", "/effects/boss", {"by": "Troll", "wait": 60}))
    await pc.twitch.say("42", "Ada", "Cheer100", bits=100)
    assert (await pc.call("GET", "/keep/wave"))[0] == 200
    assert (await waiting)[0] == 200
    await pc.game.until(lambda: len(of_type(heard, "effect")) == 3)
    assert {it["name"]: it["by"] for it in of_type(heard, "effect")} == {
        "fireworks": ODD,
        "heal": "Ada",
        "boss": "",
    }
    assert of_type(heard, "boss")


async def test_a_listener_that_does_not_read_loses_the_oldest_events_and_is_told(monkeypatch):
    monkeypatch.setattr(events, "MOST_WAITING", 3)
    sockets, app = events.EventSockets(), web.Application()

    def flood(hear, _types):
        for number in range(10):
            hear({"type": "level", "level": number})
        return lambda: None

    async def serve(request):
        return await sockets.serve(request, flood)

    app.router.add_get("/", serve)
    async with TestClient(TestServer(app)) as client, client.ws_connect("/") as listener:
        told = [await listener.receive_json() for _ in range(4)]
    assert told == [{"type": "dropped", "count": 7}, *({"type": "level", "level": it} for it in (7, 8, 9))]
