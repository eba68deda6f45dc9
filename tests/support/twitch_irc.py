"""The loopback's IRC, for guests."""

import asyncio
import re
import time
from collections import defaultdict

from aiohttp import web

from tests.support.twitch_sockets import Ban, Notice, Peer

_NOTICE_IDS = {"sub_gift": "subgift", "community_sub_gift": "submysterygift"}


class Guest(Peer):
    nick = ""
    wants_tags = False
    wants_commands = False

    def __init__(self, request):
        super().__init__(request)
        self.rooms = set()


class IrcService:
    def __init__(self, channel):
        self.channels = {channel.login: channel}
        self.suspended = set()
        self.broken_rules = []
        self.window_s = 10
        self.most_in_window = {"JOIN": 20, "NICK": 20}  # Over all guests, as if Twitch counted by address.
        self.most_rooms = 100
        self._attempts_s = defaultdict(list)
        self.peers = []
        self.received = []
        self.refuses_guests = False
        self.may_welcome = asyncio.Event()  # Clear it to hold welcomes back.
        self.may_welcome.set()

    def routes(self):
        return [web.get("/irc", self._serve)]

    def readers(self, login=None):
        """Of that channel, or of any."""
        return [
            guest for guest in self.peers if guest.hears and (login in guest.rooms if login else guest.rooms)
        ]

    async def put_out(self, login):
        for guest in self.readers(login):
            await self._part(guest, login)

    async def send(self, frame):
        for guest in self.readers():
            await guest.send(frame)

    async def ask_to_move(self):
        await self.send(":tmi.twitch.tv RECONNECT\r\n")

    async def deliver(self, news, login):
        channel = self.channels[login]
        kind = {Ban: self._ban, Notice: self._notice}.get(type(news), self._line)
        tags, rest = kind(news, channel)
        tags = {key: str(value) for key, value in tags.items() if value is not None}
        for guest in self.readers(login):
            await guest.send(f"{_tags(guest, tags | {'room-id': channel.user_id})}{rest}\r\n")

    def _line(self, line, channel):
        badges = ",".join(f"{badge}/1" for badge in line.badges_in(channel))
        tags = {
            "badges": badges,
            "color": line.colour,
            "display-name": line.name,
            "emotes": "/".join(f"{n}:{_places(line.text, emote)}" for n, emote in enumerate(line.emotes, 25)),
            "bits": line.bits or None,
            "id": line.message_id,
            "user-id": line.user_id,
            "source-room-id": line.source_channel_id,
            "source-badges": line.source_channel_id and badges,
        }
        sender = f"{line.login}!{line.login}@{line.login}.tmi.twitch.tv"
        return tags, f":{sender} PRIVMSG #{channel.login} :{line.sent_text}"

    def _ban(self, ban, channel):
        tags = {"target-user-id": ban.user_id, "ban-duration": ban.seconds, "tmi-sent-ts": ban.sent_ms}
        target = f" :user{ban.user_id}" if ban.user_id else ""
        return tags, f":tmi.twitch.tv CLEARCHAT #{channel.login}{target}"

    def _notice(self, notice, channel):
        name = notice.name if notice.user_id else "AnAnonymousGifter"
        tags = {
            "badges": "",
            "color": "",
            "display-name": name,
            "login": name.lower(),
            "id": notice.message_id,
            "user-id": notice.user_id or "274598607",
            "msg-id": _NOTICE_IDS.get(notice.kind, notice.kind),
            "source-room-id": notice.source_channel_id,
        }
        if notice.kind == "raid":
            tags["msg-param-viewerCount"] = notice.count
        if notice.kind == "community_sub_gift":
            tags["msg-param-mass-gift-count"] = notice.count
        if notice.kind in _NOTICE_IDS:
            tags["msg-param-origin-id"] = notice.bomb_id or f"origin {notice.message_id}"
        return tags, f":tmi.twitch.tv USERNOTICE #{channel.login}"

    async def _serve(self, request):
        guest = Guest(request)
        await guest.socket.prepare(request)
        self.peers.append(guest)
        async for frame in guest.incoming():
            await self.may_welcome.wait()
            for line in filter(None, frame.split("\r\n")):
                self.received.append(line)
                await self._answer(guest, *line.partition(" ")[::2])
        return await guest.finish()

    async def _answer(self, guest, command, rest):
        if command in self.most_in_window and not self._within_limit(command):
            self.broken_rules.append(f"{command} {rest}: too many in {self.window_s} s")
        elif command == "CAP" and rest.startswith("REQ :"):
            guest.wants_tags = "twitch.tv/tags" in rest
            guest.wants_commands = "twitch.tv/commands" in rest
            await guest.send(f":tmi.twitch.tv CAP * ACK {rest.removeprefix('REQ ')}\r\n")
        elif command == "NICK" and (self.refuses_guests or not re.fullmatch(r"justinfan\d+", rest)):
            await guest.send(":tmi.twitch.tv NOTICE * :Login authentication failed\r\n")
        elif command == "NICK":
            guest.nick = rest
            await guest.send(f":tmi.twitch.tv 001 {rest} :Welcome\r\n:tmi.twitch.tv 376 {rest} :>\r\n")
        elif command == "JOIN" and guest.nick:
            await self._join(guest, rest.removeprefix("#"))
        elif command == "PART" and rest.removeprefix("#") in guest.rooms:
            await self._part(guest, rest.removeprefix("#"))
        elif command == "PING":
            await guest.send(f":tmi.twitch.tv PONG tmi.twitch.tv {rest}\r\n")

    async def _join(self, guest, login):
        if len(guest.rooms) >= self.most_rooms:
            self.broken_rules.append(f"JOIN #{login}: already in {self.most_rooms} channels")
        elif login in self.suspended:
            tags = _tags(guest, {"msg-id": "msg_channel_suspended"})
            await guest.send(f"{tags}:tmi.twitch.tv NOTICE #{login} :This channel has been suspended.\r\n")
        elif login in self.channels:  # Any other gets no answer.
            frame = f":{guest.nick}!{guest.nick}@{guest.nick}.tmi.twitch.tv JOIN #{login}\r\n"
            if guest.wants_commands:
                tags = _tags(guest, {"room-id": self.channels[login].user_id})
                frame += f"{tags}:tmi.twitch.tv ROOMSTATE #{login}\r\n"
            await guest.send(frame)
            guest.rooms.add(login)

    async def _part(self, guest, login):
        guest.rooms.remove(login)
        await guest.send(f":{guest.nick}!{guest.nick}@{guest.nick}.tmi.twitch.tv PART #{login}\r\n")

    def _within_limit(self, command):
        now_s = time.monotonic()
        recent_s = [moment_s for moment_s in self._attempts_s[command] if moment_s > now_s - self.window_s]
        self._attempts_s[command] = [*recent_s, now_s]
        return len(recent_s) < self.most_in_window[command]


def _places(text, emote):
    found = re.finditer(rf"(?<!\S){re.escape(emote)}(?!\S)", text)
    return ",".join(f"{one.start()}-{one.end() - 1}" for one in found)


def _tags(guest, tags):
    escapes = str.maketrans({"\\": "\\\\", " ": "\\s", ";": "\\:", "\r": "\\r", "\n": "\\n"})
    text = ";".join(f"{key}={value.translate(escapes)}" for key, value in tags.items())
    return f"@{text} " if guest.wants_tags else ""
