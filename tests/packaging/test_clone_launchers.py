"""The files to double-click in a clone. `tests.tools.wine` runs the one for Windows."""

import re
import shutil
import subprocess
import sys

import pytest

from deploy.windows.build import ROOT

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")


@pytest.fixture
def clone(tmp_path):
    (folder := tmp_path / "Jürgen's game").mkdir()
    (tmp_path / "bin").mkdir()
    shutil.copy(ROOT / "start-macos.command", folder)  # with its mode
    (folder / "run.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)", encoding="utf-8")
    return folder


def double_click(clone):
    """Finder starts it by its full path, in the home folder."""
    home, launcher = clone.parent, clone / "start-macos.command"
    env = {"PATH": str(home / "bin")}
    return subprocess.run([launcher], cwd=home, env=env, capture_output=True, text=True, check=False)


@on_unix
def test_on_macos_a_broken_python_is_passed_over_for_one_that_works(clone, tmp_path):
    (tmp_path / "bin/python3.13").symlink_to(shutil.which("false"))
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    result = double_click(clone)
    assert (result.returncode, result.stdout) == (7, "['run', '--dashboard']\n")


@pytest.mark.skipif(sys.platform != "linux", reason="it would find Homebrew's")
def test_on_macos_with_no_python_it_names_the_one_to_install(clone):
    result = double_click(clone)
    assert result.returncode == 1 and "Install Python 3.13" in result.stderr


@on_unix
def test_on_macos_away_from_its_folder_it_says_so(clone):
    (clone / "run.py").unlink()
    result = double_click(clone)
    assert result.returncode == 1 and "beside run.py" in result.stderr


@pytest.mark.parametrize(
    "name",
    ["start-windows.cmd", "deploy/windows/package/Chatkeep.cmd", "deploy/windows/package/Play on a host.cmd"],
)
def test_a_batch_file_reads_the_same_in_any_code_page_and_has_its_labels(name):
    text = (ROOT / name).read_bytes().decode("ascii")
    assert text.count("\r\n") == text.count("\n"), "cmd can miss a label in a file with bare line feeds"
    assert set(re.findall(r"(?:goto |call :)(\w+)", text)) == set(re.findall(r"(?m)^:(\w+)", text))
