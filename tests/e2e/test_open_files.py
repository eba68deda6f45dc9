"""More watchers than the system has files for."""

import asyncio
import contextlib
import os
import resource
import signal
import sys

import aiohttp
import psutil

from tests.e2e.conftest import ROOT
from tests.support.quick_content import write_quick_content
from tests.support.running import running


@contextlib.asynccontextmanager
async def limited(folder, twitch, soft, hard):
    write_quick_content(folder / "content")
    config = (
        '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 1\n[server]\nport = 0\nmax_pages = 500\n'
    )
    (folder / "config.toml").write_text(config, encoding="utf-8")
    shell = ["sh", "-c", f'ulimit -Sn {soft} && ulimit -Hn {hard} && exec "$@"', "sh"]
    game = [
        sys.executable,
        "-m",
        "app",
        "run",
        "--headless",
        "--channel",
        twitch.channel,
        "--data-dir",
        "data",
    ]
    env = os.environ | twitch.variables() | {"PYTHONPATH": str(ROOT)}
    async with running([*shell, *game], cwd=folder, env=env) as started:
        await started.serving()
        yield started


async def test_a_crowd_leaves_files_for_saving_and_room_for_the_streamer(tmp_path, twitch):
    connector = aiohttp.TCPConnector(limit=0)
    async with (
        limited(tmp_path, twitch, 200, 256) as game,
        aiohttp.ClientSession(connector=connector) as http,
    ):
        assert psutil.Process(game.service()).rlimit(resource.RLIMIT_NOFILE) == (256, 256)
        await twitch.wait_for_reader()
        readers = []

        async def read(socket):
            async for _ in socket:
                pass

        async def gets_in(**hello):
            socket = await http.ws_connect(f"http://127.0.0.1:{game.port}/api/v1/live")
            await socket.send_json({"type": "hello", **hello})
            first = await socket.receive_json()
            readers.append(asyncio.create_task(read(socket)))
            return first["type"] == "welcome"

        watching = sum([await gets_in() for _ in range(120)])
        silent = [await http.ws_connect(f"http://127.0.0.1:{game.port}/api/v1/live") for _ in range(150)]
        idle = [await asyncio.open_connection("127.0.0.1", game.port) for _ in range(200)]

        assert 100 < watching < 120 and f"room for {watching} pages, not 500" in game.output
        assert await gets_in(on_stream=True)
        assert (await http.get(f"http://127.0.0.1:{game.port}/control")).ok
        assert psutil.Process(game.service()).num_fds() < 256 - 40
        await twitch.say("42", "Ada", "!join")

        async def paid():
            return (await game.listed(twitch.channel, "leaderboard")).get("42", {}).get("xp")

        await game.until(paid)
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0
        assert list((tmp_path / "data").glob("*.save"))
        for _, writer in idle:
            writer.close()
        await asyncio.gather(*readers, *(socket.close() for socket in silent))
