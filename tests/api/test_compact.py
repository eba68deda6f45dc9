"""View 2: a page that is sent changes knows just what a page that is sent everything knows."""

import asyncio
import json
import struct
import subprocess
import time
from pathlib import Path
from random import Random
from unittest.mock import AsyncMock, Mock

import pytest

from app.rules.viewer import Viewer
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.simulated_viewers import SimulatedViewers
from extension_api.audience import Audience, Watcher
from extension_api.compact.records import RECORD_BYTES
from extension_api.hero_messages import HeroMessages
from overlay.broadcast import RECORD
from tests.support.programs import require

DECODER = Path(__file__).parents[1] / "web/decode.js"


def decoded(*pages):
    require("node")
    given = [[{"text": m} if isinstance(m, str) else {"hex": m.hex()} for m in page] for page in pages]
    ran = subprocess.run(
        ["node", DECODER], input=json.dumps(given), capture_output=True, encoding="utf-8", check=False
    )
    assert not ran.returncode, ran.stderr
    return json.loads(ran.stdout)


def as_known(messages):
    """At each field, all that a page knows: the cast, the HUD's changes that stand, and the field."""
    known = []
    for message in messages:
        if message["type"] == "cast":
            cast, hud_changes = message, None
        elif message["type"] == "field":
            hud_changes = message.get("hud_changes", hud_changes)
            cues = sorted(message["cues"], key=lambda cue: json.dumps(cue, sort_keys=True))
            known.append((cast, message | {"hud_changes": hud_changes, "cues": cues}))
    return known


class Client:
    """A socket's end of an audience, on a line that may stall."""

    def __init__(self, audience):
        self.stalled, self.heard, self._watcher = False, [], Watcher()
        self._watcher.wants_changes, self._watcher.write_now = True, self._write
        audience.add(self._watcher, None)

    def _write(self, framed):
        if not self.stalled:
            self.heard.append(framed[{126: 4, 127: 10}.get(framed[1], 2) :])
        return not self.stalled

    def catch_up(self):
        if not self.stalled:
            self.heard += filter(None, (self._watcher.roster, self._watcher.field))
            self._watcher.roster = self._watcher.field = b""


def any_json(dice, depth=3):
    match dice.randrange(6 if depth else 4):
        case 4:
            return [any_json(dice, depth - 1) for _ in range(dice.randrange(3))]
        case 5:
            keys = dice.sample(["a", "0", "", "__proto__", "length"], dice.randrange(4))
            return {key: any_json(dice, depth - 1) for key in keys}
    return dice.choice([None, True, 0, 7, -2.5, "", "Zoë 🐉", '"]'])


def any_cue(dice, now_ms):
    def point():
        return [dice.choice([dice.randrange(-500, 12_000) / 100, 400]) for _ in range(2)]

    own = dice.choice(
        [
            {"cue": "Amount", "unit": dice.getrandbits(33), "amount": dice.getrandbits(17), "kind": "hit"},
            {"cue": "Shot", "effect": f"arrow{dice.randrange(400)}", "flight_ms": dice.randrange(900)},
            {"cue": "Burst", "effect": "nova", "radius": dice.randrange(400) / 3},
            {"cue": "OfALaterRelease", "says": any_json(dice)},
        ]
    )
    return {"time_ms": now_ms - dice.choice([0, 50, -50, 40_000]), "at": point(), "source": point(), **own}


def packed(header, records=b""):
    text = json.dumps(header).encode()
    return struct.pack("<I", len(text)) + text + records


def any_views(dice, count):
    """Units come, go, change and swap rows; the clock jumps; the headers take any shape."""
    units, now_ms = [], dice.choice([0, 2**40])
    for number in range(count):
        if not number or dice.random() < 0.2:
            yield packed({"type": "cast", dice.choice("xy"): any_json(dice), "town": any_json(dice)}), True
        units = [unit for unit in units if dice.random() > 0.05] if dice.random() > 0.03 else []
        for _ in range(dice.choice([0, 0, 1, 9])):
            unit = bytearray(struct.pack("<I", dice.randrange(2000)) + dice.randbytes(RECORD_BYTES - 4))
            units.insert(dice.randint(0, len(units)), unit)
        for unit in dice.sample(units, len(units) // 2):
            unit[dice.randrange(4, RECORD_BYTES)] = dice.randrange(256)
        if dice.random() < 0.05:
            dice.shuffle(units)
        now_ms += dice.choice([100, 100, 100, 0, -5000, 65_535, 65_536])
        header = {"type": "field", "time_ms": now_ms, "number": number, "status": any_json(dice)}
        header["cues"] = [any_cue(dice, now_ms) for _ in range(dice.choice([0, 3, 20]))]
        header["headlines"] = [line // 2 for line in range(number // 3, number // 2)][-5:]
        if dice.random() < 0.3:
            header["hud_changes"] = {".a": any_json(dice)}
        yield packed(header, b"".join(units)), False


def test_the_records_are_the_overlays():
    assert (RECORD.itemsize, RECORD.fields["id"]) == (RECORD_BYTES, (RECORD["id"], 0))


@pytest.mark.parametrize("seed", range(3))
async def test_any_views_decode_to_themselves_for_steady_late_and_stalling_pages(seed):
    dice, audience = Random(seed), Audience(Mock())
    views, steady, others = list(any_views(dice, 120)), Client(audience), []
    for place, (view, is_roster) in enumerate(views):
        if place % 40 == 7:
            others.append(Client(audience))
        audience.show(view, is_roster=is_roster)
        for client in others:
            client.stalled ^= dice.random() < 0.2
        for client in steady, *others:
            client.catch_up()

    sent, *pages = map(as_known, decoded([view for view, _ in views], *(c.heard for c in (steady, *others))))

    assert pages[0] == sent
    assert all(0 < len(page) < len(sent) for page in pages[1:])
    for page in pages[1:]:
        assert page == [sent[field["number"]] for _, field in page]


async def test_a_view_that_cannot_be_read_costs_only_itself():
    dice, audience = Random(1), Audience(Mock())
    client, views = Client(audience), list(any_views(dice, 30))
    field = {"time_ms": 0, "cues": []}
    bad = [
        b"",
        b"\xff" * 9,
        packed([]),
        packed({}),
        packed(field, b"short"),
        packed(field | {"time_ms": "noon"}),
        packed(field | {"cues": [{"at": [1e308, 0], "source": [0, 0], "time_ms": 0}]}),
        packed(field | {"cues": [{"at": None, "source": None, "time_ms": 0}]}),
    ]
    for place, (view, is_roster) in enumerate(views):
        audience.show(view, is_roster=is_roster)
        client.catch_up()
        audience.show(bad[place % len(bad)], is_roster=False)

    sent, heard = decoded([view for view, _ in views], client.heard)
    assert [message["records"] for message in heard] == [message["records"] for message in sent]


async def test_any_run_of_heroes_decodes_to_itself():
    dice, messages = Random(1), HeroMessages(as_changes=True)
    channel, sent, told = Mock(bars=lambda _: False), [], []
    for number in range(200):
        hero = {"hp": number, "bag": any_json(dice), dice.choice("xy"): 1} if number % 30 else None
        channel.hero_json = AsyncMock(return_value=json.dumps(hero) if hero else "")
        sent.append(hero)
        told.append(await messages.news(channel, Viewer("42", "Ada")))
        assert not await messages.news(channel, Viewer("42", "Ada"))

    assert [message["hero"] for message in decoded(told)[0]] == sent


async def test_a_player_in_a_real_fight_of_twelve_knows_the_same_for_a_fifth_of_the_bytes(api):
    api.rig.publishes, crowd = True, SimulatedViewers(11, 1, "!")
    await api.command("join")
    pages = {view: [] for view in (1, 2)}

    async def watch(view):
        async with api.client.ws_connect("/api/v1/live") as socket:
            await socket.send_json({"type": "hello", "token": api.token(), "view": view})
            async for message in socket:
                pages[view].append(message.data)

    watching = [asyncio.create_task(watch(view)) for view in pages]
    async with asyncio.timeout(20):
        while not all(pages.values()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    while api.rig.now_ms < 40_000:
        for viewer, text in crowd.lines(api.rig.now_ms):
            api.rig.chat.hear(viewer, text)
        await api.rig.tick()
        await asyncio.sleep(0)
    await api.command("stance", name="normal", command_id="last")
    async with asyncio.timeout(20):
        while not all('"id":"last"' in str(page[-3:]) for page in pages.values()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    for task in watching:
        task.cancel()

    whole, changes = decoded(*pages.values())
    assert as_known(changes) == as_known(whole)
    assert {"Amount", "Shot", "Burst"} <= {c["cue"] for _, field in as_known(whole) for c in field["cues"]}
    heroes = [[message for message in page if message["type"] == "me"] for page in (whole, changes)]
    assert heroes[0][-1] == heroes[1][-1] != heroes[1][0]
    assert sum(map(len, pages[2])) < sum(map(len, pages[1])) / 5


async def test_a_hero_that_is_told_from_its_vitals_is_the_hero_that_would_be_read(api):
    channel, messages = LocalChannel(api.rig.host, "", lambda: "1000"), HeroMessages(as_changes=True)
    ada, crowd, told, read, cheap = Viewer("sim-1", "Ada"), SimulatedViewers(1, 1, "!"), [], [], 0
    while cheap < 5:
        assert api.rig.now_ms < 300_000
        for viewer, text in crowd.lines(api.rig.now_ms):
            api.rig.chat.hear(viewer, text)
        await api.rig.tick()
        if (stamp := channel.hero_stamp(ada.user_id)) == messages.stamp:
            continue
        vital = messages.vital_news(stamp)
        cheap += bool(vital)
        if message := (await messages.news(channel, ada) if vital is None else vital.decode()):
            told.append(message)
            read.append(json.loads(await channel.hero_json(ada.user_id) or "null"))

    assert [message["hero"] for message in decoded(told)[0]] == read
    assert read[-1]["last_reward"]


async def test_a_server_that_stays_behind_sends_a_third_of_the_frames_and_all_of_the_hud():
    audience, looked = Audience(Mock()), asyncio.Event()
    clients = [Client(audience) for _ in range(5)]
    audience.add(watcher := Watcher(), None)
    watcher.has_news = looked.set
    for seconds in 0.3, 0.55:
        looked.clear()
        time.sleep(seconds)  # noqa: ASYNC251 (the loop falls behind)
        await looked.wait()

    audience.show(packed({"type": "cast"}), is_roster=True)
    for number in range(1, 10):
        hud = {"hud_changes": {".a": 1}} if number in (4, 5) else {}
        audience.show(packed({"type": "field", "time_ms": number, "cues": [], **hud}), is_roster=False)
        clients[0].catch_up()

    fields = [(field["time_ms"], field["hud_changes"]) for _, field in as_known(*decoded(clients[0].heard))]
    assert fields == [(3, None), (6, {".a": 1}), (9, {".a": 1})]
