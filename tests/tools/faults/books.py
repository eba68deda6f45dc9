"""What must hold after any faults, on either database. It is worked out from the sealed logs alone."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import msgspec
from sqlalchemy import select

from app.rewards.audit import audit
from app.rules.catalog import Catalog
from app.rules.outcomes import Request
from app.rules.wave_log import Enter, read_log
from app.store.tables import channels, contents, escrow, ledger, outbox, players, scores, strays
from tests.tools.faults.progress_books import check_progress, settle_claims


@dataclass(frozen=True)
class Books:
    waves: int
    breaks: int
    players: int
    items_used: int
    items_bought: int
    progress: Counter

    def __str__(self):
        return (
            f"{self.waves} waves and {self.breaks} breaks paid once; {self.players} balances equal their "
            f"ledgers; {self.items_used} items used, {self.items_bought} bought, none lost; "
            + ", ".join(f"{self.progress[it]} {it}" for it in ("pieces", "quests", "forgings", "donations"))
        )


async def unpaid(database):
    """The ids of the periods that wait for a worker."""
    query = select(outbox.c.id).where(outbox.c.state == "sealed")
    return await database.run(lambda connection: set(connection.scalars(query)))


async def check_books(database):
    """Call it once the game has stopped and all is paid. Raises AssertionError.

    The run must have used one content, pruned nothing, and filled no belt: see `viewers.write_content`.
    """
    found = await database.run(_read)
    (content,) = found[contents]
    catalog = Catalog.from_json(content.body)
    _check_sealed_once(found)
    audited = {
        period.id: {reward.user_id: reward for reward in audit(period.log, catalog)}
        for period in found[outbox]
    }
    heroes = settle_claims(found, catalog, audited)
    _check_paid_once(found, audited)
    _check_balances(found)
    used, bought = _check_items(found, catalog)
    progress = check_progress(found, catalog, audited, heroes)
    waves = sum(bool(period.wave) for period in found[outbox])
    return Books(waves, len(found[outbox]) - waves, len(found[players]), used, bought, progress)


def _read(connection):
    tables = (channels, contents, escrow, ledger, outbox, players, scores, strays)
    return {table: connection.execute(select(table)).all() for table in tables}


def _check_sealed_once(found):
    counted = Counter({row.login: row.town["periods"] for row in found[channels]})
    kept = Counter(period.channel for period in found[outbox])
    assert kept == counted, f"the towns count {counted} sealed periods, and the outbox holds {kept}"
    # A wave that is resumed from a save keeps its seed, though it would get a new id.
    seeds = Counter((period.channel, read_log(period.log)[0].seed) for period in found[outbox])
    twice = [period for period, times in seeds.items() if times > 1]
    assert not twice, f"sealed twice: {twice}"
    assert not found[strays], (
        f"logs on the stream match no sealed one: {[row.reason for row in found[strays]]}"
    )


def _as_audited(detail):
    """The audit does not know how full a bag or a belt was, nor the records. A settled claim is not kept."""
    gains = detail["gains"] and {key: value for key, value in detail["gains"].items() if key != "records"}
    return {**detail, "claim": None, "gains": gains, "sold": None, "sold_for": 0, "no_room": ()}


def _check_paid_once(found, audited):
    entered = defaultdict(list)
    for entry in sorted(found[ledger], key=lambda entry: entry.user_id):
        if entry.period_id is not None:
            entered[entry.period_id].append((entry.user_id, entry.xp, _as_audited(entry.detail)))
    for period in found[outbox]:
        name = f"{period.channel}'s wave {period.wave} ({period.id})"
        assert period.state == "paid", f"{name} is {period.state}: {period.reason}"
        rewards = sorted(audited[period.id].values(), key=lambda reward: reward.user_id)
        earned = [
            (reward.user_id, reward.xp, _as_audited(json.loads(msgspec.json.encode(reward))))
            for reward in rewards
        ]
        paid = entered.pop(period.id, [])
        assert paid == earned, f"{name} earned {earned} and paid {paid}"
    assert not entered, f"paid, and never sealed: {list(entered)}"


def _check_balances(found):
    for player in found[players]:
        theirs = [entry for entry in found[ledger] if entry.user_id == player.user_id]
        held, entered = (player.xp, player.gold), (sum(e.xp for e in theirs), sum(e.gold for e in theirs))
        assert held == entered, f"player {player.user_id} has {held}, and their ledger says {entered}"


def _check_items(found, catalog):
    """Only a sealed period may take an item, so one that an unfinished wave took shows here."""
    items = catalog.content.items
    used = sum((_used_in(period.log, catalog) for period in found[outbox]), Counter())
    bought, dropped, in_escrow = Counter(), Counter(), Counter()
    by_name = {item.name: key for key, item in items.items()}
    for entry in found[ledger]:
        if entry.period_id is not None:
            dropped.update({(entry.user_id, item): count for item, count in entry.detail["goods"].items()})
        elif purchase := re.fullmatch(r"bought (\d+) x (.+)", entry.detail):
            bought[entry.user_id, by_name[purchase[2]]] += int(purchase[1])
    for row in found[escrow]:
        in_escrow.update({(row.user_id, item): count for item, count in row.goods.items()})
    for player in found[players]:
        for item, spec in items.items():
            theirs = player.user_id, item
            due = spec.start_with + bought[theirs] + dropped[theirs] - used[theirs]
            held = player.holdings.get(item, 0) + in_escrow[theirs]
            assert held == due, f"player {player.user_id} has {held} of {item}, and should have {due}"
    return used.total(), bought.total()


def _used_in(log, catalog):
    header, ticks = read_log(log)
    owners = {unit: fighter.user_id for unit, fighter in header.start.fighters.items()}
    used = Counter()
    for _, entries in ticks:
        for entry in entries:
            if isinstance(entry, Enter):
                owners[entry.fighter.id] = entry.fighter.user_id
            elif isinstance(entry, Request) and (action := catalog.actions[entry.action]).is_item:
                used[owners[entry.actor], action.id] += 1
    return used
