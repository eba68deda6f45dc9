"""run.py in a copy of the checkout, with shell scripts that stand in for each Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# It answers the version check, makes a venv by copying itself, and notes every other call.
STAND_IN = """#!/bin/sh
case "$1" in -3.*) [ "$1" = -{version} ] || exit 1; shift;; esac
if [ "$1" = -c ]; then shift 2; case " $* " in *" {version} "*) exit 0;; *) exit 1;; esac; fi
echo "{version} $*" >> "$CALLS"
case "$2" in
  venv) {mkdir} -p "$4/bin"; {cp} "$0" "$4/bin/python";;
  pip) exit "$PIP_FAILS";;
  -m) exit 7;;
esac
"""
AS_IF_STARTED_BY = (
    "import runpy, sys; sys.executable = sys.argv.pop(1); runpy.run_path('run.py', None, '__main__')"
)


def install(name, version):
    file = Path("bin", name).absolute()
    file.parent.mkdir(exist_ok=True)
    script = STAND_IN.format(version=version, mkdir=shutil.which("mkdir"), cp=shutil.which("cp"))
    file.write_text(script, encoding="utf-8")
    file.chmod(0o755)


def launch(*arguments, pip_fails=False):
    """The exit code, what was printed, and the calls that the stand-ins got."""
    calls, folder = Path("calls").absolute(), Path("bin").absolute()
    calls.write_bytes(b"")
    env = os.environ | {"PATH": str(folder), "CALLS": str(calls), "PIP_FAILS": str(int(pip_fails))}
    command = [sys.executable, "-c", AS_IF_STARTED_BY, folder / "python", *arguments]
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert result.stdout == ""
    return result.returncode, result.stderr, calls.read_text(encoding="utf-8").splitlines()


@pytest.fixture(autouse=True)
def clone(empty_folder):
    for name in ("run.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(Path(__file__).parents[2] / name, name)


def test_it_sets_up_once_from_wheels_and_again_when_the_pins_change():
    install("python", "3.11")
    install("python3.13", "3.13")
    code, _, calls = launch("--channel", "ada")
    assert calls[0].startswith("3.11 -m venv") and (code, calls[-1]) == (7, "3.11 -P -m app --channel ada")
    assert len(calls) == 4 and all("--only-binary=:all:" in call for call in calls[1:3])

    assert launch()[1:] == ("", ["3.11 -P -m app"])
    Path("requirements.txt").write_text("changed", encoding="utf-8")
    assert any("-r requirements.txt" in call for call in launch()[2])


@pytest.mark.parametrize(("started_by", "other"), [("3.14", "python3.12"), ("3.8", "py")])
def test_an_unsupported_python_hands_over_to_a_supported_one(started_by, other):
    install("python", started_by)
    install(other, "3.12")
    code, _, calls = launch()
    assert code == 7 and {call.split()[0] for call in calls} == {"3.12"}


def test_with_no_supported_python_it_names_the_one_to_install():
    install("python", "3.14")
    code, printed, calls = launch()
    assert (code, calls) == (1, []) and "Install Python 3.13" in printed


def test_a_failed_set_up_says_so_and_is_tried_again():
    install("python", "3.12")
    code, printed, _ = launch(pip_fails=True)
    assert code == 1 and "Set-up failed" in printed
    assert any("-r requirements.txt" in call for call in launch()[2])


def test_started_from_inside_a_zip_it_says_to_extract_it():
    Path("requirements.txt").unlink()
    code, printed, _ = launch()
    assert code == 1 and "Extract the whole ZIP" in printed
