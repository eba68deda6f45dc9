"""`backup`, `restore`, `export` and `forget`, on a stream that was closed in mid-wave."""

import asyncio
import contextlib
import csv
import json
import shutil
import zlib

import pytest
from sqlalchemy import update

from app.config import Settings
from app.master.saves import format as save_format
from app.rules.profile import Profile
from app.rules.viewer import Viewer
from app.store.database import FILE_NAME, Database, store_url
from app.store.maintenance import backups, lock
from app.store.maintenance.health import examine
from app.store.maintenance.startup import open_store
from app.store.queries import bans, links, periods, players
from app.store.tables import outbox, strays
from tests.releases import data_folder
from tests.store.test_database import from_the_future, overwritten
from tests.support.arena import Arena
from tests.support.books import balances, rows


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    data_folder.write(folder := tmp_path_factory.mktemp("stream"), held=False)
    return folder / "data"


@pytest.fixture
def data(stream, tmp_path):
    return shutil.copytree(stream, tmp_path / "data")


@pytest.fixture
def run(chatkeep, data, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)
    return lambda *arguments: chatkeep(*arguments, "--data-dir", data)


def ask(data, work, *arguments):
    with contextlib.closing(Database(store_url("", data))) as database:
        return database.run_now(work, *arguments)


def enrol(data, user_id, name, login=""):
    ask(data, players.enrol, "demo", Profile(user_id, name, "mage", login))


def test_backup_and_export_work_while_the_game_runs_and_the_rest_wait_for_it(run, data):
    with open_store(Settings(), data) as game:
        game.run_now(players.enrol, "demo", Profile("9", "Late", "mage"))
        assert "Backed up 5 players" in run("backup")[1]
        assert "Exported 5 players" in run("export")[1]
        assert "on request" in run("restore")[1]
        for command in (["restore", "1"], ["forget", "wren"], ["simulate", "--seconds", "1"]):
            code, _, err = run(*command)
            assert code == 2 and "already running" in err
    assert backups.listed(data / FILE_NAME)[-1].health().players == 5


def test_restore_keeps_what_it_replaces_so_it_can_be_undone(run, data, monkeypatch):
    monkeypatch.setenv("CHATKEEP_DATA__BACKUPS", "1")
    run("backup")
    enrol(data, "9", "Late")
    code, out, _ = run("restore", "1")
    assert code == 0 and "Restored 4 players" in out and "-replaced.db" in out
    assert examine(data / FILE_NAME).players == 4 and not list(data.glob("*.save"))
    assert "before a restore   5 players" in run("restore")[1]

    assert run("restore", "2")[0] == 0
    assert ask(data, players.load, ["9"])["9"].name == "Late"


def test_a_backup_restores_on_another_pc_and_over_a_damaged_store(run, chatkeep, data, tmp_path):
    file = run("backup")[1].splitlines()[-1]
    assert chatkeep("restore", file, "--data-dir", tmp_path / "new")[0] == 0
    assert ask(tmp_path / "new", data_folder.dump) == ask(data, data_folder.dump)

    overwritten(data / FILE_NAME)
    assert "damaged-" in run("restore", "latest")[1]
    assert examine(data / FILE_NAME).players == 4


@pytest.mark.parametrize(("spoil", "cause"), [(overwritten, "damaged"), (from_the_future, "newer Chatkeep")])
def test_a_bad_backup_is_marked_and_never_restored(run, data, spoil, cause):
    run("backup")
    spoil(backups.listed(data / FILE_NAME)[0].file)
    before = (data / FILE_NAME).read_bytes()
    assert cause in run("restore")[1]
    for choice, words in (("1", cause), ("7", "no backup 7"), ("latest", "no good backup")):
        code, _, err = run("restore", choice)
        assert code == 2 and words in err
    assert (data / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (overwritten, "damaged"),
        (from_the_future, "newer Chatkeep"),
        (lambda file: file.unlink(), "no progress"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_and_replaces_no_backup(run, data, spoil, cause):
    run("backup")
    spoil(data / FILE_NAME)
    for command in (["backup"], ["export"], ["forget", "wren"]):
        code, _, err = run(*command)
        assert code == 2 and cause in err
    assert [backup.health().players for backup in backups.listed(data / FILE_NAME)] == [4]


def test_the_json_export_holds_the_progress_and_no_link(run, tmp_path):
    assert run("export", "all.JSON")[0] == 0
    text = (tmp_path / "all.JSON").read_text(encoding="utf-8")
    exported = json.loads(text)
    ada = next(player for player in exported["players"] if player["user_id"] == "101")
    assert (ada["class"], ada["channels"], ada["bag"][0]["kind"]) == ("warrior", ["demo"], "steel_arms")
    assert exported["towns"]["demo"]["wave"] == 3 and exported["bans"][0]["user_id"] == data_folder.BANNED
    assert "アダ" in text and data_folder.LINK not in text


def test_the_csv_export_opens_as_utf8_and_runs_no_formula(run, data, tmp_path):
    cells = {"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "\t1": "'\t1", " =1": "' =1"}
    cells |= {"a;=1": "a;'=1", 'say "hi", Bo': 'say "hi", Bo'}
    for number, name in enumerate(cells):
        enrol(data, str(number), name)
    assert run("export", "all.csv")[0] == 0
    assert (tmp_path / "all.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {row["user_id"]: row for row in csv.DictReader(file)}
    assert [table[str(number)]["name"] for number in range(len(cells))] == list(cells.values())
    assert table["102"]["name"] == "アダ" and "rare steel_arms" in table["101"]["worn"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("all.xlsx", ".json or .csv"), ("mine.csv", "exists"), ("no/all.csv", "cannot be written")],
)
def test_an_export_that_cannot_be_written_says_why(run, tmp_path, name, cause):
    (tmp_path / "mine.csv").write_text("mine")
    code, _, err = run("export", name)
    assert code == 2 and cause in err and (tmp_path / "mine.csv").read_text() == "mine"


@pytest.mark.parametrize("typed", ["103", "@JUERGEN", "JÜRGEN", "id:103"])
def test_forget_finds_a_viewer_by_id_login_or_name(run, data, typed):
    code, out, _ = run("forget", typed)
    assert code == 0 and "no backups" in out
    assert list(ask(data, players.load, ["101", "103"])) == ["101"]


def test_forget_refuses_a_stranger_and_a_name_that_two_share(run, data):
    enrol(data, "9", "wren", "another")
    before = ask(data, data_folder.dump)
    for typed, words in (("Wren", "forget id:9"), ("nobody", "Nobody has"), ("@", "Nobody has")):
        code, _, err = run("forget", typed)
        assert code == 2 and words in err
    assert ask(data, data_folder.dump) == before


def test_forget_leaves_no_trace_and_costs_the_others_nothing(run, data):
    ask(data, links.add, "a1", "demo", Viewer("102", "アダ"), 0)
    ask(data, bans.add, "demo", "102", "blocked", None)
    for user_id in ("101", "102"):
        ask(
            data,
            periods.keep_stray,
            "p",
            user_id + "d",
            zlib.compress(b'{"user_id":"%s"}' % user_id.encode()),
            "",
        )
    owed = ask(data, players.load, ["101"])["101"].xp
    run("backup")

    code, out, _ = run("forget", "ada_jp")
    assert code == 0 and str(data / "backups") in out and "ban or block" in out
    assert '"102"' not in json.dumps(ask(data, data_folder.dump))
    save = (data / "battle-demo.save").read_bytes()
    left = [zlib.decompress(save.partition(b"\n")[2]), *(file.read_bytes() for file in data.glob("*.db*"))]
    assert not any(trace in held for trace in (b"ada_jp", "アダ".encode(), b'"102"') for held in left)
    assert b'"102"' not in zlib.decompress(save_format.read(save).referee.log)

    with contextlib.closing(Database(store_url("", data))) as database:
        assert asyncio.run(balances(database))["101"][0] > owed
        assert {(row.state, row.log) for row in asyncio.run(rows(database, outbox))} == {("paid", None)}
        assert [row.digest for row in asyncio.run(rows(database, strays))] == ["101d"]
    arena = Arena(waves=True, database_url=store_url("", data), save=data / "battle-demo.save")
    with contextlib.closing(arena):
        assert sorted(player.user_id for player in arena.world.players.values()) == ["101", "103", "104"]
        assert arena.finish_wave().wave == 3
        assert {reward.user_id for reward in arena.rewards} == {"101", "103", "104"}


def test_forgetting_someone_who_never_fought_keeps_the_save_and_the_logs(run, data):
    enrol(data, "123456789", "Lurker")
    save = (data / "battle-demo.save").read_bytes()
    assert run("forget", "lurker")[0] == 0
    assert (data / "battle-demo.save").read_bytes() == save
    assert all(row["log"] for row in ask(data, data_folder.dump)["outbox"])


def test_forget_keeps_and_owns_up_to_a_log_that_it_cannot_pay(run, data):
    unpayable = update(outbox).where(outbox.c.wave == 2).values(rules_version=99)
    ask(data, lambda connection: connection.execute(unpayable).close())
    assert "still hold their id: 1" in run("forget", "wren")[1]
    assert [row["wave"] for row in ask(data, data_folder.dump)["outbox"] if row["log"]] == [2]
