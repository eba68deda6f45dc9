"""Put the package together."""

import shutil
import tempfile
from pathlib import Path

from . import archive, interpreter, libraries, licences, trimming

ROOT = Path(__file__).parents[2]
_OWN_FILES = Path(__file__).with_name("package")


def add_launcher(folder: Path) -> None:
    for name in ("Chatkeep.cmd", "Play on a host.cmd", "Read me.txt"):
        text = (_OWN_FILES / name).read_text(encoding="ascii")
        (folder / name).write_text(text, encoding="ascii", newline="\r\n")
    shutil.copy(_OWN_FILES / "start.py", folder / "program")


def build(output_folder: Path) -> Path:
    """Returns the zip. Raises CalledProcessError."""
    output_folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="chatkeep-package-") as scratch:
        environment, folder = Path(scratch, "conda"), Path(scratch, "Chatkeep")
        program = folder / "program"
        packages = program / "Lib/site-packages"

        interpreter.fetch(interpreter.PINS, environment)
        interpreter.lay_out(environment, program)
        libraries.install(packages, "--no-deps", "--requirements", ROOT / "requirements.txt")
        parts = [*licences.of_interpreter(environment, interpreter.NAMES), *licences.of_libraries(packages)]
        licences.write(parts, folder / "licences")
        game = libraries.wheel_of(ROOT, Path(scratch, "wheel"))
        libraries.install(packages, "--no-deps", game)
        trimming.trim(program)
        add_launcher(folder)
        output = output_folder / f"Chatkeep-{game.name.split('-')[1]}-windows.zip"
        archive.write(folder, output)
    return output
