"""Twitch's IRC lines, taken apart."""

import re
from dataclasses import dataclass

from app.rules.channel_events import Banned, ChannelEvent, Raid, Subscribed
from app.rules.viewer import Viewer
from chat_bot.twitch.gifts import Gift
from chat_bot.twitch.inbox import ChatLine, Delivery, make_viewer
from chat_bot.twitch.typed_text import without_action, without_pictures

_TAG_ESCAPES = {"s": " ", ":": ";", "r": "\r", "n": "\n"}
# Of the tag "25:0-4,12-16/1902:6-10", where each emote first stands. It counts characters, ends included.
_EMOTE_PLACE = re.compile(r":([0-9]{1,4})-([0-9]{1,4})")
_LONGEST_EMOTE = 100
_ANONYMOUS_GIVER = "ananonymousgifter"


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


def delivery(message: IrcMessage) -> Delivery:
    """Read a PRIVMSG, a USERNOTICE or a CLEARCHAT. Never raises."""
    tags = message.tags
    source = tags.get("source-room-id", "")
    if message.command == "CLEARCHAT":
        return _ban(tags, source)
    news = _chat_line(message) if message.command == "PRIVMSG" else _notice(tags)
    return Delivery((tags.get("id", ""),), source, news, to_guest=True)


def _chat_line(message: IrcMessage) -> ChatLine:
    tags, text = message.tags, without_action(" ".join(message.params[1:]))
    places = [(int(first), int(last)) for first, last in _EMOTE_PLACE.findall(tags.get("emotes", ""))]
    emotes = {text[first : last + 1] for first, last in places if last - first < _LONGEST_EMOTE}
    text = without_pictures(text, emotes=emotes, bits=_count(tags, "bits") or 0)
    return ChatLine(_viewer(tags, message.nick), text, _count(tags, "bits") or 0)


def _ban(tags: dict[str, str], source: str) -> Delivery:
    # With no target, the whole chat was cleared.
    target, sent_at = tags.get("target-user-id"), tags.get("tmi-sent-ts", "")
    seconds = _count(tags, "ban-duration")
    # It has no id, so its time stands in for one.
    ids = (f"ban {target} {seconds} {sent_at}",) if sent_at else ()
    return Delivery(ids, source, Banned(target, seconds) if target else None, to_guest=True)


def _notice(tags: dict[str, str]) -> ChannelEvent | Gift | None:
    kind, viewer = tags.get("msg-id", ""), _viewer(tags, tags.get("login", ""))
    giver = None if viewer.login == _ANONYMOUS_GIVER or kind.startswith("anon") else viewer
    batch = tags.get("msg-param-community-gift-id") or tags.get("msg-param-origin-id", "")
    match kind.removeprefix("anon"):
        case "raid" if viewer.user_id:
            return Raid(viewer, _count(tags, "msg-param-viewerCount") or 0)
        case "sub" | "resub" if viewer.user_id:
            return Subscribed(viewer)
        case "subgift":
            return Gift(giver, batch)
        case "submysterygift" if total := _count(tags, "msg-param-mass-gift-count"):
            return Gift(giver, batch, total)
    return None


def _viewer(tags: dict[str, str], login: str) -> Viewer:
    return make_viewer(
        user_id=tags.get("user-id", ""),
        login=login,
        display_name=tags.get("display-name", ""),
        colour=tags.get("color", ""),
        badges=[badge.partition("/")[0] for badge in tags.get("badges", "").split(",")],
    )


def _count(tags: dict[str, str], key: str) -> int | None:
    value = tags.get(key, "")
    return int(value) if re.fullmatch("[0-9]{1,9}", value) else None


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
