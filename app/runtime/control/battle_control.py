"""Carry out what the streamer or one of their tools asks of a battle."""

import time
from typing import assert_never

from cachetools import TTLCache
from pydantic import BaseModel

from app.key_mistakes import suggestion
from app.master.host import Host
from app.rules.commands import Keep, Source
from app.rules.inventory import NotPossibleError
from app.rules.stream_effects.triggers import effect_for
from app.rules.viewer import Viewer, folded, platform_id
from app.runtime.api.local_channel import from_store
from app.runtime.control.overview import overview
from app.runtime.control.scenes import SceneFollower
from app.runtime.wiring import ChatInput
from extension_api.control import keep_command
from extension_api.dashboard import requests
from extension_api.dashboard.answers import Done, Heard
from extension_api.errors import ApiError

_STREAMER = Viewer("control page", "", ticket="control", moderator=True)
# One viewer may say as much as Twitch would let them.
LINES_A_VIEWER, _VIEWER_SECONDS = 20, 30
LINES_A_SECOND = 200


async def moderate(host: Host, command: Keep) -> str | None:
    """The reason, if it is declined."""
    return await host.submit(_STREAMER, command, Source.WEB)


class BattleControl:
    def __init__(self, host: Host, chat: ChatInput, scenes: SceneFollower) -> None:
        self.host, self.chat, self._scenes = host, chat, scenes
        self._lines = TTLCache[str, list[int]](LINES_A_SECOND * _VIEWER_SECONDS, _VIEWER_SECONDS)
        self._second, self._lines_this_second = 0, 0

    async def serve(self, request: requests.BattleRequest) -> BaseModel:
        """Raises ApiError."""
        match request:
            case requests.GetOverview():
                return await overview(self.host, self._scenes.report)
            case requests.Moderate(action=action, subject=subject):
                if declined := await moderate(self.host, keep_command(action, subject)):
                    raise ApiError(409, "not_possible", declined)
                return Done(done=action)
            case requests.SetOff():
                return await self._set_off(request)
            case requests.TryTrigger(on=on, size=size):
                if effect := effect_for(self.host.settings.triggers, on, size):
                    return await self._set_off(requests.SetOff(name=effect))
                raise ApiError(409, "not_possible", "no trigger is reached by that")
            case requests.Say():
                return await self._say(request)
            case requests.ReportObs():
                self._scenes.follow(request, self.host)
                return Done(done="scene")
            case _:
                assert_never(request)

    async def _set_off(self, request: requests.SetOff) -> Done:
        effects, name = self.host.battle.catalog.content.effects, request.name.lower()
        if name not in effects:
            raise ApiError(404, "not_found", f"There is no such effect{suggestion(name, list(effects))}")
        try:
            self.host.set_off(name, await self._named(request.by))
        except NotPossibleError as error:
            raise ApiError(409, "not_possible", str(error)) from None
        return Done(done=name, message=f"{effects[name].name} is on stream.")

    async def _named(self, name: str) -> Viewer | None:
        """A tool gives only a name. If it is a known viewer's, what bars them keeps it off stream."""
        if not name:
            return None
        moderation = self.host.moderation
        known = [*await from_store(moderation.blocked()), *moderation.chatters]
        theirs = (it for it in known if folded(name) in (folded(it.name), it.login))
        return next(theirs, Viewer("", name))

    async def _say(self, request: requests.Say) -> Heard:
        if not self.host.settings.hosting.other_platforms:
            raise ApiError(403, "not_allowed", "This host takes viewers only from Twitch.")
        # With no login and no badge, they can be neither the streamer, a moderator nor a subscriber.
        viewer = Viewer(platform_id(request.platform, request.user_id), request.name or request.user_id[:25])
        self._count_line(viewer.user_id)
        if self.host.moderation.bars(viewer):
            raise ApiError(403, "banned", "That viewer cannot play in this channel.")
        parsed, declined = await self.chat.hear_out(viewer, request.text)
        spelling = parsed.command.spelling() if parsed.command else None
        return Heard(user_id=viewer.user_id, parsed=spelling, error=declined or parsed.hint)

    def _count_line(self, user_id: str) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._lines_this_second = second, 0
        if self._lines_this_second >= LINES_A_SECOND:
            raise ApiError(429, "too_fast", f"The game takes {LINES_A_SECOND} lines a second.")
        said = self._lines.setdefault(user_id, [0])
        if said[0] >= LINES_A_VIEWER:
            raise ApiError(
                429, "too_fast", f"One viewer may say {LINES_A_VIEWER} lines in {_VIEWER_SECONDS} s."
            )
        said[0] += 1
        self._lines_this_second += 1
