"""Where the settings of one PC come from: the file, the variables, the flags and the data folder."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app.config import Settings, load_settings, setting_layers
from app.files import rename, write_whole
from app.runtime.settings.choices import Choices, Given, changed_keys, flat
from app.setting_variables import ENV_PREFIX
from app.toml_files import InputError, is_file, misnamed_copy, read_text

logger = logging.getLogger(__name__)
CHOICES_FILE = "settings.json"
CONTENT_FOLDER, SPRITE_FOLDER = "content", "sprites"


@dataclass(frozen=True)
class SettingSources:
    """`fixed` is for a program that brings its own settings, in place of a file and flags."""

    data_dir: Path
    named_file: Path | None = None
    flags: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    fixed: Settings | None = None

    @property
    def file(self) -> Path | None:
        """None stands for ./config.toml. One in the data folder outlasts an update."""
        here, kept = Path("config.toml"), self.data_dir / "config.toml"
        is_here = is_file(here) or misnamed_copy(here)
        return self.named_file or (kept if is_file(kept) and not is_here else None)

    def given(self, warn: Callable[[str], None] = logger.warning) -> Given:
        """Raises InputError."""
        if self.fixed:
            return Given.all_by(self.fixed, "the program that started the game")
        settings = load_settings(self.file, self.flags, warn=warn)
        _, variables, flags = (
            flat(values) for _, values in setting_layers(self.file, self.flags, warn=_ignore)
        )

        def source(key: str) -> str:
            if key in flags:
                return f"the flag --{key.partition('.')[2].replace('_', '-')}"
            if key in variables:
                return f"the variable {ENV_PREFIX}{key.replace('.', '__').upper()}"
            return (self.file or Path("config.toml")).name

        return Given(settings, {key: source(key) for key in changed_keys(settings)})

    def load(self, warn: Callable[[str], None] = logger.warning) -> Settings:
        """Raises InputError, but never for the dashboard's choices: it must open for them to be mended."""
        settings, left_out = self.given(warn).with_usable(self.choices(warn))
        if left_out:
            warn(f"{self.data_dir / CHOICES_FILE}: this Chatkeep cannot use {', '.join(left_out)}.")
        return settings

    def choices(self, warn: Callable[[str], None] = logger.warning) -> Choices:
        try:
            return self._stored()
        except InputError as error:
            warn(f"{error} The dashboard's choices are left out.")
            return {}

    def keep(self, choices: Choices) -> None:
        """Raises OSError."""
        file = self.data_dir / CHOICES_FILE
        try:
            self._stored()
        except InputError:
            rename(file, file.with_name(f"damaged-{CHOICES_FILE}"))
        write_whole(file, json.dumps(choices, indent=2).encode())

    def _stored(self) -> Choices:
        if not is_file(file := self.data_dir / CHOICES_FILE):
            return {}
        try:
            return dict(json.loads(read_text(file)).items())
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"{file}: it is damaged.") from None


def with_own_folders(settings: Settings, data_dir: Path) -> Settings:
    """The data folder's content and sprites, unless the settings name others."""
    content, sprites = data_dir / CONTENT_FOLDER, data_dir / SPRITE_FOLDER
    changes: dict[str, Any] = {}
    if not settings.content.folder and content.is_dir():
        changes["content"] = settings.content.model_copy(update={"folder": str(content)})
    if not settings.overlay.sprites and any(sprites.glob("*.[pP][nN][gG]")):
        changes["overlay"] = settings.overlay.model_copy(update={"sprites": str(sprites)})
    return settings.model_copy(update=changes)


def _ignore(_: str) -> None:
    pass
