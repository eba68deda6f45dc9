"""A host's new sprites, fetched so that the streamer's window shows what the viewers' page does."""

import asyncio
import logging
from collections.abc import Sequence

import aiohttp

from app.outward import client_session
from overlay.art.new_sprites import NewSprite, served_sprites

logger = logging.getLogger(__name__)
_WAIT_SECONDS = 4
_MOST_BYTES = 30_000_000


def fetch_sprites(addresses: Sequence[str]) -> dict[str, NewSprite]:
    """From the first server that gives them. The game can be played with none."""
    for address in addresses:
        try:
            return served_sprites(*asyncio.run(_atlas_of(address)))
        except (aiohttp.ClientError, OSError, ValueError):
            continue
    logger.info("The server's own pictures, if it has any, could not be fetched. Built-in ones stand in.")
    return {}


async def _atlas_of(address: str) -> tuple[bytes, bytes]:
    async with asyncio.timeout(_WAIT_SECONDS), client_session() as http:
        return await _body(http, f"{address}/web/atlas.png"), await _body(http, f"{address}/web/atlas.json")


async def _body(http: aiohttp.ClientSession, url: str) -> bytes:
    body = bytearray()
    async with http.get(url, raise_for_status=True, allow_redirects=False) as answer:
        async for part in answer.content.iter_any():
            body += part
            if len(body) > _MOST_BYTES:
                raise ValueError("too large")
    return bytes(body)
