import asyncio

import pytest

from app.rules.commands import CastSkill, Source
from app.rules.viewer import Viewer
from app.store.database import StoreError
from app.store.queries import players
from extension_api import commands
from extension_api.commands import BURST

CHANNEL = "/api/v1/channels/keep"


async def test_a_viewer_who_joins_is_on_the_roster_and_can_read_their_hero(api):
    assert await api.call("GET", "/healthz") == (200, {"status": "ok"})
    assert await api.call("GET", f"{CHANNEL}/roster") == (200, {"heroes": []})
    assert await api.call("GET", "/api/v1/me", api.token()) == (409, "no_hero")

    assert await api.command("join", command_id="a", **{"class": "mage"}) == (202, {"id": "a"})

    _, me = await api.call("GET", "/api/v1/me", api.token())
    assert (me["user_id"], me["class"], me["level"], me["on_field"]) == ("42", "mage", 1, True)
    assert me["hp"] == me["max_hp"] > 0 and me["belt"]
    _, roster = await api.call("GET", "/api/v1/channels/KEEP/roster")
    assert roster == {"heroes": [{key: me[key] for key in ("user_id", "name", "class", "hp")}]}


async def test_a_hero_keeps_the_name_from_chat_and_outlasts_leaving(api):
    api.rig.chat.hear(Viewer("42", "アダ"), "!join")
    assert (await api.command("leave"))[0] == 202
    _, me = await api.call("GET", "/api/v1/me", api.token())
    assert (me["name"], me["on_field"], me["hp"]) == ("アダ", False, None)


async def test_the_leaderboard_is_the_stores_with_the_most_xp_first(api):
    for user_id, xp in (("1", 0), ("2", 10**6)):
        await api.command("join", token=api.token(user_id=user_id))
        await api.rig.database.run(players.change, user_id, lambda profile, xp=xp: setattr(profile, "xp", xp))
    _, board = await api.call("GET", f"{CHANNEL}/leaderboard")
    veteran, newcomer = board["players"]
    assert (veteran["user_id"], veteran["xp"]) == ("2", 10**6) and veteran["level"] > 1
    assert newcomer == {"user_id": "1", "name": "Hero 1", "level": 1, "xp": 0, "gold": 0}


@pytest.mark.parametrize(
    ("method", "path", "answer"),
    [
        ("GET", "/api/v1/channels/other/roster", (404, "unknown_channel")),
        ("GET", "/api/v1/channels/other/leaderboard", (404, "unknown_channel")),
        ("GET", "/nothing", (404, "not_found")),
        ("GET", "/api/v1/commands", (405, "method_not_allowed")),
        ("GET", "/api/v1/me", (401, "bad_token")),
        ("POST", "/api/v1/commands", (401, "bad_token")),
    ],
)
async def test_a_wrong_request_gets_a_json_error(api, method, path, answer):
    assert await api.call(method, path) == answer


async def test_a_malformed_body_is_refused(api):
    bodies = {
        b"": 400,
        b"\xff{": 400,
        b"[" * 4000: 400,
        b"[]": 422,
        b'{"command": {"type": "join"}}': 422,
        b'{"id": "1", "command": {"type": "juggle"}}': 422,
        b'{"id": "1", "command": {"type": "skill", "slot": 5}}': 422,
        b'{"id": "1", "command": {"type": "skill", "slot": true}}': 422,
        b'{"id": "1", "command": {"type": "skill", "slot": 1, "damage": 999}}': 422,
        b'{"id": "1", "command": {"type": "goto", "x": NaN, "y": 1}}': 422,
        b" " * 5000: 413,
    }
    for body, status in bodies.items():
        assert (await api.call("POST", "/api/v1/commands", api.token(), data=body))[0] == status, body


async def test_a_body_that_is_not_encoded_as_it_says_is_malformed(api):
    headers = {"Content-Encoding": "gzip"}
    assert await api.call("POST", "/api/v1/commands", api.token(), headers, data=b"{}") == (400, "malformed")


async def test_what_the_game_declines_is_a_conflict(api):
    assert await api.command("skill", slot=1) == (409, "not_possible")
    assert await api.command("join", **{"class": "jester"}) == (409, "not_possible")


async def test_a_repeated_id_is_applied_once_for_each_viewer(api, monkeypatch):
    await api.command("join")
    submitted, submit = [], api.rig.host.submit
    monkeypatch.setattr(api.rig.host, "submit", lambda *given: submitted.append(given) or submit(*given))

    answers = await asyncio.gather(*(api.command("skill", slot=1, command_id="x") for _ in range(3)))
    assert answers == [(202, {"id": "x"})] * 3
    assert submitted == [(Viewer("42", "", ticket="x"), CastSkill(slot=1), Source.WEB)]

    await api.command("join", command_id="x", token=api.token(user_id="43"))
    assert api.rig.host.battle.roster.heroes.keys() == {"42", "43"}


async def test_a_flood_is_too_fast_for_its_sender_alone_and_for_a_while(api, monkeypatch):
    monkeypatch.setattr(commands, "BURST_SECONDS", 3600)
    assert {(await api.command("help"))[0] for _ in range(BURST)} == {202}
    assert await api.command("help") == (429, "too_fast")
    assert (await api.command("help", token=api.token(user_id="43")))[0] == 202
    monkeypatch.setattr(commands, "BURST_SECONDS", 0)
    assert (await api.command("help"))[0] == 202


@pytest.mark.parametrize(
    ("fault", "answer"), [(StoreError, (503, "store_unavailable")), (RuntimeError, (500, "internal"))]
)
async def test_a_fault_of_ours_is_a_json_error_too(api, monkeypatch, fault, answer):
    async def fail(*_):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(api.rig.database, "run", fail)
        assert await api.call("GET", f"{CHANNEL}/leaderboard") == answer
        assert await api.call("GET", "/api/v1/me", api.token()) == answer
