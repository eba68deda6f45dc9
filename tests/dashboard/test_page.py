"""The dashboard in Chromium, from an empty data folder."""

import contextlib
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.programs import require
from tests.web.stage import button, launch_chromium

UNLABELLED_OR_TOO_WIDE = """() =>
[...document.querySelectorAll("input, select, button, section")].filter((it) => {
    const named = it.ariaLabel || it.labels?.length || it.textContent.trim();
    return !named || it.getBoundingClientRect().right > innerWidth + 0.5;
}).map((it) => it.outerHTML.slice(0, 200))"""
# Any red banner that shows, however briefly.
WATCH_BANNERS = """window.alarms = [];
const red = () => [...document.querySelectorAll(".banner[data-tone=bad]")].map((it) => it.textContent);
new MutationObserver(() => alarms.push(...red()))
    .observe(document, { subtree: true, childList: true, attributes: true });"""


@pytest.fixture
async def context():
    require("chromium")
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        yield await browser.new_context(viewport={"width": 300, "height": 700})


async def go_to(page, tab):
    await page.get_by_role("tab", name=tab).click()


async def type_into(page, label, text):
    await page.get_by_label(label, exact=True).fill(text)
    await page.keyboard.press("Enter")


async def says(page, words):
    await expect(page.get_by_role("status").filter(has_text=words)).to_be_in_viewport()


async def test_a_first_run_goes_from_an_empty_folder_to_a_hero_on_the_browser_source(pc, context):
    twitch, faults, answers = pc.twitch, [], []

    async def note(response):
        with contextlib.suppress(Exception):  # The game may restart before the body is read.
            answers.append(
                await response.text()
                if response.url.startswith(pc.server) and "/control" in response.url
                else ""
            )

    async with pc.playing(channel=False) as game:
        page = await context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("response", note)
        await page.goto(f"{pc.server}/control")
        await expect(page.get_by_role("alert")).to_contain_text("lacks its key")
        await page.add_init_script(WATCH_BANNERS)
        await page.goto(Path((await game.says(r"off stream: open (.*control\.html)"))[1]).as_uri())
        await expect(page.frame_locator("iframe").locator("main")).to_have_attribute("data-layout", "lane")
        await button(page, "Fold away").click()

        await type_into(page, "Your Twitch channel", "two words")
        await says(page, "Write the name as it is after twitch.tv/")
        await type_into(page, "Your Twitch channel", f"twitch.tv/{twitch.channel}")
        await says(page, f"The game now plays #{twitch.channel}.")

        await type_into(page, "OBS password", "guess")
        await says(page, "OBS refuses the password.")
        await type_into(page, "OBS password", pc.obs.password)
        await says(page, 'The game is now in the scene "Gameplay".')
        await page.get_by_label("Be right back").select_option("break")
        await expect(page.get_by_label("Gameplay")).to_have_value("lane")

        await page.get_by_text("Set up a login").click()
        await type_into(page, "Client ID", "mistyped")
        await says(page, "Twitch does not know that Client ID.")
        twitch.oauth.poll_answers = ["authorization_pending"] * 100_000
        await type_into(page, "Client ID", twitch.client_id)
        await expect(page.get_by_text(twitch.oauth.user_code)).to_be_visible()
        twitch.oauth.poll_answers.clear()
        await expect(page.get_by_text(f"Logged in as {twitch.channel}.")).to_be_visible()
        await game.until(twitch.eventsub.readers)

        source = await context.new_page()
        await source.set_viewport_size({"width": 1280, "height": 720})
        await source.goto(pc.obs.inputs["Chatkeep"]["inputSettings"]["url"])
        await twitch.say("42", "<b>Ada</b>", "!join", login="ada")
        await expect(source.locator("#hud")).to_contain_text("<b>Ada</b>")
        await source.close()

        await button(page, "Log out").click()
        await says(page, "Logged out.")
        await game.until(lambda: not twitch.eventsub.readers() and twitch.irc.readers())
        await use_every_tab(pc, page)

        assert (faults, await page.evaluate("alarms")) == ([], [])
        told = [
            await page.content(),
            game.output,
            (pc.data_dir / "chatkeep.log").read_text("utf-8"),
            *answers,
        ]
        secrets = [pc.obs.password, pc.token, *twitch.oauth.secrets]
        assert [secret for secret in secrets if any(secret in text for text in told)] == []
        await pc.quit()
        await expect(page.get_by_role("alert")).to_contain_text("The game is not running.")


async def use_every_tab(pc, page):
    await go_to(page, "Live")
    await button(page, "Arena").click()
    await expect(button(page, "Arena")).to_have_attribute("aria-pressed", "true")
    await button(page, "Pause").click()
    await expect(button(page, "Start the wave")).to_be_disabled()
    await button(page, "Resume").click()

    await go_to(page, "Effects")
    await page.get_by_role("group", name="Raid trigger").get_by_role("button", name="Test").click()
    await says(page, "Fireworks is on stream.")
    await page.get_by_role("group", name="Sub trigger").get_by_label("Effect").select_option("party")
    await pc.once(
        "/settings", lambda it: {"on": "sub", "effect": "party"}.items() <= it["triggers"][4].items()
    )

    await go_to(page, "Settings")
    await type_into(page, "Commands start with", "")
    await says(page, "Write text of 1 to 8 characters.")
    await type_into(page, "Your own words for commands", "play = join")
    await pc.once("/settings", lambda it: it["chat"]["aliases"] == {"play": "join"})
    await expect(page.get_by_label("Commands start with")).to_have_value("!")
    await expect(page.get_by_text("Locked: it is set by the variable CHATKEEP_OBS__URL.")).to_be_visible()

    await go_to(page, "Live")
    await button(page, "Block <b>Ada</b>").click()
    await button(page, "Unblock <b>Ada</b>").click()
    await says(page, "<b>Ada</b> can join again.")
    await expect(page.get_by_text("can join again")).to_have_count(0)
    for tab in ("Live", "Effects", "Settings", "Content", "Data", "Setup"):
        await go_to(page, tab)
        assert await page.evaluate(UNLABELLED_OR_TOO_WIDE) == []
        assert "`chatkeep" not in await page.inner_text("body")


async def test_a_browser_source_that_opens_before_the_game_comes_up_by_itself(pc, context):
    source = await context.new_page()
    async with pc.playing(channel=False):
        await source.goto(f"{pc.server}/overlay")
        await source.evaluate("navigator.serviceWorker.ready.then(() => true)")
        await source.close()
        await pc.quit()

    source = await context.new_page()
    await source.goto(f"{pc.server}/overlay")
    assert await source.title() == "Waiting for Chatkeep"
    async with pc.playing(channel=False):
        await expect(source.locator("main")).to_have_attribute("data-layout", "lane")
