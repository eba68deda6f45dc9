"""The hosted commands as an operator and a streamer run them."""

import asyncio
import contextlib
import re
import signal
import subprocess
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from app.protocol import PROTOCOL_VERSION, VERSION_HEADER
from app.runtime.hosted.key_format import new_key
from tests.support.cluster import Cluster
from tests.support.ports import free_port
from tests.support.quick_content import write_quick_content
from tests.support.twitch import LoopbackTwitch


@pytest.fixture
async def cluster(tmp_path, redis_server, postgres_url):
    write_quick_content(tmp_path / "content")
    config = '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 1\n'
    (tmp_path / "config.toml").write_text(config, encoding="utf-8")
    async with LoopbackTwitch() as twitch, contextlib.AsyncExitStack() as stack:
        yield Cluster(stack, tmp_path, twitch, redis_server.url, postgres_url)


async def finished(cluster, *arguments, **options):
    part = await cluster.start(*arguments, **options)
    return await part.run.ends(), part.output


async def test_a_stream_outlives_a_frozen_server_and_a_stopped_one_and_ends_with_its_key(cluster, postgres):
    twitch = cluster.twitch
    twitch.add_channel("alpha")
    one, two, worker = (
        await cluster.server(),
        await cluster.server(),
        await cluster.start("worker", "--port", 0),
    )
    _, issued = await finished(cluster, "keys", "issue", "https://twitch.tv/Alpha")
    key_id, key = re.search(r"Key (\w+), for #alpha\..*\n(\S+)", issued).groups()
    for part in (one, two, worker):
        await part.run.serving()
    overlay = await cluster.overlay(key, one, two)
    await twitch.wait_for_reader(channel="alpha")
    await twitch.say("42", "Ada", "!join", channel="alpha")
    await overlay.run.says("Wave 1 won")

    one.signal(signal.SIGSTOP)
    await overlay.run.says(f"Playing #alpha on {two.url}")
    assert "42" in await two.run.listed("alpha", "roster")
    one.signal(signal.SIGCONT)
    await one.run.says("No longer running #alpha")

    two.signal(signal.SIGTERM)
    assert await two.run.ends() == 0
    await overlay.run.says(f"(?s){two.url}.*Playing #alpha on {one.url}")
    assert (await one.run.listed("alpha", "leaderboard"))["42"]["xp"] > 0
    assert await worker.run.get("/readyz") == {"status": "ready"}

    assert await finished(cluster, "keys", "revoke", key_id) == (0, f"Revoked {key_id}, of #alpha.\n")
    assert await overlay.run.ends() == 2
    assert "mistyped or revoked" in overlay.output
    for part in (one, worker):
        part.signal(signal.SIGTERM)
        assert await part.run.ends() == 0
    for part in (one, two, worker, overlay):
        assert key not in part.output and postgres.password not in part.output


async def test_an_overlay_that_is_too_old_is_told_to_update(cluster):
    async def refuse(_):
        return web.Response(status=409, headers={VERSION_HEADER: str(PROTOCOL_VERSION + 1)})

    app = web.Application()
    app.router.add_get("/{path:.*}", refuse)
    async with TestServer(app) as newer:
        address = f"http://127.0.0.1:{newer.port}"
        code, output = await finished(
            cluster, "overlay", "--headless", "--server", address, "--key", new_key("a")
        )
    assert code == 2
    assert f"protocol {PROTOCOL_VERSION + 1}, and this Chatkeep {PROTOCOL_VERSION}. Update Chatkeep" in output


async def test_a_part_that_cannot_start_names_the_cause_and_no_password(cluster):
    nowhere = f"user:hunter2@127.0.0.1:{free_port()}"
    overlay = "overlay", "--headless", "--server"
    cases = {
        "server.redis_url: hosting needs": finished(cluster, "server", shared=False),
        "Redis at server.redis_url": finished(
            cluster, "worker", CHATKEEP_SERVER__REDIS_URL=f"redis://{nowhere}"
        ),
        "store at server.database_url": finished(
            cluster, "keys", "list", CHATKEEP_SERVER__DATABASE_URL=f"postgres://{nowhere}/x"
        ),
        "not a whole key": finished(cluster, *overlay, "http://127.0.0.1:1", "--key", "hunter2"),
    }
    for cause, (code, output) in zip(cases, await asyncio.gather(*cases.values()), strict=True):
        assert code == 2 and cause in output and "hunter2" not in output, output


def test_servers_and_workers_load_no_opengl():
    parts = "app.runtime.hosted.server, app.runtime.hosted.worker, overlay.art.export"
    loads = f"import sys, {parts}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", loads], text=True).split()
    assert not {"arcade", "pyglet", "scipy"} & set(loaded)
