"""Settings that change during play, and what the data folder keeps of them."""

import json
from unittest.mock import Mock

import pytest
from aiohttp.test_utils import TestClient, TestServer

from app.config import Settings
from app.picture import Picture
from app.protocol import Staging
from app.runtime.local.control_adapter import ControlAdapter
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.saved_answers import FILE_NAME, amend, remember_key
from extension_api.control import add_control
from extension_api.server import build_app

SECRETS = {
    "overlay": {"key": "hush"},
    "extension": {"secrets": ["hush"]},
    "server": {"redis_url": "redis://:hush@127.0.0.1"},
}


@pytest.fixture
async def call(api):
    plan = Mock(settings=Settings.model_validate(SECRETS), control_token="mine")
    app, controls = build_app(Mock(), Settings()), ControlAdapter(api.rig.host, None, plan, Mock(), Mock())
    add_control(app, controls, controls)
    async with TestClient(TestServer(app)) as client:

        async def send(method, body=None, token="mine"):
            response = await client.request(method, f"/api/v1/control/settings?token={token}", json=body)
            return response.status, await response.json()

        yield send


async def test_the_settings_need_the_token_and_hold_no_secret(call):
    assert (await call("GET", token="guess"))[0] == (await call("PATCH", {}, token="guess"))[0] == 401
    status, settings = await call("GET")
    assert (status, settings["chat"]["prefix"], settings["overlay"]["scale"]) == (200, "!", 1)
    assert "hush" not in json.dumps(settings)
    assert (settings["extension"], "key" in settings["overlay"]) == ({}, False)


async def test_a_change_reaches_the_overlay(api, call):
    status, settings = await call(
        "PATCH", {"overlay": {"layout": "Lane", "scale": 2, "message": " Back soon "}}
    )
    assert (status, settings["overlay"]["layout"], (await call("GET"))[1]) == (200, "lane", settings)
    api.rig.host.beat()
    api.rig.deliver_to_overlay()
    staging = api.rig.world.staging
    assert (staging.layout, staging.picture) == ("lane", Picture(2, message="Back soon", usual_layout="lane"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"overlay": {"grid": "never", "scale": 9}}, "overlay.scale: write a number from 0.5 to 2"),
        ({"overlay": {"scale": True}}, "overlay.scale: write a number"),
        ({"overlay": {"sclae": 1}}, "did you mean scale?"),
        ({"overlay": {"message": "a" * 121}}, "overlay.message: "),
        ({"overlay": {"grid": "never", "fps": 60}}, "overlay.fps: this cannot be changed during play"),
        ({"overlay": {"grid": "never"}, "chat": {"prefix": "?"}}, "chat.prefix: this cannot be changed"),
        ({"overlay": {"layout": "auto"}}, 'overlay.layout: write "lane"'),
        ({"scale": 2}, "Send sections of keys"),
    ],
)
async def test_a_mistake_is_named_and_changes_nothing(call, body, cause):
    before = await call("GET")
    status, answer = await call("PATCH", body)
    assert (status, await call("GET")) == (422, before)
    assert cause in answer["error"]["message"]


def test_a_choice_is_kept_until_its_own_setting_is_edited(tmp_path):
    def picture(**overlay):
        return RunPlanner(Settings(overlay=overlay), tmp_path, 0).plan_for(None).staging.picture

    RunPlanner(Settings(), tmp_path, 0).note_staging(Staging(picture=Picture(2, keep_side="right")))
    assert picture() == Picture(2, keep_side="right")
    assert picture(scale=0.5, grid="never") == Picture(0.5, grid="never", keep_side="right")
    for spoilt in ({"scale": [0, 1]}, {"scale": 5}, {"grid": [[], "auto"]}):
        amend(tmp_path, picture=spoilt)
        assert picture() is None


def test_a_new_install_gets_the_lane_and_one_from_before_it_keeps_the_strip(tmp_path):
    def layout(folder, **overlay):
        return with_default_layout(Settings(overlay=overlay), tmp_path / folder).overlay.layout

    assert [layout("new"), layout("new", layout="strip"), layout("new", layout="auto")] == [
        "lane",
        "strip",
        "lane",
    ]
    for folder in ("played", "stored", "hosted"):
        (tmp_path / folder).mkdir()
    (tmp_path / "played" / FILE_NAME).write_text('{"channel": "keep", "control_token": "t"}', "utf-8")
    (tmp_path / "stored/chatkeep.db").touch()
    remember_key(tmp_path / "hosted", "http://127.0.0.1", "key")
    assert [layout("played", layout="auto"), layout("stored"), layout("hosted")] == ["strip"] * 3
    assert layout("played", layout="lane") == "lane"
