"""A web proxy on 127.0.0.1. Whatever name it is asked for, it connects to that port of 127.0.0.1."""

import asyncio
import base64
import contextlib

from yarl import URL


class LoopbackProxy:
    def __init__(self):
        self.asked = []  # The method and the host of each request.
        self.account = None  # Set it to "user:password" to demand that.
        self.refusal = None  # Set it to a status.
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.stop()

    def stop(self):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            head = await reader.readuntil(b"\r\n\r\n")
            method, target, _ = head.decode().split(" ", 2)
            url = URL(f"//{target}" if method == "CONNECT" else target)
            self.asked.append((method, url.host))
            if status := self.refusal or (not self._lets_in(head) and 407):
                writer.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % status)
                return
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", url.port)
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                far_writer.write(head)
            await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    def _lets_in(self, head):
        wanted = self.account and b"Proxy-Authorization: Basic %s\r\n" % base64.b64encode(
            self.account.encode()
        )
        return not wanted or wanted in head


async def _copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
