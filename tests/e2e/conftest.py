import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.quick_content import write_quick_content
from tests.support.running import running
from tests.support.twitch import LoopbackTwitch

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The command from a fresh wheel, in a venv outside the checkout that borrows only our dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=True)
    python, pip = folder / "bin/python", [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    subprocess.run([*pip, "--python", python, "install", "--no-deps", *folder.glob("*.whl")], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    # Or each of the suite's processes would spend a minute on what `tests/kernels` already covers.
    for compiled in (ROOT / "overlay").rglob("*.nb[ic]"):
        shutil.copy(compiled, packages / compiled.relative_to(ROOT))
    found = subprocess.check_output([python, "-I", "-c", "import app; print(app.__file__)"], text=True)
    assert Path(found.strip()).is_relative_to(packages)
    return folder / "bin/chatkeep"


@pytest.fixture
async def twitch():
    async with LoopbackTwitch() as loopback:
        yield loopback


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "Jürgen's data"


@pytest.fixture
def chatkeep(installed, twitch, data_dir, tmp_path):
    """Starts the installed command from a streamer's own folder, with no display unless it is given one."""
    write_quick_content(tmp_path / "content")
    config = '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 1\n[server]\nport = 0\n'
    (tmp_path / "config.toml").write_text(config, encoding="utf-8")
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONPATH", "PYTHONUNBUFFERED")
    env = {name: value for name, value in os.environ.items() if name not in unwanted} | twitch.variables()

    def start(*arguments, stdout=None, **variables):
        command = [installed, *arguments, "--data-dir", data_dir]
        return running(command, cwd=tmp_path, env=env | variables, stdout=stdout)

    return start
