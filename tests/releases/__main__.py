"""`python -m tests.releases COMMIT` records the code as it stands, on the commit that is released."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

from app.admin.extension_build import build_extension
from app.config import Settings
from app.content.loader import load_catalog
from tests.releases import data_folder, extension, interface
from tests.releases.recordings import RECORDED, ROOT, write


def record(folder):
    """It needs a display, since the window's modules load OpenGL."""
    listed = subprocess.check_output([sys.executable, "-m", "tests.releases.python_api"], cwd=ROOT)
    folder.mkdir()
    write(folder / "python.json", json.loads(listed))
    parts = interface.flags, interface.settings, interface.routes, interface.chat, interface.wire
    write(folder / "interface.json", {part.__name__: part() for part in parts})
    data_folder.write(folder)

    # A streamer often starts from a copy of the built-in files, which name every key.
    shutil.copytree(ROOT / "app/content", folder / "content", ignore=shutil.ignore_patterns("*.py", "_*"))
    shutil.copy(Path(__file__).with_name("own_content.toml"), folder / "content/zz_own.toml")
    write(folder / "content.json", json.loads(load_catalog(folder / "content").json))

    build_extension(Settings(), extension.SERVER, folder / "extension.zip")
    write(folder / "extension.json", {"sent": extension.COMMANDS, "heard": asyncio.run(extension.heard())})


if __name__ == "__main__":
    record(RECORDED / sys.argv[1])
