"""Requests that come at one moment, on connections that are already open."""

import asyncio
import contextlib
import gc

from aiohttp import web

from app.runtime.arrivals import Arrivals
from app.runtime.http_listener import listen

CROWD = 200
GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


def post(body):
    return b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(body)


@contextlib.asynccontextmanager
async def connected():
    """The crowd's connections, each used once already, and what has been served since."""
    served = []

    async def note(request):
        served.append(await request.read() or request.method)
        return web.Response(status=204)

    app = web.Application()
    app.router.add_route("*", "/", note)
    async with contextlib.AsyncExitStack() as stack:
        port = await listen(stack, app, "127.0.0.1", 0)
        peers = [await asyncio.open_connection("127.0.0.1", port) for _ in range(CROWD)]
        for _, writer in peers:
            stack.callback(writer.close)
            writer.write(GET)
        await answered(peers)
        served.clear()
        yield peers, served


async def answered(peers):
    for reader, _ in peers:
        assert b" 204 " in await reader.readuntil(b"\r\n\r\n")


async def test_a_burst_of_reads_is_let_in_a_few_at_a_time_and_a_command_goes_ahead():
    async with connected() as (peers, served):
        for _, writer in peers[:-1]:
            writer.write(GET)
        peers[-1][1].write(post(b"join") + b"join")
        most_in_a_round = 0
        while (before := len(served)) < CROWD:
            await asyncio.sleep(0)
            most_in_a_round = max(most_in_a_round, len(served) - before)
        await answered(peers)
    assert most_in_a_round < CROWD / 4 and served.index(b"join") < CROWD / 4


async def test_a_request_that_waits_keeps_its_parts_in_order_and_one_that_leaves_is_forgotten(caplog):
    bodies = [b"POST %03d" % number for number in range(CROWD)]
    async with connected() as (peers, served):
        for (_, writer), body in zip(peers, bodies, strict=True):
            writer.write(post(body))
        for _ in range(3):
            await asyncio.sleep(0)
        peers.pop()[1].transport.abort()
        for (_, writer), body in zip(peers, bodies, strict=False):
            writer.write(body)
        await answered(peers)
    assert sorted(served) == bodies[:-1] and not caplog.text


async def test_a_request_whose_connection_is_closing_as_its_wait_ends_is_dropped_quietly(caplog, monkeypatch):
    def closed_as_it_is_let_in(_, data, let_in):
        asyncio.get_running_loop().call_soon(let_in)
        let_in.__self__.transport.abort()
        return True

    async with connected() as ([(reader, writer), *_], served):
        monkeypatch.setattr(Arrivals, "holds", closed_as_it_is_let_in)
        writer.write(GET)
        assert await reader.read() == b""
    gc.collect()
    assert not served and not caplog.text
