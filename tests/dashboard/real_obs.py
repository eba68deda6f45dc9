"""The scene rules against a real OBS. `test_real_obs.py` runs this with only a loopback network."""

import asyncio
import contextlib
import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from app.config import ObsSettings, Settings
from app.runtime.headless.rig import Rig
from app.runtime.obs.connection import connected
from app.runtime.obs.sources import BROWSER, SourceError
from tests.dashboard.studio import RULES, Studio
from tests.support.arena import built_in
from tests.support.twitch import wait_until

URL, PASSWORD = "ws://127.0.0.1:4466", "a real one"
_GLOBAL = f"""[General]
FirstRun=true
LastVersion=2000000000
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
ServerPort=4466
AuthRequired=true
ServerPassword={PASSWORD}
"""
# Small and slow, since it is drawn without a graphics card.
_PROFILE = "[Video]\nBaseCX=320\nBaseCY=180\nOutputCX=320\nOutputCY=180\nFPSType=1\nFPSInt=5\n"


def bring_loopback_up():
    set_flags, up = 0x8914, 0x1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH14x", b"lo", up))


@contextlib.contextmanager
def obs_running(folder, display):
    (profile := folder / "obs-studio/basic/profiles/Untitled").mkdir(parents=True, exist_ok=True)
    (folder / "obs-studio/global.ini").write_text(_GLOBAL, encoding="utf-8")
    (profile / "basic.ini").write_text(_PROFILE, encoding="utf-8")
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "XDG_CONFIG_HOME": str(folder),
        "DISPLAY": display,
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["obs", "--multi", "--disable-updater"], env=env, **quiet) as obs:
        try:
            yield
        finally:
            obs.kill()


class Remote:
    def __init__(self, connection):
        self.ask = connection.ask

    async def switch_to(self, scene):
        await self.ask("SetCurrentProgramScene", sceneName=scene)


async def play(folder, display):
    settings = Settings(obs={"url": URL, "password": PASSWORD, "scenes": RULES})
    async with Rig.open(built_in(), settings, seed=1) as rig:
        studio = Studio(None, rig.host)
        running = asyncio.create_task(studio.link.run())
        await studio.reaches("absent")
        with obs_running(folder, display):
            await studio.reaches("connected")
            async with connected(URL, PASSWORD, lambda *_: None) as connection:
                studio.obs = Remote(connection)
                await follow_scenes(studio)
                await add_the_source(studio)
            studio.link.reconfigure(ObsSettings(url=URL, password="wrong"))
            await studio.reaches("wrong_password")
            assert "hidden" not in studio.shown
            studio.link.reconfigure(settings.obs)
            await wait_until(lambda: "hidden" in studio.shown)
        await studio.reaches("absent")
        await wait_until(lambda: "hidden" not in studio.shown)
        assert not running.done()


async def follow_scenes(studio):
    for name in (*RULES, "Starting"):
        await studio.obs.ask("CreateScene", sceneName=name)
    await wait_until(lambda: studio.follower.report.scenes == ("Scene", *RULES, "Starting"))
    assert await studio.switch_to("Gameplay") == ("lane", 20_000)
    assert await studio.switch_to("Be right back") == ("arena", 10_000)
    assert await studio.switch_to("Ending") == ("arena", 20_000, "closing")
    assert await studio.switch_to("Starting") == ("arena", 20_000, "paused", "hidden")


async def add_the_source(studio):
    if BROWSER in (await studio.obs.ask("GetInputKindList"))["inputKinds"]:
        await studio.link.add_source(BROWSER)
        assert "already" in await studio.link.add_source(BROWSER)
        return
    with pytest.raises(SourceError, match="has no Browser Source"):
        await studio.link.add_source(BROWSER)


if __name__ == "__main__":
    bring_loopback_up()
    asyncio.run(play(Path(sys.argv[1]), sys.argv[2]))
    print("The scene rules held.")
