"""A hosted server whose readers are stuck, and one that stops without its store."""

import asyncio
import gc

from app.runtime.hosted.server import serve
from app.store.database import slow_read
from app.store.queries import ownership
from tests.store.test_reads import stuck
from tests.support.twitch import wait_until


async def test_stuck_leaderboards_hold_up_no_join_in_any_channel_and_no_probe(service):
    server = await service.server()
    for channel in ("alpha", "beta"):
        await service.overlay(server, channel)
    async with stuck(server.ownership.owned["alpha"].store, slow_read, 10):
        flood = asyncio.gather(*(service.leaders(server, "alpha") for _ in range(60)))
        await service.join(server, "alpha", "1")
        await service.join(server, "beta", "2")
        token = await service.token(server, "beta", "3")
        assert (await service.command(server, token, "join"))[0] == 202
        assert (await service.call(server, "GET", "/readyz"))[0] == 200
        assert not flood.done()
    assert await flood == [{"1": 0}] * 60


async def test_a_server_that_stops_with_a_battle_unsaved_says_so(service, caplog, monkeypatch):
    for name in ("freeze", "set_threshold"):  # They would outlast the test.
        monkeypatch.setattr(gc, name, lambda *_: None)
    service.key("alpha")
    await service.database.run(ownership.take, "alpha", only_if_live=False)
    caplog.set_level("INFO")
    stop = asyncio.Event()
    serving = asyncio.create_task(serve(service.settings, stop))
    await wait_until(lambda: "Running #alpha" in caplog.text)
    refuse = "ALTER TABLE tenures ADD CHECK (save IS NULL)"
    await service.database.run(lambda connection: connection.exec_driver_sql(refuse).close())
    stop.set()
    assert await serving is False
    assert "battles unsaved: #alpha" in caplog.text
