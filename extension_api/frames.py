"""WebSocket messages as bytes for a transport. aiohttp would frame each again for every socket, in a task."""

import struct

TEXT, BINARY = 0x81, 0x82


def framed(data: bytes, kind: int = BINARY) -> bytes:
    size = len(data)
    if size < 126:
        return struct.pack("!BB", kind, size) + data
    return (
        struct.pack("!BBH", kind, 126, size) if size < 2**16 else struct.pack("!BBQ", kind, 127, size)
    ) + data
