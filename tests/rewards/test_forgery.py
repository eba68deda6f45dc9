"""Logs altered in the outbox with their digest recomputed, so that only the replay can tell."""

import zlib

import pytest
from msgspec.structs import replace
from sqlalchemy import update

from app.rules.outcomes import Request
from app.rules.payout import Budget
from app.rules.wave_log import Close, Enter, LogWriter, log_digest, read_log
from app.store.tables import contents
from tests.support.books import alter_outbox


def first(ticks, kind):
    return next((entries, entry) for _, entries in ticks for entry in entries if isinstance(entry, kind))


def act_inside_a_cooldown(header, ticks):
    entries, request = first(ticks, Request)
    entries.insert(entries.index(request), request)


def drop_a_monster(header, ticks):
    entries, arrival = first(ticks, Enter)
    entries.remove(arrival)


def claim_a_larger_crowd(header, ticks):
    header.terms = replace(header.terms, defenders=100)


def raise_the_budget(header, ticks):
    header.terms = replace(header.terms, budget=Budget(10_000, 10_000))


def claim_a_later_wave(header, ticks):
    header.terms = replace(header.terms, wave=50)


def claim_another_ending(header, ticks):
    ticks[-1][1][-1] = Close(True, "0" * 64)


def cut_off_the_end(header, ticks):
    ticks[-1][1].pop()


def play_on_after_the_end(header, ticks):
    ticks.append((ticks[-1][0], [first(ticks, Request)[1]]))


def turn_time_back(header, ticks):
    ticks.insert(1, (-1, []))


def cite_unknown_content(header, ticks):
    header.content_hash = "0" * 64


def overflow_the_math(header, ticks):
    for fighter in header.start.fighters.values():
        fighter.power = 1.7e308


def forge(office, change):
    header, ticks = read_log(office.wave.log)
    ticks = list(ticks)
    change(header, ticks)
    writer = LogWriter(header)
    for time_ms, entries in ticks:
        writer.write(time_ms, entries)
    return writer.finish()[0]


async def reason_held(office, log):
    await alter_outbox(office.database, office.wave.id, log=log, digest=log_digest(log))
    await office.settle()
    row = await office.row()
    assert (row.state, row.log, await office.paid(), await office.relay.backlog()) == ("held", log, {}, 0)
    return row.reason


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (act_inside_a_cooldown, "is not_ready"),
        (drop_a_monster, "unknown|another state"),
        (claim_a_larger_crowd, "not those that the wave's seed brings"),
        (raise_the_budget, "budget"),
        (claim_a_later_wave, "not of the wave that was sealed"),
        (claim_another_ending, "another state"),
        (cut_off_the_end, "no end"),
        (play_on_after_the_end, "after its end"),
        (turn_time_back, "backwards"),
        (cite_unknown_content, "not in the store"),
        (overflow_the_math, "broke the audit"),
    ],
)
async def test_a_forged_log_is_held_with_its_reason(office, change, reason):
    held = await reason_held(office, forge(office, change))
    assert any(words in held for words in reason.split("|")), held


async def test_a_log_written_again_unchanged_still_pays(office):
    log = forge(office, lambda *_: None)
    await alter_outbox(office.database, office.wave.id, log=log, digest=log_digest(log))
    await office.settle()
    assert len(await office.paid()) == 3


@pytest.mark.parametrize(
    "log",
    [b"not zlib", zlib.compress(b'{"channel": "\xff"}'), zlib.compress(b'{"x":' + b"[" * 100_000)],
    ids=["plain", "not UTF-8", "endless"],
)
async def test_what_is_no_log_at_all_is_held(office, log):
    assert "cannot be read" in await reason_held(office, log)


async def test_altered_content_pays_nothing(office, quick_catalog):
    await office.database.run(
        lambda db: db.execute(update(contents).values(body=quick_catalog.json + " ")).close()
    )
    assert "does not match its hash" in await reason_held(office, office.wave.log)
