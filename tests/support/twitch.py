"""A stand-in for Twitch on 127.0.0.1: IRC, EventSub, Helix and the device login.

    async with LoopbackTwitch() as twitch:
        ...  # start Chatkeep with twitch.variables(), on twitch.channel
        await twitch.wait_for_reader()
        await twitch.say("42", "Ada", "!join")

Guests can read more channels. A JOIN or a NICK over Twitch's limits is ignored, and listed in
`twitch.irc.broken_rules`.

    channel_id = twitch.add_channel("second")
    await twitch.wait_for_reader(channel="second")
    await twitch.say("42", "Ada", "!join", channel="second")

It serves from the test's event loop, so run a child process with asyncio, never a blocking call.
"""

import time
from collections import defaultdict

from aiohttp import web

from tests.support.twitch_eventsub import EventSubService
from tests.support.twitch_helix import HelixService
from tests.support.twitch_irc import IrcService
from tests.support.twitch_oauth import Account, OAuthService, refusal
from tests.support.twitch_sockets import Ban, Line, Notice, new_id, wait_until

__all__ = ["LoopbackTwitch", "wait_until"]


class LoopbackTwitch:
    channel = "keepstreamer"
    channel_id = "1000"
    client_id = "loopbackclientid0123456789abcd"

    def __init__(self):
        self.streamer = Account(self.channel_id, self.channel)
        self.bot_account = Account("2000", "keepbot")
        self.oauth = OAuthService(self.client_id, self.streamer)
        self.irc = IrcService(self.streamer)
        self.eventsub = EventSubService(self.streamer)
        self.helix = HelixService([self.streamer, self.bot_account], self.oauth, self.eventsub, self.deliver)
        self.sent, self.points = self.helix.sent, self.helix.points
        self.requests = []  # The path of each, in order.
        self.down = False  # While true, every request gets a 500.
        self.broken_paths = {}  # Each path's requests get that status, for as long as it is here.
        self._failures = defaultdict(list)

    async def __aenter__(self):
        app = web.Application(middlewares=[self._faults])
        for service in (self.oauth, self.irc, self.eventsub, self.helix):
            app.add_routes(service.routes())
        # No access log: it would hold the tokens that tests look for in Chatkeep's logs.
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self._host = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self.drop_connections()
        await self._runner.cleanup()

    async def serve_securely(self, context):
        """Returns a second port, which speaks TLS."""
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=context).start()
        return self._runner.addresses[-1][1]

    def urls(self):
        """The same addresses as `variables`, by their keys in the `twitch` settings."""
        return {
            "irc_url": f"ws://{self._host}/irc",
            "eventsub_url": f"ws://{self._host}/ws",
            "api_url": f"http://{self._host}/helix/",
            "auth_url": f"http://{self._host}/",
        }

    def variables(self):
        return {f"CHATKEEP_TWITCH__{key.upper()}": url for key, url in self.urls().items()}

    def add_channel(self, login):
        """Returns its id. Only guests can read it."""
        account = Account(str(9_000_000 + len(self.irc.channels)), login)
        return self.irc.channels.setdefault(login, account).user_id

    def readers(self, channel=None):
        """Of that channel, or of any."""
        logged_in = self.eventsub.readers() if channel in (None, self.channel) else []
        return self.irc.readers(channel) + logged_in

    def open_connections(self):
        return [peer for peer in self.irc.peers + self.eventsub.peers if peer.open]

    async def wait_for_reader(self, timeout_s=60, *, channel=None):
        await wait_until(lambda: self.readers(channel), timeout_s)

    async def say(
        self,
        user_id,
        name,
        text,
        *,
        login=None,
        colour="",
        source_channel_id=None,
        badges=(),
        channel=None,
        **marks,
    ):
        """A viewer chats, with `badges` such as ["moderator"]. With no reader there, the line is lost.

        `marks` are a `Line`'s `emotes`, `bits` and `action`.
        """
        login = login or name.lower()
        line = Line(user_id, name, login, text, colour, source_channel_id, tuple(badges), **marks)
        return await self.deliver(line, channel)

    async def ban(self, user_id, seconds=None, *, channel=None):
        """With `seconds`, a timeout. As on Twitch, only a guest is told how long."""
        return await self.deliver(Ban(user_id, seconds), channel)

    async def clear_chat(self):
        return await self.deliver(Ban(None))

    async def raid(self, user_id, name, viewers, *, source_channel_id=None, channel=None):
        return await self.deliver(
            Notice("raid", user_id, name, viewers, source_channel_id=source_channel_id), channel
        )

    async def subscribe(self, user_id, name, *, source_channel_id=None):
        return await self.deliver(Notice("sub", user_id, name, source_channel_id=source_channel_id))

    async def gift(self, user_id, name):
        """A lone gift. With None for `user_id`, an anonymous one."""
        return await self.deliver(Notice("sub_gift", user_id, name))

    def gift_bomb(self, user_id, name, gifts):
        """Its notices, the summary first, to `deliver` in any order."""
        bomb_id = new_id()
        kinds = ["community_sub_gift"] + ["sub_gift"] * gifts
        return [Notice(kind, user_id, name, gifts, bomb_id) for kind in kinds]

    async def deliver(self, news, channel=None):
        """Give it what `say`, `ban` or the like returned to send a duplicate."""
        await self.irc.deliver(news, channel or self.channel)
        if channel in (None, self.channel):
            await self.eventsub.deliver(news)
        return news

    def fail_next(self, path, *statuses):
        self._failures[path] += statuses

    def drop_connections(self):
        for peer in self.open_connections():
            peer.drop()

    def hang_connections(self):
        """They stay open, but nothing more comes from them."""
        for peer in self.open_connections():
            peer.hung = True

    async def revoke_login(self):
        self.oauth.revoke_all()
        await self.eventsub.revoke()

    @web.middleware
    async def _faults(self, request, handler):
        self.requests.append(request.path)
        if self.down:
            return refusal(500, "Twitch is down")
        if request.path in self.broken_paths:
            return refusal(self.broken_paths[request.path], "Failed on purpose")
        if not self._failures[request.path]:
            return await handler(request)
        response = refusal(self._failures[request.path].pop(0), "Failed on purpose")
        if response.status == 429:
            reset = str(int(time.time()) + 1)
            response.headers.update(
                {"Ratelimit-Limit": "800", "Ratelimit-Remaining": "0", "Ratelimit-Reset": reset}
            )
        return response
