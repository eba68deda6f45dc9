"""Who gets in when more pages come than `server.max_pages`."""

import asyncio
import contextlib

import pytest
from aiohttp.test_utils import TestClient, TestServer

from app.runtime.api.local_channel import LocalChannel
from extension_api import admission, live
from extension_api.server import build_app

TUNNELS = [{"Host": "keep.trycloudflare.com"}, {"X-Forwarded-For": "203.0.113.7"}]


@pytest.fixture
async def served(api):
    """Serves the battle with room for this many pages, and returns a way to open one."""
    async with contextlib.AsyncExitStack() as stack:

        async def serve(max_pages, **options):
            settings = api.rig.settings
            server = settings.server.model_copy(update={} if max_pages is None else {"max_pages": max_pages})
            channel = LocalChannel(api.rig.host, "", lambda: "1000")
            app = build_app(channel, settings.model_copy(update={"server": server}), **options)
            client = await stack.enter_async_context(TestClient(TestServer(app)))

            async def visit(headers=TUNNELS[0], **hello):
                socket = await client.ws_connect("/api/v1/live", headers=headers)
                await socket.send_json({"type": "hello", **hello})
                return socket

            return visit

        yield serve


async def next_of(socket, *kinds):
    async with asyncio.timeout(20):
        while (message := await socket.receive_json())["type"] not in kinds:
            pass
    return message


async def gets_in(socket):
    return (await next_of(socket, "online", "error"))["type"] == "online"


async def test_a_watcher_past_the_limit_is_told_why_and_gets_in_once_another_leaves(served):
    visit = await served(1)
    first = await visit()
    assert await gets_in(first)

    refusal = (await (await visit()).receive_json())["error"]
    assert refusal["code"] == "too_many_sockets" and "Too many pages are open" in refusal["message"]

    await first.close()
    assert await gets_in(await visit())


async def test_a_new_page_that_is_refused_still_learns_how_to_link(served):
    socket = await (await served(0))(view=2)
    assert [(await socket.receive_json())["type"] for _ in range(2)] == ["welcome", "error"]


async def test_players_take_the_places_of_the_newest_watchers_and_then_of_those_who_are_linking(api, served):
    visit, pages = await served(3), []
    code = (await api.call("POST", "/api/v1/links"))[1]["token"]
    for hello in {}, {}, {"token": api.token(user_id=None)}:
        pages.append(await visit(**hello))
        assert await gets_in(pages[-1])
    linking = await visit(token=code)
    assert await gets_in(linking)
    assert (await next_of(pages[2], "error"))["error"]["code"] == "too_many_sockets"

    for number, displaced in enumerate([pages[1], pages[0], linking]):
        assert await gets_in(await visit(token=api.token(user_id=f"5{number}")))
        assert (await next_of(displaced, "error"))["error"]["code"] == "too_many_sockets"
    assert not await gets_in(await visit(token=api.token(user_id="60")))


async def test_a_watcher_who_becomes_a_player_is_safe(api, served):
    visit = await served(1)
    page = await visit()
    assert await gets_in(page)
    await page.send_json({"type": "hello", "token": api.token()})
    await next_of(page, "me")
    assert not await gets_in(await visit(token=api.token(user_id="60")))


@pytest.mark.parametrize("tunnel", TUNNELS)
async def test_the_streamers_own_browser_source_gets_in_though_no_page_may(served, tunnel):
    visit = await served(0)
    for _ in range(admission.MOST_OWN_SOURCES):
        assert not await gets_in(await visit(tunnel, on_stream=True))
        assert await gets_in(await visit({}, on_stream=True))
    assert not await gets_in(await visit({}, on_stream=True))


async def test_a_browser_source_from_afar_gets_in_but_a_crowd_of_them_cannot_keep_players_out(api, served):
    visit = await served(3)
    for _ in range(3):
        assert await gets_in(await visit())
    assert [await gets_in(await visit(on_stream=True)) for _ in range(3)] == [True, True, False]
    assert await gets_in(await visit(token=api.token()))


@pytest.mark.parametrize(("max_pages", "hosted", "room"), [(None, False, 40), (None, True, 42), (2, True, 2)])
async def test_a_hosted_server_has_its_own_default(served, monkeypatch, max_pages, hosted, room):
    assert live.HOSTED_PAGES >= 2000
    monkeypatch.setattr("extension_api.server.HOSTED_PAGES", 42)
    visit = await served(max_pages, hosted=hosted)
    assert [await gets_in(await visit()) for _ in range(room + 1)] == [True] * room + [False]
