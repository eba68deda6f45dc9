"""run.py in a copy of the checkout, with shell scripts that stand in for each Python."""

import contextlib
import os
import re
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.programs import require

# It answers the version check, makes a venv by copying itself, and notes every other call.
STAND_IN = """#!/bin/sh
case "$1" in -3.*) [ "$1" = -{version} ] || exit 1; shift;; esac
if [ "$1" = -c ]; then shift 2; case " $* " in *" {version} "*) exit 0;; *) exit 1;; esac; fi
echo "{version} $*" >> "$CALLS"
case "$2" in
  venv) {mkdir} -p "$4/bin"; {cp} "$0" "$4/bin/python";;
  pip) [ "$REAL_PIP" ] && exec "$REAL_PIP" "$@"; exit "$PIP_FAILS";;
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


def launch(*arguments, pip_fails=False, **variables):
    """The exit code, what was printed, and the calls that the stand-ins got."""
    calls, folder = Path("calls").absolute(), Path("bin").absolute()
    calls.write_bytes(b"")
    # None of this machine's own settings may send pip anywhere.
    env = {name: value for name, value in os.environ.items() if not re.search("(?i)^pip_|_proxy$", name)}
    env |= variables | {"PIP_CONFIG_FILE": os.devnull}
    env |= {"PATH": str(folder), "CALLS": str(calls), "PIP_FAILS": str(int(pip_fails))}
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
    assert len(calls) == 5 and all("--only-binary=:all:" in call for call in calls[1:3])
    # The stand-in fails to compile, which stops nothing.
    assert calls[3] == "3.11 -P -m overlay.compiled"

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
    assert code == 1 and "Set-up failed" in printed and "internet" not in printed
    assert any("-r requirements.txt" in call for call in launch()[2])


def test_started_from_inside_a_zip_it_says_to_extract_it():
    Path("requirements.txt").unlink()
    code, printed, _ = launch()
    assert code == 1 and "Extract the whole ZIP" in printed


def test_arm64_windows_is_told_which_python_to_install():
    Path("bin").mkdir()
    Path("bin/python").symlink_to(sys.executable)
    code, printed, _ = launch(_PYTHON_HOST_PLATFORM="win-arm64")
    assert code == 1 and "Windows installer (64-bit)" in printed and not Path(".venv").exists()


class Index(BaseHTTPRequestHandler):
    """It has the package only as source. As a proxy it wants a password."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b'<!DOCTYPE html><a href="sourceonly-1.0.tar.gz">sourceonly-1.0.tar.gz</a>')

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def index(*, self_signed):
    with HTTPServer(("127.0.0.1", 0), Index) as server:
        if self_signed:
            require("openssl")
            making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
            subprocess.run(["openssl", *making.split()], check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain("cert.pem", "key.pem")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("no wheel", "sourceonly==1.0 has no build for this system"),
        ("certificate", "certificate was not trusted"),
        ("proxy", "The proxy did not let the download through"),
        ("offline", "Check the internet connection"),
    ],
)
def test_the_real_pips_failure_is_given_its_true_cause(trouble, cause):
    install("python", "3.12")
    Path("requirements.txt").write_text("sourceonly==1.0", encoding="utf-8")
    with contextlib.ExitStack() as serving:
        address = serving.enter_context(index(self_signed=trouble == "certificate"))
        if trouble == "offline":
            serving.close()
        code, printed, _ = launch(
            REAL_PIP=sys.executable,
            PIP_INDEX_URL=f"{'http' if trouble == 'no wheel' else 'https'}://{address}/",
            PIP_RETRIES="1",
            HTTPS_PROXY=f"http://{address}" if trouble == "proxy" else "",
        )
    *pips_own, verdict = printed.splitlines()
    assert code == 1 and cause in verdict and ("internet" in verdict) == (trouble == "offline")
    assert any("sourceonly" in line for line in pips_own)
