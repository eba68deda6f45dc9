"""Set up .venv if it needs it, then run `chatkeep` with these arguments. Standard library only."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SUPPORTED = ("3.13", "3.12", "3.11")


def is_supported(python: "list[str]") -> bool:
    # scipy has no 32-bit wheels.
    check = "import sys; sys.exit('%d.%d' % sys.version_info[:2] not in sys.argv or sys.maxsize < 2**32)"
    return bool(shutil.which(python[0])) and not subprocess.call(
        [*python, "-c", check, *SUPPORTED], stderr=subprocess.DEVNULL
    )


def supported_python() -> "list[str]":
    others = [python for version in SUPPORTED for python in (["py", "-" + version], ["python" + version])]
    for python in [[sys.executable], *others]:
        if is_supported(python):
            return python
    sys.exit("Chatkeep needs 64-bit Python 3.11 to 3.13. Install Python 3.13 from python.org and try again.")


def set_up() -> None:
    if not (ROOT / "requirements.txt").is_file():
        sys.exit("Chatkeep's other files are missing. Extract the whole ZIP, then start run.py from there.")
    pins = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp, wanted = VENV / "chatkeep-stamp", hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()
    usable = is_supported([str(PYTHON)])
    if usable and stamp.is_file() and stamp.read_text(encoding="utf-8") == wanted:
        return
    create = [*([str(PYTHON)] if usable else supported_python()), "-m"]
    create += ["ensurepip"] if usable else ["venv", "--clear", str(VENV)]
    print("Setting up Chatkeep. This takes a minute or two, once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "--only-binary=:all:"]
    for step in (create, [*pip, "-r", "requirements.txt"], [*pip, "--no-deps", "-e", "."]):
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Set-up failed; the lines above say why. Check the internet connection and try again.")
    stamp.write_text(wanted, encoding="utf-8")


if __name__ == "__main__":
    try:
        set_up()
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. It carries on next time.")
    # Before 3.13, Python on Windows can misread the editable install's path if it is not plain ASCII.
    os.environ["PYTHONPATH"] = str(ROOT)
    command = [str(PYTHON), "-P", "-m", "app", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # The game gets Ctrl-C too, and stops by itself.
    sys.exit(subprocess.call(command))
