"""The window and the pages draw one HUD, in the same colours."""

import json
import struct
from dataclasses import replace

import pytest
import pytest_asyncio
from playwright.async_api import expect

from app.config import ChatSettings
from overlay.art.legibility import CLOTH_BRIGHTNESS, LEGIBLE_BRIGHTNESS
from overlay.frame import Credit, Recap
from overlay.view.drawing.colours import chat_colour, spelt
from overlay.view.drawing.quads import COLOUR
from tests.support.scenes import COLOURS, ECONOMY, NOW_MS, battle, hero, scene
from tests.view.viewer import View
from tests.web import constants
from tests.web.still import still_pages, views_of

in_a_browser = pytest.mark.asyncio(loop_scope="module")
USUAL = ChatSettings()
BREAK = scene(
    phase="break", town=replace(ECONOMY, project="Barracks"), coming=("lich", "rat"), boss_next="The Lich"
)
BOSS = replace(battle(3, 8), cues=())
RECAP = scene([hero(colour="#008000")], [Recap(NOW_MS, 4, [Credit("damage", 1, 1234)])], phase="break")
_READ = """() => [...document.querySelectorAll("#hud span")].map(
    (part) => [part.textContent, getComputedStyle(part).color.match(/\\d+/g).map(Number)])"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def pages():
    async with still_pages() as served:
        yield served


def test_the_pages_constants_are_those_of_the_overlay():
    for path, text in constants.files().items():
        assert path.read_text(encoding="utf-8") == text, f"run `{constants.COMMAND}`"


@in_a_browser
@pytest.mark.parametrize("layout", ["strip", "arena"])
@pytest.mark.parametrize(
    ("shown", "some"),
    [
        (BREAK, {"in 12s", "Barracks", "The Lich", "!vote blades", "+3", "!join [class]", "!goto"}),
        (BOSS, {"82%", "9 left", "Ogre #1", "Smash on e3: 9"}),
        (RECAP, {"Best of wave 4", "ada", "1,234 damage"}),
    ],
    ids=["break", "boss", "recap"],
)
async def test_both_say_the_same_words_in_the_same_colours(pages, layout, shown, some):
    window = View(layout).show(shown)
    # The page comes late: its cast is from before, and all that differs comes with a frame.
    resting = replace(shown.frame, status=scene(phase="rest").frame.status, dangers=())
    views = views_of(USUAL, replace(shown, frame=resting, cues=()), shown)
    async with pages.visit(f"/overlay?layout={layout}", USUAL, views) as page:
        await expect(page.locator("#hud")).to_contain_text("[class]")
        read = await page.evaluate(_READ)

    assert some <= {text for text, _ in read}
    for text, colour in read:
        assert colour in (window.text(text)[:, COLOUR][:, :3] * 255).round().tolist(), text
    assert ("120" in dict(read)) == window.says("120")


@in_a_browser
@pytest.mark.parametrize(
    ("chat", "taught"),
    [
        (ChatSettings(aliases={"play": "join"}, disabled=("join",)), "!play"),
        (ChatSettings(aliases={"build": "join"}, disabled=("join", "build")), "!build"),
    ],
)
async def test_both_teach_the_streamers_word_for_joining(pages, chat, taught):
    shown = scene(phase="rest")
    async with pages.visit("/overlay", chat, views_of(chat, shown)) as page:
        await expect(page.locator("#hud")).to_contain_text(f"!goto{taught}to defend the keep")
    assert View(chat=chat).show(shown).says(taught)


@in_a_browser
async def test_both_brighten_a_chat_colour_alike(pages):
    colours = [*COLOURS, "#008000", "#2E8B57", "#FFFFFF", "teal", ""]
    cases = [(colour, least) for colour in colours for least in (LEGIBLE_BRIGHTNESS, CLOTH_BRIGHTNESS)]
    script = """async (cases) => {
        const { brightened } = await import("/web/field/colours.js");
        return cases.map((each) => brightened(...each));
    }"""
    async with pages.visit("/overlay", USUAL, []) as page:
        assert await page.evaluate(script, cases) == [spelt(chat_colour(*case)) for case in cases]


def as_released(view):
    end = 4 + struct.unpack_from("<I", view)[0]
    text = json.dumps({k: v for k, v in json.loads(view[4:end]).items() if "hud" not in k}).encode()
    return struct.pack("<I", len(text)) + text + view[end:]


@in_a_browser
@pytest.mark.parametrize("path", ["/overlay", "/overlay?layout=lane", "/play"])
async def test_a_page_that_watches_a_released_overlay_still_shows_the_battle(pages, path):
    async with pages.visit(path, USUAL, list(map(as_released, views_of(USUAL, BOSS)))) as page:
        await expect(page.get_by_text("WAVE 5")).to_be_visible()
        await expect(page.get_by_text("Ogre")).to_be_visible()


@in_a_browser
async def test_a_players_page_shows_the_status_and_the_threat(pages):
    async with pages.visit("/play", USUAL, views_of(USUAL, BOSS)) as page:
        await expect(page.locator(".status")).to_have_text("82%WAVE 59 left3")
        await expect(page.get_by_role("meter", name="The boss")).to_have_text("Ogre #1")


@in_a_browser
async def test_the_link_line_is_in_the_streamers_words(pages):
    chat = ChatSettings(aliases={"pair": "link"}, disabled=("link",))
    offer = {"code": "ABC123", "token": "t", "expires_in": 60, "channel": "keep", "prefix": "!"}
    async with pages.visit("/play", chat, []) as page:
        await page.route("**/api/v1/links", lambda route: route.fulfill(json=offer))
        await page.get_by_role("button", name="Get a link code").click()
        await expect(page.locator("code")).to_have_text("!pair ABC123")


@in_a_browser
async def test_a_page_offers_no_link_code_where_the_command_is_off(pages):
    async with pages.visit("/play", ChatSettings(disabled=("link",)), []) as page:
        await expect(page.locator(".door")).to_have_text(
            "You are watching. This channel has linking switched off."
        )
