"""A WebSocket client that only counts what it gets, so that thousands leave the server its core."""

import asyncio
import struct

from extension_api.compact.views import Kind


class BareSocket(asyncio.Protocol):
    def __init__(self):
        self.received, self.is_closed = 0, False
        self.kept = None  # a bytearray, for a socket whose messages are wanted
        self.upgraded = asyncio.get_running_loop().create_future()

    @classmethod
    async def open(cls, port, path, headers):
        _, socket = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        upgrade = {"Host": "127.0.0.1", "Upgrade": "websocket", "Connection": "Upgrade"}
        upgrade |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": 13, **headers}
        lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in upgrade.items()), "", ""]
        socket.write("\r\n".join(lines).encode())
        answer = await socket.upgraded
        assert answer.startswith(b"HTTP/1.1 101"), answer
        return socket

    @staticmethod
    def framed(data, opcode=2):
        """With a mask of zeros, which leaves the data as it is."""
        size = len(data)
        length = bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0xFE, size)
        return bytes([0x80 | opcode]) + length + bytes(4) + data

    def fields_within(self, start):
        """How many fields of view 2 it has kept, after that many bytes."""
        data, at, count = self.kept, 0, 0
        while at + 14 <= len(data):
            extra = {126: 2, 127: 8}.get(data[at + 1], 0)
            body = at + 2 + extra
            count += at >= start and data[at] == 0x82 and data[body + 3] >= Kind.FIELD_CHANGES
            at = body + (int.from_bytes(data[at + 2 : body]) if extra else data[at + 1])
        return count

    def send(self, text):
        self.write(self.framed(text, opcode=1))

    def write(self, data):
        self._transport.write(data)

    def close(self):
        self._transport.abort()

    def connection_made(self, transport):
        self._transport = transport

    def connection_lost(self, _):
        self.is_closed = True

    def data_received(self, data):
        self.received += len(data)
        if not self.upgraded.done():
            self.upgraded.set_result(data)
            return
        if self.kept is not None:
            self.kept += data
        if b"\x89\x00" in data:  # What may be a ping. A spare pong does no harm.
            self.write(self.framed(b"", opcode=10))
