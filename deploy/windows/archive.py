"""Zip the package's folder. The same files give the same bytes."""

import hashlib
import zipfile
from pathlib import Path

# The launcher takes this file as the sign of a finished extraction, and start.py as the build's name.
BUILD_FILE = "program/build.txt"


def write(folder: Path, output: Path) -> None:
    names = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())
    digest, draft = hashlib.sha256(), output.with_suffix(".part")
    with zipfile.ZipFile(draft, "w") as archive:

        def add(name: str, data: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(f"{folder.name}/{name}"), data, zipfile.ZIP_DEFLATED, 9)

        for name in names:
            data = (folder / name).read_bytes()
            digest.update(name.encode() + hashlib.sha256(data).digest())
            add(name, data)
        add(BUILD_FILE, digest.hexdigest().encode())
    draft.replace(output)
