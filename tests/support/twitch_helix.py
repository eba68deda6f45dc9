"""The loopback's Helix API: users, subscriptions and posting to chat."""

import time

from aiohttp import web

from tests.support.twitch_eventsub import timestamp
from tests.support.twitch_oauth import refusal
from tests.support.twitch_points import SCOPE, PointsService
from tests.support.twitch_sockets import Line, new_id

# Each type's version and scope.
_BEYOND_CHAT = {
    "channel.channel_points_custom_reward_redemption.add": ("1", SCOPE),
    "channel.channel_points_custom_reward_redemption.update": ("1", SCOPE),
    "channel.follow": ("2", "moderator:read:followers"),
    "channel.hype_train.begin": ("2", "channel:read:hype_train"),
    "channel.hype_train.progress": ("2", "channel:read:hype_train"),
    "channel.ad_break.begin": ("1", "channel:read:ads"),
}


class HelixService:
    """Every sender is held to a plain account's limits, the streamer included."""

    def __init__(self, accounts, oauth, eventsub, broadcast):
        self.sent = []
        self.broken_rules = []
        self.drop_next = []  # Drop reason codes for the next posts.
        self._accounts = accounts
        self._oauth = oauth
        self._eventsub = eventsub
        self._broadcast = broadcast
        self._sent_at = []
        self.points = PointsService(eventsub)

    def routes(self):
        return [
            web.get("/helix/users", self._authorised(self._users)),
            web.post("/helix/eventsub/subscriptions", self._authorised(self._subscribe)),
            web.post("/helix/chat/messages", self._authorised(self._post)),
            *self.points.routes(self._authorised),
        ]

    def _authorised(self, handler):
        async def check(request):
            if "Authorization" not in request.headers:
                return refusal(401, "OAuth token is missing")
            if not (grant := self._oauth.grant_for(request)):
                return refusal(401, "Invalid OAuth token")
            if request.headers.get("Client-Id") != self._oauth.client_id:
                return refusal(401, "Client ID and OAuth token do not match")
            return await handler(request, grant)

        return check

    async def _users(self, request, grant):
        ids, logins = request.query.getall("id", []), request.query.getall("login", [])
        found = [one for one in self._accounts if one.user_id in ids or one.login in logins]
        return web.json_response(
            {"data": [_user(one) for one in (found if ids or logins else [grant.account])]}
        )

    async def _subscribe(self, request, grant):
        body = await request.json()
        wanted = {key: body[key] for key in ("type", "version", "condition")}
        sessions = [session for session in self._eventsub.peers if session.open]
        session = next((one for one in sessions if one.id == body["transport"].get("session_id")), None)
        if session is None or body["transport"]["method"] != "websocket":
            return refusal(400, "websocket transport session does not exist or has already disconnected")
        is_chat = wanted["type"].startswith("channel.chat.")
        version, scope = ("1", "user:read:chat") if is_chat else _BEYOND_CHAT.get(wanted["type"], ("", ""))
        if wanted["version"] != version:
            return refusal(400, "invalid subscription type and version")
        if wanted["condition"].get("broadcaster_user_id") != self._eventsub.channel.user_id:
            return refusal(400, "unknown broadcaster")
        reader = wanted["condition"].get("user_id") if is_chat else self._eventsub.channel.user_id
        if scope not in grant.scopes or reader != grant.account.user_id:
            return refusal(403, "subscription missing proper authorization")
        if any(wanted.items() <= existing.items() for existing in session.subscriptions):
            return refusal(409, "subscription already exists")
        if not session.subscriptions and sum(bool(one.subscriptions) for one in sessions) >= 3:
            return refusal(429, "number of websocket transports limit exceeded")
        subscription = wanted | {
            "id": new_id(),
            "status": "enabled",
            "cost": 0,
            "created_at": timestamp(),
            "transport": body["transport"],
        }
        session.subscriptions.append(subscription)
        return web.json_response(
            {"data": [subscription], "total": 1, "total_cost": 0, "max_total_cost": 10}, status=202
        )

    async def _post(self, request, grant):
        body, sender = await request.json(), grant.account
        if "user:write:chat" not in grant.scopes:
            return refusal(401, "User access token requires the user:write:chat scope.")
        if body.get("sender_id") != sender.user_id:
            return refusal(401, "The sender must be the token's user.")
        text = body.get("message")
        if (
            not text
            or body.get("broadcaster_id") != self._eventsub.channel.user_id
            or "for_source_only" in body
        ):
            return refusal(400, "Bad request.")
        if len(text) > 500:
            self.broken_rules.append("too_long")
            return refusal(422, "The message is too large.")
        if code := self._broken_rule(text):
            self.broken_rules.append(code)
            return _dropped(code)
        if self.drop_next:
            return _dropped(self.drop_next.pop(0))
        self.sent.append(text)
        self._sent_at.append(time.monotonic())
        line = Line(sender.user_id, sender.login, sender.login, text)
        await self._broadcast(line)  # The echo may well arrive before the answer.
        return web.json_response(
            {"data": [{"message_id": line.message_id, "is_sent": True, "drop_reason": None}]}
        )

    def _broken_rule(self, text):
        now = time.monotonic()
        recent = [
            said for said, at in zip(self.sent[::-1], self._sent_at[::-1], strict=False) if now - at < 30
        ]
        if len(recent) >= 20 or (self._sent_at and now - self._sent_at[-1] < 1):
            return "msg_ratelimit"
        if text in recent:
            return "msg_duplicate"
        return "msg_rejected" if text.startswith(("/", ".")) else None


def _dropped(code):
    reason = {"code": code, "message": f"Not sent: {code}"}
    return web.json_response({"data": [{"message_id": "", "is_sent": False, "drop_reason": reason}]})


def _user(account):
    return {
        "id": account.user_id,
        "login": account.login,
        "display_name": account.login,
        "type": "",
        "broadcaster_type": "",
        "description": "",
        "profile_image_url": "",
        "offline_image_url": "",
        "view_count": 0,
        "created_at": "2020-01-01T00:00:00Z",
    }
