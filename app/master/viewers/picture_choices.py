"""The picture's settings: the overlay's own, and over them what was changed during play."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from app.config import OverlaySettings
from app.master.battle import Battle
from app.picture import PICTURE_KEYS, Picture


class PictureChoices:
    def __init__(self, battle: Battle, settings: OverlaySettings) -> None:
        self._battle = battle
        self._own_layout: str = settings.layout
        self._own = settings.picture

    @property
    def layout(self) -> str:
        return self._battle.schedule.staging.layout or self._own_layout

    @property
    def picture(self) -> Picture:
        return self._battle.schedule.staging.picture or self._own

    def values(self) -> dict[str, Any]:
        """By their keys in `[overlay]`."""
        return {"layout": self.layout} | {key: getattr(self.picture, key) for key in PICTURE_KEYS}

    def hear_own(self, layout: str, own: Picture) -> None:
        """A setting that has been edited since a choice was made wins over that choice."""
        self._own_layout, self._own, staging = layout, own, self._battle.schedule.staging
        if own != staging.own_picture:
            picture = self.picture.following(staging.own_picture or own, own)
            self._battle.stage(picture=picture, own_picture=own)

    def change(self, values: Mapping[str, Any]) -> None:
        """They have been checked against `OverlaySettings`."""
        changes, staging = dict(values), self._battle.schedule.staging
        layout = changes.pop("layout", None)
        if layout not in (None, "arena"):
            changes["usual_layout"] = layout
        if (picture := structs.replace(self.picture, **changes)) != self.picture:
            self._battle.stage(picture=picture, own_picture=staging.own_picture or self._own)
        if layout:
            self._battle.stage(layout=layout)

    def switch_layout(self) -> None:
        self.change({"layout": self.picture.usual_layout if self.layout == "arena" else "arena"})
