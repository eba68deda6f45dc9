"""A streamer's first days with the package. Each check carries on from the last."""

import asyncio
import contextlib
import shutil
import subprocess
import time

from PIL import Image

from tests.support.display import ask_to_close
from tests.support.ports import free_port
from tests.support.quick_content import write_quick_content
from tests.support.twitch import wait_until
from tests.tools.wine.windows import extract

PARTY = {"1": ("Ada", "mage"), "2": ("Bob", "warrior"), "3": ("アダ", "ranger")}
FIRST_START_S = 900


class Streamer:
    def __init__(self, pc, twitch, package, launcher):
        self.pc, self.twitch, self.package, self.launcher = pc, twitch, package, launcher
        self.earned = None
        self.start_s = None
        self._port = free_port()
        self._variables = twitch.variables() | {"PYTHONHOME": "C:\\another Python"}

    def write_settings(self, *, break_seconds):
        write_quick_content(self.pc.data / "my monsters")
        (self.pc.data / "config.toml").write_text(
            f'twitch.channel = "{self.twitch.channel}"\ncontent.folder = "my monsters"\n'
            f"waves.break_seconds = {break_seconds}\nserver.port = {self._port}\noverlay.fps = 15\n",
            encoding="utf-8",
        )

    def launch(self, *arguments):
        return self.pc.double_click(self.launcher, *arguments, **self._variables)

    @contextlib.asynccontextmanager
    async def streaming(self):
        """From the double click to a click on the window's close button."""
        began, opened = time.monotonic(), len(self.pc.opened_in_browser())
        async with self.launch() as game:
            await wait_until(lambda: "Serving" in game.output or "any key" in game.output, FIRST_START_S)
            await game.serving()
            await game.until(lambda: len(self.pc.opened_in_browser()) > opened)
            dashboard_s = time.monotonic() - began
            await asyncio.to_thread(self.pc.window, "^Chatkeep$")
            self.start_s = (
                f"the dashboard after {dashboard_s:.0f} s, the window after {time.monotonic() - began:.0f} s"
            )
            await self.twitch.wait_for_reader()
            yield game
            ask_to_close(self.pc.display, await asyncio.to_thread(self.pc.window, "^Chatkeep$"))
            assert await game.ends() == 0, game.output
        await wait_until(lambda: not self.twitch.readers())

    async def all_say(self, text):
        for user_id, (name, hero_class) in PARTY.items():
            await self.twitch.say(user_id, name, text.format(hero_class), login=f"viewer{user_id}")

    async def leaders(self, game):
        return await game.listed(self.twitch.channel, "leaderboard")

    async def has_heroes(self, game, count):
        async def has():
            return len(await game.listed(self.twitch.channel, "roster")) == count

        await game.until(has)


@contextlib.contextmanager
def read_only(folder):
    """A mount, since permissions do not bind root."""
    subprocess.run(["mount", "--bind", "-o", "ro", folder, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def contents(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


async def the_first_stream(streamer):
    streamer.write_settings(break_seconds=5)
    with read_only(streamer.launcher.parent):
        async with streamer.streaming() as game:
            assert "Preparing the game" in game.output.partition("Serving")[0], game.output
            await streamer.all_say("!join {}")
            await streamer.has_heroes(game, len(PARTY))
            await game.says(r"(?s)Wave 1 won.*Wave 1 paid|Wave 1 paid.*Wave 1 won")
            await streamer.all_say("!leave")
            await streamer.has_heroes(game, 0)
            streamer.earned = earned = await streamer.leaders(game)
            assert earned.keys() == PARTY.keys() and all(one["xp"] and one["gold"] for one in earned.values())
    return f"a wave won and paid from a read-only folder; {streamer.start_s}"


async def a_restart(streamer):
    streamer.write_settings(break_seconds=3600)
    before = contents(streamer.launcher.parent)
    async with streamer.streaming() as game:
        assert await streamer.leaders(game) == streamer.earned
        await streamer.all_say("!join")
        await streamer.has_heroes(game, len(PARTY))
    assert "first start" not in game.output and "Preparing" not in game.output, game.output
    assert contents(streamer.launcher.parent) == before
    return f"the pay kept, and nothing written in the folder; {streamer.start_s}"


async def an_update(streamer):
    folder = streamer.launcher.parent
    shutil.rmtree(folder)
    extract(streamer.package, folder.parent)
    (folder / "program/build.txt").write_text("the next build", encoding="utf-8")
    before = contents(folder)
    async with streamer.streaming() as game:
        assert await streamer.leaders(game) == streamer.earned
        await game.says(f"carries on where it stopped. Heroes on the field: {len(PARTY)}")
    assert contents(folder) == before
    assert len(list((streamer.pc.data / "Cache/bytecode").iterdir())) == 1
    return f"the pay, the battle and the settings kept; {streamer.start_s}"


async def a_second_launch(streamer):
    async with streamer.streaming() as game:
        opened = len(streamer.pc.opened_in_browser())
        async with streamer.launch() as second:
            assert await second.ends() == 0, second.output
        await game.until(lambda: len(streamer.pc.opened_in_browser()) > opened)
        assert await streamer.leaders(game) == streamer.earned


async def the_picture(streamer):
    """From the game itself, since under Wine and Xvfb nothing that pyglet draws reaches the screen."""
    async with streamer.launch("run", "--viewers", "5", "--seconds", "5", "--screenshot", "last.png") as game:
        assert await game.ends() == 0, game.output
    with Image.open(streamer.pc.data / "last.png") as picture:
        assert len(picture.getcolors(2**16)) > 30
