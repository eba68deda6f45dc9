"""A hosted channel's page, in Chromium, served by a server that does not own the battle."""

import pytest
from playwright.async_api import async_playwright, expect

from app.runtime.api import presenters
from app.store.queries import players
from tests.support.programs import require
from tests.web.stage import PANEL, Stage, button, launch_chromium, tab


@pytest.fixture
async def stage(service, tmp_path):
    require("chromium")
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        async with browser:
            yield (stage := Stage(service.twitch, browser, tmp_path))
    assert not stage.faults


async def test_the_page_follows_the_store_a_ban_and_the_end_of_its_link(service, stage, monkeypatch):
    monkeypatch.setattr(presenters, "AWAY_FRESH_SECONDS", 1)
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    page = await stage.visit(f"http://127.0.0.1:{other.port}/play?channel=alpha", PANEL)
    await button(page, "Get a link code").click()
    for line in await page.locator("code").inner_text(), "!join", "!leave":
        await service.twitch.say("42", "Ada", line, channel="alpha")
    await tab(page, "Gear")
    await expect(page.get_by_text("You have 0 gold")).to_be_visible()

    # As another channel's wave would pay it.
    await service.database.run(players.change, "42", lambda profile: setattr(profile, "gold", 25))
    await expect(page.get_by_text("You have 25 gold")).to_be_visible()

    await service.twitch.ban("42", channel="alpha")
    await expect(page.get_by_text("You cannot play in this channel.")).to_be_visible()
    await expect(button(page, "Join as Mage")).to_be_hidden()

    token = await page.evaluate("JSON.parse(localStorage.getItem('chatkeep.link.alpha')).token")
    await tab(page, "Hero")
    await button(page, "Forget me here").click()
    await expect(page.get_by_text("This browser's link has ended.")).to_be_visible()
    for server in owner, other:
        assert await service.call(server, "GET", "/api/v1/me", token) == (401, "bad_token")


async def test_a_link_can_be_ended_twice_and_while_the_channel_is_offline(service):
    owner, other = await service.server(), await service.server()
    overlay = await service.overlay(owner, "alpha")
    _, offer = await service.call(other, "POST", "/api/v1/links", json={"channel": "alpha"})
    for line in f"!link {offer['code']}", "!join":
        await service.twitch.say("42", "Ada", line, channel="alpha")
    await service.until(lambda: service.roster(owner, "alpha"))
    await overlay.close()
    await service.stop(owner)
    assert (await service.call(other, "GET", "/api/v1/me", offer["token"]))[0] == 200

    for _ in range(2):
        assert (await service.call(other, "POST", "/api/v1/links/forget", offer["token"]))[0] == 200

    assert await service.call(other, "GET", "/api/v1/me", offer["token"]) == (401, "bad_token")
