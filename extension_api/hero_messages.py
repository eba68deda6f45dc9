"""What one page is told of its viewer's hero."""

from collections.abc import Hashable
from typing import Any

import msgspec

from app.rules.viewer import Viewer
from extension_api import models
from extension_api.compact.json_changes import changes
from extension_api.errors import ApiError
from extension_api.game import Channel, Stamp

_UNKNOWN = object()


async def _hero_json(channel: Channel, viewer: Viewer) -> str | None:
    """None if the viewer is barred."""
    try:
        return None if channel.bars(viewer) else await channel.hero_json(viewer.user_id)
    except ApiError as error:
        if error.code != "banned":
            raise
        return None


def _me_changes(of_hero: object) -> bytes:
    return msgspec.json.encode({"type": "me_changes", "changes": {"hero": of_hero}})


class HeroMessages:
    """`as_changes` suits a fight, in which a blow alters one number of a hero's two kilobytes."""

    def __init__(self, *, as_changes: bool) -> None:
        self.stamp: Hashable = _UNKNOWN  # of the hero that the page knows
        self._as_changes = as_changes
        self._told: object = _UNKNOWN
        self._hero: dict[str, Any] = {}  # as the page has it, if it takes changes

    def doubt(self) -> None:
        self.stamp = _UNKNOWN

    async def news(self, channel: Channel, viewer: Viewer) -> str:
        """A `models.Me` or a `models.MeChanges`, or nothing if the page knows it all."""
        self.stamp = channel.hero_stamp(viewer.user_id)
        text = await _hero_json(channel, viewer)
        if text == self._told:
            return ""
        self._told, before = text, self._hero
        self._hero = msgspec.json.decode(text) if text and self._as_changes else {}
        if not text:
            return models.Me(hero=None, barred=text is None).model_dump_json()
        if not before:
            # Without validating again what another server has written.
            return f'{{"type":"me","hero":{text}}}'
        return _me_changes(changes(before, self._hero)).decode() if before != self._hero else ""

    def vital_news(self, stamp: Hashable) -> bytes | None:
        """As `news`, from the stamp alone, which costs far less. None if more than vitals have changed."""
        before, hero = self.stamp, self._hero
        if not (isinstance(stamp, Stamp) and isinstance(before, Stamp)):
            return None
        if stamp.rest != before.rest or not stamp.vitals or not hero.get("on_field"):
            return None
        self.stamp, self._told = stamp, _UNKNOWN
        hp, revives_at_ms, gcd_ends_ms, *ready = stamp.vitals
        figures = {"hp": hp, "revives_at_ms": None if hp else revives_at_ms, "gcd_ends_ms": gcd_ends_ms}
        found: dict[str, object] = {key: value for key, value in figures.items() if hero[key] != value}
        hero |= found
        skills = {}
        for place, (skill, ready_at_ms) in enumerate(zip(hero["skills"], ready, strict=False)):
            if skill["ready_at_ms"] != ready_at_ms:
                skill["ready_at_ms"], skills[place] = ready_at_ms, {"ready_at_ms": ready_at_ms}
        if skills:
            found["skills"] = skills
        return _me_changes(found) if found else b""
