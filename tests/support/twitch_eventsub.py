"""The loopback's EventSub WebSocket."""

import asyncio
import json
from datetime import UTC, datetime

from aiohttp import web

from tests.support.twitch_sockets import Peer, new_id

SUBSCRIBE_WITHIN_S = 10


def timestamp():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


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
        return [session for session in self.peers if session.subscriptions and session.hears]

    async def send(self, frame):
        for session in self.readers():
            await session.send(frame)

    async def deliver(self, line):
        await self.notify("channel.chat.message", self._chat_event(line), f"delivery-{line.message_id}")

    async def notify(self, subscription_type, event, message_id=None):
        for session in self.readers():
            for subscription in session.subscriptions:
                if subscription["type"] == subscription_type:
                    await session.tell(
                        "notification", {"subscription": subscription, "event": event}, message_id
                    )

    async def revoke(self):
        for session in self.readers():
            revoked, session.subscriptions = session.subscriptions, []
            for subscription in revoked:
                await session.tell(
                    "revocation", {"subscription": subscription | {"status": "authorization_revoked"}}
                )

    async def ask_to_move(self, *, same_id=False):
        for session in self.readers():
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

    def _chat_event(self, line):
        source = line.source_channel_id
        is_streamer = line.user_id == self.channel.user_id
        fragment = {"type": "text", "text": line.text, "cheermote": None, "emote": None, "mention": None}
        return {
            "broadcaster_user_id": self.channel.user_id,
            "broadcaster_user_login": self.channel.login,
            "broadcaster_user_name": self.channel.login,
            "chatter_user_id": line.user_id,
            "chatter_user_login": line.login,
            "chatter_user_name": line.name,
            "message_id": line.message_id,
            "message": {"text": line.text, "fragments": [fragment]},
            "color": line.colour,
            "badges": [{"set_id": "broadcaster", "id": "1", "info": ""}] if is_streamer else [],
            "message_type": "text",
            "cheer": None,
            "reply": None,
            "channel_points_custom_reward_id": None,
            "channel_points_animation_id": None,
            "source_broadcaster_user_id": source,
            "source_broadcaster_user_login": source and f"channel{source}",
            "source_broadcaster_user_name": source and f"channel{source}",
            "source_message_id": source and new_id(),
            "source_badges": source and [],
            "is_source_only": source and False,
        }
