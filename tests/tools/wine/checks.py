"""The part that runs in namespaces of its own. `__main__` starts it."""

import asyncio
import os
import socket
import subprocess
import sys
import traceback
from pathlib import Path

from tests.support.display import xvfb
from tests.support.twitch import LoopbackTwitch
from tests.tools.wine import launchers, streams, suites
from tests.tools.wine.windows import Windows, extract

PLAY = (
    launchers.from_inside_the_zip,
    launchers.a_clone_with_no_python,
    launchers.a_clone_with_a_python,
    launchers.a_mistake_in_the_settings,
    streams.the_first_stream,
    streams.a_restart,
    streams.an_update,
    streams.a_second_launch,
    streams.the_picture,
    launchers.the_doctor,
    launchers.a_host_that_was_never_named,
)


async def passes(check, *arguments):
    name = check.__name__.replace("_", " ")
    try:
        note = await check(*arguments)
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {name}{f': {note}' if note else ''}", flush=True)
    return True


async def run(folder, package, part):
    with xvfb() as display:
        pc = Windows(folder, display)
        pc.install(folder / "extras/ucrtbase.dll")
        launcher = extract(package, pc.home / "Mein Spiel (1) & игра!")
        results = []
        if part != "tests":
            async with LoopbackTwitch() as twitch:
                streamer = streams.Streamer(pc, twitch, package, launcher)
                results += [await passes(check, streamer) for check in PLAY]
        if part != "play":
            results.append(await passes(suites.the_tests, pc, launcher))
    return all(results)


if __name__ == "__main__":
    if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Start this with: python -m tests.tools.wine")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Xvfb cannot see from here which displays are taken, and would replace their sockets.
    Path("/tmp/.X11-unix").mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/tmp/.X11-unix"], check=True)
    sys.exit(not asyncio.run(run(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])))
