"""The port stays open, whatever its peers do."""

import asyncio
import contextlib
import errno
import gc
import os
import socket
import urllib.request

import aiohttp
import pytest
from aiohttp import web

from app.runtime import connections
from app.runtime.http_listener import listen
from app.toml_files import InputError
from tests.support.proactor import Proactor


@contextlib.asynccontextmanager
async def listening(port=0, address="127.0.0.1"):
    async def health(_):
        return web.Response(text="ok")

    async def echo(request):
        await (line := web.WebSocketResponse()).prepare(request)
        async for message in line:
            await line.send_str(message.data)
        return line

    app = web.Application()
    app.add_routes([web.get("/", health), web.get("/echo", echo)])
    async with contextlib.AsyncExitStack() as stack:
        yield await listen(stack, app, address, port)


async def answer(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with await asyncio.to_thread(direct.open, f"http://127.0.0.1:{port}", timeout=20) as response:
        return response.read()


def on_windows(errors):
    """The answer to a request that follows one failed accept for each error."""
    loop, proactor = Proactor.loop()

    async def main():
        async with listening() as port:
            proactor.accept_errors += errors
            for _ in errors:
                socket.create_connection(("127.0.0.1", port)).close()
            return await answer(port)

    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(main())


def test_on_windows_a_reset_connection_leaves_the_port_open_and_the_console_quiet(caplog):
    gone = OSError(errno.EINVAL, "The specified network name is no longer available")
    gone.winerror = 64
    errors = [gone, ConnectionResetError(), ConnectionAbortedError()]
    del gone

    assert on_windows(errors) == b"ok"
    errors.clear()
    gc.collect()
    assert not caplog.text


async def test_running_out_of_files_is_said_once_and_passes(monkeypatch, caplog):
    loop = asyncio.get_running_loop()
    accept, errors = loop.sock_accept, [OSError(errno.EMFILE, os.strerror(errno.EMFILE))] * 3

    async def short_of_files(listener):
        if errors:
            raise errors.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", short_of_files)
    async with listening() as port:
        assert await answer(port) == b"ok"
    assert ["Too many open files" in message for message in caplog.messages] == [True]


async def test_idle_connections_are_closed_and_a_websocket_is_not(monkeypatch):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.3)
    async with listening() as port, aiohttp.ClientSession() as http, asyncio.timeout(20):
        line = await http.ws_connect(f"http://127.0.0.1:{port}/echo")
        peers = [await asyncio.open_connection("127.0.0.1", port) for _ in range(3)]
        for (_, writer), sent in zip(
            peers, [b"", b"GET / HT", b"GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"], strict=True
        ):
            writer.write(sent)

        assert [(await reader.read())[-2:] for reader, _ in peers] == [b"", b"", b"ok"]
        await line.send_str("still here")
        assert await line.receive_str() == "still here"
        for _, writer in peers:
            writer.close()


async def test_what_is_not_http_prints_nothing(caplog):
    async with listening() as port:
        assert await answer(port) == b"ok"
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"GET / HTTP/1.1\r\nno colon\r\n\r\n")
        assert b" 400 " in await reader.read()
        writer.close()
    assert not caplog.text


async def test_a_port_is_refused_while_it_is_taken_and_free_again_at_once():
    async with listening() as port:
        await answer(port)
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            async with listening(port):
                pass
    async with listening(port, "localhost"):
        assert await answer(port) == b"ok"
