"""The loopback's IRC, for guests."""

import asyncio
import re

from aiohttp import web

from tests.support.twitch_sockets import Ban, Notice, Peer

_NOTICE_IDS = {"sub_gift": "subgift", "community_sub_gift": "submysterygift"}


class Guest(Peer):
    nick = ""
    wants_tags = False
    wants_commands = False
    joined = False


class IrcService:
    def __init__(self, channel):
        self.channel = channel
        self.peers = []
        self.received = []
        self.refuses_guests = False
        self.may_welcome = asyncio.Event()  # Clear it to hold welcomes back.
        self.may_welcome.set()

    def routes(self):
        return [web.get("/irc", self._serve)]

    def readers(self):
        return [guest for guest in self.peers if guest.joined and guest.hears]

    async def send(self, frame):
        for guest in self.readers():
            await guest.send(frame)

    async def ask_to_move(self):
        await self.send(":tmi.twitch.tv RECONNECT\r\n")

    async def deliver(self, news):
        kind = {Ban: self._ban, Notice: self._notice}.get(type(news), self._line)
        tags, rest = kind(news)
        tags = {key: str(value) for key, value in tags.items() if value is not None}
        for guest in self.readers():
            await guest.send(f"{_tags(guest, tags | {'room-id': self.channel.user_id})}{rest}\r\n")

    def _line(self, line):
        badges = ",".join(f"{badge}/1" for badge in line.badges_in(self.channel))
        tags = {
            "badges": badges,
            "color": line.colour,
            "display-name": line.name,
            "id": line.message_id,
            "user-id": line.user_id,
            "source-room-id": line.source_channel_id,
            "source-badges": line.source_channel_id and badges,
        }
        sender = f"{line.login}!{line.login}@{line.login}.tmi.twitch.tv"
        return tags, f":{sender} PRIVMSG #{self.channel.login} :{line.text}"

    def _ban(self, ban):
        tags = {"target-user-id": ban.user_id, "ban-duration": ban.seconds, "tmi-sent-ts": ban.sent_ms}
        target = f" :user{ban.user_id}" if ban.user_id else ""
        return tags, f":tmi.twitch.tv CLEARCHAT #{self.channel.login}{target}"

    def _notice(self, notice):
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
        return tags, f":tmi.twitch.tv USERNOTICE #{self.channel.login}"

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
        room = f"#{self.channel.login}"
        if command == "CAP" and rest.startswith("REQ :"):
            guest.wants_tags = "twitch.tv/tags" in rest
            guest.wants_commands = "twitch.tv/commands" in rest
            await guest.send(f":tmi.twitch.tv CAP * ACK {rest.removeprefix('REQ ')}\r\n")
        elif command == "NICK" and (self.refuses_guests or not re.fullmatch(r"justinfan\d+", rest)):
            await guest.send(":tmi.twitch.tv NOTICE * :Login authentication failed\r\n")
        elif command == "NICK":
            guest.nick = rest
            await guest.send(f":tmi.twitch.tv 001 {rest} :Welcome\r\n:tmi.twitch.tv 376 {rest} :>\r\n")
        elif command == "JOIN" and guest.nick and rest == room:  # Any other channel gets no answer.
            frame = f":{guest.nick}!{guest.nick}@{guest.nick}.tmi.twitch.tv JOIN {room}\r\n"
            if guest.wants_commands:
                frame += (
                    f"{_tags(guest, {'room-id': self.channel.user_id})}:tmi.twitch.tv ROOMSTATE {room}\r\n"
                )
            await guest.send(frame)
            guest.joined = True
        elif command == "PING":
            await guest.send(f":tmi.twitch.tv PONG tmi.twitch.tv {rest}\r\n")


def _tags(guest, tags):
    escapes = str.maketrans({"\\": "\\\\", " ": "\\s", ";": "\\:", "\r": "\\r", "\n": "\\n"})
    text = ";".join(f"{key}={value.translate(escapes)}" for key, value in tags.items())
    return f"@{text} " if guest.wants_tags else ""
