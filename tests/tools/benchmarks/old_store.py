"""A store with years of players: how soon the game starts on it, and what floods of reads cost its writes."""

import asyncio
import base64
import contextlib
import gc
import itertools
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import aiohttp
import jwt
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine

from app.admin import overlay_keys
from app.config import Settings
from app.pacing import tune_for_serving
from app.rewards.relay import Relay
from app.rules.viewer import Viewer
from app.rules.wave_log import SealedPeriod
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.rig import Rig
from app.runtime.hosted.server import started
from app.runtime.http_listener import listen
from app.runtime.wiring import ChatInput, catalog_for
from app.store.database import FILE_NAME, MIGRATIONS, Database, file_url
from app.store.maintenance.startup import open_store
from app.store.queries import ownership, periods
from extension_api.server import build_app
from tests.support.old_store import FIRST_ID, fill
from tests.support.postgres import Postgres
from tests.support.redis_server import RedisServer
from tests.support.running import running
from tests.support.twitch import LoopbackTwitch
from tests.tools.benchmarks.flood import CONNECTIONS, flooding, request
from tests.tools.benchmarks.rows import Row

ROOT = Path(__file__).parents[3]
PLAYERS, BANS, RELEASED_REVISION = 500_000, 10_000, "4"
CHANNEL, CHANNEL_ID, SECRET = "keep", "1000", b"benchmark".ljust(64, b".")
SECONDS, WRITE_EVERY_SECONDS, ASKERS_A_SECOND, MOST_ADDED_MS = 3, 0.1, 500, 100
ASKERS_AT_ONCE = 25
SETTINGS = {
    "extension": {"secrets": [base64.b64encode(SECRET).decode()]},
    "waves": {"break_seconds": 600},
    "field": {"cap": 2000},
}
_newcomers = map(str, itertools.count(1))


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _make_as_released(folder / "old")
        return [
            *asyncio.run(_starts(folder)),
            *asyncio.run(_one_pc(folder / "old")),
            *asyncio.run(_hosted(folder)),
        ]


def _make_as_released(data_dir):
    data_dir.mkdir()
    with create_engine(file_url(data_dir / FILE_NAME), poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("PRAGMA cache_size = -300000")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, RELEASED_REVISION)
        fill(connection, CHANNEL, PLAYERS, BANS)


async def _starts(folder):
    empty, upgrade, later = [await _start_seconds(folder, name) for name in ("empty", "old", "old")]
    yardstick = f"{empty:.1f} s with an empty store"
    return [
        Row(
            f"Start, {PLAYERS:,} players", f"{later:.1f} s", yardstick, "at most 1 s more", later <= empty + 1
        ),
        Row("The one start that backs that store up and upgrades it", f"{upgrade:.1f} s", yardstick),
    ]


async def _start_seconds(folder, name):
    async with LoopbackTwitch() as twitch:
        twitch.add_channel(CHANNEL)
        options = "--headless", "--channel", CHANNEL, "--port", 0, "--data-dir", folder / name
        env, began = os.environ | twitch.variables() | {"PYTHONPATH": str(ROOT)}, time.perf_counter()
        async with running([sys.executable, "-m", "app", "run", *options], cwd=folder, env=env) as game:
            await game.serving()
            seconds = time.perf_counter() - began
            game.signal_all(signal.SIGINT)
            assert await game.ends() == 0, game.output
    return seconds


async def _one_pc(data_dir):
    """The store's check and backup run meanwhile, as in the first seconds of any stream."""
    settings = Settings.model_validate({**SETTINGS, "twitch": {"channel": CHANNEL}})
    async with contextlib.AsyncExitStack() as stack:
        damage = []
        database = stack.enter_context(open_store(settings, data_dir, on_damage=lambda: damage.append(True)))
        rig = Rig(catalog_for(settings), settings, database, Relay(), seed=1)
        stack.push_async_callback(rig.relay.close)
        await rig.start()
        app = build_app(LocalChannel(rig.host, "", lambda: CHANNEL_ID), settings)
        rows = await _under_floods("One PC", await listen(stack, app, "127.0.0.1", 0), rig.host, [rig.host])
    assert not damage
    return rows


async def _hosted(folder):
    async with contextlib.AsyncExitStack() as stack:
        twitch = await stack.enter_async_context(LoopbackTwitch())
        redis, postgres = RedisServer(folder), Postgres(folder / "postgres")
        for dependency in (redis, postgres):
            dependency.start()
            stack.callback(dependency.stop)
        place = {"port": 0, "redis_url": redis.url, "database_url": postgres.new_database()}
        settings = Settings.model_validate({**SETTINGS, "twitch": twitch.urls(), "server": place})
        with contextlib.closing(Database(place["database_url"])) as database:
            await database.run(fill, CHANNEL, PLAYERS, BANS)
            # As autovacuum has long since done for a store of this age.
            await database.run(lambda connection: connection.exec_driver_sql("ANALYZE").close())
            for login in (CHANNEL, "other"):
                overlay_keys.issue(settings, login)
            await database.run(ownership.note_twitch_id, CHANNEL, CHANNEL_ID)
        server = await stack.enter_async_context(started(settings))
        hosts = [(await server.ownership.take(login, "benchmark")).host for login in (CHANNEL, "other")]
        return await _under_floods("Hosted", server.port, hosts[0], hosts, probe="/readyz")


def _token(user_id):
    claims = {"exp": time.time() + 600, "channel_id": CHANNEL_ID, "role": "viewer", "user_id": user_id}
    return jwt.encode(claims, SECRET)


async def _under_floods(where, port, flooded, hosts, probe="/healthz"):
    leaderboard = request("GET", f"/api/v1/channels/{CHANNEL}/leaderboard")
    look_ups = [
        request("GET", "/api/v1/me", f"link_{CHANNEL}.{{n}}"),
        request("POST", "/api/v1/commands", f"link_{CHANNEL}.{{n}}"),
        request("GET", "/api/v1/channels/nobody{n}/roster"),
    ]
    heroes = [request("GET", "/api/v1/me", _token(str(FIRST_ID + n * 300))) for n in range(CONNECTIONS)]
    floods = {
        "the leaderboard": lambda: flooding(port, [leaderboard]),
        "the leaderboard, in bursts": lambda: flooding(port, [leaderboard], together=True),
        "`/me`": lambda: flooding(port, heroes),
        "unknown links and channels": lambda: flooding(port, look_ups),
        "`!top` and `!stats`": lambda: _asking_in_chat(flooded),
    }
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    tune_for_serving()
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:
        calm, rows = await _slowest_ms(http, hosts, probe), []
        for name, flood in floods.items():
            async with flood() as answers:
                slowest = await _slowest_ms(http, hosts, probe)
            counts = ", ".join(f"{count:,} ({status})" for status, count in sorted(answers.items()))
            rows.append(
                Row(
                    f"{where}, slowest in a flood of {name}",
                    f"{_listed(slowest)} ms; answers: {counts}",
                    f"{_listed(calm)} ms with no flood",
                    f"under {MOST_ADDED_MS} ms more",
                    all(slowest[what] < calm[what] + MOST_ADDED_MS for what in calm if what != probe),
                )
            )
    gc.unfreeze()
    gc.set_threshold(*thresholds)
    sys.setswitchinterval(interval)
    return rows


def _listed(figures):
    return ", ".join(f"{what} {ms:.0f}" for what, ms in figures.items())


@contextlib.asynccontextmanager
async def _asking_in_chat(host):
    chat, answers = ChatInput(host, host.settings), {"asked": 0}

    async def ask():
        began = time.perf_counter()
        while True:
            # In parts, as a reader of chat gets them. A slow machine would never catch up in one go.
            due = min(int((time.perf_counter() - began) * ASKERS_A_SECOND), answers["asked"] + ASKERS_AT_ONCE)
            for number in range(answers["asked"], due):
                chat.hear(Viewer(str(FIRST_ID + number), f"Viewer{number}"), ("!top", "!stats")[number % 2])
                answers["asked"] += 1
            await asyncio.sleep(0.01)

    asking = asyncio.create_task(ask())
    yield answers
    asking.cancel()
    await host.commands_served()


async def _slowest_ms(http, hosts, probe):
    """Each is timed from when it was due, so a stalled event loop counts."""
    chats = {host: ChatInput(host, host.settings) for host in hosts}

    async def join(host):
        viewer = Viewer(user_id := next(_newcomers), f"New{user_id}")
        chats[host].hear(viewer, "!join")
        while host.is_serving(user_id):  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        assert user_id in host.battle.roster.heroes

    async def web_join(_):
        body = {"id": "1", "command": {"type": "join"}}
        headers = {"Authorization": f"Bearer {_token(next(_newcomers))}"}
        async with http.post("/api/v1/commands", json=body, headers=headers) as answer:
            assert answer.status == 202, await answer.text()

    async def seal(host):
        period = SealedPeriod(0, False, bytes(20_000), "", {}, host.battle.town, next(_newcomers))
        await host.database.run(periods.seal, host.channel, period, time.time())

    async def ask(_):
        async with http.get(probe) as answer:
            assert answer.status == 200, await answer.text()

    slowest, timing, began = defaultdict(float), [], time.perf_counter()

    async def timed(what, work, due):
        await work
        slowest[what] = max(slowest[what], (time.perf_counter() - due) * 1000)

    kinds = {"join": join, "web join": web_join, "seal": seal, probe: ask}
    turns = itertools.cycle(itertools.product(hosts, kinds))
    for step in range(int(SECONDS / WRITE_EVERY_SECONDS * len(kinds))):
        due, (host, what) = began + step * WRITE_EVERY_SECONDS / len(kinds), next(turns)
        await asyncio.sleep(due - time.perf_counter())
        timing.append(asyncio.create_task(timed(what, kinds[what](host), due)))
    await asyncio.gather(*timing)
    return {what: slowest[what] for what in kinds}
