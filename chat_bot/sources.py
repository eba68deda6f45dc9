"""Every platform's chat as one source. A new platform is a row in PLATFORMS."""

import asyncio
import dataclasses
from collections.abc import Callable, Mapping

from app.config import Settings
from app.rules.channel_events import ChannelEvent
from app.rules.viewer import TWITCH, Reply, Viewer, platform_id, split_id
from chat_bot.source import ChatSink, ChatSource, ChatStatus

# Given the channel's settings, it makes the platform's source, or None if they do not ask for one.
Platform = Callable[[Settings, ChatSink], ChatSource | None]

# Twitch is not here, since it is read in one way on one PC and in another on a server.
PLATFORMS: dict[str, Platform] = {}


class ChatSources:
    """It puts the platform's name before each id, so that no viewer can pass for another platform's."""

    def __init__(
        self, settings: Settings, sink: ChatSink, twitch: ChatSource | None, others: Mapping[str, Platform]
    ) -> None:
        """`twitch` already delivers to `sink`."""
        made = {name: platform(settings, _naming(name, sink)) for name, platform in others.items()}
        self._sources = {name: source for name, source in {TWITCH: twitch, **made}.items() if source}

    def __bool__(self) -> bool:
        return bool(self._sources)

    @property
    def status(self) -> ChatStatus:
        each = [source.status for source in self._sources.values()]
        return ChatStatus(
            connected=all(one.connected for one in each),
            logged_in=any(one.logged_in for one in each),
            detail=" ".join(one.detail for one in each),
        )

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for source in self._sources.values():
                group.create_task(source.run())

    def reply(self, reply: Reply) -> None:
        platform, own_id = split_id(reply.viewer.user_id)
        if source := self._sources.get(platform):
            viewer = dataclasses.replace(reply.viewer, user_id=own_id, login=split_id(reply.viewer.login)[1])
            source.reply(dataclasses.replace(reply, viewer=viewer))


def _naming(platform: str, sink: ChatSink) -> ChatSink:
    def named(viewer: Viewer) -> Viewer:
        # The login too, since the streamer is known by theirs.
        login = viewer.login and platform_id(platform, viewer.login)
        return dataclasses.replace(viewer, user_id=platform_id(platform, viewer.user_id), login=login)

    def on_event(event: ChannelEvent) -> None:
        values = {field.name: getattr(event, field.name) for field in dataclasses.fields(event)}
        values |= {key: named(value) for key, value in values.items() if isinstance(value, Viewer)}
        if "user_id" in values:
            values["user_id"] = platform_id(platform, values["user_id"])
        sink.on_event(type(event)(**values))

    return ChatSink(lambda viewer, text: sink.on_message(named(viewer), text), on_event)
