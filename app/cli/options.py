"""The options that several subcommands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from app.config import Settings, default_data_dir, load_settings
from app.runtime.settings.sources import SettingSources, with_own_folders
from app.toml_files import typed_path


def at_home(path: Path | None) -> Path | None:
    return path and typed_path(path)


def finite(seconds: float | None) -> float | None:
    if seconds is not None and not 0 <= seconds <= 4_000_000:
        raise BadParameter("give a number from 0 to 4000000")
    return seconds


def settings_with(config: Path | None, **sections: dict[str, Any]) -> Settings:
    return load_settings(config, _given(sections))


def sources_with(config: Path | None, data_dir: Path | None, **sections: dict[str, Any]) -> SettingSources:
    """For a command on one PC, which heeds the dashboard's choices too."""
    return SettingSources(data_dir or default_data_dir(), config, _given(sections))


def own_settings(config: Path | None, data_dir: Path | None) -> Settings:
    """With the data folder's content and sprites."""
    sources = sources_with(config, data_dir)
    return with_own_folders(sources.load(), sources.data_dir)


def _given(sections: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {name: {k: v for k, v in keys.items() if v is not None} for name, keys in sections.items()}


ConfigFile = Annotated[
    Path | None, Option("--config", callback=at_home, help="The settings file. Default: ./config.toml.")
]
DataDir = Annotated[
    Path | None, Option("--data-dir", callback=at_home, help="Where progress and the login are kept.")
]
Dashboard = Annotated[bool, Option("--dashboard", help="Open the dashboard in a browser.")]
Headless = Annotated[bool, Option("--headless", help="Open no window.")]
Seconds = Annotated[float | None, Option(callback=finite, help="Stop after this long.")]
Screenshot = Annotated[
    Path | None, Option(dir_okay=False, callback=at_home, help="Save the last frame as a PNG.")
]
