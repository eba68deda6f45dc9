"""The books of drops, unlocks, quests, the forge and donations. They too follow from the sealed logs."""

import re
from collections import Counter

import msgspec

from app.rules.advancement.claims import settle
from app.rules.advancement.record import Progress
from app.rules.profile import Profile
from app.rules.wave_log import read_log
from app.store.queries.scores import DONORS, ladder_of
from app.store.tables import channels, ledger, outbox, players, scores
from tests.support.arena import built_in
from tests.tools.faults.viewers import FORGE_MATERIAL


def settle_claims(found, catalog, audited):
    """In the order of the ledger, as pay did. `audited` is by period and user id. Returns the heroes."""
    heroes = {row.user_id: Profile(row.user_id, "", "") for row in found[players]}
    for entry in sorted(found[ledger], key=lambda entry: entry.id):
        if reward := audited.get(entry.period_id, {}).get(entry.user_id):
            if reward.claim:
                reward.xp = settle(
                    catalog.content.levels, heroes[entry.user_id], reward.claim, reward.xp, reward.gains
                )
            heroes[entry.user_id].xp += reward.xp
    return heroes


def check_progress(found, catalog, audited, heroes):
    """Returns how many of each thing there were."""
    goods, given, counts = _tally(found, heroes)
    rewards = [(period, reward) for period in found[outbox] for reward in audited[period.id].values()]
    for _, reward in rewards:
        goods.update({(reward.user_id, name): count for name, count in reward.goods.items()})
    for row in found[players]:
        held, due = msgspec.convert(row.progress, Progress), heroes[row.user_id].progress
        held.specs = {}
        assert held == due, f"player {row.user_id}'s progress is {held}, and should be {due}"
        for name in {*row.holdings, *(name for _, name in goods)} - catalog.content.items.keys():
            assert row.holdings.get(name, 0) == goods[row.user_id, name], (
                f"player {row.user_id}'s {name} is wrong"
            )
    _check_scores(found, rewards, given)
    quests = Counter(
        (period.channel, read_log(period.log)[0].terms.bonuses.day, quest)
        for period in found[outbox]
        for quest in {
            it for reward in audited[period.id].values() if reward.gains for it in reward.gains.quests
        }
    )
    assert max(quests.values(), default=1) == 1, f"a quest was paid twice: {quests}"
    return counts + Counter(quests=len(quests), pieces=sum(len(it.progress.pieces) for it in heroes.values()))


def _tally(found, heroes):
    """What was spent, as negative goods, and what each hero gave. It also forges `heroes`."""
    goods, given, counts = Counter(), Counter(), Counter()
    for entry in sorted(found[ledger], key=lambda entry: entry.id):
        text, forged = entry.detail if entry.period_id is None else "", heroes[entry.user_id].progress.forged
        if step := re.fullmatch(r"forged (\w+) \+(\d+)", text):
            forged[step[1]] = forged.get(step[1], 0) + 1
            assert forged[step[1]] == int(step[2]), f"player {entry.user_id} paid twice for {text}"
            goods[entry.user_id, FORGE_MATERIAL] -= 1
            counts["forgings"] += 1
        elif gift := re.fullmatch(r"donated (\d+) (\w+)", text):
            is_gold = gift[2] == "gold"
            goods[entry.user_id, gift[2]] -= 0 if is_gold else int(gift[1])
            given[entry.user_id] += int(gift[1]) * (
                1 if is_gold else built_in().content.chronicle.material_worth
            )
            counts["donations"] += 1
    return goods, given, counts


def _check_scores(found, rewards, given):
    points, credited, totals = Counter(), Counter(), Counter()
    for period, reward in rewards:
        if reward.claim:
            points[period.channel, ladder_of(reward.claim.ladder), reward.user_id] += reward.claim.points
    ladders = Counter({row[:3]: row.points for row in found[scores] if row.board.startswith("season")})
    assert ladders == points, f"the ladders hold {ladders}, and should hold {points}"
    for row in (row for row in found[scores] if row.board == DONORS):
        credited[row.user_id] += row.points
        totals[row.channel] += row.points
    assert credited == given, f"the donors are credited with {credited}, and gave {given}"
    for row in found[channels]:
        built_with = row.town.get("chronicle", {}).get("donated", 0)
        assert built_with <= totals[row.login], f"{row.login} built with more than it was given"
