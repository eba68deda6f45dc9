"""The options that several subcommands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from app.config import Settings, load_settings
from app.toml_files import typed_path


def at_home(path: Path | None) -> Path | None:
    return path and typed_path(path)


def finite(seconds: float | None) -> float | None:
    if seconds is not None and not 0 <= seconds <= 4_000_000:
        raise BadParameter("give a number from 0 to 4000000")
    return seconds


def settings_with(config: Path | None, **sections: dict[str, Any]) -> Settings:
    given = {name: {k: v for k, v in keys.items() if v is not None} for name, keys in sections.items()}
    return load_settings(config, given)


ConfigFile = Annotated[
    Path | None, Option("--config", callback=at_home, help="The settings file. Default: ./config.toml.")
]
DataDir = Annotated[
    Path | None, Option("--data-dir", callback=at_home, help="Where progress and the login are kept.")
]
Headless = Annotated[bool, Option("--headless", help="Open no window.")]
Seconds = Annotated[float | None, Option(callback=finite, help="Stop after this long.")]
Screenshot = Annotated[
    Path | None, Option(dir_okay=False, callback=at_home, help="Save the last frame as a PNG.")
]
