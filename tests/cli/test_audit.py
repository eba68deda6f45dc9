import asyncio
import contextlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from app.admin import held_waves
from app.config import Settings
from app.rewards.audit import AuditError, Replay, audit
from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.wave_log import LogWriter, SealedPeriod, log_digest, read_log
from app.store.database import Database, store_url
from app.store.maintenance import pruning
from app.store.maintenance.startup import open_store
from app.store.queries import held_periods, periods, players
from app.store.tables import outbox
from app.toml_files import InputError
from tests.releases.recordings import RECORDED
from tests.support.arena import Arena
from tests.support.books import alter_outbox, balances, rows
from tests.tools.cheats.overlays import ModifiedOverlay, careless_toil, reach

NAMES = {"1": "Ada", "2": "Bo\x1b[2J\n\u202e", "3": "Cy", "4": "Di"}
ID = "abc123"


@pytest.fixture(scope="module")
def implausible():
    """A won wave's log, in which heroes gathered as they fought, with its catalog."""
    with contextlib.closing(Arena(waves=True, content={"economy": {"gather_ms": 500}})) as arena:
        ModifiedOverlay(arena.rig, reach, careless_toil)
        for user_id in NAMES:
            arena.join(user_id)
        arena.finish_wave()
        return next(
            row.log for row in arena.wait(rows(arena.rig.database, outbox)) if row.wave
        ), arena.catalog


class Books:
    """A store that holds that wave."""

    def __init__(self, url, log, catalog):
        self.url, self.log, self.catalog, self.database = url, log, catalog, Database(url)
        self.database.run_now(periods.open_channel, "demo", catalog.hash, catalog.json)
        for user_id, name in NAMES.items():
            self.database.run_now(players.enrol, "demo", Profile(user_id, name, "mage"))
        with pytest.raises(AuditError) as held:
            audit(log, catalog)
        self.hold(ID, str(held.value))
        self.owed = {reward.user_id: reward.xp for reward in Replay(log, catalog).run()}

    def hold(self, period_id, reason, channel="demo", now=0):
        period = SealedPeriod(1, True, self.log, log_digest(self.log), {}, Town(), period_id)
        self.database.run_now(periods.seal, channel, period, now)
        self.database.run_now(periods.hold, period_id, reason)

    def alter(self, **values):
        asyncio.run(alter_outbox(self.database, ID, **values))

    def state(self):
        return self.database.run_now(periods.find, ID).state

    def xp(self):
        return {user_id: xp for user_id, (xp, _) in asyncio.run(balances(self.database)).items() if xp}


@pytest.fixture
def books(request, implausible, tmp_path, monkeypatch):
    url = store_url("", tmp_path / "data")
    if getattr(request, "param", "") == "postgres":
        url = request.getfixturevalue("postgres_url")
        monkeypatch.setenv("CHATKEEP_SERVER__DATABASE_URL", url)
    books = Books(url, *implausible)
    yield books
    books.database.close()


@pytest.fixture
def command(chatkeep):
    return lambda *arguments: chatkeep("audit", *arguments, "--data-dir", "data")


on_both_stores = pytest.mark.parametrize("books", ["sqlite", "postgres"], indirect=True)


@on_both_stores
def test_a_held_wave_is_listed_shown_and_released_once(books, command):
    code, out, _ = command()
    assert code == 0 and ID in out and "implausible" in out

    code, out, _ = command("show", "AB")
    assert code == 0 and all(words in out for words in ("Goblin arrives", "The wave is won", "Ada", "In all"))
    assert not books.xp()

    assert command("release", "ab")[0] == 0
    code, _, err = command("release", "ab")
    assert code == 2 and "already paid" in err
    assert books.xp() == books.owed and command()[1] == "No wave is held.\n"


@on_both_stores
@pytest.mark.parametrize("rival", [held_waves.release, held_waves.reject])
def test_of_two_operators_who_race_one_decides(books, rival, monkeypatch):
    both_have_looked, run = threading.Barrier(2), Database.run

    async def run_in_step(database, work, *arguments):
        found = await run(database, work, *arguments)
        if work is held_periods.starting_with:
            both_have_looked.wait(30)
        return found

    def operate(verdict, database):
        with contextlib.closing(database), contextlib.suppress(InputError):
            return asyncio.run(verdict(database, ID))

    monkeypatch.setattr(Database, "run", run_in_step)
    stores = Database(books.url), Database(books.url)
    with ThreadPoolExecutor(2) as pool:
        assert sum(map(bool, pool.map(operate, [held_waves.release, rival], stores))) == 1
    assert books.xp() == (books.owed if books.state() == "paid" else {})


def test_a_rejected_wave_keeps_its_row_and_reason_and_never_pays(books, command):
    assert command("reject", ID)[0] == 0
    code, _, err = command("release", ID)
    assert code == 2 and "already rejected" in err
    assert (books.state(), books.xp()) == ("rejected", {}) and "Rejected: implausible" in command("show", ID)[
        1
    ]
    (settlement,) = books.database.run_now(periods.settlements, [ID])
    assert settlement.held_because and not settlement.rewards


def test_a_log_that_was_set_aside_is_tried_again_while_the_game_runs(books, chatkeep, tmp_path):
    books.alter(reason="it stopped the worker 3 times")
    with open_store(Settings(), tmp_path / "data"):
        assert chatkeep("audit", "--data-dir", "data", "release", ID)[0] == 0
    assert books.xp() == books.owed


def rewritten(log, change):
    header, ticks = read_log(log)
    change(header)
    writer = LogWriter(header)
    for time_ms, entries in ticks:
        writer.write(time_ms, entries)
    return dict(zip(("log", "digest"), writer.finish(), strict=True))


def overflow(header):
    for fighter in header.start.fighters.values():
        fighter.power = 1.7e308


def name_an_escape(header):
    header.terms = replace(header.terms, kinds=("\x1b[2J",))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda log: {"log": None}, "pruned"),
        (lambda log: {"log": log[:-1]}, "digest"),
        (lambda log: {"rules_version": 99}, "rules version 99"),
        (lambda log: {"log": b"junk", "digest": log_digest(b"junk")}, "cannot be read"),
        (lambda log: rewritten(log, overflow), "broke the audit"),
        (lambda log: rewritten(log, name_an_escape), "does not exist"),
    ],
)
def test_a_log_that_cannot_be_replayed_cannot_be_released(books, command, damage, cause):
    books.alter(**damage(books.log))
    code, _, err = command("release", ID)
    assert code == 2 and "cannot be released" in err and cause in err and "\x1b" not in err
    code, out, _ = command("show", ID)
    assert code == 0 and cause in out
    assert (books.state(), books.xp()) == ("held", {})


def test_names_and_reasons_reach_the_terminal_as_text(books, command):
    books.alter(reason="\x1b]0;title\x07\r")
    out = command()[1] + command("show", ID)[1]
    assert out.replace("\n", "").isprintable() and r"Bo\x1b[2J\n\u202e" in out


def test_the_list_can_be_of_one_channel(books, command):
    books.hold("fed456", "forged", channel="other")
    assert "fed456" in command()[1]
    out = command("--channel", "#Demo")[1]
    assert ID in out and "fed456" not in out


def test_bad_input_exits_2_and_names_the_cause(books, command):
    books.hold("abd456", "forged")
    for arguments, cause in [
        (("reject", "ab"), "Several ids"),
        (("reject", "%"), "No wave's id"),
        (("reject", ""), "No wave's id"),
        (("show", "\udcff\x00"), "No wave's id"),
        (("--channel", "nobody"), "nobody"),
        (("--channel", "demo", "reject", ID), "--channel"),
    ]:
        code, out, err = command(*arguments)
        assert (code, out) == (2, "") and cause in err


@pytest.mark.parametrize(
    "job", ["audit", "backup", "export out.json", "forget ada", "rename old_name new_name"]
)
def test_a_mistyped_data_folder_is_named_and_not_made(chatkeep, tmp_path, job):
    code, _, err = chatkeep(*job.split(), "--data-dir", "elsewhere")
    assert code == 2 and "no progress" in err and not (tmp_path / "elsewhere").exists()


def test_pruning_spares_the_held_before_the_rejected_and_a_few_of_every_channel(books):
    def logs_left(megabytes):
        books.database.run_now(pruning.prune, megabytes)
        return {row.id for row in asyncio.run(rows(books.database, outbox)) if row.log}

    held = [f"held{number}" for number in range(pruning.HELD_LOGS_KEPT + 2)]
    for now, period_id in enumerate([*held, "rejected"], 1):
        books.hold(period_id, "forged", channel="other", now=now)
    books.database.run_now(held_periods.reject, "rejected")

    assert logs_left((len(held) + 1.5) * (len(books.log) + pruning.ROW_BYTES) / 1e6) == {ID, *held}
    assert logs_left(0) == {ID, *held[2:]}


def test_a_releases_store_is_backed_up_and_reviewed_without_starting_the_game(chatkeep, tmp_path):
    data = shutil.copytree(RECORDED / "34785b6" / "data", tmp_path / "data")

    code, out, _ = chatkeep("audit", "--data-dir", data)
    assert code == 0 and "implausible: held for the recording" in out
    assert len(list(data.glob("backups/*upgrade*"))) == 1

    code, out, _ = chatkeep("audit", "release", out.splitlines()[1].split()[0], "--data-dir", data)
    assert (code, out) == (0, "Wave 2 of demo is released: 96 XP and 49 gold for 4 heroes.\n")
