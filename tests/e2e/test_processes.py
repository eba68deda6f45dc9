"""How the two processes start, stop and look after each other."""

import asyncio
import contextlib
import os
import re
import signal
import socket

import pytest
from PIL import Image

from tests.support.display import ask_to_close
from tests.support.programs import require


async def test_with_no_display_the_demo_says_so_plays_on_and_saves_no_progress(chatkeep, twitch, data_dir):
    async with chatkeep() as game:
        for line in ("This is a demo", "no display.*headless", "Wave 1 begins", "Wave 1 won", "Wave 1 paid"):
            await game.says(line)
        game.signal_all(signal.SIGTERM)
        assert await game.ends() == 0
    assert "Starting it again" not in game.output
    assert [file.name for file in data_dir.iterdir()] == ["remembered.json"] and twitch.requests == []


async def test_closing_the_window_stops_everything_and_saves_the_screenshot(chatkeep, display, tmp_path):
    require("xdotool")
    async with chatkeep("--screenshot", "last.png", DISPLAY=display, CHATKEEP_OVERLAY__FPS="5") as game:
        await game.says("Wave 1 begins")
        search = await asyncio.create_subprocess_exec(
            *("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Chatkeep$"),
            env=os.environ | {"DISPLAY": display},
            stdout=asyncio.subprocess.PIPE,
        )
        ask_to_close(display, int((await search.communicate())[0]))
        assert await game.ends() == 0
    with Image.open(tmp_path / "last.png") as picture:
        assert (picture.mode, picture.size) == ("RGBA", (1280, 720))
        assert picture.getchannel("A").getextrema() == (0, 255)


async def test_a_screenshot_with_no_display_is_a_failure_once_the_seconds_are_up(chatkeep):
    async with chatkeep("--screenshot", "last.png", "--seconds", "0.1") as game:
        assert await game.ends() == 1
    assert "No screenshot was written" in game.output


async def test_ctrl_c_while_the_service_is_still_loading_is_clean(chatkeep):
    async with chatkeep("--headless") as game:
        await game.until(game.service)
        await asyncio.sleep(0.05)
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0


async def test_the_service_does_not_outlive_a_killed_parent(chatkeep):
    async with chatkeep("--headless") as game:
        await game.serving()
        assert game.service()
        game.process.kill()
        assert await game.ends() == -signal.SIGKILL


async def test_a_busy_port_is_named(chatkeep):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        async with chatkeep("--headless", "--port", port) as game:
            assert await game.ends() == 2
    assert f"Port {port} is in use" in game.output


@pytest.fixture
def stalled_pipe():
    """Full, and never read: like a Windows console with text selected in it."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writing, b"x" * 4096)
    os.set_blocking(writing, True)
    yield writing
    os.close(reading)
    os.close(writing)


async def test_a_killed_service_comes_back_and_a_stalled_console_holds_nothing_up(
    chatkeep, twitch, stalled_pipe
):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    async def is_paid(user_id):
        return (await game.listed(twitch.channel, "leaderboard")).get(user_id, {}).get("xp")

    async def play(user_id):
        await game.until(twitch.readers)
        await twitch.say(user_id, f"Viewer{user_id}", "!join ranger")
        return await game.until(lambda: is_paid(user_id))

    async with chatkeep(
        "--channel", twitch.channel, "--headless", "--port", port, stdout=stalled_pipe
    ) as game:
        game.port = port
        xp = await play("1")
        os.kill(game.service(), signal.SIGKILL)
        await game.until(lambda: not twitch.readers())

        # No wave is fought without the overlay, so pay shows that it has rejoined.
        await play("2")
        assert await is_paid("1") >= xp
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0


async def test_a_rehearsal_ends_with_what_it_cost(chatkeep, display, data_dir):
    async with chatkeep("--viewers", 30, "--seconds", 9, DISPLAY=display, CHATKEEP_OVERLAY__FPS="5") as game:
        assert await game.ends() == 0
    assert "What 30 heroes cost this PC" in game.output
    assert int(re.search(r"Memory: +(\d+) MB", game.output)[1]) > 100
    assert re.search(r"Picture: +[1-5] frames a second of the 5 asked for", game.output)
    assert [file.name for file in data_dir.iterdir()] == ["remembered.json"]
