"""The options that every subcommand takes."""

from pathlib import Path
from typing import Annotated

from typer import Option

from app.toml_files import typed_path


def at_home(path: Path | None) -> Path | None:
    return path and typed_path(path)


ConfigFile = Annotated[
    Path | None, Option("--config", callback=at_home, help="The settings file. Default: ./config.toml.")
]
DataDir = Annotated[
    Path | None, Option("--data-dir", callback=at_home, help="Where progress and the login are kept.")
]
