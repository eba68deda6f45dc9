import pytest
from aiohttp import WSCloseCode

from app import protocol
from app.protocol import OVERLAY_ROUTE, PROTOCOL_VERSION, VERSION_HEADER, Batch, Update, Welcome

ROUTE = OVERLAY_ROUTE.format(login="keep")
VERSION = {VERSION_HEADER: str(PROTOCOL_VERSION)}


async def welcomed(api):
    headers = {"Authorization": f"Bearer {api.overlay_token}", **VERSION}
    socket = await api.client.ws_connect(ROUTE, headers=headers)
    assert isinstance(protocol.decode_from_master(await socket.receive_bytes()), Welcome)
    return socket


async def test_only_the_overlays_token_and_protocol_open_it(api):
    for token in (None, "wrong", api.token(role="broadcaster")):
        assert await api.call("GET", ROUTE, token, VERSION) == (401, "bad_token")
    for version in ({}, {VERSION_HEADER: str(PROTOCOL_VERSION + 1)}):
        assert await api.call("GET", ROUTE, api.overlay_token, version) == (409, "protocol_version")
    assert await api.call("GET", ROUTE, api.overlay_token, VERSION) == (400, "malformed")


@pytest.mark.parametrize(
    "garbage",
    [
        b"\x00\xff",
        b'["Batch", -1]',
        b'["Batch", 1, [["Request", "one", 2, []]]]',
        b'["Batch", 1, [], [["Report", 1, 1, "\xff"]]]',
        b'["Batch", 1, [], [], ' + b"[" * 100_000,
    ],
    ids=["not JSON", "negative tick", "wrong type", "not UTF-8", "endless"],
)
async def test_a_garbage_batch_closes_the_link_and_the_next_overlay_plays(api, garbage):
    socket = await welcomed(api)
    await socket.send_bytes(garbage)
    assert (await socket.receive()).data == WSCloseCode.INVALID_TEXT

    socket = await welcomed(api)
    await socket.send_bytes(protocol.encode(Batch(1)))
    assert isinstance(protocol.decode_from_master(await socket.receive_bytes()), Update)
    assert api.rig.host.battle.clock.tick == 1


async def test_a_second_overlay_takes_over_from_the_first(api):
    first, second = await welcomed(api), await welcomed(api)
    assert [message async for message in first] == []

    await second.send_bytes(protocol.encode(Batch(1)))
    assert isinstance(protocol.decode_from_master(await second.receive_bytes()), Update)
