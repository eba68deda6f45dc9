"""A big store is checked and backed up while the game runs, with the same guarantees."""

import contextlib
import threading

import pytest

from app.config import Settings
from app.rules.profile import Profile
from app.store.database import FILE_NAME, StoreError
from app.store.maintenance import background_check, backups, health, startup
from app.store.queries import players
from app.toml_files import InputError
from tests.store.test_database import cut_short, from_the_future, overwritten
from tests.store.test_startup import backed_up, fill_the_disk, next_release, sql  # noqa: F401
from tests.support.old_store import FIRST_ID, fill

PLAYERS = 1500


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "BIG_STORE_BYTES", 1000)
    with startup.open_store(Settings(), tmp_path) as database:
        database.run_now(fill, "keep", PLAYERS)
    return tmp_path / FILE_NAME


@contextlib.contextmanager
def playing(store):
    damaged = threading.Event()
    with startup.open_store(Settings(), store.parent, on_damage=damaged.set) as database:
        yield database, damaged


def let_the_check_end():
    for thread in threading.enumerate():
        if thread.name == "store check":
            thread.join()


def play(store):
    """Returns whether damage was found."""
    with playing(store) as (_, damaged):
        let_the_check_end()
    return damaged.is_set()


def garble_a_late_row(store):
    sql(store, f"UPDATE players SET bag = '[' WHERE user_id = '{FIRST_ID + PLAYERS - 1}'")


def test_the_game_plays_before_the_check_and_a_quit_does_not_wait_for_it(store, monkeypatch, caplog):
    def endless(file, stop):
        with health.reading(file, stop) as connection:
            connection.execute(
                "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
            )

    monkeypatch.setattr(background_check, "check", endless)
    with playing(store) as (database, damaged):
        assert database.run_now(players.enrol, "keep", Profile("1", "Ada", "mage")).name == "Ada"
    assert backed_up(store) == [] and not damaged.is_set() and not caplog.text


def test_the_backup_is_made_during_play_and_only_if_progress_has_changed(store):
    for _ in range(2):
        assert not play(store)
    assert backed_up(store) == [PLAYERS]
    sql(store, f"UPDATE players SET gold = gold + 1 WHERE user_id = '{FIRST_ID + PLAYERS - 1}'")
    play(store)
    assert backed_up(store) == [PLAYERS, PLAYERS]


def test_damage_found_during_play_is_told_and_the_next_opening_recovers(store, caplog):
    play(store)
    garble_a_late_row(store)
    assert play(store) and "is damaged" in caplog.text
    assert backed_up(store) == [PLAYERS]

    assert not play(store) and "carries on from the backup" in caplog.text
    assert health.examine(store).players == PLAYERS
    assert not background_check.damage_note(store).exists()


def test_damage_that_stops_a_start_is_still_found(store):
    play(store)
    garble_a_late_row(store)
    with pytest.raises(InputError), playing(store):
        raise StoreError("the file is damaged")
    assert not play(store) and health.examine(store).is_good


@pytest.mark.parametrize("spoil", [overwritten, cut_short, lambda store: sql(store, "DROP TABLE links")])
def test_damage_that_shows_at_a_glance_is_mended_before_the_game_starts(store, spoil, caplog):
    play(store)
    spoil(store)
    assert not play(store) and "carries on from the backup" in caplog.text
    assert health.examine(store).players == PLAYERS


def test_a_newer_store_is_refused_untouched(store):
    from_the_future(store)
    before = store.read_bytes()
    with pytest.raises(InputError, match="newer Chatkeep"):
        play(store)
    assert store.read_bytes() == before


def test_an_upgrade_is_backed_up_first_and_once_however_often_it_fails(store, next_release):  # noqa: F811
    next_release("DROP TABLE nothing_of_the_kind")
    for _ in range(2):
        with pytest.raises(InputError, match="cannot be opened"):
            play(store)
    assert [(one.reason, one.health()) for one in backups.listed(store)] == [
        ("upgrade", health.examine(store))
    ]


def test_with_no_room_for_a_backup_the_game_goes_on_but_nothing_is_upgraded(
    store,
    next_release,  # noqa: F811
    monkeypatch,
    caplog,
):
    fill_the_disk(monkeypatch)
    assert not play(store) and "disk is full" in caplog.text
    next_release("CREATE TABLE pets (name TEXT)")
    with pytest.raises(InputError, match=r"disk is full.*must upgrade"):
        play(store)
    assert health.examine(store).state == "older"
