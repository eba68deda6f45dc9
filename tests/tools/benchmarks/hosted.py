"""One hosted server under a growing load, and how long a channel is without a server when its own dies."""

import asyncio
import base64
import contextlib
import gc
import json
import re
import resource
import signal
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import aiohttp
import jwt
import psutil

from app.content.loader import load_catalog
from app.protocol import OVERLAY_ROUTE, PROTOCOL_VERSION, VERSION_HEADER
from app.rules.readiness import TICK_MS
from app.store.database import Database
from tests.support.cluster import Cluster
from tests.support.postgres import Postgres
from tests.support.redis_server import RedisServer
from tests.support.twitch import LoopbackTwitch
from tests.tools.benchmarks import recording
from tests.tools.benchmarks.bare_socket import BareSocket
from tests.tools.benchmarks.rows import Row

LOADS = ((25, 500), (50, 1000), (75, 1500), (100, 2000))  # channels, and viewers with a hero and an open page
COMMAND_EVERY_S = 20
STAGGER_S = 8
SAMPLE_EVERY = 20  # one page in this many has its frames counted
SECRET = b"benchmark".ljust(64, b".")
COMMANDS = ({"type": "attack", "policy": "most-hp"}, {"type": "skill", "slot": 1}, {"type": "attack"})


def measure() -> list[Row]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    return asyncio.run(_measure())


async def _measure():
    ticks = await recording.record()
    return [*[await _load(ticks, *load) for load in LOADS], await _takeover()]


@contextlib.asynccontextmanager
async def _service():
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        twitch = await stack.enter_async_context(LoopbackTwitch())
        redis, postgres = RedisServer(folder), Postgres(folder / "postgres")
        for dependency in (redis, postgres):
            dependency.start()
            stack.callback(dependency.stop)
        url = postgres.new_database()
        cluster = Cluster(stack, folder, twitch, redis.url, url)
        cluster.variables["CHATKEEP_EXTENSION__SECRETS"] = json.dumps([base64.b64encode(SECRET).decode()])
        cluster.variables["CHATKEEP_WAVES__BREAK_SECONDS"] = str(recording.BREAK_SECONDS)
        cluster.variables["CHATKEEP_WAVES__MODE"] = "endless"
        yield cluster, stack.enter_context(contextlib.closing(Database(url)))


async def _load(ticks, channels, viewers):
    async with _service() as (cluster, database), aiohttp.ClientSession() as http:
        cluster.module = recording.__name__
        server, worker, catalog = await cluster.server(), await cluster.start("worker"), load_catalog()
        logins, keys, tokens = [f"channel{number}" for number in range(channels)], [], []
        for number, login in enumerate(logins):
            keys.append(await cluster.key(login))
            await database.run(recording.furnish, catalog, login, number, cluster.channel_ids[login])
            claims = {"exp": time.time() + 3600, "channel_id": cluster.channel_ids[login], "role": "viewer"}
            watching = recording.user_ids(number)[: viewers // channels]
            tokens += [jwt.encode({**claims, "user_id": user_id}, SECRET) for user_id in watching]
        await server.run.serving()

        overlays, pages = [], []
        for login, key in zip(logins, keys, strict=True):
            headers = {"Authorization": f"Bearer {key}", VERSION_HEADER: PROTOCOL_VERSION}
            overlays.append(await BareSocket.open(server.port, OVERLAY_ROUTE.format(login=login), headers))
        for token in tokens:
            pages.append(await BareSocket.open(server.port, "/api/v1/live", {}))
            pages[-1].kept = bytearray() if len(pages) % SAMPLE_EVERY == 1 else None
            pages[-1].send(json.dumps({"type": "hello", "token": token, "view": 2}).encode())

        gc.disable()  # The generator's own pauses would count as the server's latency.
        replaying = asyncio.create_task(_replay(ticks, overlays))
        await asyncio.sleep(STAGGER_S)
        parts = [psutil.Process(part.run.process.pid) for part in (server, worker)]
        began, cpu, received = time.monotonic(), [_cpu(p) for p in parts], sum(p.received for p in pages)
        sampled = {page: len(page.kept) for page in pages if page.kept is not None}
        latencies = await _command(http, server.url, tokens, replaying)
        seconds = time.monotonic() - began
        gc.enable()
        shares = [(_cpu(part) - before) / seconds for part, before in zip(parts, cpu, strict=True)]
        page_kb = (sum(page.received for page in pages) - received) / seconds / len(pages) / 1000
        frames = statistics.mean(page.fields_within(start) for page, start in sampled.items()) / seconds
        megabytes = parts[0].memory_info().rss / 1e6
        dropped = sum(socket.is_closed for socket in (*overlays, *pages))
        await asyncio.sleep(2)
        async with http.get(f"{server.url}/api/v1/channels/{logins[0]}/leaderboard") as response:
            paid = len({player["gold"] for player in (await response.json())["players"]}) > 1
        for socket in (*overlays, *pages):
            socket.close()

    p99, median = statistics.quantiles(latencies, n=100)[98] * 1000, statistics.median(latencies) * 1000
    held = p99 < 100 and not dropped and paid
    return Row(
        f"One server, {channels} channels and {viewers:,} pages",
        f"p99 {p99:.0f} ms, median {median:.0f} ms; server {shares[0]:.0%} of a core "
        f"and {megabytes:.0f} MB, worker {shares[1]:.0%}; "
        f"{page_kb:.1f} kB/s and {frames:.1f} frames a second to a page"
        + f"; {dropped} sockets dropped" * bool(dropped)
        + "; the wave went unpaid" * (not paid),
        target="p99 under 100 ms",
        met=held,
    )


def _cpu(process):
    return sum(process.cpu_times()[:2])


async def _replay(ticks, overlays):
    """The channels start their waves one after another, and their ticks fall at different moments."""
    began = time.monotonic()
    sends = sorted(
        (tick * TICK_MS / 1000 + (number * 0.618 % 1) * STAGGER_S, number, tick)
        for number in range(len(overlays))
        for tick in range(len(ticks))
    )
    framed = [b"".join(map(BareSocket.framed, (batch, *views))) for batch, views in ticks]
    for at, number, tick in sends:
        if (early := began + at - time.monotonic()) > 0.001:
            await asyncio.sleep(early)
        overlays[number].write(framed[tick])


async def _command(http, url, tokens, until):
    """Each is timed from when it was due, so a server that falls behind cannot slow the load."""
    dice, latencies, sending, due = Random(1), [], [], time.monotonic()

    async def send(due, token, body):
        async with http.post(
            f"{url}/api/v1/commands", json=body, headers={"Authorization": f"Bearer {token}"}
        ) as answer:
            await answer.read()
            assert answer.status == 202, await answer.text()
        latencies.append(time.monotonic() - due)

    while not until.done():
        due += dice.expovariate(len(tokens) / COMMAND_EVERY_S)
        await asyncio.sleep(due - time.monotonic())
        body = {"id": str(len(sending)), "command": dice.choice(COMMANDS)}
        sending.append(asyncio.create_task(send(due, dice.choice(tokens), body)))
    await asyncio.gather(*sending)
    return latencies


async def _takeover():
    async with _service() as (cluster, _):
        servers = [await cluster.server(), await cluster.server()]
        overlay, seconds = await cluster.overlay(await cluster.key("alpha"), *servers), {}
        for name, fault in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
            for server in servers:
                await server.run.serving()
            await cluster.twitch.wait_for_reader(channel="alpha")
            await cluster.twitch.say("42", "Ada", "!join", channel="alpha")
            await asyncio.sleep(2)
            owner = next(
                s for s in servers if s.url == re.findall(r"Playing #alpha on (\S+)\.", overlay.output)[-1]
            )
            heir, seen = servers[owner is servers[0]], len(overlay.output)
            began = time.monotonic()
            owner.signal(fault)
            await overlay.run.until(lambda seen=seen, heir=heir: f"on {heir.url}" in overlay.output[seen:])
            assert "42" in await heir.run.listed("alpha", "roster")
            seconds[name] = time.monotonic() - began
            await owner.kill()
            await owner.start()
    figure = ", ".join(f"{name} {took:.1f} s" for name, took in seconds.items())
    met = max(seconds.values()) <= 15
    return Row("From a server's end to its overlay playing on another", figure, target="within 15 s", met=met)
