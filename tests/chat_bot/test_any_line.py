"""Any chat line, IRC line or notification gives a result or a refusal, for work in step with its length."""

import gc
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.content.loader import load_catalog
from app.rules.commands.table import MODELS
from chat_bot.parsing.parser import Parsed, Parser
from chat_bot.parsing.text import LONGEST_MESSAGE
from chat_bot.twitch.eventsub.notifications import read_notification
from chat_bot.twitch.inbox import ChatLine
from chat_bot.twitch.irc.messages import delivery, parse_frame

PARSER = Parser(load_catalog().content, aliases={"играть": "join", "攻撃": "attack", "dé": "goto"})
VERBS = [keyword.word for model in MODELS for keyword in model.keywords] + ["играть", "攻撃", "dé"]
PIECES = [
    *VERBS,
    *[
        "c3",
        "\u04413",
        "1",
        "40,60",
        "#7",
        "most-hp",
        "hp<30",
        "boss",
        "kick",
        "@Ada",
        "potion",
        "on",
        "tower",
    ],
    *["KEKW", "Kappa", "Cheer100", ":)", "9" * 30, "1e999", "\u00b2", "\ufdfa", "\ud800", "\x01ACTION"],
    *"!?.,~([<>)]@#%-_\u3002\u3001\u0130\u0301\u034f\x00\U0001f600",
]
TAGS = ["id", "user-id", "display-name", "color", "badges", "emotes", "bits", "msg-id", "login"]
TAGS += ["ban-duration", "target-user-id", "msg-param-viewerCount", "msg-param-mass-gift-count"]
VALUES = [
    "",
    "7",
    "-1",
    "9" * 5000,
    "\u00b2",
    "raid",
    "sub",
    "subgift",
    "submysterygift",
    "\\",
    "25:0-4,9-2/:-",
]

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
pieces = st.tuples(st.sampled_from(["", " ", " "]), st.sampled_from(PIECES) | st.text(max_size=4)).map(
    "".join
)
talk = st.lists(pieces, max_size=7).map("".join)
chat_lines = (
    st.tuples(st.sampled_from(["!", "!", "", "@bo !"]), st.sampled_from(VERBS), talk).map("".join) | talk
)
tags = st.dictionaries(st.sampled_from(TAGS), st.sampled_from(VALUES) | st.text(max_size=6))
irc_lines = st.text() | st.builds(
    "@{} {}{} {}".format,
    tags.map(lambda tags: ";".join(f"{key}={value}" for key, value in tags.items())),
    st.sampled_from(["", ":", ":ada!ada@ada "]),
    st.sampled_from(["PRIVMSG", "USERNOTICE", "CLEARCHAT", ""]),
    st.sampled_from(["", "#keep", "#keep :", "#keep :\x01ACTION "]).flatmap(
        lambda head: talk.map(head.__add__)
    ),
)


def read_irc(frame):
    news = [delivery(message).news for message in parse_frame(frame)]
    return [PARSER.parse(one.text) for one in news if isinstance(one, ChatLine)]


@seeded
@given(chat_lines)
def test_any_chat_line_is_a_command_that_can_be_typed_again_or_a_hint_or_talk(line):
    parsed = PARSER.parse(line)
    if parsed.command:
        assert PARSER.parse(f"!{parsed.command.spelling()}") == Parsed(parsed.command)
    elif parsed.hint:
        assert parsed.hint.startswith("try !")
    assert not (parsed.command and parsed.hint)


@seeded
@given(irc_lines)
def test_any_irc_line_is_read_or_passed_over_and_spoils_no_other(line):
    *_, last = read_irc(f"{line}\r\n@user-id=1 :bo!bo@bo PRIVMSG #keep :!leave\r\n")
    assert last.command.type == "leave"


@seeded
@given(talk.filter(lambda text: "\r\n" not in text), st.sampled_from([0, 100]), st.booleans())
def test_both_readers_make_the_same_of_any_line(text, bits, action):
    typed = f"Kippa {text}"
    sent = f"\x01ACTION {typed}\x01" if action else typed
    (message,) = parse_frame(f"@user-id=1;bits={bits};emotes=25:0-4 :bo!bo@bo PRIVMSG #keep :{sent}\r\n")
    event = {
        "chatter_user_id": "1",
        "chatter_user_login": "bo",
        "message": {"text": sent, "fragments": [{"type": "emote", "text": "Kippa"}]},
        "cheer": {"bits": bits},
    }
    metadata = {"message_id": "1", "subscription_type": "channel.chat.message"}
    assert (
        read_notification({"metadata": metadata, "payload": {"event": event}}).news == delivery(message).news
    )


@settings(seeded, max_examples=30)
@given(chat_lines, talk)
def test_nothing_past_twitchs_longest_message_is_read(line, more):
    full = line.ljust(LONGEST_MESSAGE)
    assert PARSER.parse(full + more * 1000) == PARSER.parse(full)


def cpu_ns(read, text):
    """The best of a few tries, in this thread's own time, which a busy machine does not stretch."""
    tries = []
    gc.disable()
    try:
        for _ in range(3):
            began = time.thread_time_ns()
            read(text)
            tries.append(time.thread_time_ns() - began)
    finally:
        gc.enable()
    return min(tries)


def grows_in_step(read, short, long):
    """Work that grew by the square would take as many times longer again."""
    most = 3 * len(long) / len(short)
    return any(cpu_ns(read, long) < most * cpu_ns(read, short) for _ in range(5))


needs_fine_clock = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows counts CPU time in 16 ms steps"
)


@needs_fine_clock
@pytest.mark.parametrize("start", ["", "@", "attack ", "!attack ", "!goto c3 then ", "!when boss ", "!buy "])
def test_a_chat_line_costs_no_more_than_its_length(start):
    for piece in PIECES[len(VERBS) :]:
        line = start + f"{piece} " * LONGEST_MESSAGE
        assert grows_in_step(PARSER.parse, line[:62], line[:LONGEST_MESSAGE]), ascii(piece)


@needs_fine_clock
@pytest.mark.parametrize(
    "shape",
    [
        "{}",
        "@{} X",
        "@emotes={} PRIVMSG #a :" + "Kappa " * 80,
        "@badges={} PRIVMSG #a :hi",
        "@bits=9999 PRIVMSG #a :{}",
    ],
    ids=["line", "tags", "emotes", "badges", "cheer"],
)
def test_an_irc_line_costs_no_more_than_its_length(shape):
    for piece in ["a", "1", " ", " :", "\\", ";=", ",/", "\r\n", ":0-99", "Cheer1 ", "a1"]:
        short, long = (shape.format(piece * (length // len(piece))) for length in (1000, 16_000))
        assert grows_in_step(read_irc, short, long), piece
