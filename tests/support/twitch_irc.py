"""The loopback's IRC, for guests."""

import re

from aiohttp import web

from tests.support.twitch_sockets import Peer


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

    def routes(self):
        return [web.get("/irc", self._serve)]

    def readers(self):
        return [guest for guest in self.peers if guest.joined and guest.hears]

    async def send(self, frame):
        for guest in self.readers():
            await guest.send(frame)

    async def deliver(self, line):
        tags = {
            "badges": "broadcaster/1" if line.user_id == self.channel.user_id else "",
            "color": line.colour,
            "display-name": line.name,
            "id": line.message_id,
            "room-id": self.channel.user_id,
            "user-id": line.user_id,
        }
        if line.source_channel_id:
            tags["source-room-id"] = line.source_channel_id
        sender = f"{line.login}!{line.login}@{line.login}.tmi.twitch.tv"
        for guest in self.readers():
            await guest.send(f"{_tags(guest, tags)}:{sender} PRIVMSG #{self.channel.login} :{line.text}\r\n")

    async def _serve(self, request):
        guest = Guest(request)
        await guest.socket.prepare(request)
        self.peers.append(guest)
        async for frame in guest.incoming():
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
