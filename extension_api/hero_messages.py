"""What one page is told of its viewer's hero."""

import msgspec

from app.rules.viewer import Viewer
from extension_api import models
from extension_api.compact.json_changes import Members, member_changes, members_of
from extension_api.errors import ApiError
from extension_api.game import Channel


async def _hero_json(channel: Channel, viewer: Viewer) -> str | None:
    """None if the viewer is barred."""
    try:
        return None if channel.bars(viewer) else await channel.hero_json(viewer.user_id)
    except ApiError as error:
        if error.code != "banned":
            raise
        return None


class HeroMessages:
    """`as_changes` suits a fight, in which a blow alters one number of a hero's two kilobytes."""

    def __init__(self, *, as_changes: bool) -> None:
        self._as_changes = as_changes
        self._told: object = NotImplemented
        self._members: Members = {}

    async def news(self, channel: Channel, viewer: Viewer) -> str:
        """A `models.Me` or a `models.MeChanges`, or nothing if the page knows it all."""
        hero = await _hero_json(channel, viewer)
        if hero == self._told:
            return ""
        self._told, before = hero, self._members
        self._members = members_of(hero) if hero and self._as_changes else {}
        if not hero:
            return models.Me(hero=None, barred=hero is None).model_dump_json()
        if not before:
            # Without validating again what another server has written.
            return f'{{"type":"me","hero":{hero}}}'
        changes = {"hero": member_changes(before, self._members)}
        return msgspec.json.encode({"type": "me_changes", "changes": changes}).decode()
