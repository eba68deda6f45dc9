"""The lock, the backups at each start, and damage."""

import contextlib
import errno
import shutil
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from app.config import Settings
from app.rules.profile import Profile
from app.store import database
from app.store.database import FILE_NAME, file_url
from app.store.maintenance import backups, health, lock
from app.store.maintenance.startup import open_store
from app.store.queries import leaderboard, players
from app.toml_files import InputError
from tests.store.test_database import cut_short, from_the_future, overwritten, with_a_bad_last_page

HOLDER = """
import sys
from pathlib import Path
from app.config import Settings
from app.rules.progress import Profile
from app.store import custody, players
with custody.open_store(Settings(), Path(sys.argv[1])) as database:
    database.run_now(players.enrol, "keep", Profile("1", "ada", "mage"))
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def store(tmp_path):
    return tmp_path / "Jürgen's 100%41 #1 城" / FILE_NAME


def start(store, *newcomers, keep=3, **settings):
    """One run of the game. Returns everyone who has played."""
    with open_store(Settings(data={"backups": keep}, **settings), store.parent) as opened:
        for name in newcomers:
            opened.run_now(players.enrol, "keep", Profile(name, name, "mage"))
        return [profile.name for profile in opened.run_now(leaderboard.leaders, "keep", 99)]


def backed_up(store):
    return [backup.health().players for backup in backups.listed(store)]


def date_back(store):
    """As if each backup so far were of a stream of its own, long ago."""
    for backup in backups.listed(store):
        backup.file.rename(
            backup.file.with_stem(f"chatkeep-{backup.number}-2020-01-{backup.number:02}_200000-start")
        )


def sql(file, statement):
    with contextlib.closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


def test_a_second_copy_is_refused_and_the_lock_dies_with_its_process(store, monkeypatch):
    command, root = [sys.executable, "-X", "utf8", "-c", HOLDER, store.parent], Path(__file__).parents[2]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as holder:
        assert holder.stdout.readline().strip() == b"held"
        with monkeypatch.context() as patch, pytest.raises(InputError, match="already running"):
            patch.setattr(lock, "WAIT_SECONDS", 0.05)
            start(store)
        holder.kill()
    assert start(store) == ["ada"]
    assert backed_up(store) == [1], "what the crash left in the journal is in the backup"


def test_the_first_release_and_this_one_keep_each_other_out(store):
    def first_release():
        """Its lock, in a process of its own, for as long as its input is open."""
        hold = "c = sqlite3.connect(sys.argv[1], 0); c.execute('BEGIN EXCLUSIVE'); print(flush=True); input()"
        command = [sys.executable, "-c", f"import sqlite3, sys; {hold}", store.with_suffix(".lock")]
        return subprocess.Popen(command, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE))

    with lock.locked(store.parent, store), first_release() as refused:
        assert b"database is locked" in refused.communicate()[1]
    with first_release() as running:
        assert running.stdout.readline()
        with pytest.raises(lock.InUseError), lock.locked(store.parent, store, wait=False):
            pass
    assert start(store, "ada") == ["ada"]


def test_the_lock_needs_no_room_on_the_disk(store):
    with lock.locked(store.parent, store):
        assert {(file.is_file(), file.stat().st_size) for file in store.parent.iterdir()} == {(True, 0)}


def test_a_copy_that_is_just_quitting_is_waited_for(store, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 60)
    with contextlib.ExitStack() as first:
        first.enter_context(lock.locked(store.parent, store))
        threading.Timer(0.2, first.pop_all().close).start()
    assert start(store, "ada") == ["ada"]


def test_a_store_named_by_its_url_is_locked_and_backed_up_too(store, tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)
    server = {"database_url": file_url(tmp_path / "mine.db")}
    start(store, "ada", server=server)
    with open_store(Settings(server=server), tmp_path / "other"), pytest.raises(InputError, match="running"):
        start(store, server=server)
    assert backed_up(tmp_path / "mine.db") == [1]


def test_rubbish_in_the_lock_file_stops_nothing(store):
    start(store, "ada")
    overwritten(store.with_suffix(".lock"))
    with open_store(Settings(), store.parent) as opened:
        assert opened.run_now(players.load, ["ada"])
        with pytest.raises(lock.InUseError), lock.locked(store.parent, store, wait=False):
            pass


def test_backups_of_separate_streams_rotate_oldest_first(store):
    for name in "abcdef":
        start(store, name)
        date_back(store)
    assert backed_up(store) == [3, 4, 5]


def test_restarts_with_nothing_changed_make_no_backup(store):
    for newcomers in ("a", "b", "", "", "", ""):
        start(store, *newcomers)
    assert backed_up(store) == [1, 2]


def test_a_crash_loop_does_not_rotate_the_earlier_streams_away(store):
    for name in "abc":
        start(store, name, keep=4)
    date_back(store)
    for name in "defghij":
        start(store, name, keep=4)
    assert backed_up(store) == [1, 2, 3, 9]


def emptied(file):
    file.write_bytes(b"")


def with_a_garbled_row(file):
    file.write_bytes(file.read_bytes().replace(b'"auto_equip"', b"\xff" * 12))


def without_a_table(file):
    sql(file, "DROP TABLE members")


@pytest.mark.parametrize(
    "spoil", [overwritten, cut_short, with_a_bad_last_page, emptied, with_a_garbled_row, without_a_table]
)
def test_a_damaged_store_is_set_aside_and_the_newest_good_backup_carries_on(store, spoil, caplog):
    for name in "abcd":
        start(store, name)
    *good, newest = backups.listed(store)
    overwritten(newest.file)
    before = [backup.file.read_bytes() for backup in good]
    spoil(store)
    spoilt = store.read_bytes()

    assert start(store, keep=10) == ["a", "b"]
    (aside,) = store.parent.glob("damaged-*")
    assert (aside / FILE_NAME).read_bytes() == spoilt
    assert str(aside) in caplog.text and "carries on from the backup" in caplog.text
    assert [backup.file.read_bytes() for backup in good] == before


def test_a_damaged_backup_goes_before_a_good_one(store):
    for name in "abcd":
        start(store, name)
        date_back(store)
    overwritten(backups.listed(store)[-1].file)
    start(store)
    assert backed_up(store) == [1, 2, 4]


def test_with_no_backup_a_damaged_store_is_kept_and_the_game_starts_afresh(store, caplog):
    start(store, "ada")
    overwritten(store)
    assert start(store) == []
    assert "starts afresh" in caplog.text and len(list(store.parent.glob(f"damaged-*/{FILE_NAME}"))) == 1


def test_a_deleted_store_starts_afresh_and_costs_no_backup(store, caplog):
    start(store, "ada")
    start(store)
    store.unlink()
    assert start(store, keep=1) == start(store, keep=1) == []
    assert backed_up(store) == [1] and "chatkeep restore" in caplog.text


def test_a_store_from_a_newer_release_is_refused_untouched(store):
    start(store, "ada")
    start(store)
    from_the_future(store)
    before = {file: file.read_bytes() for file in store.parent.rglob("*.*")}
    with pytest.raises(InputError, match="newer Chatkeep"):
        start(store)
    assert {file: file.read_bytes() for file in store.parent.rglob("*.*")} == before


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Installs a release with one more migration, which runs the given statement."""

    def install(statement):
        head = database.revisions()[0]
        scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
        lines = ["from alembic import op", f"revision, down_revision = 'next', {head!r}", "def upgrade():"]
        (scripts / "versions" / "next.py").write_text("\n".join([*lines, f"    op.execute({statement!r})"]))
        monkeypatch.setattr(database, "MIGRATIONS", scripts)
        database.revisions.cache_clear()

    yield install
    database.revisions.cache_clear()


def test_a_migration_is_backed_up_first_and_later_starts_keep_that_backup(store, next_release):
    start(store, "a")
    next_release("CREATE TABLE pets (name TEXT)")
    for name in "bcd":
        start(store, name, keep=1)
    assert [(b.reason, b.health().state) for b in backups.listed(store)] == [
        ("upgrade", "older"),
        ("start", "current"),
    ]


def test_a_migration_that_keeps_failing_changes_nothing(store, next_release):
    start(store, "a")
    next_release("DROP TABLE nothing_of_the_kind")
    for _ in range(2):
        with pytest.raises(InputError, match="cannot be opened"):
            start(store)
    assert backed_up(store) == [1] and health.examine(store).state == "older"


def fill_the_disk(monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backups.os, "fsync", refuse)


def test_with_no_room_for_a_backup_the_game_starts_and_the_old_one_stays(store, monkeypatch, caplog):
    start(store, "a")
    start(store, "b")
    fill_the_disk(monkeypatch)
    assert start(store, keep=1) == ["a", "b"]
    assert "disk is full" in caplog.text
    assert backed_up(store) == [1] and len(list(backups.folder_of(store).iterdir())) == 1


def test_with_no_room_for_a_backup_nothing_is_migrated(store, next_release, monkeypatch):
    start(store, "a")
    next_release("CREATE TABLE pets (name TEXT)")
    fill_the_disk(monkeypatch)
    with pytest.raises(InputError, match=r"disk is full.*must upgrade"):
        start(store)
    assert health.examine(store).state == "older"


def test_with_no_room_to_recover_the_damaged_store_stays_for_the_next_try(store, monkeypatch):
    start(store, "a")
    start(store)
    overwritten(store)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        fill_the_disk(patch)
        start(store)
    assert start(store) == ["a"]


def test_a_store_that_is_out_of_reach_is_not_taken_for_damaged(store):
    store.mkdir(parents=True)
    with pytest.raises(InputError, match="cannot be opened"):
        start(store)
    assert not list(store.parent.glob("damaged-*"))


def test_a_write_that_stops_the_start_is_explained(store):
    with (
        pytest.raises(InputError, match="cannot be saved: the disk is full"),
        open_store(Settings(), store.parent) as opened,
    ):
        opened.run_now(lambda connection: connection.exec_driver_sql("PRAGMA max_page_count = 1").close())
        opened.run_now(players.enrol, "keep", Profile("1", "x" * 100_000, "mage"))
    assert start(store) == []
