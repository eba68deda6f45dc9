"""What the launchers say when they cannot start the game, and how they find a Python."""

import shutil

from deploy.windows.build import ROOT


async def stays_open(launch):
    async with launch as console:
        assert await console.ends() != 0 and "Press any key" in console.output, console.output
    return console.output


def copied(launcher, folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(launcher, folder)
    return folder / launcher.name


def clone(pc):
    """Its run.py only shows what it was given, since the real one needs the internet."""
    launcher = copied(ROOT / "start-windows.cmd", pc.home / "Mein Klon (1) & копия!")
    launcher.with_name("run.py").write_text("import sys; print(sys.argv[1:])", encoding="utf-8")
    return launcher


async def from_inside_the_zip(streamer):
    # File Explorer extracts only the file that was double-clicked.
    for launcher in (
        streamer.launcher,
        streamer.launcher.with_name("Play on a host.cmd"),
        ROOT / "start-windows.cmd",
    ):
        alone = copied(launcher, streamer.pc.home / "Temp1_Chatkeep.zip")
        assert "Extract All" in await stays_open(streamer.pc.double_click(alone))


async def a_clone_with_no_python(streamer):
    assert "Install Python 3.13" in await stays_open(streamer.pc.double_click(clone(streamer.pc)))


async def a_clone_with_a_python(streamer):
    pc = streamer.pc
    python = shutil.copytree(
        streamer.launcher.with_name("program"),
        pc.drive / "Python",
        ignore=shutil.ignore_patterns("site-packages"),
    )
    async with pc.double_click(clone(pc), WINEPATH=pc.path(python)) as console:
        assert await console.ends() == 0 and "['run', '--dashboard']" in console.output, console.output


async def a_mistake_in_the_settings(streamer):
    streamer.pc.data.mkdir(parents=True, exist_ok=True)
    (streamer.pc.data / "config.toml").write_text("[twitch]\nchanel = 'ada'", encoding="utf-8")
    assert "chanel" in await stays_open(streamer.launch("backup"))


async def a_host_that_was_never_named(streamer):
    launcher = streamer.launcher.with_name("Play on a host.cmd")
    assert "address that your host gave you" in await stays_open(streamer.pc.double_click(launcher))


async def the_doctor(streamer):
    async with streamer.launch("doctor") as console:
        assert await console.ends() == 0 and "A window opens" in console.output, console.output
