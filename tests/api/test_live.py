"""The viewers' socket, linking a page from chat, and CORS."""

import asyncio
import json
import struct
import time
from unittest.mock import Mock

import aiohttp
import numpy as np
import pytest

from app.master.viewers import browser_links
from app.rules.viewer import Viewer
from app.store.database import StoreError
from extension_api import live
from extension_api.audience import Audience, Watcher
from overlay.broadcast import POSITION_STEPS, RECORD

ADA = Viewer("42", "Ada", "ada")


class Page:
    def __init__(self, api, socket):
        self.api, self.socket = api, socket

    async def hello(self, **fields):
        await self.socket.send_json({"type": "hello", **fields})

    async def next(self, kind, where=lambda _: True):
        """Plays the battle until a message of this type comes. A view's records are under `units`."""
        async with asyncio.timeout(20):
            while True:
                try:
                    message = await self.socket.receive(timeout=0.01)
                except TimeoutError:
                    await self.api.rig.tick()
                    continue
                assert message.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY), "the socket closed"
                if message.type == aiohttp.WSMsgType.TEXT:
                    body = message.json()
                else:
                    end = 4 + struct.unpack_from("<I", message.data)[0]
                    body = json.loads(message.data[4:end]) | {
                        "units": np.frombuffer(message.data[end:], RECORD)
                    }
                if body["type"] == kind and where(body):
                    return body

    async def refusal(self):
        return (await self.next("error"))["error"]["code"]


@pytest.fixture
def visit(api):
    api.rig.publishes = True

    async def open_page(**hello):
        page = Page(api, await api.client.ws_connect("/api/v1/live"))
        await page.hello(**hello)
        return page

    return open_page


async def say(api, viewer, text):
    api.rig.chat.hear(viewer, text)
    await api.rig.host.commands_served()


async def offer(api):
    status, body = await api.call("POST", "/api/v1/links")
    assert status == 201
    return body


async def test_the_field_is_published_only_while_someone_watches(api, visit):
    await say(api, ADA, "!join mage")
    await api.rig.tick()
    assert api.rig.world.cues is None

    page = await visit()
    assert (await page.next("welcome"))["you"] == "watcher"
    cast, field = await page.next("cast"), await page.next("field")
    unit = api.rig.host.battle.roster.heroes["42"].fighter.id
    assert cast["plates"][str(unit)][:2] == ["42", "Ada"]
    (record,) = field["units"][field["units"]["id"] == unit]
    assert cast["looks"][record["look"]]["sprite"] == "mage"
    assert 10 < record["x"] / POSITION_STEPS < 50

    late = await visit()
    assert (await late.next("cast"))["plates"] == cast["plates"]
    await page.socket.close()
    await late.socket.close()
    async with asyncio.timeout(20):
        while api.rig.world.cues is not None:
            await asyncio.sleep(0.01)
            await api.rig.tick()


async def test_a_slow_client_gets_the_newest_frame_and_everyone_the_same_bytes():
    class Quiet:
        def listen(self, listener):
            self.listener = listener

    audience, seats = Audience(Quiet()), [Watcher(), Watcher()]
    for seat in seats:
        audience.add(seat, None)
    audience.show(b"cast", is_roster=True)
    for number in range(1000):
        audience.show(newest := b"%d" % number, is_roster=False)
    assert all(seat.field is newest and seat.cast == b"cast" for seat in seats)


@pytest.mark.parametrize(("seats", "frames"), [(4, 10), (5, 5)])
async def test_a_server_that_falls_behind_halves_a_crowds_frames(seats, frames):
    audience, written, looked = Audience(Mock()), [], asyncio.Event()
    for _ in range(seats):
        audience.add(seat := Watcher(), None)
    seat.write_now, seat.has_news = lambda message: not written.append(message), looked.set
    time.sleep(0.3)  # noqa: ASYNC251 (the loop falls behind)
    await looked.wait()
    for number in range(11):
        audience.show(b"view", is_roster=not number)
    assert len(written) == 1 + frames


@pytest.mark.parametrize("size", [0, 108, 109, 2**16 - 18, 2**16 - 17])
async def test_a_view_of_any_size_arrives_whole(api, size):
    socket = await api.client.ws_connect("/api/v1/live")
    await socket.send_json({"type": "hello"})
    assert [(await socket.receive_json())["type"] for _ in range(2)] == ["welcome", "online"]
    for kind in (b"C", b"F", b"F"):
        api.rig.host.receive(kind + (view := b"seventeen bytes: " + bytes(size)))
        assert await socket.receive_bytes() == view


async def test_a_page_outlasts_a_moment_in_which_its_hero_cannot_be_read(api, visit, monkeypatch):
    page = await visit(token=api.token())
    await page.next("me")
    troubles, profile_of = [StoreError()] * 2, api.rig.host.command_handler.profile_of

    async def now_and_then(user_id):
        if troubles:
            raise troubles.pop()
        return await profile_of(user_id)

    monkeypatch.setattr(api.rig.host.command_handler, "profile_of", now_and_then)
    await api.command("join")
    assert (await page.next("me"))["hero"]["on_field"] and not troubles
    assert (await page.next("outcome"))["state"] == "done"


async def test_a_client_that_never_reads_holds_nobody_up(api, visit):
    await visit()
    reader = await visit()
    await reader.next("cast")
    for _ in range(200):
        api.rig.host.receive(b"F" + bytes(200_000))
        await asyncio.sleep(0)
    assert await api.command("join") == (202, {"id": "1"})


async def test_a_player_sees_each_commands_fate_and_chat_hears_none_of_it(api, visit):
    said_in_chat = []
    api.rig.host.on_reply = said_in_chat.append
    page = await visit(token=api.token())
    assert (await page.next("me"))["hero"] is None

    async def fates(command_id, count):
        outcomes = [await page.next("outcome", lambda o: o["id"] == command_id) for _ in range(count)]
        return [(outcome["state"], outcome["text"]) for outcome in outcomes]

    await api.command("join", command_id="j", **{"class": "mage"})
    assert await fates("j", 1) == [("done", "")]
    await api.command("goto", command_id="g", place="gate")
    assert await fates("g", 2) == [("queued", ""), ("done", "")]
    assert await api.command("skill", command_id="locked", slot=4) == (409, "not_possible")
    assert await fates("locked", 1) == [("refused", "Meteor comes at level 5")]

    await api.command("skill", command_id="s", slot=1)
    hero = (await page.next("me", lambda me: me["hero"]["queue"]))["hero"]
    assert (hero["queue"], hero["order"]) == ([{"type": "skill", "slot": 1}], "goto gate")
    assert [(b["name"], b["unlocks_at"]) for b in hero["skills"]][1:3] == [
        ("Frostbolt", None),
        ("Frost Nova", 3),
    ]
    assert await fates("s", 2) == [("queued", ""), ("refused", "found no target")]
    await api.command("why", command_id="w")
    assert (await fates("w", 2))[1] == ("done", "your hero has no target now")
    assert not said_in_chat


async def test_cooldowns_and_the_last_reward_reach_the_page(api, visit):
    page = await visit(token=api.token())
    await api.command("join", **{"class": "ranger"})
    while not api.rig.host.battle.roster.heroes["42"].last_reward:
        await api.rig.tick()
    hero = (await page.next("me", lambda me: me["hero"] and me["hero"]["last_reward"]))["hero"]
    assert hero["last_reward"]["wave"] == 1
    assert hero["xp"] / 2 < hero["last_reward"]["xp"] <= hero["xp"]  # The rest is for its work in the break.
    assert hero["skills"][0]["ready_at_ms"] > 20_000


async def test_the_page_is_told_when_the_stream_is_offline(api, visit):
    page = await visit()
    assert (await page.next("online"))["online"]
    api.rig.host.battle.clock.disconnect()
    message = await page.socket.receive(timeout=20)
    while message.type != aiohttp.WSMsgType.TEXT:
        message = await page.socket.receive(timeout=20)
    assert message.json() == {"type": "online", "online": False}


async def test_sharing_identity_and_a_refreshed_token_need_no_new_socket(api, visit):
    page = await visit(token=api.token(user_id=None))
    assert (await page.next("welcome"))["you"] == "unshared"
    await page.next("field")
    await page.hello(token=api.token(exp=time.time() + 2))
    assert (await page.next("welcome"))["you"] == "player"
    assert await page.refusal() == "expired_token"


async def test_a_socket_with_a_bad_hello_is_refused(api, visit):
    cases = [
        ({"token": api.token(key=b"wrong".ljust(64))}, "bad_token"),
        ({"token": api.token(role="external")}, "not_allowed"),
        ({"token": api.token(channel_id="7"), "channel": "keep"}, "unknown_channel"),
        ({"token": "link_guess"}, "bad_token"),
        ({"channel": "other"}, "unknown_channel"),
        ({"type": "howdy"}, "malformed"),
    ]
    assert [await (await visit(**hello)).refusal() for hello, _ in cases] == [code for _, code in cases]


async def test_sockets_are_limited_in_all_for_each_viewer_and_in_silence(api, visit, monkeypatch):
    monkeypatch.setattr(live, "HELLO_SECONDS", 0.05)
    silent = await api.client.ws_connect("/api/v1/live")
    assert (await silent.receive(timeout=20)).type == aiohttp.WSMsgType.CLOSE
    monkeypatch.setattr(live, "HELLO_SECONDS", 20)
    for _ in range(live.MOST_SOCKETS_PER_VIEWER):
        await (await visit(token=api.token())).next("welcome")
    assert await (await visit(token=api.token())).refusal() == "too_many_sockets"
    monkeypatch.setattr(live, "MOST_SOCKETS", live.MOST_SOCKETS_PER_VIEWER)
    assert await api.call("GET", "/api/v1/live") == (429, "too_many_sockets")


async def test_a_code_typed_in_chat_links_the_page_once_and_unlink_revokes_it(api, visit):
    link = await offer(api)
    page = await visit(token=link["token"])
    assert (await page.next("welcome"))["you"] == "pending"
    assert await api.command("join", token=link["token"]) == (401, "link_pending")

    await say(api, ADA, f"!link {link['code']}")
    await say(api, Viewer("66", "Copycat"), f"!link {link['code']}")
    assert (await page.next("welcome"))["you"] == "player"
    await api.command("join", token=link["token"])
    assert (await api.call("GET", "/api/v1/me", link["token"]))[1]["name"] == "Ada"
    assert set(api.rig.host.battle.roster.heroes) == {"42"}

    await say(api, Viewer("42", "Renamed"), "!stats")
    await api.command("stop", token=link["token"])
    assert (await api.call("GET", "/api/v1/me", link["token"]))[1]["name"] == "Renamed"
    await say(api, ADA, "!unlink")
    assert await page.refusal() == "bad_token"
    assert await api.command("leave", token=link["token"]) == (401, "bad_token")


async def test_a_code_lapses_and_cannot_be_typed_over_http(api, visit):
    link = await offer(api)
    assert await api.command("link", code=link["code"].lower()) == (409, "not_possible")
    page = await visit(token=link["token"])
    await page.next("welcome")
    api.rig.now_ms += browser_links.CODE_SECONDS * 1000
    assert await page.refusal() == "expired_token"
    await say(api, ADA, f"!link {link['code']}")
    assert await api.call("GET", "/api/v1/me", link["token"]) == (401, "bad_token")


async def test_a_flood_of_requests_for_codes_leaves_a_viewer_theirs_and_the_next_viewer_one(api, visit):
    shown, never_shown = await offer(api), await offer(api)
    await (await visit(token=shown["token"])).next("welcome")

    flood = [api.rig.host.links.offer() for _ in range(2 * browser_links.MOST_PENDING)]
    later = await offer(api)

    for viewer, link in (ADA, shown), (Viewer("43", "Bo"), later):
        await say(api, viewer, f"!link {link['code']}")
        assert (await api.command("join", token=link["token"]))[0] == 202
    assert await api.command("join", token=never_shown["token"]) == (401, "bad_token")
    assert sum(api.rig.host.links.is_pending(token) for _, token in flood) < browser_links.MOST_PENDING


async def test_a_flood_that_shows_its_codes_cannot_take_that_of_an_open_page(api):
    links = api.rig.host.links
    _, mine = links.offer()
    for number in range(3 * browser_links.MOST_PENDING):
        links.is_pending(links.offer()[1])
        assert number % 500 or links.is_pending(mine)


async def test_the_store_holds_no_token(api):
    link = await offer(api)
    await say(api, ADA, f"!link {link['code']}")
    rows = await api.rig.database.run(
        lambda connection: connection.exec_driver_sql("SELECT * FROM links").all()
    )
    assert len(rows) == 1
    assert link["token"] not in str(rows)


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("https://abc123.ext-twitch.tv", True),
        ("http://localhost:8080", True),
        ("https://abc123.ext-twitch.tv.example", False),
        ("http://abc123.ext-twitch.tv", False),
    ],
)
async def test_cors_admits_the_extensions_origin_on_answers_and_errors_alike(api, origin, allowed):
    preflight = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    for method, headers in (("OPTIONS", preflight), ("POST", {"Origin": origin})):
        response = await api.client.request(method, "/api/v1/commands", headers=headers)
        assert response.headers.get("Access-Control-Allow-Origin") == (origin if allowed else None)
