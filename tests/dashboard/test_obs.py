"""The game's source in OBS and the scene rules, against the stand-in."""

import asyncio
import contextlib

import pytest

from app.config import ObsSettings, Settings
from app.rules.commands import Keep
from app.runtime.control.scenes import SceneFollower
from app.runtime.headless.rig import Rig
from app.runtime.obs import link as obs_link
from app.runtime.obs.sources import BROWSER, WINDOW, SourceError
from extension_api.dashboard.requests import ReportObs
from tests.dashboard.studio import OVERLAY, RULES, Studio
from tests.support.arena import built_in
from tests.support.obs import LoopbackObs
from tests.support.twitch import wait_until


@pytest.fixture
async def studio(monkeypatch):
    monkeypatch.setattr(obs_link, "RETRY_SECONDS", 0.02)
    async with LoopbackObs() as obs:
        settings = Settings(obs={"url": obs.url, "password": obs.password, "scenes": RULES})
        async with Rig.open(built_in(), settings, seed=1) as rig:
            made = Studio(obs, rig.host)
            running = asyncio.create_task(made.link.run())
            await made.reaches("connected")
            yield made
            assert not running.done()
            running.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await running


async def test_pressing_twice_adds_one_source_of_the_canvass_size(studio):
    await asyncio.gather(studio.link.add_source(BROWSER), studio.link.add_source(BROWSER))
    settings = studio.obs.inputs["Chatkeep"]["inputSettings"]
    assert (settings["url"], settings["width"], settings["height"]) == (OVERLAY, 2560, 1440)
    assert "rgba(0, 0, 0, 0)" in settings["css"]

    await studio.switch_to("Ending")
    await studio.link.add_source(BROWSER)
    assert "already" in await studio.link.add_source(BROWSER)
    assert (list(studio.obs.inputs), studio.obs.scenes["Gameplay"], studio.obs.scenes["Ending"]) == (
        ["Chatkeep"],
    ) * 3


async def test_a_source_that_was_added_by_hand_is_used_and_reloaded_when_obs_started_first(studio):
    await studio.obs.stop()
    await studio.reaches("absent")
    pages = {"Mine": "http://localhost:1/overlay?layout=lane", "Alerts": "http://127.0.0.1:2/overlay"}
    studio.obs.inputs = {
        name: {"inputKind": BROWSER, "inputSettings": {"url": url}} for name, url in pages.items()
    }
    await studio.obs.start()
    await studio.reaches("connected")

    assert studio.obs.reloaded == [("Mine", "refreshnocache")]
    await studio.link.add_source(BROWSER)
    assert (studio.obs.scenes["Gameplay"], len(studio.obs.inputs)) == (["Mine"], 2)


async def test_a_name_that_something_else_has_is_left_to_it(studio):
    studio.obs.inputs["Chatkeep"] = {"inputKind": "image_source", "inputSettings": {}}
    await studio.link.add_source(BROWSER)
    assert (studio.obs.scenes["Gameplay"], studio.obs.inputs["Chatkeep"]["inputSettings"]) == (
        ["Chatkeep overlay"],
        {},
    )


async def test_the_window_is_captured_by_title_with_its_alpha(studio):
    await studio.link.add_source(WINDOW)
    settings = studio.obs.inputs["Chatkeep window"]["inputSettings"]
    assert settings["window"] == "Chatkeep:GenericAppClass7:python.exe"
    assert (settings["allow_transparency"], settings["premultiplied_alpha"], settings["priority"]) == (
        True,
        True,
        1,
    )


async def test_each_scene_shows_what_its_rule_says(studio):
    assert studio.shown == ("lane", 20_000)
    assert await studio.switch_to("Be right back") == ("arena", 10_000)
    assert await studio.switch_to("Starting") == ("arena", 20_000, "paused", "hidden")
    assert await studio.switch_to("Ending") == ("arena", 20_000, "closing")
    assert await studio.switch_to("Gameplay") == ("lane", 20_000)


async def test_a_moderators_own_pause_outlasts_a_change_of_scene(studio):
    for action in ("pause", "hide"):
        await studio.host.moderation.keep(Keep(action=action))
    assert await studio.switch_to("Be right back") == ("arena", 10_000, "paused", "hidden")
    await studio.host.moderation.keep(Keep(action="show"))
    await studio.switch_to("Starting")
    assert await studio.switch_to("Gameplay") == ("lane", 20_000, "paused")


async def test_a_game_that_a_rule_hid_before_a_crash_is_shown_by_the_next_rule(studio):
    await studio.switch_to("Starting")
    after_the_crash = SceneFollower()
    for report in (ReportObs(), ReportObs(scene="Gameplay")):
        after_the_crash.follow(report, studio.host)
    assert studio.shown == ("lane", 20_000)


async def test_the_closing_card_comes_when_the_stream_ends_and_not_when_it_stutters(studio):
    for state, closing in (("STARTED", ()), ("RECONNECTING", ()), ("STOPPED", ("closing",)), ("STARTED", ())):
        await studio.obs.stream(state)
        await wait_until(lambda state=state: studio.follower.report.streaming == (state != "STOPPED"))
        await studio.switch_to("Be right back")
        assert await studio.switch_to("Gameplay") == ("lane", 20_000, *closing)


async def test_losing_obs_never_leaves_the_game_hidden_and_a_wrong_password_is_only_reported(studio, caplog):
    await studio.switch_to("Starting")
    await studio.obs.stop()
    await wait_until(lambda: studio.shown == ("lane", 20_000))

    await studio.obs.start()
    studio.link.reconfigure(ObsSettings(url=studio.obs.url, password="wrong-guess"))
    with pytest.raises(SourceError, match="refuses the password"):
        await studio.link.add_source(BROWSER)
    assert studio.shown == ("lane", 20_000)
    assert "wrong-guess" not in caplog.text
