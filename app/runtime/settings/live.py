"""The settings and the content of a running game on one PC. A mistake in a file changes nothing."""

import asyncio
import dataclasses
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from app.config import Settings
from app.key_mistakes import dotted
from app.rules.catalog import Catalog
from app.runtime.settings.choices import Given, changed_keys
from app.runtime.settings.form import changed_choices, clashes
from app.runtime.settings.own_content import OwnContent, Stamp, file_stamp, load_own, stamp_of
from app.runtime.settings.sources import SettingSources
from app.toml_files import InputError

logger = logging.getLogger(__name__)
LOOK_EVERY_SECONDS = 0.5


class LiveSettings:
    def __init__(self, sources: SettingSources, settings: Settings, content: OwnContent) -> None:
        """`settings` and `content` are the last that were known to be good."""
        self.sources, self.settings, self.content = sources, settings, content
        self.file_mistake = self.content_mistake = ""
        self.content_notes: tuple[str, ...] = ()
        self.on_change: Callable[[], None] = lambda: None
        self._choices = sources.choices(warn=lambda _: None)
        self._given = Given.all_by(settings, "config.toml")
        self._turn = asyncio.Lock()
        self._file_read = self._file_stamp()
        try:
            self._given = sources.given(warn=lambda _: None)
            self.settings = self._given.with_usable(self._choices)[0]
        except InputError as error:
            self.file_mistake = str(error)

    @property
    def locks(self) -> Mapping[str, str]:
        return self._given.locks

    def check(self, changes: Mapping[str, Any]) -> None:
        """Raises MistakesError."""
        changed_choices(self._given, self._choices, changes, self.content.catalog)

    async def change(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the picture's keys, which are the battle's to keep. Raises MistakesError or OSError."""
        async with self._turn:
            choices, picture = changed_choices(self._given, self._choices, changes, self.content.catalog)
            if choices != self._choices:
                await asyncio.to_thread(self.sources.keep, choices)
                self._choices, self.settings = choices, self._given.with_usable(choices)[0]
                self.on_change()
            return picture

    async def watch(self, *, content_too: bool = True) -> None:
        """Runs until cancelled. A file is read once it has stood still, since an editor saves in steps."""
        seen = await asyncio.to_thread(self._stamps)
        content_read = seen[1]
        if content_too and any(content_read[1:]):
            await self._read_content(is_first=True)
        while True:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            before, seen = seen, await asyncio.to_thread(self._stamps)
            if seen == before and seen[0] != self._file_read:
                self._file_read = seen[0]
                await self._read_file()
            elif content_too and seen == before and seen[1] != content_read:
                content_read = seen[1]
                await self._read_content(is_first=False)

    def _file_stamp(self) -> Stamp:
        return file_stamp(self.sources.file or Path("config.toml"))

    def _stamps(self) -> tuple[Stamp, Stamp]:
        return self._file_stamp(), stamp_of(self.settings, self.sources.data_dir)

    async def _read_file(self) -> None:
        async with self._turn:
            try:
                given = await asyncio.to_thread(self.sources.given)
                settings = given.with_usable(self._choices)[0]
                changed = set(changed_keys(settings, self.settings))
                for key, cause in clashes(settings, self.content.catalog, changed):
                    raise InputError(f"{self.sources.file or 'config.toml'}: {dotted(key)}: {cause}")
            except InputError as error:
                self.file_mistake = str(error)
                logger.warning("%s\nThe game plays on with the settings that it had.", error)
                return
            self._given, self.settings, self.file_mistake = given, settings, ""
            logger.info("The settings file has been read again.")
            self.on_change()

    async def _read_content(self, *, is_first: bool) -> None:
        """The first time, it only finds out whether the start had to leave something out."""
        try:
            content = await asyncio.to_thread(self._load)
        except InputError as error:
            self.content_mistake = str(error)
            if not is_first:
                logger.warning("%s\nThe game plays on with the content that it had.", error)
            return
        self.content_mistake, self.content_notes, known = "", content.notes, self.content
        is_same = content.catalog.whole_json == known.catalog.whole_json and content.sprites == known.sprites
        # A change of sprites alone shows nowhere in the catalog.
        if (not is_same and not (is_first and self.sources.fixed)) or (content.sprites and not is_first):
            self.content = content
            self.on_change()

    def _load(self) -> OwnContent:
        """As a plan carries it, so that the same files always give the same hash."""
        own = load_own(self.settings, self.sources.data_dir)
        return dataclasses.replace(own, catalog=Catalog.from_json(own.catalog.whole_json))
