"""`move-store`, and the other data commands on PostgreSQL, with the stores that releases wrote."""

import asyncio
import contextlib
import json
import shutil
import sqlite3
import subprocess

import pytest
from sqlalchemy import update

from app.admin import doctor
from app.config import Settings
from app.rules.payout import Reward
from app.rules.profile import Piece, Profile, Wardrobe
from app.rules.town import Town
from app.rules.wave_log import SealedPeriod
from app.store.database import FILE_NAME, Database, store_url
from app.store.maintenance import lock, pruning
from app.store.queries import (
    bans,
    hero_claims,
    leaderboard,
    overlay_keys,
    ownership,
    periods,
    players,
    regulars,
)
from app.store.tables import outbox
from tests.releases import data_folder
from tests.releases.recordings import RECORDED, having, holds, read
from tests.support.arena import built_in
from tests.support.books import balances
from tests.support.postgres import program

VERSIONS = having("data")


@pytest.fixture
def version():
    return "store-revision-1"


@pytest.fixture
def data(version, tmp_path):
    return shutil.copytree(RECORDED / version / "data", tmp_path / "data")


@pytest.fixture
def expected(version):
    return read(version, "data.json")


@pytest.fixture
def run(chatkeep, data, postgres, postgres_url, monkeypatch):
    """Returns the exit code and all output."""
    monkeypatch.setenv("CHATKEEP_SERVER__DATABASE_URL", postgres_url)
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)

    def run(*arguments, folder=data):
        code, out, err = chatkeep(*arguments, "--data-dir", folder)
        assert postgres.password not in out + err
        return code, out + err

    return run


@pytest.fixture
def hosted(postgres_url):
    with contextlib.closing(Database(postgres_url)) as database:
        yield database


def edit(data, statement):
    with contextlib.closing(sqlite3.connect(data / FILE_NAME)) as connection, connection:
        connection.execute(statement)


def play(connection, channel, profile, town):
    """One paid wave, of 100 XP and 50 gold."""
    periods.open_channel(connection, channel, built_in().hash, built_in().json)
    players.enrol(connection, channel, profile)
    periods.seal(connection, channel, SealedPeriod(1, True, b"", "", {}, town, f"{channel} 1"), 0)
    periods.pay(connection, f"{channel} 1", built_in().content, [Reward(profile.user_id, 100, 50)])


def go_live(connection, channel):
    overlay_keys.add(connection, overlay_keys.IssuedKey(channel, channel, 0))
    return ownership.take(connection, channel, only_if_live=False).fence


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_store_moves_whole_and_once_and_its_unpaid_wave_is_paid(run, data, hosted, expected):
    source, empty = (data / FILE_NAME).read_bytes(), hosted.run_now(data_folder.dump)
    assert "would move" in run("move-store", "--dry-run")[1]
    assert hosted.run_now(data_folder.dump) == empty

    code, out = run("move-store")
    assert code == 0 and "Players: 4, of whom 0" in out
    moved, then = hosted.run_now(data_folder.dump), expected["tables"]
    then.pop("moves", None)  # The move itself adds its row.
    for row in then["outbox"] + then["ledger"]:
        row.pop("sent_at" if "state" in row else "id")
    assert [name for name in then if not holds(moved[name], then[name])] == ["links"]
    assert moved["links"] == []

    assert asyncio.run(data_folder.pay_all(hosted)) == expected["once_paid"]
    hosted.run_now(pruning.prune, 0)
    before = hosted.run_now(data_folder.dump)
    assert run("move-store") == (0, "This store is in the database already. Nothing was changed.\n")
    assert hosted.run_now(data_folder.dump) == before and (data / FILE_NAME).read_bytes() == source

    edit(data, "UPDATE players SET name = 'played on'")
    code, out = run("move-store")
    assert code == 2 and "twice" in out and hosted.run_now(data_folder.dump) == before


def test_a_player_in_both_keeps_everything_from_both(run, data, hosted, monkeypatch):
    monkeypatch.setattr(pruning, "ROWS_KEPT", 0)
    worn = Piece("iron_arms", "common", equipped=True)
    hosted.run_now(
        play, "other", Profile("101", "Host", "rogue", holdings={"potion": 19}, bag=[worn]), Town()
    )
    hosted.run_now(go_live, "other")
    with contextlib.closing(Database(store_url("", data))) as local:
        for database in (local, hosted):
            database.run_now(pruning.prune, 0)
        ada = local.run_now(players.load, ["101"])["101"]
        local.run_now(hero_claims.release, "demo", ["101"], {"101": {"potion": 1}})
        local.run_now(periods.hold, held := local.run_now(periods.unpaid, "demo")[0], "too fast")
        local.run_now(go_live, "demo")

    code, out = run("move-store")
    assert code == 0 and "of whom 1 had a hero" in out and "1 held" in out, out
    both = hosted.run_now(players.load, ["101"])["101"]
    assert asyncio.run(balances(hosted))["101"] == (ada.xp + 100, ada.gold + 50)
    assert (both.name, both.hero_class, both.holdings["potion"]) == (
        "Host",
        "rogue",
        19 + ada.holdings["potion"],
    )
    assert (
        both.bag[0] == worn and Piece("steel_arms", "rare") in both.bag and len(both.bag) == 1 + len(ada.bag)
    )
    assert hosted.run_now(periods.find, held).state == "held"
    assert (
        [key.channel for key in hosted.run_now(overlay_keys.listed)]
        == hosted.run_now(ownership.live)
        == ["other"]
    )


@pytest.mark.parametrize(("kept", "wave"), [("local", 3), ("hosted", 9)])
def test_a_channel_in_both_must_be_at_rest_and_needs_a_choice_of_town(run, hosted, expected, kept, wave):
    town = Town(wave=9, best_wave=8, periods=20, stock={"wood": 1000})
    hosted.run_now(play, "demo", Profile("7", "Bo", "mage"), town)
    hosted.run_now(bans.add, "demo", data_folder.BANNED, "blocked", 5.0)
    hosted.run_now(go_live, "demo")
    code, out = run("move-store")
    assert code == 2 and "being played" in out
    hosted.run_now(ownership.retire, "demo")
    code, out = run("move-store")
    assert code == 2 and "--keep-town" in out

    assert run("move-store", "--keep-town", kept)[0] == 0
    town = hosted.run_now(periods.open_channel, "demo", built_in().hash, "")
    wood = expected["tables"]["channels"][0]["town"]["stock"]["wood"]
    assert (town.wave, town.best_wave, town.stock["wood"]) == (wave, 8, 1000 + wood)
    assert len(hosted.run_now(leaderboard.leaders, "demo", 9)) == 5
    assert hosted.run_now(bans.load, "demo", 10) == {(data_folder.BANNED, "blocked"): None}


def test_a_store_that_disagrees_with_itself_is_refused(run, data, tmp_path):
    for statement, cause in {
        "UPDATE players SET gold = gold + 1": "does not equal their ledger",
        """UPDATE players SET holdings = '{"potion": -5}'""": "less than nothing",
        "UPDATE players SET bag = '7'": "did not write",
        """UPDATE players SET preferences = '{"tactics": [{}]}'""": "Chatkeep did not",
        "UPDATE contents SET body = '{}'": "does not match its hash",
        "UPDATE bans SET channel = 'other'": "no town",
    }.items():
        edit(copy := shutil.copytree(data, tmp_path / cause), statement)
        code, out = run("move-store", folder=copy)
        assert code == 2 and cause in out


def test_a_move_that_fails_its_last_check_changes_nothing(run, hosted):
    spoil_the_ledger = """
        CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.xp := 0; RETURN NEW; END';
        CREATE TRIGGER spoil BEFORE INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION spoil()
    """
    hosted.run_now(lambda connection: connection.exec_driver_sql(spoil_the_ledger).close())
    before = hosted.run_now(data_folder.dump)
    code, out = run("move-store")
    assert code == 2 and "would not equal their ledger" in out and hosted.run_now(data_folder.dump) == before


def test_a_command_that_cannot_begin_says_why(run, data, tmp_path, postgres, postgres_url, monkeypatch):
    def refusal(*arguments, **options):
        code, out = run(*arguments, **options)
        assert code == 2 and "hunter2" not in out
        return out

    with lock.locked(data, None):
        assert "already running" in refusal("move-store")
    assert "no progress" in refusal("move-store", folder=tmp_path / "misspelt")
    assert "no progress" in refusal("export") and "no progress" in refusal("forget", "wren")
    assert "pg_dump" in refusal("backup") and "pg_restore" in refusal("restore", "1")
    assert doctor.check_store(Settings(server={"database_url": postgres_url}), data).verdict == "ok"

    wrong = postgres_url.replace(postgres.password, "hunter2")
    monkeypatch.setenv("CHATKEEP_SERVER__DATABASE_URL", wrong)
    assert "password" in refusal("move-store") and "refuses the login" in refusal("export")
    assert doctor.check_store(Settings(server={"database_url": wrong}), data).verdict == "MEND"
    monkeypatch.delenv("CHATKEEP_SERVER__DATABASE_URL")
    assert "Set server.database_url" in refusal("move-store")


def test_export_and_forget_cover_a_hero_who_is_in_a_live_channel(run, hosted, tmp_path, expected):
    run("move-store")
    fences = {channel: hosted.run_now(go_live, channel) for channel in ("demo", "second", "unrelated")}
    hosted.run_now(hero_claims.release, "demo", ["102"], {"102": {"potion": 1}})
    hosted.run_now(hero_claims.claim, "second", Profile("102", "", "mage"))
    hosted.run_now(ownership.pass_on, "second", b'a battle with "102" in it')

    with hosted.run_now(lambda connection: connection.engine).begin() as paying:
        players.load(paying, ["102"])
        assert run("export", "all.json")[0] == 0
    exported = json.loads((tmp_path / "all.json").read_text(encoding="utf-8"))
    mage = next(player for player in exported["players"] if player["user_id"] == "102")
    assert (mage["fighting_in"], mage["escrow"]) == ("second", {"demo": {"potion": 1}})

    code, out = run("forget", "ada_jp", folder=tmp_path / "operator")
    assert code == 0 and "#demo, #second." in out
    assert "102'" not in repr(left := hosted.run_now(data_folder.dump)) and not left["tenures"][1]["save"]
    now = hosted.run_now(ownership.fences, list(fences))
    assert [channel for channel in fences if now[channel] == fences[channel]] == ["unrelated"]
    assert list(asyncio.run(balances(hosted))["101"]) == expected["once_paid"]["101"]
    assert "already" in run("move-store")[1] and not hosted.run_now(players.load, ["102"])


def test_forget_waits_for_a_verdict_on_a_held_wave(run, hosted):
    run("move-store")
    hosted.run_now(periods.hold, held := hosted.run_now(periods.unpaid, "demo")[0], "too fast")
    code, out = run("forget", "wren")
    assert code == 2 and held in out and hosted.run_now(players.load, ["104"])

    hosted.run_now(lambda c: c.execute(update(outbox).filter_by(id=held).values(state="rejected")).close())
    assert run("forget", "wren")[0] == 0 and hosted.run_now(periods.find, held).log == b""


def test_the_advised_dump_and_restore_go_back(run, hosted, postgres_url):
    run("move-store")
    before = hosted.run_now(data_folder.dump)
    advice = run("backup")[1].replace("URL", postgres_url)
    dump, restore = (line[line.index("pg_") :].split() for line in advice.splitlines()[1:])
    subprocess.run([program(dump[0]), *dump[1:]], check=True)
    hosted.run_now(players.change, "101", lambda profile: setattr(profile, "gold", 9999))
    subprocess.run([program(restore[0]), *restore[1:]], check=True)
    assert hosted.run_now(data_folder.dump) == before


def test_looks_are_moved_exported_and_forgotten(run, data, hosted, tmp_path):
    theirs = Wardrobe({"hat": "top"}, {"hat": ["top"]}, {"reached": 9})
    hosted.run_now(play, "other", Profile("101", "Host", "rogue", wardrobe=theirs), Town())
    ours = Wardrobe({"hat": "cat", "hair": "red"}, {"hat": ["cat", "top"]}, {"waves": 4, "reached": 4})
    with contextlib.closing(Database(store_url("", data))) as local:
        for user_id in ("101", "102"):
            local.run_now(players.change, user_id, lambda profile: setattr(profile, "wardrobe", ours))
        local.run_now(regulars.set_away, "demo", "102", True)

    assert run("move-store")[0] == run("export", tmp_path / "all.json")[0] == 0

    found = {p["user_id"]: p for p in json.loads((tmp_path / "all.json").read_bytes())["players"]}
    assert found["101"]["wardrobe"] == {
        "worn": {"hat": "top", "hair": "red"},
        "bought": {"hat": ["top", "cat"]},
        "deeds": {"waves": 5, "reached": 9},
    }
    assert (found["102"]["wardrobe"]["deeds"], found["102"]["stays_away_from"]) == (ours.deeds, ["demo"])
    assert asyncio.run(data_folder.release_all(hosted)) and run("forget", "id:102")[0] == 0
    assert "102" not in hosted.run_now(regulars.load, "demo") | hosted.run_now(players.load, ["102"])
