"""Gather the licence of everything that is bundled. A part that has none stops the build."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

_FILE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PUBLIC_DOMAIN = "blessing"  # SQLite's name for it


class Part(NamedTuple):
    name: str
    version: str
    texts: list[bytes]


def of_interpreter(environment: Path, names: Iterable[str]) -> Iterator[Part]:
    records = [json.loads(file.read_bytes()) for file in environment.glob("conda-meta/*.json")]
    by_name = {record["name"]: record for record in records}
    for record in (by_name[name] for name in names):
        files = sorted(Path(record["extracted_package_dir"], "info/licenses").rglob("*"))
        texts = [
            file.read_bytes()
            for file in files
            if file.is_file() and file.suffix.lower() not in (".rtf", ".docx")
        ]
        if record["license"] == _PUBLIC_DOMAIN:
            texts.append(b"In the public domain.")
        yield Part(record["name"], record["version"], texts)


def of_libraries(folder: Path) -> Iterator[Part]:
    for library in metadata.distributions(path=[str(folder)]):
        files = [file for file in library.files or () if file.parts[0].endswith(".dist-info")]
        texts = [file.read_binary() for file in files if _FILE_NAME.search("/".join(file.parts[1:]))]
        # A few give the whole text in their metadata instead.
        texts = texts or [text.encode() for text in library.metadata.get_all("License", []) if "\n" in text]
        yield Part(library.name, library.version, texts)


def write(parts: Iterable[Part], folder: Path) -> None:
    folder.mkdir()
    for part in parts:
        if not part.texts:
            raise SystemExit(f"{part.name} {part.version} comes with no licence, so it cannot be bundled.")
        (folder / f"{part.name}-{part.version}.txt").write_bytes(b"\n\n".join(part.texts))
