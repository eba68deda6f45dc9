"""The picture as the data folder remembers it: what was changed during play, and the default layout."""

import contextlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs
from pydantic import ValidationError

from app.config import OverlaySettings, Settings
from app.picture import LAYOUTS, PICTURE_KEYS, Picture
from app.protocol import Staging
from app.runtime.local import saved_answers
from app.runtime.local.saved_answers import SavedAnswers
from app.store import database

_SIGNS_OF_USE = (saved_answers.FILE_NAME, saved_answers.KEYS_FILE_NAME, database.FILE_NAME)


def with_default_layout(settings: Settings, data_dir: Path) -> Settings:
    """A new install gets the lane. One that was on stream before there was a lane keeps the strip."""
    with contextlib.suppress(OSError):
        if not any((data_dir / name).exists() for name in _SIGNS_OF_USE):
            data_dir.mkdir(parents=True, exist_ok=True)
            saved_answers.amend(data_dir, default_layout="lane")
    if (
        "layout" in settings.overlay.model_fields_set
        or saved_answers.recall(data_dir).default_layout != "lane"
    ):
        return settings
    return settings.model_copy(update={"overlay": settings.overlay.model_copy(update={"layout": "lane"})})


def staging_in(answers: SavedAnswers, settings: OverlaySettings) -> Staging:
    """Neither paused nor hidden, since a game that started so would look broken."""
    stands = answers.layout_setting == settings.layout and answers.layout in LAYOUTS
    layout, picture = answers.layout if stands else "", _picture_in(answers, settings.picture)
    if picture == settings.picture:
        return Staging(layout=layout)
    return Staging(layout=layout, picture=picture, own_picture=settings.picture)


def choices_in(staging: Staging, settings: OverlaySettings) -> dict[str, list[Any]]:
    """For `SavedAnswers.picture`."""
    own, chosen = structs.asdict(settings.picture), structs.asdict(staging.picture or settings.picture)
    return {key: [value, own[key]] for key, value in chosen.items() if value != own[key]}


def _picture_in(answers: SavedAnswers, own: Picture) -> Picture:
    """A spoilt file only means that the settings apply."""
    values = structs.asdict(own)
    try:
        values |= {key: new for key, (new, setting) in answers.picture.items() if values.get(key) == setting}
        OverlaySettings.model_validate({key: values[key] for key in PICTURE_KEYS})
        return msgspec.convert(values, Picture)
    except (ValidationError, msgspec.ValidationError, TypeError, ValueError):
        return own
