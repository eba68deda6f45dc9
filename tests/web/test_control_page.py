"""The streamer's control page, in Chromium."""

from pathlib import Path

from playwright.async_api import expect

from tests.web.stage import button


async def test_the_control_page_shows_the_state_and_acts_and_needs_its_door(campaign):
    stranger = await campaign.visit(f"{campaign.server}/control")
    await expect(stranger.get_by_role("status")).to_contain_text("through the file")
    await expect(button(stranger, "Pause")).to_be_hidden()

    await campaign.twitch.say("42", "<b>Ada</b>", "!join", login="ada")
    door = Path((await campaign.game.says(r"off stream: open (.*control\.html)"))[1])
    page = await (await campaign.browser.new_context(viewport={"width": 900, "height": 800})).new_page()
    await page.goto(door.as_uri())
    await expect(page.locator("#game")).to_contain_text("heroes: 1")
    assert page.url == f"{campaign.server}/control"
    await expect(page.locator("#chat")).to_contain_text(campaign.twitch.channel)
    await expect(page.locator("#heroes option")).to_have_text(["<b>Ada</b>"])

    stream = await campaign.visit(f"{campaign.server}/overlay")
    await page.get_by_label("Layout", exact=True).select_option("arena")
    await page.get_by_label("Size").fill("1.5")
    await expect(page.get_by_role("status")).to_have_text("Size: changed.")
    await expect(stream.locator("main")).to_have_attribute("data-layout", "arena")
    await page.reload()
    await expect(page.locator("#scale + b")).to_have_text("150%")

    await button(page, "Pause").click()
    await expect(page.locator("#game")).to_contain_text("paused")
    await page.get_by_label("A viewer").fill("nobody")
    await button(page, "Kick").click()
    await expect(page.get_by_role("status")).to_have_text("nobody by that name has played here")
    await page.get_by_label("A viewer").fill("ada")
    await button(page, "Block").click()
    await expect(page.locator("#game")).to_contain_text("heroes: 0")
