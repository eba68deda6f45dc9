"""Chromium plays the running game, through the built zip and through the game's own pages."""

import io
import re
import time

import aiohttp
import pytest
from PIL import Image
from playwright.async_api import expect

from app.rules.readiness import TICK_MS
from tests.web.stage import BADLY_FITTED, DESKTOP, PANEL, PHONE, button, drawn, fate, heroes, tab, token

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<img src=x><b>"
_ANOTHER_MONSTER = """() => {
    const target = document.querySelector('[aria-label="Your target"]').textContent.match(/\\d+$/)?.[0];
    const numbers = Object.keys(wordsDrawn).filter((words) => /^\\d+$/.test(words) && words !== target);
    return target && numbers.length ? { number: numbers[0], ...wordsDrawn[numbers[0]] } : null;
}"""


async def alpha_of(page):
    return Image.open(io.BytesIO(await page.screenshot(omit_background=True))).convert("RGBA").getchannel("A")


async def show_the_whole_field(page):
    await button(page, "Map").click()
    await page.evaluate("wordsDrawn = {}")
    await drawn(page, "YOU")


@pytest.mark.parametrize(("view", "size", "touch"), [("panel", PANEL, False), ("mobile", PHONE, True)])
async def test_a_click_or_tap_on_a_monster_makes_it_the_heros_target(fight, view, size, touch):
    page, _ = await fight.player("Mage", view, size, has_touch=touch, is_mobile=touch)
    await show_the_whole_field(page)
    field = await page.get_by_role("img", name="The battlefield").bounding_box()

    async def aims_at_another():
        monster = await (await page.wait_for_function(_ANOTHER_MONSTER)).json_value()
        press = page.touchscreen.tap if touch else page.mouse.click
        async with page.expect_request(lambda request: request.method == "POST") as sent:
            await press(field["x"] + monster["x"], field["y"] + monster["y"])
        # On a slow machine a monster can walk out from under the pointer.
        number = (await sent.value).post_data_json["command"].get("target")
        return str(number) == monster["number"] and number

    number = await fight.game.until(aims_at_another)

    await expect(page.locator(".latest")).to_contain_text(re.compile(rf"done Attack \D+ {number}\b"))
    await expect(page.get_by_role("meter", name="Your target")).to_have_text(re.compile(rf" {number}$"))


async def test_a_click_on_the_ground_walks_the_hero_there(fight):
    page, _ = await fight.player("Rogue", size=DESKTOP)
    await show_the_whole_field(page)
    field = page.get_by_role("img", name="The battlefield")
    bounds = await field.bounding_box()
    # In the corner behind the keep, where no monster can take the click or lure the hero away.
    spot = {"x": bounds["width"] * 0.09, "y": bounds["height"] * 0.3}

    await field.click(position=spot)

    await fate(page, "done", "Go there")
    arrived = "({x, y}) => Math.abs(wordsDrawn.YOU?.x - x) < 20 && Math.abs(wordsDrawn.YOU?.y + 50 - y) < 25"
    await page.wait_for_function(arrived, arg=spot)


async def test_a_hotbar_press_takes_the_next_gcd_ahead_of_the_ai(fight):
    page, _ = await fight.player("Mage")

    def casts():
        """When each skill was cast, oldest first."""
        skills = [skill for hero in heroes(page) for skill in hero["skills"] if skill["ready_at_ms"]]
        return sorted({(skill["ready_at_ms"] - skill["cooldown_ms"], skill["name"]) for skill in skills})

    await fight.game.until(lambda: len(casts()) >= 2)
    (favourite,) = {name for _, name in casts()}
    (other,) = {"Fireball", "Frostbolt"} - {favourite}

    await button(page, other).click()

    await fate(page, "done", other)
    await fight.game.until(lambda: casts()[-1][1] == favourite and other in dict(casts()).values())
    (cast_ms,) = [at_ms for at_ms, name in casts() if name == other]
    taken = next(n for n, message in enumerate(page.heard) if message.get("state") == "queued")
    when_taken = next(message["hero"] for message in page.heard[taken::-1] if message["type"] == "me")
    last_by_ai_ms = max(at_ms for at_ms, _ in casts() if at_ms < cast_ms)
    assert 2000 <= cast_ms - last_by_ai_ms <= 2000 + TICK_MS
    assert when_taken["gcd_ends_ms"] >= last_by_ai_ms + 2000, "the AI cast again after the press"


async def test_a_press_on_cooldown_shows_in_the_queue_and_a_fourth_tactic_is_not_offered(fight):
    page, _ = await fight.player("Mage")
    potion = page.get_by_role("button", name="Fury Potion")
    await potion.click()
    await expect(potion).to_have_accessible_name("Fury Potion, 1 left")
    await expect(potion).to_contain_text(re.compile(r"\d{3}s"))
    assert float((await potion.evaluate("slot => slot.style.getPropertyValue('--sweep')"))[:-4]) > 0.5

    await potion.click()

    await fate(page, "queued", "Fury Potion")
    await expect(potion).to_contain_text("1st")
    await tab(page, "Orders")
    for deed in range(3):
        await page.get_by_label("Then").select_option(index=deed)
        await button(page, "Save tactic").click()
    await page.get_by_label("Then").select_option(index=3)
    await expect(page.get_by_text("A hero keeps 3 tactics.")).to_be_visible()
    await expect(button(page, "Save tactic")).to_be_disabled()


async def test_the_tabs_set_policy_stance_tactics_and_a_vote_on_controls_that_fit_a_panel(fight):
    page, _ = await fight.player("Ranger")
    assert await page.evaluate(BADLY_FITTED) == []

    await tab(page, "Orders")
    for choice in "Toughest", "Siege stance":
        await button(page, choice).click()
        await expect(button(page, choice)).to_have_attribute("aria-pressed", "true")
    for occasion, deed in (
        ("my health is below 50%", "use Healing Potion"),
        ("a boss appears", "go to the keep"),
    ):
        await page.get_by_label("When").select_option(label=occasion)
        await page.get_by_label("Then").select_option(label=deed)
        await button(page, "Save tactic").click()
    await fight.game.until(lambda: heroes(page)[-1]["tactics"] == ["when hp<50 use 1", "when boss goto keep"])
    await expect(button(page, "Remove tactic 2")).to_be_visible()
    await button(page, "Remove tactic 1").click()
    await fight.game.until(lambda: heroes(page)[-1]["tactics"] == ["when boss goto keep"])

    await tab(page, "Town")
    await button(page, "Vote for Tower").click()
    await expect(button(page, "Vote for Tower")).to_have_text("Voted")
    await button(page, "Gather wood").click()
    await expect(page.locator(".latest")).to_contain_text("after this wave")
    for name in "Orders", "Town", "Gear", "Hero", "Top":
        await tab(page, name)
        assert await page.evaluate(BADLY_FITTED) == []

    # Twitch forbids shortcuts in an Extension.
    await page.keyboard.press("h")
    await expect(page.locator(".latest")).to_contain_text("Gather wood")


async def test_play_links_through_chat_remembers_the_link_and_loses_it_on_unlink(fight):
    viewer = fight.new_viewer()
    page = await fight.visit(fight.server)
    await button(page, "Get a link code").click()
    line = await page.locator("code").inner_text()
    await expect(page.get_by_text("Never type a code that someone else gives you")).to_be_visible()

    await fight.twitch.say(viewer, "Ada", line)
    await button(page, "Join as Mage").click()
    await drawn(page, "YOU")
    assert (await fight.roster())[viewer]["name"] == "Ada"

    await page.reload()
    await drawn(page, "YOU")
    await page.keyboard.press("2")
    await fate(page, "done", "Frostbolt")
    assert page.url == f"{fight.server}/play"

    await fight.twitch.say(viewer, "Ada", "!unlink")
    await expect(page.get_by_text("This page is no longer linked.")).to_be_visible()
    assert await page.evaluate("localStorage.length") == 0


async def test_bad_tokens_change_nothing_and_a_fresh_one_then_works(fight):
    viewer = fight.new_viewer()
    bad_tokens = [
        (token(viewer, exp=int(time.time()) - 600), 401, "session has run out"),
        (token(viewer, key=b"another extension's secret, long"), 401, "turned this page away"),
        (token(viewer, channel_id="9999"), 404, "stream is offline"),
        (token(viewer, key=None, algorithm="none"), 401, "turned this page away"),
    ]
    post = """([url, token]) => fetch(url, {
        method: "POST",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
        body: JSON.stringify({ id: token.slice(-20), command: { type: "join" } }),
    }).then((response) => response.status)"""
    page = await fight.visit(f"{fight.extension}/panel.html", PANEL)

    for bad, status, explanation in bad_tokens:
        await page.evaluate("token => standIn.authorize(token)", bad)
        await expect(page.get_by_role("alert")).to_contain_text(explanation)
        assert await page.evaluate(post, [f"{fight.server}/api/v1/commands", bad]) == status

    await page.evaluate("token => standIn.authorize(token)", token(viewer))
    await expect(button(page, "Join as Priest")).to_be_enabled()
    assert not heroes(page)
    assert viewer not in await fight.roster()
    await button(page, "Join as Priest").click()
    await drawn(page, "YOU")


async def test_a_viewer_watches_until_they_share_and_then_has_their_chat_hero(fight):
    viewer = fight.new_viewer()
    await fight.twitch.say(viewer, "Grace", "!join rogue")
    page = await fight.open_view("panel", token(None, opaque_user_id="A1"))
    await expect(page.get_by_text("Log in to play.")).to_be_visible()
    await drawn(page, "1")

    await page.evaluate("token => standIn.authorize(token)", token(None))
    await button(page, "Share and play").click()
    assert await page.evaluate("standIn.shareRequests") == 1
    await page.evaluate("token => standIn.authorize(token)", token(viewer))

    await tab(page, "Hero")
    await expect(page.get_by_role("region", name="Hero")).to_contain_text("GraceLevel 1 Rogue")


async def test_the_video_overlay_leaves_the_stream_clear_until_it_is_opened(fight):
    page = await fight.open_view("video_overlay", token(fight.new_viewer()), DESKTOP)
    await expect(button(page, "Open Chatkeep")).to_be_visible()
    left, top, right, bottom = (await alpha_of(page)).getbbox()
    assert max(right - left, bottom - top) < 80
    assert not page.heard

    await button(page, "Open Chatkeep").click()
    await expect(button(page, "Join as Mage")).to_be_enabled()
    await button(page, "Close Chatkeep").click()
    await expect(page.locator("main")).to_be_hidden()


async def test_the_configuration_view_names_a_wrong_secret(fight):
    page = await fight.open_view("config", token("1000", role="broadcaster", key=b"x" * 32), DESKTOP)
    await expect(page.get_by_role("status")).to_contain_text("extension.secrets")
    await page.evaluate("token => standIn.authorize(token)", token("1000", role="broadcaster"))
    await expect(page.get_by_role("status")).to_contain_text("All set")


async def test_the_game_serves_the_views_itself_for_a_local_test(fight):
    page = await fight.visit(f"{fight.server}/extension/panel.html", PANEL)
    await page.evaluate("token => standIn.authorize(token)", token(fight.new_viewer()))
    await button(page, "Join as Priest").click()
    await fate(page, "done", "Join as Priest")


async def test_a_name_with_markup_shows_as_text(fight):
    viewer = fight.new_viewer()
    await fight.twitch.say(viewer, MARKUP, "!join", login="marked")
    await fight.twitch.say(viewer, MARKUP, "!goto keep", login="marked")
    page = await fight.open_view("panel", token(viewer))
    await tab(page, "Hero")
    await expect(page.get_by_text(MARKUP, exact=True)).to_be_visible()
    stream = await fight.visit(f"{fight.server}/overlay?layout=arena")
    await expect(stream.locator("#hud")).to_contain_text(MARKUP[:12])
    assert [await each.locator("img").count() for each in (page, stream)] == [0, 0]


async def test_the_browser_source_is_transparent_above_its_strip_and_has_no_controls(fight):
    page = await fight.visit(f"{fight.server}/overlay?layout=strip")
    await expect(page.locator("#hud")).to_contain_text(re.compile(r"100%WAVE 1.*!goto"))

    alpha = await alpha_of(page)

    assert alpha.crop((0, 0, 1280, 480)).getextrema() == (0, 0)
    assert alpha.crop((0, 560, 1280, 720)).getextrema() == (255, 255)
    assert await page.locator("button, select, a").count() == 0
    await page.goto(f"{fight.server}/overlay?layout=wide")
    await expect(page.locator("body")).to_contain_text("/overlay?layout=arena")


async def test_pages_carry_a_policy_and_only_the_web_folder_is_served(fight):
    async with aiohttp.ClientSession(fight.server) as client:
        page, script = await client.get("/play/"), await client.get("/web/play.js")
        assert page.headers["Content-Security-Policy"].startswith("default-src 'none';")
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]
        assert script.content_type == "text/javascript"
        again = await client.get("/web/play.js", headers={"If-None-Match": script.headers["ETag"]})
        assert again.status == 304
        for name in "..%2Fpages.py", "play.html", "types.d.ts":
            assert (await client.get(f"/web/{name}")).status == 404


async def test_a_viewer_wears_a_look_tries_one_on_and_waves(fight):
    page, _ = await fight.player("Mage")
    await tab(page, "Look")
    preview, pictures = page.get_by_role("img", name="Your hero"), set()

    for choice in ("Hat: Straw Hat", "Skin: green"):
        await button(page, choice).click()
        await expect(button(page, choice)).to_have_attribute("aria-pressed", "true")
        pictures.add(await preview.evaluate("canvas => canvas.toDataURL()"))
    await button(page, "Wave").click()
    await fate(page, "done", "Wave")
    await button(page, "Hat: Crown").click()

    await expect(page.locator(".mirror")).to_contain_text("Crown costs 1500 gold. You have 0.")
    assert len(pictures) == 2 and heroes(page)[-1]["look"]["worn"] == {"hat": "straw", "skin": "green"}
    assert await page.evaluate(BADLY_FITTED) == []
