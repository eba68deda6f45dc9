"""Windows Python, from the conda-forge packages that python.txt pins."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

PINS = Path(__file__).with_name("python.txt").read_text(encoding="utf-8").split()
NAMES = [pin.partition("=")[0] for pin in PINS]
VERSION = dict(pin.split("=") for pin in PINS)["python"]


def fetch(pins: Iterable[str], environment: Path) -> None:
    command = ["micromamba", "create", "--quiet", "--yes", "--platform", "win-64", "--no-deps"]
    command += ["--override-channels", "--channel", "conda-forge", "--prefix", str(environment)]
    subprocess.run([*command, *pins], check=True)


def lay_out(environment: Path, python: Path) -> None:
    """As python.org does, so that no DLL is looked for on the PATH, where another program's may be first."""
    for folder in ("DLLs", "Lib"):
        shutil.copytree(environment / folder, python / folder)
    beside = [environment / "python.exe", *environment.glob("*.dll")]
    for file in beside:
        shutil.copy(file, python)
    for file in environment.glob("Library/bin/*.dll"):
        if not (python / file.name).exists():
            shutil.copy(file, python / "DLLs")
