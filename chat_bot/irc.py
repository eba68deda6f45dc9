"""Twitch's IRC lines, taken apart."""

import re
from dataclasses import dataclass

from chat_bot.inbox import ChatLine, make_viewer

_TAG_ESCAPES = {"s": " ", ":": ";", "r": "\r", "n": "\n"}
_ACTION = "\x01ACTION "


@dataclass(frozen=True, slots=True)
class IrcMessage:
    tags: dict[str, str]
    nick: str
    command: str
    params: list[str]


def parse_frame(frame: str) -> list[IrcMessage]:
    """Never raises: nonsense comes out as a command that nobody handles."""
    # Not splitlines(): it also breaks at characters that a viewer can type, who could then forge a line.
    return [_parse_line(line) for line in frame.split("\r\n") if line]


def chat_line(message: IrcMessage) -> ChatLine:
    """Read a PRIVMSG."""
    tags, text = message.tags, " ".join(message.params[1:])
    if text.startswith(_ACTION):
        text = text.removeprefix(_ACTION).removesuffix("\x01")
    viewer = make_viewer(
        user_id=tags.get("user-id", ""),
        login=message.nick,
        display_name=tags.get("display-name", ""),
        colour=tags.get("color", ""),
    )
    return ChatLine((tags.get("id", ""),), viewer, text, tags.get("source-room-id", ""))


def _parse_line(line: str) -> IrcMessage:
    tags, source = {}, ""
    if line.startswith("@"):
        tag_text, _, line = line[1:].partition(" ")
        for tag in tag_text.split(";"):
            key, _, value = tag.partition("=")
            tags[key] = re.sub(r"\\(.?)", lambda match: _TAG_ESCAPES.get(match[1], match[1]), value)
    if line.startswith(":"):
        source, _, line = line[1:].partition(" ")
    head, has_trailing, trailing = line.partition(" :")
    command, *params = head.split(" ")
    return IrcMessage(
        tags, source.partition("!")[0], command, [*params, trailing] if has_trailing else params
    )
