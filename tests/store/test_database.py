import contextlib
import sqlite3
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from app.rules.profile import Profile
from app.store.database import FILE_NAME, Database, StoreError, store_url, unsynced
from app.store.queries import leaderboard, players
from app.store.tables import metadata
from app.toml_files import InputError


def opened(folder):
    return contextlib.closing(Database(store_url("", folder)))


def constraints(connection):
    """Alembic's comparison leaves these out."""
    found = inspect(connection)
    return {
        name: (found.get_check_constraints(name), found.get_pk_constraint(name)) for name in metadata.tables
    }


async def test_the_migrations_build_the_tables_that_the_code_describes(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    assert await database.run(differences) == []
    migrated = await database.run(constraints)
    await database.run(metadata.drop_all)
    await database.run(metadata.create_all)
    assert migrated == await database.run(constraints)


async def test_progress_is_kept_in_a_folder_of_any_name(tmp_path):
    folder = tmp_path / "Jürgen's 100%41 #1 @home 城"
    with opened(folder) as database:
        await database.run(players.enrol, "keep", Profile("1", "アダ", "mage"))
    with opened(folder) as database:
        assert [profile.name for profile in await database.run(leaderboard.leaders, "keep", 5)] == ["アダ"]
        assert await database.run(leaderboard.leaders, "another", 5) == []
    assert (folder / FILE_NAME).is_file()


async def test_a_failed_transaction_changes_nothing(database):
    def overdraw(connection):
        players.enrol(connection, "keep", Profile("1", "Ada", "mage"))
        players.change(connection, "1", lambda profile: setattr(profile, "gold", -1))

    with pytest.raises(StoreError, match="gold_is_never_owed"):
        await database.run(overdraw)
    assert await database.run(players.load, ["1"]) == {}


def test_a_database_from_a_newer_release_is_refused(database, database_url):
    database.run_now(lambda c: c.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'").close())
    with pytest.raises(InputError, match="newer Chatkeep"):
        Database(database_url)


def test_a_password_with_an_at_sign_is_not_taken_for_the_host():
    with pytest.raises(InputError, match="%40") as error:
        Database("postgresql://ada:p@hunter2@127.0.0.1:1/x")
    assert "hunter2" not in str(error.value)


def test_a_wrong_password_is_named_and_not_shown(postgres, postgres_url):
    with pytest.raises(InputError, match=r"server\.database_url.*password") as error:
        Database(postgres_url.replace(postgres.password, "hunter2"))
    assert "hunter2" not in str(error.value)


def from_the_future(file):
    with contextlib.closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


def overwritten(file):
    file.write_bytes(b"This is no database. " * 300)


def cut_short(file):
    file.write_bytes(file.read_bytes()[:10_000])


def with_a_bad_last_page(file):
    file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (from_the_future, "newer Chatkeep"),
        (overwritten, "damaged"),
        (cut_short, "damaged"),
        (with_a_bad_last_page, "damaged"),
    ],
)
def test_a_store_that_cannot_be_trusted_is_refused_untouched(tmp_path, spoil, cause):
    file = tmp_path / FILE_NAME
    Database(store_url("", tmp_path)).close()
    spoil(file)
    before = file.read_bytes()

    with pytest.raises(InputError, match=cause) as error:
        opened(tmp_path)
    assert str(file) in str(error.value)
    assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]


def test_a_data_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"data folder .*file cannot be made"):
        opened(tmp_path / "file")


@pytest.mark.parametrize("url", ["hunter2", "nosuch://ada:hunter2@127.0.0.1:1/x", "sqlite://ada:hunter2@/x"])
def test_a_bad_address_is_named_without_its_password(url):
    with pytest.raises(InputError, match=r"server\.database_url") as error:
        Database(url)
    assert "hunter2" not in str(error.value)


def test_only_a_join_commits_without_waiting_for_the_disk(tmp_path):
    def syncing(connection):
        return connection.exec_driver_sql("PRAGMA synchronous").scalar()

    full, normal = 2, 1
    with opened(tmp_path) as database:
        assert database.run_now(unsynced(partial(syncing))) == normal
        assert database.run_now(syncing) == full
        with pytest.raises(ZeroDivisionError):
            database.run_now(unsynced(lambda _: 1 / 0))
        assert database.run_now(syncing) == full
