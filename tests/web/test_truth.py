"""What the page shows is so, and what it offers can be done."""

import contextlib
import json
import re

import aiohttp
import pytest
from playwright.async_api import expect

from app.rules.profile import Piece
from app.store.database import Database
from app.store.queries import players
from tests.web.stage import PANEL, PHONE, button, drawn, fate, heroes, tab, token

pytestmark = pytest.mark.asyncio(loop_scope="module")

TACTICS = ["when hp<30 use 1", "when gate<40 hold", "when boss skill 2"]


async def joined(fight, hero_class="mage", *lines, size=PANEL, **fields):
    """From chat, with the Extension open. `fields` are put in their stored profile first."""
    viewer = fight.new_viewer()

    async def say(text):
        await fight.twitch.say(viewer, f"Viewer{viewer}", text)

    page = await fight.open_view("panel", token(viewer), size)
    await say(f"!join {hero_class}")
    await fight.game.until(lambda: heroes(page))
    page.say, page.viewer = say, viewer
    if fields:
        await give(fight, page, **fields)
    for line in lines:
        await say(line)
    return page


async def give(fight, page, **fields):
    def edit(profile):
        for name, value in fields.items():
            setattr(profile, name, value)

    with contextlib.closing(Database(f"sqlite:///{fight.folder / 'data/chatkeep.db'}")) as database:
        await database.run(players.change, page.viewer, edit)
    # Any edit makes the game read the profile again.
    await page.say("!equip auto on")


async def link_of(fight, viewer):
    """Made with no browser, and returned as one stores it."""
    async with aiohttp.ClientSession(fight.server) as client:
        offer = await (await client.post("/api/v1/links")).json()
    await fight.twitch.say(viewer, "Ada", f"!link {offer['code']}")
    await fight.twitch.say(viewer, "Ada", "!join mage")
    return json.dumps({"token": offer["token"], "line": "", "channel": offer["channel"], "lapsesAt": 0})


async def store_link(page, link):
    await page.evaluate("link => localStorage.setItem('chatkeep.link', link)", link)


async def stored_token(page):
    return await page.evaluate("JSON.parse(localStorage.getItem('chatkeep.link'))?.token")


async def status_of_me(fight, link_token):
    async with aiohttp.ClientSession(fight.server) as client:
        return (await client.get("/api/v1/me", headers={"Authorization": f"Bearer {link_token}"})).status


async def test_two_quick_removals_are_one_command_each_and_a_lost_one_loses_nothing(fight):
    page = await joined(fight, "mage", *(f"!{tactic}" for tactic in TACTICS))
    await tab(page, "Orders")
    await expect(page.get_by_text("When the gate is below 40%hold")).to_be_visible()
    await expect(button(page, "Remove tactic 3")).to_be_visible()
    await page.route("**/commands", lambda route: route.abort())
    await button(page, "Remove tactic 1").click()
    await fate(page, "unsure", "Remove tactic 1")
    await page.unroute("**/commands")
    assert heroes(page)[-1]["tactics"] == TACTICS
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json))

    await page.evaluate(
        "[1, 2].map((n) => document.querySelector(`[aria-label='Remove tactic ${n}']`).click())"
    )

    await fate(page, "done", "Remove tactic 2")
    assert heroes(page)[-1]["tactics"] == TACTICS[2:]
    assert len(sent) == 2


async def test_a_code_that_lapses_in_a_second_tab_leaves_the_browsers_link(fight):
    good = await link_of(fight, fight.new_viewer())
    page, sockets = await fight.visit("about:blank", PANEL), []
    await page.route_web_socket(
        "**/live", lambda socket: (sockets.append(socket), socket.connect_to_server())
    )
    await page.goto(fight.server)
    await button(page, "Get a link code").click()
    await expect(page.locator("code")).to_be_visible()
    # As a tab that was frozen finds it: another has linked since, and its own five minutes are up.
    await store_link(page, good)

    sockets[-1].send(json.dumps({"type": "error", "error": {"code": "expired_token", "message": "Lapsed."}}))

    await drawn(page, "YOU")
    assert await stored_token(page) == json.loads(good)["token"]


async def test_tabs_share_one_code_and_forget_me_ends_that_browsers_link_alone(fight):
    viewer, page = fight.new_viewer(), await fight.visit(fight.server, PANEL)
    elsewhere = json.loads(await link_of(fight, viewer))["token"]
    second = await page.context.new_page()
    await second.goto(fight.server)
    lines = []
    for each in page, second:
        await button(each, "Get a link code").click()
        lines.append(await each.locator("code").inner_text())
    assert lines[0] == lines[1]
    await fight.twitch.say(viewer, "Ada", lines[0])
    await expect(second.get_by_role("meter", name="Your health")).to_be_visible()
    forgotten = await stored_token(page)
    await tab(page, "Hero")

    await button(page, "Forget me here").click()

    await expect(page.get_by_text("This browser's link has ended.")).to_be_visible()
    await expect(button(second, "Get a link code")).to_be_visible()
    assert await stored_token(page) is None
    assert await status_of_me(fight, forgotten) == 401
    assert await status_of_me(fight, elsewhere) == 200


async def test_a_wrong_code_shows_under_the_name_of_whoever_typed_it(fight):
    page = await fight.visit(fight.server, PANEL)
    await drawn(page, "1")
    await fight.twitch.say(fight.new_viewer(), "Typo", "!link abc234")
    await expect(page.locator(".feed")).to_contain_text("Typo: that code is wrong")


async def test_the_town_says_which_work_waits_and_offers_none_that_is_not_there(fight):
    page = await joined(fight)
    await tab(page, "Town")
    gathering, building = (
        page.locator("section", has=button(page, name)) for name in ("Gather wood", "Build")
    )
    await expect(gathering).to_contain_text("Gathering starts when this wave ends.")
    await expect(building).to_contain_text("out of the fight at once")
    await expect(building).not_to_contain_text("wave ends")
    await expect(button(page, "Build")).to_be_disabled()


async def test_off_the_field_the_figures_stay_fresh_and_only_what_works_is_offered(fight):
    page = await joined(fight, "mage", "!leave", gold=25)
    await tab(page, "Gear")
    await expect(page.get_by_text("You have 25 gold")).to_be_visible()
    await expect(button(page, "Join as Mage")).to_be_visible()

    await page.say("!buy potion")

    # Sooner than the page would be brought up to date anyway.
    await expect(page.get_by_text("You have 15 gold")).to_be_visible(timeout=5000)
    await expect(page.get_by_text("Healing Potion \u00d74")).to_be_visible()
    enabled = page.get_by_role("region").locator("button:enabled")
    await tab(page, "Town")
    await expect(button(page, "Vote for Tower")).to_be_visible()
    await expect(enabled).to_have_count(0)
    await tab(page, "Orders")
    await expect(enabled).to_have_text(["Normal", "Siege", "Remove", "Save tactic"])
    await button(page, "Save tactic").click()
    await fate(page, "done", "Save tactic")


async def test_a_level_leaves_the_tactic_form_as_it_was_and_xp_reads_as_in_chat(fight):
    page = await joined(fight, "mage", "!leave", size=PHONE)
    await page.get_by_label("Then").select_option(label="attack the nearest")

    await give(fight, page, xp=110)

    await expect(page.get_by_role("option", name="cast Frost Nova")).to_be_attached()
    await expect(page.get_by_label("Then")).to_have_value("attack the nearest")
    await button(page, "Save tactic").click()
    await fate(page, "done", "Save tactic: when hp<30 attack nearest")
    await tab(page, "Hero")
    await page.say("!stats")
    for place in page.get_by_role("region", name="Hero"), page.locator(".feed"):
        await expect(place).to_contain_text("110/217 XP")
    await expect(page.get_by_role("meter", name="Experience")).to_have_text("107 XP to level 4")


async def test_the_shop_warns_of_a_full_bag_says_what_it_sold_and_offers_nothing_owned(fight):
    bag = [Piece("mail", "epic", True), *[Piece("mail", "rare") for _ in range(6)], Piece("mail", "common")]
    page = await joined(
        fight, gold=5000, bag=bag, holdings={"potion": 20, "wood": 99, "stone": 99, "iron": 99}
    )
    await tab(page, "Gear")
    await expect(page.get_by_text("Your bag is full. New gear sells your poorest spare.")).to_be_visible()
    for name, why in ("Chain Mail", "Owned"), ("Healing Potion", "Belt full"):
        await expect(button(page, f"Buy {name}")).to_have_text(why)
        await expect(button(page, f"Buy {name}")).to_be_disabled()

    await button(page, "Buy Iron Arms").click()

    await expect(page.locator(".latest")).to_contain_text("your full bag sold the common Chain Mail for")


async def test_every_tab_of_a_panel_says_that_the_game_is_paused(fight):
    page = await joined(fight)
    await fight.twitch.say("1000", "Streamer", "!keep pause", badges=["broadcaster"])
    try:
        for name in "Orders", "Town", "Gear", "Hero", "Top":
            await tab(page, name)
            await expect(page.get_by_role("alert")).to_have_text("Paused")
    finally:
        await fight.twitch.say("1000", "Streamer", "!keep resume", badges=["broadcaster"])
    await expect(page.get_by_role("alert")).to_be_hidden()


async def test_a_banned_viewer_is_told_so_and_can_join_once_it_is_over(fight):
    page = await joined(fight)

    await fight.twitch.ban(page.viewer, 4)

    await expect(page.get_by_text("You cannot play in this channel.")).to_be_visible()
    assert await button(page, "Join as Mage").count() == 0
    await button(page, "Join as Mage").click()
    await fate(page, "done", "Join as Mage")


async def test_automatic_is_lit_only_while_the_hero_has_no_order(fight):
    page = await joined(fight)
    await tab(page, "Orders")
    automatic = button(page, "Automatic")
    for order in button(page, "Hold"), button(page, "Stop"), page.get_by_role("button", name="Attack ").first:
        await expect(automatic).to_have_attribute("aria-pressed", "true")
        await order.click()
        await expect(automatic).to_have_attribute("aria-pressed", "false")
        await automatic.click()


async def test_the_potion_count_shows_while_the_potion_cools(fight):
    page = await joined(fight, "mage", "!use 2")
    potion = page.get_by_role("button", name="Fury Potion")
    await expect(potion).to_contain_text(re.compile(r"\u00d71\d{3}s"))
    count, wait = [await potion.locator(part).bounding_box() for part in (".count", ".wait")]
    assert wait["x"] + wait["width"] <= count["x"] or wait["y"] >= count["y"] + count["height"]


@pytest.mark.parametrize("touch", [True, False])
async def test_key_help_shows_only_where_there_may_be_keys(fight, touch):
    page = await fight.visit(f"{fight.server}/healthz", PHONE, has_touch=touch, is_mobile=touch)
    await store_link(page, await link_of(fight, fight.new_viewer()))
    await page.goto(fight.server)
    await tab(page, "Hero")
    await expect(button(page, "Forget me here")).to_be_visible()
    for help_ in page.get_by_text("Keys: 1 to 4"), page.locator("kbd").first:
        await expect(help_).to_be_visible(visible=not touch)


async def test_the_extension_never_names_twitch(fight):
    page = await fight.open_view("panel", token(None, opaque_user_id="A1"))
    await expect(page.get_by_text("Log in to play.")).to_be_visible()
    await page.evaluate("token => standIn.authorize(token)", token(None))
    await expect(button(page, "Share and play")).to_be_visible()
    setup = await fight.open_view("config", token("1000", role="broadcaster", channel_id="9999"))
    await expect(setup.get_by_role("status")).to_contain_text("not playing on this channel")
    for view in page, setup:
        assert "twitch" not in (await view.locator("body").inner_text()).lower()


async def test_a_skill_whose_level_is_reached_is_promised_for_the_next_wave(fight):
    page = await joined(fight, xp=110)
    await expect(button(page, "Frost Nova, from next wave")).to_be_disabled()
    await expect(page.get_by_role("button", name="from level 5")).to_be_disabled()
