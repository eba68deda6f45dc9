import asyncio
import logging
import sys
from pathlib import Path

import pytest

from app.rules.channel_events import Banned
from app.rules.viewer import Reply, Viewer
from chat_bot.twitch.auth.tokens import FILE_NAME
from tests.support.twitch import wait_until

PRIVMSG = "@id={};user-id=42;display-name={} :ada!ada@ada.tmi.twitch.tv PRIVMSG #keepstreamer {}\r\n"


async def test_one_frame_can_hold_every_form_of_line(stream, twitch):
    await stream.start()
    endings = ["!join", ":\x01ACTION !skill 1\x01", "::) a :b"]
    await twitch.irc.send("".join(PRIVMSG.format(n, "Ada", text) for n, text in enumerate(endings)))
    await twitch.irc.send(PRIVMSG.format(9, "Ada", ":caf\xe9").encode("latin-1"))
    assert await stream.heard() == ["!join", "!skill 1", ":) a :b", "caf\ufffd"]


async def test_tag_escapes_are_undone(stream, twitch):
    await stream.start()
    await twitch.irc.send(PRIVMSG.format(1, r"A\sd\:a\\s\s", ":hi"))
    await wait_until(lambda: stream.messages)
    assert stream.messages[0][0].name == "A d;a\\s"


async def test_a_viewer_cannot_forge_a_line(stream, twitch):
    await stream.start()
    text = "hi\u2028\x85RECONNECT\u2028@user-id=1 :x!x@x PRIVMSG #keepstreamer :!leave"
    await twitch.say("42", "Ada", text)
    assert await stream.heard() == [text]


async def test_a_ping_is_answered(stream, twitch):
    await stream.start()
    await twitch.irc.send("PING :tmi.twitch.tv\r\n")
    await wait_until(lambda: twitch.irc.received[-1].startswith("PONG"))
    assert twitch.irc.received[-1] == "PONG :tmi.twitch.tv"


async def test_a_reconnect_request_is_followed(stream, twitch):
    await stream.start()
    await twitch.irc.send(":tmi.twitch.tv RECONNECT\r\n" + PRIVMSG.format(1, "Ada", ":last words"))
    await wait_until(lambda: len(twitch.irc.peers) == 2)
    assert await stream.heard() == ["last words"]


async def test_notices_with_missing_or_odd_tags_cost_nothing(stream, twitch):
    await stream.start()
    for tags in ["msg-id=raid", "msg-id=sub", "msg-id=submysterygift;msg-param-mass-gift-count=-1", "a"]:
        await twitch.irc.send(f"@{tags} :tmi.twitch.tv USERNOTICE #keepstreamer\r\n")
    await twitch.irc.send("@target-user-id=7;ban-duration=soon :tmi.twitch.tv CLEARCHAT #keepstreamer :x\r\n")

    assert await stream.heard() == []
    assert stream.events == [Banned("7")]
    assert len(twitch.irc.peers) == 1


async def test_a_refused_guest_is_pointed_to_login(stream, twitch):
    twitch.irc.refuses_guests = True
    stream.launch()
    await stream.told("chatkeep login", logging.WARNING)
    assert twitch.readers() == []


async def test_a_guest_drops_replies_and_takes_up_a_new_login_without_a_restart(stream, twitch):
    await stream.start()
    stream.bot.reply(Reply(Viewer("42", "Ada"), "as a guest", asked=True))

    stream.log_in()
    await stream.told("as keepstreamer")
    await wait_until(lambda: not twitch.irc.readers())
    stream.bot.reply(Reply(Viewer("43", "Bo"), "logged in", asked=True))
    await wait_until(lambda: twitch.sent)

    assert twitch.sent == ["[Keep] @Bo logged in"]


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"[]", b'{"login": "ada"}'])
async def test_a_damaged_login_file_means_guest_reading(stream, twitch, content):
    (stream.data_dir / FILE_NAME).write_bytes(content)
    await stream.start()
    assert "chatkeep login" in stream.console(logging.WARNING)[0]
    assert twitch.irc.readers()
    assert "cannot be read" in stream.bot.status.detail


GUEST_PROGRAM = """
import asyncio, pathlib, sys
import chat_bot.login
from app.config import load_settings
from chat_bot.bot import ChatBot

async def main():
    heard = asyncio.Event()
    settings = load_settings(flags={"twitch": {"channel": sys.argv[1]}})
    bot = ChatBot(settings, pathlib.Path(sys.argv[2]), lambda *_: heard.set())
    task = asyncio.create_task(bot.run())
    await heard.wait()
    print("twitchio" in sys.modules)

asyncio.run(main())
"""


async def test_a_guest_never_loads_twitchio(twitch, tmp_path, monkeypatch):
    for name, url in twitch.variables().items():
        monkeypatch.setenv(name, url)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    command = [sys.executable, "-c", GUEST_PROGRAM, twitch.channel, str(tmp_path)]
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, stdout=pipe, stderr=pipe)
    try:
        await twitch.wait_for_reader()
        await twitch.say("42", "Ada", "!join")
        output, errors = await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
    assert (output.strip(), errors) == (b"False", b"")
