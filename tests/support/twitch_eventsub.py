"""The loopback's EventSub WebSocket."""

import asyncio
import json
import re
from datetime import UTC, datetime

from aiohttp import web

from tests.support.twitch_sockets import Ban, Notice, Peer, new_id

SUBSCRIBE_WITHIN_S = 10
_READER_NEEDS = {f"channel.chat.{kind}" for kind in ("message", "notification", "clear_user_messages")}


def timestamp():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


def _user(role, user_id, name):
    return {
        f"{role}_id": user_id,
        f"{role}_login": user_id and name.lower(),
        f"{role}_name": user_id and name,
    }


class Session(Peer):
    def __init__(self, request):
        super().__init__(request)
        self.id = new_id()
        self.subscriptions = []

    async def tell(self, message_type, payload, message_id=None):
        metadata = {
            "message_id": message_id or new_id(),
            "message_type": message_type,
            "message_timestamp": timestamp(),
        }
        if subscription := payload.get("subscription"):
            metadata |= {"subscription_type": subscription["type"], "subscription_version": "1"}
        await self.send(json.dumps({"metadata": metadata, "payload": payload}))

    def describe(self, status, keepalive_s=None, reconnect_url=None):
        return {
            "session": {
                "id": self.id,
                "status": status,
                "connected_at": timestamp(),
                "keepalive_timeout_seconds": keepalive_s,
                "reconnect_url": reconnect_url,
            }
        }


class EventSubService:
    def __init__(self, channel):
        self.channel = channel
        self.peers = []
        self.keepalive_s = None  # Set it to send keepalives sooner than the client asked.
        self.may_welcome = asyncio.Event()  # Clear it to hold welcomes back.
        self.may_welcome.set()
        self._moves = {}

    def routes(self):
        return [web.get("/ws", self._serve)]

    def readers(self):
        """Those that have finished subscribing, so that a test's next event cannot come too soon."""
        return [one for one in self._subscribed() if {s["type"] for s in one.subscriptions} >= _READER_NEEDS]

    def _subscribed(self):
        return [session for session in self.peers if session.subscriptions and session.hears]

    async def send(self, frame):
        for session in self._subscribed():
            await session.send(frame)

    async def deliver(self, news):
        if isinstance(news, Ban):
            kind = "clear_user_messages" if news.user_id else "clear"
            target = _user("target_user", news.user_id, f"user{news.user_id}") if news.user_id else {}
            await self.notify(f"channel.chat.{kind}", self._broadcaster() | target, f"ban-{news.sent_ms}")
        elif isinstance(news, Notice):
            event = self._notice_event(news)
            await self.notify("channel.chat.notification", event, f"delivery-{news.message_id}")
        else:
            await self.notify("channel.chat.message", self._chat_event(news), f"delivery-{news.message_id}")

    async def notify(self, subscription_type, event, message_id=None):
        for session in self._subscribed():
            for subscription in session.subscriptions:
                if subscription["type"] == subscription_type:
                    await session.tell(
                        "notification", {"subscription": subscription, "event": event}, message_id
                    )

    async def revoke(self):
        for session in self._subscribed():
            revoked, session.subscriptions = session.subscriptions, []
            for subscription in revoked:
                await session.tell(
                    "revocation", {"subscription": subscription | {"status": "authorization_revoked"}}
                )

    async def ask_to_move(self, *, same_id=False):
        for session in self._subscribed():
            ticket = new_id()
            self._moves[ticket] = (session, same_id)
            url = f"ws://{session.request.host}/ws?move={ticket}"
            await session.tell("session_reconnect", session.describe("reconnecting", reconnect_url=url))

    async def _serve(self, request):
        session = Session(request)
        await session.socket.prepare(request)
        self.peers.append(session)
        speaking = asyncio.create_task(self._speak(session))
        try:
            async for _ in session.incoming():
                await session.socket.close(code=4001)
            return await session.finish()
        finally:
            speaking.cancel()

    async def _speak(self, session):
        await self.may_welcome.wait()
        query = session.request.query
        if "move" in query:
            if query["move"] not in self._moves:
                await session.socket.close(code=4007)
                return
            old, same_id = self._moves.pop(query["move"])
            session.id = old.id if same_id else session.id
            session.subscriptions, old.subscriptions = old.subscriptions, []
        asked_s = min(max(int(query.get("keepalive_timeout_seconds", 10)), 10), 600)
        await session.tell("session_welcome", session.describe("connected", asked_s))
        clock = asyncio.get_running_loop().time
        subscribe_by = clock() + SUBSCRIBE_WITHIN_S
        while True:
            await asyncio.sleep(self.keepalive_s or asked_s)
            if not session.subscriptions and clock() >= subscribe_by and session.hears:
                await session.socket.close(code=4003)
                return
            await session.tell("session_keepalive", {})

    def _broadcaster(self):
        return _user("broadcaster_user", self.channel.user_id, self.channel.login)

    def _notice_event(self, notice):
        source = notice.source_channel_id
        details = {
            "raid": _user("user", notice.user_id, notice.name) | {"viewer_count": notice.count},
            "sub_gift": {"community_gift_id": notice.bomb_id, "sub_tier": "1000"},
            "community_sub_gift": {"id": notice.bomb_id, "total": notice.count, "sub_tier": "1000"},
        }
        return {
            **self._broadcaster(),
            **_user("chatter_user", notice.user_id, notice.name),
            **_user("source_broadcaster_user", source, f"channel{source}"),
            "chatter_is_anonymous": notice.user_id is None,
            "color": "",
            "badges": [],
            "message_id": notice.message_id,
            "message": {"text": "", "fragments": []},
            "notice_type": notice.kind,
            notice.kind: details.get(notice.kind, {"sub_tier": "1000"}),
        }

    def _chat_event(self, line):
        source = line.source_channel_id
        badges = [{"set_id": badge, "id": "1", "info": ""} for badge in line.badges_in(self.channel)]
        blank = {"cheermote": None, "emote": None, "mention": None}
        fragments = [
            blank | {"type": "emote" if part in line.emotes else "text", "text": part}
            for part in re.split("( )", line.text)
        ]
        return {
            **self._broadcaster(),
            "chatter_user_id": line.user_id,
            "chatter_user_login": line.login,
            "chatter_user_name": line.name,
            "message_id": line.message_id,
            "message": {"text": line.sent_text, "fragments": fragments},
            "color": line.colour,
            "badges": badges,
            "message_type": "text",
            "cheer": {"bits": line.bits} if line.bits else None,
            "reply": None,
            "channel_points_custom_reward_id": None,
            "channel_points_animation_id": None,
            **_user("source_broadcaster_user", source, f"channel{source}"),
            "source_message_id": source and new_id(),
            "source_badges": source and badges,
            "is_source_only": source and False,
        }
