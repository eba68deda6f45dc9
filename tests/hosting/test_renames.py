"""A hosted channel that is renamed, a login that changes hands, and what outlasts a server."""

import aiohttp
import pytest

from app.cluster import ownership
from app.runtime.api import hosted_game
from app.runtime.hosted.key_format import new_key
from app.runtime.hosted.server import started
from app.store.queries import channel_ids
from app.store.queries import ownership as ownership_queries
from app.toml_files import InputError
from tests.support.overlay import PlainOverlay
from tests.support.twitch import wait_until
from tests.support.twitch_oauth import Account


@pytest.fixture(autouse=True)
def fresh_logins(monkeypatch):
    monkeypatch.setattr(hosted_game, "LOGIN_KEPT_MS", 0)


async def moderate(service, channel, line):
    await service.twitch.say("9", "Mod", f"!keep {line}", channel=channel, badges=["moderator"])


async def until_followed(service, server, login, twitch_id, key):
    """Its first overlay is cut off, and a real one would come back by itself."""
    service.twitch.irc.channels[login] = Account(twitch_id, login)
    async with PlainOverlay(service.http, server.port, login, key, "one") as overlay:
        await wait_until(lambda: overlay.socket.closed)
    await service.until(
        lambda: service.database.run(channel_ids.twitch_id_of, login), lambda known: known == twitch_id
    )


async def test_a_renamed_channel_keeps_its_heroes_blocks_links_and_key(service):
    server, old_key = await service.server(), service.key("old")
    overlay = await service.overlay(server, "old", old_key)
    for user_id in "12":
        await service.join(server, "old", user_id)
    _, link = await service.call(server, "POST", "/api/v1/links", json={"channel": "old"})
    await service.twitch.say("1", "Viewer1", f"!link {link['code']}", channel="old")
    await moderate(service, "old", "block viewer2")
    token = await service.token(server, "old", "1")
    await service.until(lambda: service.leaders(server, "old"), lambda leaders: set(leaders) == {"1"})
    await service.until(
        lambda: service.call(server, "GET", "/api/v1/me", link["token"]), lambda got: got[0] == 200
    )
    await overlay.close()

    await until_followed(service, server, "new", service.channel_ids["old"], service.key("new"))
    async with PlainOverlay(service.http, server.port, "old", old_key, "one"):
        await wait_until(lambda: server.chat.is_reading("new") and "old" not in server.ownership.owned)
        await service.twitch.say("2", "Viewer2", "!join", channel="new")
        await service.join(server, "new", "3")
        for login in ("old", "new"):
            assert (
                await service.roster(server, login) == set(await service.leaders(server, login)) == {"1", "3"}
            )
        for each in (token, link["token"]):
            assert (await service.call(server, "GET", "/api/v1/me", each))[1]["name"] == "Viewer1"


async def test_a_login_that_changes_hands_gives_neither_streamer_the_others_game(service):
    server, first_key = await service.server(), service.key("name")
    overlay = await service.overlay(server, "name", first_key)
    await service.join(server, "name", "1")
    await overlay.close()
    await service.stop(server)

    server, second_key = await service.server(), service.key("name")
    await until_followed(service, server, "name", "555", second_key)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await service.overlay(server, "name", first_key)
    await service.overlay(server, "name", second_key)
    await service.join(server, "name", "2")
    assert await service.roster(server, "name") == set(await service.leaders(server, "name")) == {"2"}

    await until_followed(service, server, "later", service.channel_ids["name"], service.key("later"))
    assert set(await service.leaders(server, "later")) == {"1"}


async def test_a_banned_viewer_is_not_answered_whether_or_not_the_channel_is_live(service, monkeypatch):
    server = await service.server()
    overlay = await service.overlay(server, "keep")
    await service.join(server, "keep", "1")
    token = await service.token(server, "keep", "1")
    await service.twitch.ban("1", channel="keep")
    await service.until(lambda: service.roster(server, "keep"), lambda roster: not roster)
    assert await service.call(server, "GET", "/api/v1/me", token) == (403, "banned")

    await overlay.close()
    monkeypatch.setattr(ownership, "RETIRE_AFTER_SECONDS", 0)
    await service.until(lambda: service.database.run(ownership_queries.live), lambda live: not live)
    assert await service.call(server, "GET", "/api/v1/me", token) == (403, "banned")


async def test_a_failed_start_leaves_the_battle_and_the_layout_outlasts_the_stream(service, monkeypatch):
    first, other = await service.server(), await service.server()
    overlay = await service.overlay(first, "keep", key := service.key("keep"))
    await service.join(first, "keep", "1")
    for line in ("layout arena", "pause", "hide"):
        await moderate(service, "keep", line)
    route, wish = "/api/v1/control/settings", {"overlay": {"keep_side": "right"}}
    for wrong in (None, "guess", new_key("keep")):
        assert await service.call(other, "PATCH", route, wrong, json=wish) == (401, "bad_token")
    assert await service.call(other, "PATCH", route, service.key("idle"), json=wish) == (409, "offline")
    status, settings = await service.call(other, "PATCH", route, key, json=wish)
    assert (status, settings["overlay"]["keep_side"]) == (200, "right")
    await wait_until(lambda: (staging := overlay.session.world.staging).hidden and staging.picture)
    await service.stop(first)
    taken = service.settings.server.model_copy(update={"port": other.port})
    with pytest.raises(InputError, match="in use"):
        async with started(service.settings.model_copy(update={"server": taken})):
            pass

    overlay = await service.overlay(other, "keep")
    staging = overlay.session.world.staging
    assert (staging.paused, staging.hidden, await service.roster(other, "keep")) == (True, True, {"1"})

    await overlay.close()
    with monkeypatch.context() as patch:
        patch.setattr(ownership, "RETIRE_AFTER_SECONDS", 0.3)
        await service.until(lambda: service.database.run(ownership_queries.live), lambda live: not live)
    staging = (await service.overlay(other, "keep")).session.world.staging
    assert (staging.paused, staging.hidden, staging.layout) == (False, False, "arena")
    assert staging.picture.keep_side == "right"
