"""EventSub's notifications, taken apart.

twitchio's own models drop a whole event over one missing key, even one that we never read.
"""

from typing import Any

from app.rules.channel_events import AdBreak, Banned, ChannelEvent, Followed, Raid, Subscribed
from app.rules.viewer import Viewer
from chat_bot.twitch.gifts import Gift
from chat_bot.twitch.inbox import ChatLine, Delivery, HypeLevel, News, make_viewer
from chat_bot.twitch.points.game import Redemption
from chat_bot.twitch.typed_text import without_action, without_pictures


def read_notification(frame: Any) -> Delivery:
    """Raises when the frame lacks something that the game needs."""
    metadata, event = frame["metadata"], frame["payload"]["event"]
    ids = (metadata["message_id"], event.get("message_id") or "")
    source = event.get("source_broadcaster_user_id") or ""
    return Delivery(ids, source, _news(metadata["subscription_type"], event))


def _news(kind: str, event: Any) -> News | None:
    match kind:
        case "channel.chat.message":
            return ChatLine(_chatter(event), _text(event), _bits(event))
        case "channel.chat.clear_user_messages":
            return Banned(event["target_user_id"])
        case "channel.chat.notification":
            return _notice(event)
        case "channel.follow":
            login, name = event.get("user_login") or "", event.get("user_name") or ""
            return Followed(make_viewer(user_id=event["user_id"], login=login, display_name=name))
        case "channel.hype_train.begin" | "channel.hype_train.progress":
            return HypeLevel(event["id"], int(event.get("level") or 1))
        case "channel.ad_break.begin":
            return AdBreak(int(event["duration_seconds"]))
        case _ if kind.startswith("channel.channel_points_custom_reward_redemption."):
            return Redemption.read(event)
    return None


def _bits(event: Any) -> int:
    return int((event.get("cheer") or {}).get("bits") or 0)


def _text(event: Any) -> str:
    message = event["message"]
    emotes = {part.get("text") for part in message.get("fragments") or () if part.get("type") == "emote"}
    return without_pictures(without_action(message["text"]), emotes=emotes, bits=_bits(event))


def _notice(event: Any) -> ChannelEvent | Gift | None:
    kind = event["notice_type"]
    details = event.get(kind)
    viewer = None if event.get("chatter_is_anonymous") else _chatter(event)
    match kind:
        case "raid" if viewer:
            return Raid(viewer, int(details["viewer_count"]))
        case "sub" | "resub":
            return Subscribed(viewer)
        case "sub_gift":
            return Gift(viewer, details.get("community_gift_id") or "")
        case "community_sub_gift":
            return Gift(viewer, details["id"], int(details["total"]))
    return None


def _chatter(event: Any) -> Viewer:
    return make_viewer(
        user_id=event["chatter_user_id"],
        login=event.get("chatter_user_login") or "",
        display_name=event.get("chatter_user_name") or "",
        colour=event.get("color") or "",
        badges=[badge["set_id"] for badge in event.get("badges") or ()],
    )
