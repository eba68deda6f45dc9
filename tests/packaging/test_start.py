"""The package's start.py, on this system's Python, with a game that notes how it was started."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from deploy.windows import build

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the user's folders are moved as on Linux")

NOTES = """
import json, os, sys
with open(os.environ["CALLS"], "a") as calls:
    call = {"module": __spec__.parent, "arguments": sys.argv[1:], "folder": os.getcwd()}
    print(json.dumps(call | {"kernels": os.environ["NUMBA_CACHE_DIR"]}), file=calls)
sys.exit(int(os.environ.get(f"{call['module'].upper()}_EXITS", 0)))
"""


class Package:
    def __init__(self, home):
        self.home, self.folder = home, home / "Mein Spiel ü"
        self.program = self.folder / "program"
        venv.create(self.program, symlinks=True)
        (packages,) = self.program.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
        for name in ("app/__init__", "app/__main__", "overlay/__init__", "overlay/compiled"):
            (packages / name).parent.mkdir(exist_ok=True)
            (packages / f"{name}.py").write_text("" if "init" in name else NOTES, encoding="utf-8")
        build.add_launcher(self.folder)
        (self.program / "build.txt").write_text("first", encoding="utf-8")

    def command(self, *arguments, **variables):
        env = os.environ | {
            "XDG_DATA_HOME": str(self.home / "data"),
            "XDG_CACHE_HOME": str(self.home / "cache"),
        }
        env |= {"CALLS": str(self.home / "calls"), "PYTHONHOME": "another Python"} | variables
        return {
            "args": [self.program / "bin/python", "-I", "-B", self.program / "start.py", *arguments],
            "env": env,
        }

    def start(self, *arguments, **variables):
        return subprocess.run(
            **self.command(*arguments, **variables), capture_output=True, text=True, check=False
        )

    def calls(self):
        return [json.loads(line) for line in (self.home / "calls").read_text("utf-8").splitlines()]

    def modules(self):
        return [call["module"] for call in self.calls()]


@pytest.fixture
def package(tmp_path):
    return Package(tmp_path)


def test_it_compiles_once_for_each_build_and_writes_only_with_the_user(package, tmp_path):
    before = set(package.folder.rglob("*"))
    assert "first start" in package.start().stderr and "first start" not in package.start().stderr
    (package.program / "build.txt").write_text("second", encoding="utf-8")
    assert package.start(APP_EXITS="7").returncode == 7

    assert package.modules() == ["overlay", "app", "app", "overlay", "app"]
    game = package.calls()[-1]
    assert (game["arguments"], Path(game["folder"])) == (["run", "--dashboard"], tmp_path / "data/Chatkeep")
    assert {Path(call["kernels"]) for call in package.calls()} == {tmp_path / "cache/Chatkeep/kernels"}
    (bytecode,) = (tmp_path / "cache/Chatkeep/bytecode").iterdir()
    assert list(bytecode.rglob("*.pyc")) and set(package.folder.rglob("*")) == before


def test_two_first_starts_at_once_compile_once(package):
    both = [subprocess.Popen(**package.command()) for _ in range(2)]
    assert [one.wait() for one in both] == [0, 0] and package.modules() == ["overlay", "app", "app"]


def test_a_failed_compile_stops_nothing_and_is_tried_again(package):
    assert package.start(OVERLAY_EXITS="1").returncode == package.start().returncode == 0
    assert package.modules() == ["overlay", "app", "overlay", "app"]


def test_another_command_runs_as_typed_with_no_wait(package):
    assert package.start("restore", "a b").stderr == ""
    assert [call["arguments"] for call in package.calls()] == [["restore", "a b"]]


def test_settings_beside_the_launcher_are_pointed_to_the_data_folder(package, tmp_path):
    (package.folder / "config.toml").touch()
    assert f"Move it to {tmp_path / 'data/Chatkeep'}" in package.start().stderr


def test_a_data_folder_that_cannot_be_made_is_named(package, tmp_path):
    (tmp_path / "data").touch()
    result = package.start()
    assert result.returncode == 1 and result.stderr.startswith(f"Chatkeep cannot use {tmp_path / 'data'}")
