"""A flood of requests takes turns, and holds up neither a command nor another route."""

import asyncio
import contextlib

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from app.rules.commands import Source
from app.rules.commands.questions import Ask
from app.rules.viewer import Viewer
from app.runtime.http_listener import listen
from app.store import batches
from app.store.queries import players
from app.store.queries.leaderboard import leaders
from extension_api import turns
from extension_api.errors import errors_as_json
from tests.support.twitch_sockets import wait_until

FLOOD = 100


@contextlib.asynccontextmanager
async def flooded():
    """A server at which a hundred requests for one channel's slow route have all arrived."""
    release, arrived, served = asyncio.Event(), asyncio.Semaphore(0), []

    @web.middleware
    async def count(request, handler):
        arrived.release()
        return await handler(request)

    async def answer(request):
        if request.method == "GET" and request.match_info["login"] == "busy":
            served.append(request)
            await release.wait()
        return web.Response()

    app = web.Application(middlewares=[count, errors_as_json, turns.take_turns()])
    app.router.add_route("*", "/{login}", answer)
    async with TestClient(TestServer(app), connector=aiohttp.TCPConnector(limit=0)) as client:
        flood = [asyncio.ensure_future(client.get("/busy")) for _ in range(FLOOD)]
        for _ in flood:
            await arrived.acquire()
        yield client, served, flood
        release.set()
        await asyncio.wait(flood)


async def test_a_flooded_route_holds_up_no_command_and_no_other_channel():
    async with flooded() as (client, served, flood):
        assert (await client.post("/busy")).status == (await client.get("/calm")).status == 200
        assert 0 < len(served) < FLOOD / 2
    assert [answer.result().status for answer in flood] == [200] * FLOOD


async def test_those_who_left_while_they_waited_are_not_served():
    release, asked, served = asyncio.Event(), [], []

    @web.middleware
    async def note(request, handler):
        asked.append(request)
        return await handler(request)

    async def answer(request):
        served.append(request)
        await release.wait()
        return web.Response()

    app = web.Application(middlewares=[note, turns.take_turns()])
    app.router.add_get("/", answer)
    # The test server would cancel their handlers, which the real one does not.
    async with contextlib.AsyncExitStack() as stack, aiohttp.ClientSession() as http:
        url = f"http://127.0.0.1:{await listen(stack, app, '127.0.0.1', 0)}/"
        flood = [asyncio.ensure_future(http.get(url)) for _ in range(FLOOD)]
        await wait_until(lambda: len(asked) == FLOOD)
        for asking in flood:
            asking.cancel()
        await wait_until(lambda: not any(request.transport for request in asked))
        release.set()
        assert (await http.get(url)).status == 200
    assert len(served) < FLOOD / 2


async def test_past_the_limit_only_the_flood_is_refused(monkeypatch):
    monkeypatch.setattr(turns, "MOST_WAITING", 40)
    async with flooded() as (client, _, flood):
        refused = await next(asyncio.as_completed(flood))
        assert (refused.status, (await refused.json())["error"]["code"]) == (503, "busy")
        assert refused.headers["Retry-After"]
        assert (await client.get("/calm")).status == 200


async def test_a_crowd_shares_one_leaderboard_which_still_shows_each_change(api, monkeypatch):
    database, host, queries = api.rig.database, api.rig.host, []
    run = database.run

    def counted(work, *arguments, **options):
        queries.append(work)
        return run(work, *arguments, **options)

    async def board():
        _, body = await api.call("GET", "/api/v1/channels/keep/leaderboard")
        return [player["xp"] for player in body["players"]]

    await api.command("join")
    monkeypatch.setattr(database, "run", counted)
    asking = [host.submit(Viewer(f"v{n}", "Viewer"), Ask(type="top"), Source.CHAT) for n in range(300)]
    assert set(await asyncio.gather(*asking)) == {None} and queries == [leaders]

    assert await board() == [0]
    await run(players.change, "42", lambda profile: setattr(profile, "xp", 9))
    assert await board() == [9]
    host.moderation.ban("42", None)
    assert await board() == []


async def test_questions_past_the_limit_are_declined_and_fill_no_log(api, monkeypatch, caplog):
    monkeypatch.setattr(batches, "MOST_WAITING", 2)
    asking = [api.rig.host.submit(Viewer(name, name), Ask(type="top"), Source.CHAT) for name in "abc"]
    assert await asyncio.gather(*asking) == [None, None, "too many are asking at once; try again"]
    assert not caplog.text
