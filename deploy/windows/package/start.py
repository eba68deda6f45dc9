"""What Chatkeep.cmd runs. It starts the game so that nothing is written into the package's folder."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import filelock
import platformdirs

PROGRAM = Path(__file__).resolve().parent
HOME = platformdirs.user_data_path("Chatkeep", appauthor=False)
CACHE = platformdirs.user_cache_path("Chatkeep", appauthor=False)
# -P, since the working folder is the streamer's. -s, since they may have a Python of their own.
MODULE = [sys.executable, "-s", "-P", "-m"]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def bytecode_folder() -> Path:
    """One for each build, since Python would take an updated file of the same size and date for the old."""
    this_copy = (PROGRAM / "build.txt").read_bytes() + os.fsencode(PROGRAM)
    return CACHE / "bytecode" / hashlib.sha256(this_copy).hexdigest()[:8]


def variables(bytecode: Path) -> dict[str, str]:
    # Those of another Python on this PC, such as PYTHONHOME, would break this one.
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA_"))}
    return kept | {"PYTHONPYCACHEPREFIX": str(bytecode), "NUMBA_CACHE_DIR": str(CACHE / "kernels")}


def prepare(bytecode: Path) -> None:
    """Before the game, whose dashboard would otherwise open on an empty picture for minutes."""
    stamp = bytecode / "prepared"
    if stamp.exists():
        return
    say("The first start takes a few minutes. Leave this window open: the dashboard then opens by itself.")
    bytecode.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(CACHE / "preparing.lock"):  # People double-click again when they have to wait.
        if stamp.exists():
            return
        for older in set(bytecode.parent.iterdir()) - {bytecode}:
            shutil.rmtree(older, ignore_errors=True)
        # If this fails, the game compiles as it starts, and says there what is wrong.
        if not subprocess.call([*MODULE, "overlay.compiled"], cwd=HOME, env=variables(bytecode)):
            stamp.touch()


def start(arguments: list[str]) -> int:
    bytecode = bytecode_folder()
    HOME.mkdir(parents=True, exist_ok=True)
    if (PROGRAM.parent / "config.toml").exists():
        say(f"The config.toml beside Chatkeep is not read, since an update would lose it. Move it to {HOME}")
    if arguments[0] in ("run", "overlay"):
        say("Starting Chatkeep.")
        prepare(bytecode)
    signal.signal(signal.SIGINT, lambda *_: None)  # The game gets Ctrl-C too, and stops by itself.
    return subprocess.call([*MODULE, "app", *arguments], cwd=HOME, env=variables(bytecode))


if __name__ == "__main__":
    try:
        sys.exit(start(sys.argv[1:] or ["run", "--dashboard"]))
    except KeyboardInterrupt:
        sys.exit("The first start was interrupted. It carries on next time.")
    except OSError as error:
        sys.exit(f"Chatkeep cannot use {error.filename or HOME}: {error.strerror}.")
