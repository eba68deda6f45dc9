"""The loopback's channel points."""

from aiohttp import web

from tests.support.twitch_eventsub import timestamp
from tests.support.twitch_oauth import refusal
from tests.support.twitch_sockets import new_id

SCOPE = "channel:manage:redemptions"
_EVENT = "channel.channel_points_custom_reward_redemption"


class PointsService:
    def __init__(self, eventsub):
        self.is_affiliate = True
        self.rewards = {}  # by id
        self.others = []  # the titles of rewards that another client id made
        self.redemptions = {}
        self._eventsub = eventsub

    def routes(self, authorised):
        path = "/helix/channel_points/custom_rewards"
        handlers = {
            ("GET", path): self._list,
            ("POST", path): self._create,
            ("PATCH", path): self._update,
            ("DELETE", path): self._delete,
            ("GET", f"{path}/redemptions"): self._open,
            ("PATCH", f"{path}/redemptions"): self._settle,
        }
        return [web.route(*route, authorised(self._as_broadcaster(it))) for route, it in handlers.items()]

    def titled(self, title):
        return next((reward for reward in self.rewards.values() if reward["title"] == title), None)

    def status(self, redemption_id):
        return self.redemptions[redemption_id]["status"]

    async def redeem(self, title, user_id="42", name="Ada", *, is_told=True, **fields):
        """Returns its id. Unlike Twitch, it takes one while the reward is paused, as happens in a race."""
        reward, redemption_id = self.titled(title), new_id()
        self.redemptions[redemption_id] = {
            **{"id": redemption_id, "user_id": user_id, "user_name": name, "user_login": name.lower()},
            **{"reward": {key: reward[key] for key in ("id", "title", "cost")}, "user_input": ""},
            **{"status": "UNFULFILLED", "redeemed_at": timestamp(), **fields},
        }
        if is_told:
            await self.tell(redemption_id)
        return redemption_id

    async def tell(self, redemption_id, kind="add"):
        redemption = self.redemptions[redemption_id]
        status = "unfulfilled" if kind == "add" else redemption["status"].lower()
        await self._eventsub.notify(f"{_EVENT}.{kind}", redemption | {"status": status})

    def _as_broadcaster(self, handler):
        async def check(request, grant):
            if SCOPE not in grant.scopes or request.query["broadcaster_id"] != grant.account.user_id:
                return refusal(401, "The ID in broadcaster_id must match the user ID in the token.")
            if not self.is_affiliate:
                return refusal(403, "The broadcaster doesn't have partner or affiliate status.")
            reward_id = request.query.get("reward_id") or request.query.get("id")
            if reward_id and reward_id not in self.rewards:
                return refusal(404, "The custom reward was not found.")
            return await handler(request)

        return check

    async def _list(self, _):
        return web.json_response({"data": list(self.rewards.values())})

    async def _create(self, request):
        body = await request.json()
        assert 1 <= len(body["title"]) <= 45 and body["cost"] >= 1 and len(body["prompt"]) <= 200
        assert not body.get("should_redemptions_skip_request_queue")
        if body["title"] in self.others or self.titled(body["title"]):
            return refusal(400, "CREATE_CUSTOM_REWARD_DUPLICATE_REWARD")
        if len(self.others) + len(self.rewards) >= 50:
            return refusal(400, "CREATE_CUSTOM_REWARD_TOO_MANY_REWARDS")
        reward = body | {"id": new_id(), "is_paused": False}
        self.rewards[reward["id"]] = reward
        return web.json_response({"data": [reward]})

    async def _update(self, request):
        reward = self.rewards[request.query["id"]]
        reward |= await request.json()
        return web.json_response({"data": [reward]})

    async def _delete(self, request):
        del self.rewards[request.query["id"]]
        for redemption in self._unfulfilled(request.query["id"]):
            redemption["status"] = "FULFILLED"
        return web.Response(status=204)

    def _unfulfilled(self, reward_id):
        theirs = (it for it in self.redemptions.values() if it["reward"]["id"] == reward_id)
        return [it for it in theirs if it["status"] == "UNFULFILLED"]

    async def _open(self, request):
        start, waiting = int(request.query.get("after", 0)), self._unfulfilled(request.query["reward_id"])
        end = start + min(int(request.query["first"]), 50)
        return web.json_response(
            {"data": waiting[start:end], "pagination": {"cursor": str(end)} if waiting[end:] else {}}
        )

    async def _settle(self, request):
        redemption = self.redemptions.get(request.query["id"])
        if not redemption or redemption["status"] != "UNFULFILLED":
            return refusal(404, "The redemption was not found, or is not UNFULFILLED.")
        redemption["status"] = (await request.json())["status"]
        await self.tell(redemption["id"], "update")
        return web.json_response({"data": [redemption]})
