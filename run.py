"""Set up .venv if it needs it, then run `chatkeep` with these arguments. Standard library only."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SUPPORTED = ("3.13", "3.12", "3.11")

NEEDS_PYTHON = "Chatkeep needs 64-bit Python 3.11 to 3.13. Install Python 3.13 from python.org and try again."
NEEDS_X64 = (
    "Chatkeep cannot use the ARM64 Python, since some of its libraries are not built for that. Install "
    'Python 3.13 from python.org with the "Windows installer (64-bit)", not the ARM64 one, and try again. '
    "Windows 11 runs it on ARM."
)
# What pip prints, and what that means. The first that fits is the cause: whenever pip cannot reach the
# packages, it goes on to say that it found none.
CAUSES = (
    (r"No space left|Errno 28|WinError 112", "The disk is full. Make room for 1 GB and try again."),
    (
        r"CERTIFICATE_VERIFY_FAILED|problem confirming the ssl certificate",
        "The download site's certificate was not trusted. Check this PC's date. If an antivirus or your "
        "network inspects secure connections, use another network, or set PIP_CERT to its certificate file.",
    ),
    (
        r"ProxyError|support for SOCKS|for SOCKS support",
        "The proxy did not let the download through. Check the system's proxy settings, or set HTTPS_PROXY "
        "to the right one, such as http://name:password@proxy:8080.",
    ),
    (
        r"connection broken|ConnectionError|timed out|IncompleteRead",
        "The download site could not be reached. Check the internet connection and try again. If your "
        "network needs a proxy, set HTTPS_PROXY to it.",
    ),
    (
        r"No matching distribution found for (\S+)|ResolutionImpossible",
        "{package} has no build for this system and this Python. Chatkeep needs Python 3.11 to 3.13 as "
        "python.org builds it (not PyPy or free-threaded), on x64 Windows, macOS 13 or later, or Linux with "
        "glibc 2.28 or later. After installing another Python, delete the .venv folder. If you have all "
        "that, your network or pip's settings are hiding the package.",
    ),
)


def is_supported(python: "list[str]") -> bool:
    # Some libraries have no wheels for 32 bits, or for Windows on ARM64.
    check = (
        "import sys, sysconfig; sys.exit('%d.%d' % sys.version_info[:2] not in sys.argv"
        " or sys.maxsize < 2**32 or sysconfig.get_platform() == 'win-arm64')"
    )
    return bool(shutil.which(python[0])) and not subprocess.call(
        [*python, "-c", check, *SUPPORTED], stderr=subprocess.DEVNULL
    )


def supported_python() -> "list[str]":
    others = [python for version in SUPPORTED for python in (["py", "-" + version], ["python" + version])]
    for python in [[sys.executable], *others]:
        if is_supported(python):
            return python
    sys.exit(NEEDS_X64 if sysconfig.get_platform() == "win-arm64" else NEEDS_PYTHON)


def cause_of(printed: str) -> str:
    for pattern, cause in CAUSES:
        if found := re.search(pattern, printed):
            return cause.format(package=(found.lastindex and found[1]) or "A library")
    return "The lines above say why."


def run_step(command: "list[str]") -> None:
    printed = b""
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as step:
        for line in step.stdout or ():
            printed += line
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()
    if step.returncode:
        sys.exit("\nSet-up failed. " + cause_of(printed.decode(errors="replace")))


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
    print("Setting up Chatkeep. This takes a few minutes, once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "--only-binary=:all:"]
    for step in (create, [*pip, "-r", "requirements.txt"], [*pip, "--no-deps", "-e", "."]):
        run_step(step)
    # If this fails, the game compiles as it starts, and says there what is wrong.
    subprocess.call([str(PYTHON), "-P", "-m", "overlay.compiled"], stdout=sys.stderr)
    stamp.write_text(wanted, encoding="utf-8")


if __name__ == "__main__":
    # Before 3.13, Python on Windows can misread the editable install's path if it is not plain ASCII.
    os.environ["PYTHONPATH"] = str(ROOT)
    try:
        set_up()
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. It carries on next time.")
    command = [str(PYTHON), "-P", "-m", "app", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # The game gets Ctrl-C too, and stops by itself.
    sys.exit(subprocess.call(command))
