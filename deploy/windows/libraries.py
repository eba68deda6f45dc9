"""Install wheels for the package's Python, on any system."""

import subprocess
import sys
from pathlib import Path

from . import interpreter


def install(target: Path, *what: str | Path) -> None:
    # uv, because pip judges a requirement's markers by the system that it runs on.
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    command += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", interpreter.VERSION]
    command += ["--only-binary", ":all:", "--link-mode", "copy", "--target", str(target)]
    subprocess.run([*command, *map(str, what)], check=True)


def wheel_of(project: Path, folder: Path) -> Path:
    command = [sys.executable, "-m", "uv", "build", "--quiet", "--python", sys.executable, "--wheel"]
    subprocess.run([*command, "--out-dir", str(folder), str(project)], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel
