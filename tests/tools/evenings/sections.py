"""Each section plays what it needs, and yields rows: what, the figure, the target, and if it is met."""

import shutil
import sqlite3
from bisect import bisect_left
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from statistics import fmean

from tests.support.arena import built_in
from tests.tools.evenings.play import Diary, Regular, play_evening
from tests.tools.evenings.waves import spec_shares
from tests.tools.siege_balance.figures import share

EVENING_HOURS = 2
REGULARS = (
    Regular("ada", "warrior", spec="berserker"),
    Regular("bo", "mage", spec="stormcaller"),
    Regular("cy", "rogue"),
    Regular("di", "ranger"),
    Regular("ed", "priest"),
)
LATECOMER, VISITOR = Regular("fay", first_evening=5), Regular("gus", every=3)
TOWN = (*REGULARS, LATECOMER, VISITOR)
_NEW_UNTIL_HOUR = 20
_SIEGES_A_TRIAL = 4


def store_at(folder, evening):
    return folder / f"after-{evening}.db"


def copy_of(store, to):
    """With whatever is still in its write-ahead log."""
    for old in to.parent.glob(f"{to.name}*"):
        old.unlink()
    with closing(sqlite3.connect(store)) as source, closing(sqlite3.connect(to)) as target:
        source.backup(target)
    return to


def play_town(folder, hours, seed, on_evening=lambda diary: None):
    """The store is kept as it was at hour 10 and at the end."""
    diary, store, evenings = Diary(), folder / "town.db", round(hours / EVENING_HOURS)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for evening in range(evenings):
        play_evening(
            store, diary, TOWN, evening, hours=EVENING_HOURS * (evening + 1) - diary.hours, seed=seed
        )
        if evening + 1 in (10 // EVENING_HOURS, evenings):
            copy_of(store, store_at(folder, evening + 1))
        on_evening(diary)
    return diary


def longest_wait(times, until):
    return max(later - earlier for earlier, later in pairwise([0, *sorted(times), until]))


def counts_by_hour(times, hours):
    times = sorted(times)
    return [bisect_left(times, hour + 1) - bisect_left(times, hour) for hour in range(int(hours))]


def soonest_repeat(headlines):
    """In hours."""
    times = defaultdict(list)
    for hour, wording in headlines:
        times[wording].append(hour)
    return min((b - a for its in times.values() for a, b in pairwise(its)), default=float("inf"))


def town_rows(diary):
    new = counts_by_hour([hour for hour, _, _ in diary.firsts], min(diary.hours, _NEW_UNTIL_HOUR))
    figure = f"in {sum(map(bool, new))} of {len(new)} hours; the last at hour {diary.firsts[-1][0]:.1f}"
    yield "Something new to the town", figure, "in every hour up to hour 20", all(new)

    waits = {name: longest_wait(its.values(), diary.played[name]) for name, its in diary.unlocks.items()}
    figure = f"{max(waits.values()):.1f} hours; the latecomer's {waits.get(LATECOMER.name, 0):.1f}"
    yield "A hero's longest wait for an unlock", figure, "3 hours", max(waits.values()) <= 3

    for place, what in enumerate(("gold", "materials")):
        shares = [100 * fmean(it[place] for it in spent.values()) for _, _, _, spent in diary.evenings]
        figure = f"{shares[-1]:.0f}%; {min(shares[4:] or shares):.0f} to {max(shares):.0f}% from hour 10 on"
        yield f"Share of {what} spent, by those who spend", figure, "70 to 90%", 70 <= shares[-1] <= 90

    told, repeat = (
        counts_by_hour([hour for hour, _ in diary.headlines], diary.hours),
        soonest_repeat(diary.headlines),
    )
    figure = f"{min(told)} to {max(told)} an hour; the soonest repeat after {60 * repeat:.0f} minutes"
    is_met = min(told) >= 6 and max(told) <= 12 and repeat >= 0.5
    yield "Headlines", figure, "6 to 12, none twice in 30 minutes", is_met

    kept = [
        (100 * levels[VISITOR.name] / fmean(levels[it.name] for it in REGULARS), VISITOR.name in came)
        for _, came, levels, _ in diary.evenings
    ]
    least = min(part for part, came in kept if came)
    figure = f"{least:.0f}% or more after each visit; {min(kept)[0]:.0f}% at its lowest, while away"
    yield "A regular's level kept by one who comes one evening in three", figure, "60%", least >= 60

    won, (done, drawn) = share([won for *_, won in diary.sieges]), map(sum, zip(*diary.quests, strict=True))
    yield "Sieges won by this town", f"{won}; the last at peril {diary.sieges[-1][1]}", "", True
    yield "Quests finished, with nobody trying", f"{done} of {drawn}", "", True
    yield "Waves that the audit held", f"{diary.held} of {diary.waves}", "none", not diary.held


def siege_rows(folder, hours, seed, trials, only=()):
    """New towns, and copies of the kept ones. The five regulars only join."""
    lurkers = [Regular(it.name, it.hero_class) for it in REGULARS]
    for hour in only or sorted({1, min(hours, 10), hours}):
        evening, results = round(hour / EVENING_HOURS) if hour > 1 else 0, []
        for trial in range(trials):
            diary, store = Diary(), folder / f"trial-{hour}-{trial}.db"
            store.unlink(missing_ok=True)
            if evening:
                copy_of(store_at(folder, evening), store)
            play_evening(store, diary, lurkers, evening, sieges=_SIEGES_A_TRIAL, seed=f"{seed} {trial}")
            results += [won for *_, won in diary.sieges]
            store.unlink()
        won = share(results)
        yield (
            f"Sieges won by lurkers at hour {hour}",
            str(won),
            "50 to 75%",
            50 <= won.value <= 75,
        )


def building_rows(folder, hours, seed, crowds):
    """In the old town, where projects cost most and nobody donates any more."""
    evening = round(hours / EVENING_HOURS)
    for viewers, length in crowds:
        lurkers = [*(Regular(it.name) for it in REGULARS), *(Regular(f"v{n}") for n in range(viewers - 5))]
        diary, store = Diary(), copy_of(store_at(folder, evening), folder / "trial.db")
        _forget_unspent_gifts(store)
        play_evening(store, diary, lurkers, evening, hours=length, seed=seed)
        wait = longest_wait(diary.finished, diary.hours)
        figure = f"{len(diary.finished)} in {diary.hours:.1f} hours; the longest wait {wait:.1f}"
        yield f"Things finished by {viewers} lurkers", figure, "every 2 hours", wait <= 2 and not diary.held


def _forget_unspent_gifts(store):
    """And what is built of the room under way, so that the wait is for a whole one."""
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("DELETE FROM scores WHERE board = 'donated'")
        connection.execute("UPDATE channels SET town = json_remove(town, '$.chronicle.room_share')")


def spec_rows(seeds):
    """A spec is best where it out-earns its class's other two, on the odd seeds and on the even ones."""
    content, runs = built_in().content, [spec_shares(seed) for seed in seeds]

    def mean(spec, places, some):
        return fmean(shares[spec] for run in some for place in places for shares in run[place])

    def is_best(spec, place):
        rivals = [
            name for name, it in content.specs.items() if it.of == content.specs[spec].of and name != spec
        ]
        halves = runs[::2], runs[1::2] or runs
        return all(
            mean(spec, [place], half) > mean(rival, [place], half) for rival in rivals for half in halves
        )

    for spec in content.specs:
        overall, best = mean(spec, runs[0], runs), [place for place in runs[0] if is_best(spec, place)]
        examples = f": {', '.join(best[:2])}" if best else ""
        figure = f"{overall:.2f}; best in {len(best)} of {len(runs[0])} places{examples}"
        yield (
            f"XP over the mean: {spec}",
            figure,
            "0.85 to 1.15, best somewhere",
            0.85 <= overall <= 1.15 and bool(best),
        )
