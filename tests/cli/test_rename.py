"""`rename`, and the other data commands with a renamed channel."""

import asyncio
import contextlib
import json
import shutil

import pytest

from app.rules.profile import Profile
from app.rules.town import Town
from app.store.database import Database, store_url
from app.store.queries import bans, channel_ids, leaderboard, ownership
from tests.cli.test_postgres_commands import go_live, play
from tests.releases import data_folder
from tests.releases.recordings import RECORDED, read

EXPECTED = read("34785b6", "data.json")


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(RECORDED / "34785b6" / "data", tmp_path / "data")


@pytest.fixture
def run(chatkeep, data):
    def run(*arguments):
        code, out, err = chatkeep(*arguments, "--data-dir", data)
        return code, out + err

    return run


@pytest.fixture
def hosted(postgres_url):
    with contextlib.closing(Database(postgres_url)) as database:
        yield database


def local(data):
    return contextlib.closing(Database(store_url("", data)))


def test_a_released_store_is_renamed_with_its_unpaid_wave_and_its_saved_battle(run, data, tmp_path):
    assert run("rename", "Demo", "twitch.tv/New") == (0, "#demo is now #new, and keeps its progress.\n")
    assert [save.name for save in data.glob("*.save")] == ["battle-new.save"]
    with local(data) as database:
        assert asyncio.run(data_folder.pay_all(database)) == EXPECTED["once_paid"]
        database.run_now(channel_ids.confirm, "new", "77")
        database.run_now(bans.add, "new", "5", "blocked", None, name="Never Played", login="np")

    assert run("forget", "never played")[0] == run("export", "all.json")[0] == 0
    exported = json.loads((tmp_path / "all.json").read_bytes())
    assert (list(exported["towns"]), exported["twitch_ids"]) == (["new"], {"new": "77"})
    assert [(ban["channel"], ban["user_id"]) for ban in exported["bans"]] == [("new", data_folder.BANNED)]


def test_a_rename_that_cannot_be_right_says_why(run, data):
    with local(data) as database:
        for login, twitch_id in (("demo", "1"), ("other", "2")):
            database.run_now(channel_ids.confirm, login, twitch_id)
        database.run_now(go_live, "live")
    for names, cause in {
        ("dmeo", "new"): "no channel named 'dmeo'",
        ("demo", "two words"): "as it is after twitch.tv/",
        ("demo", "DEMO"): "the same name",
        ("demo", "other"): "different Twitch accounts",
        ("demo", "live"): "being played",
    }.items():
        code, out = run("rename", *names)
        assert code == 2 and cause in out


def test_a_store_moves_in_under_the_login_that_the_host_knows_its_id_by(
    run, data, hosted, postgres_url, monkeypatch
):
    with local(data) as database:
        database.run_now(channel_ids.confirm, "demo", "77")
    monkeypatch.setenv("CHATKEEP_SERVER__DATABASE_URL", postgres_url)
    hosted.run_now(play, "demo", Profile("7", "Bo", "mage"), Town())
    hosted.run_now(channel_ids.confirm, "demo", "88")
    code, out = run("move-store")
    assert code == 2 and "another Twitch account's" in out

    hosted.run_now(channel_ids.confirm, "new", "77")
    code, out = run("move-store")
    assert code == 0 and "demo (Twitch id 77, here new)" in out
    assert [len(hosted.run_now(leaderboard.leaders, login, 9)) for login in ("demo", "new")] == [1, 4]
    assert asyncio.run(data_folder.pay_all(hosted))["101"] == EXPECTED["once_paid"]["101"]


@pytest.mark.parametrize("twitch_id", [None, "77"])
def test_a_store_does_not_move_in_again_after_a_rename(
    run, data, hosted, postgres_url, monkeypatch, twitch_id
):
    with local(data) as database:
        database.run_now(channel_ids.confirm, "demo", twitch_id)
    monkeypatch.setenv("CHATKEEP_SERVER__DATABASE_URL", postgres_url)
    assert run("move-store")[0] == 0
    hosted.run_now(go_live, "demo")
    assert hosted.run_now(ownership.with_twitch_id, "77") is None
    hosted.run_now(ownership.retire, "demo")
    assert run("rename", "demo", "new")[0] == 0
    assert hosted.run_now(channel_ids.known) == {"new": twitch_id}
    assert "already" in run("move-store")[1]
